#pragma once

#include <arris/mesh.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "remodel/collapse_ring.h"
#include "remodel/feature_lines.h"
#include "remodel/source_surface.h"

namespace arris::remodel {

/// Keeps a mesh that is being collapsed within a distance of what it was. Each face answers for
/// some of the original's points, edge midpoints and face centres, and hands them on when it
/// changes. Each point of a feature line does the same for the line's original points.
class ErrorBound {
 public:
  ErrorBound(const Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
             const FeatureLines& lines, double limit);

  [[nodiscard]] double squared_limit() const { return limit_ * limit_; }

  /// Whether collapsing `h` to `position` stays within the limit.
  bool admits(const CollapseRing& ring, HalfEdgeIndex h, Vec3 position);
  /// Records that the collapse last admitted was made, and left this point.
  void commit(PointIndex merged);

 private:
  static constexpr std::uint32_t kNone = 0xFFFF'FFFF;
  struct Sample {
    Vec3 position;
    std::uint32_t next;
  };

  void add_sample(Vec3 position, std::uint32_t& list);
  bool keeps_line(HalfEdgeIndex h, Vec3 position);
  bool covers_samples(const CollapseRing& ring, FaceIndex face, std::size_t first, Vec3 position);
  bool stays_near_source(const CollapseRing& ring, PointIndex point, Vec3 position);

  RawMesh raw_;
  const FeatureLines& lines_;
  double limit_;
  SourceSurface source_;
  Array<Sample> samples_;
  IndexedArray<FaceIndex, std::uint32_t> first_sample_;
  IndexedArray<PointIndex, FaceIndex> homes_;
  IndexedArray<PointIndex, std::uint32_t> first_line_sample_;

  std::vector<FaceIndex> pending_faces_;
  std::vector<std::pair<std::uint32_t, FaceIndex>> pending_samples_;
  FaceIndex pending_home_;
  /// The line point that goes, and the one that takes over its samples.
  std::pair<PointIndex, PointIndex> pending_heir_;
};

}  // namespace arris::remodel
