#pragma once

#include <arris/mesh.h>
#include <arris/status.h>

#include <vector>

namespace arris::detail {

/// The faces that a bevel adds, with one segment.
struct Chamfer {
  /// An end of a strip: the two points that one has become. They are the same at a taper.
  struct End {
    Point left;
    Point right;
    /// Where the point was, and the way along the edge if a patch lies between the strips there.
    Vec3 origin;
    Vec3 along;
  };
  struct Strip {
    Face face;
    std::array<End, 2> ends;
  };
  struct Patch {
    Face face;
    /// One of the strips that meet there.
    std::size_t strip = 0;
    bool has_seam = false;
  };

  std::vector<Strip> strips;
  std::vector<Patch> patches;
  /// The strips' sides along the older faces: two for each strip.
  std::vector<HalfEdge> sides;
};

/// A point's corners, counter-clockwise from any open border. Empty unless they make one fan.
[[nodiscard]] std::vector<CornerIndex> single_fan(RawMesh raw, PointIndex point);

/// Puts strips and patches with no width in place of the flagged edges and their ends. Each end
/// that is not held must have a single fan, and three faces if just one such edge ends inside it.
absl::StatusOr<Chamfer> make_chamfer(Mesh& mesh, Attribute<Edge, bool> is_chosen,
                                     const std::vector<bool>& is_held);

/// Divides the strips and patches, bends them into arcs, and returns all their faces.
std::vector<Face> round_chamfer(Mesh& mesh, const Chamfer& chamfer, int segments);

}  // namespace arris::detail
