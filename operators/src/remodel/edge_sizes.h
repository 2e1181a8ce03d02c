#pragma once

#include <arris/mates.h>
#include <arris/mesh.h>
#include <arris/units.h>

#include "edge_traits.h"
#include "remodel/source_surface.h"

namespace arris::remodel {

/// How long edges may be, over a mesh of triangles, to stay within an error of it (Dunyach and
/// others, 2013).
class EdgeSizes {
 public:
  /// How much longer edges may get for each unit further away.
  static constexpr double kGrowth = 0.4;

  /// Edges with any of the `kept` traits are followed exactly, so only their own turns count, up to
  /// `corner`.
  EdgeSizes(const Mesh& mesh, const MateTable& mates, const EdgeTraits& traits, Traits kept,
            Angle corner, double error, double longest);

  /// At a place on or near one of that mesh's faces.
  [[nodiscard]] double at(Vec3 place, FaceIndex face) const;
  /// About how many triangles they make.
  [[nodiscard]] double forecast() const { return forecast_; }

 private:
  struct Triangle {
    double size;
    std::array<Vec3, 3> corners;
    std::array<double, 3> corner_sizes;
  };

  IndexedArray<FaceIndex, Triangle> triangles_;
  double forecast_ = 0;
};

/// Lowers each point's size until it is within `kGrowth` of its neighbours'.
void grade_sizes(RawMesh raw, IndexedArray<PointIndex, double>& sizes);

/// The longest side of a triangle that is further than `error` from a surface, at its centre or the
/// middle of a side; null if it is not, or is too small to mend. `home` is a face near it there.
[[nodiscard]] HalfEdgeIndex side_astray(const Mesh& mesh, SourceSurface& surface, FaceIndex face,
                                        FaceIndex home, double error);

}  // namespace arris::remodel
