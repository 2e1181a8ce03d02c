#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

/// @file
/// Under a limit on length alone, an edge is halved exactly if it is too long, whatever its faces
/// do. So all that longest-edge bisection will add can be counted and numbered beforehand.
/// Every length here is squared.

namespace arris::detail {

/// Lengths inside a face come from its sides by this formula, and not from positions, so that the
/// count and the edit make the very same choices.
inline double median_to(double halved, double second, double third) {
  return ((second + third) / 2) - (halved / 4);
}

inline double squared_span(RawMesh raw, HalfEdgeIndex h) {
  return squared_length(raw.position(twin(h)) - raw.position(h));
}

/// Short enough turns that threads can share even a cube.
inline std::size_t block_size_for(std::size_t count) {
  return std::clamp<std::size_t>(count / 64, 1, 512);
}

/// Numbers of new elements. A new point has one vertex.
struct Tally {
  std::uint32_t points;
  std::uint32_t edges;
  std::uint32_t faces;
};

struct BisectionPlan {
  struct OldEdge {
    double length;
    /// The new points and edges that come before its own.
    std::uint32_t points_before;
    std::uint32_t edges_before;
  };
  struct OldFace {
    FaceIndex face;
    Tally before;
  };

  /// Unset if the mesh does not suit or would have too many faces, or the job is cancelled.
  static std::optional<BisectionPlan> of(const Mesh& mesh, double limit, std::size_t max_faces,
                                         const Context& context);

  [[nodiscard]] bool is_too_long(double length) const { return length > limit; }
  [[nodiscard]] std::uint32_t segments(double length) const {
    std::uint32_t count = 1;
    while (is_too_long(length)) {
      length /= 4;
      count *= 2;
    }
    return count;
  }

  double limit = 0;
  IndexedArray<EdgeIndex, OldEdge> edges = {};
  /// What must be split, in an order that keeps neighbours together. New elements take that order.
  Array<EdgeIndex> long_edges = {};
  Array<OldFace> large_faces = {};
  Tally total = {};
};

}  // namespace arris::detail
