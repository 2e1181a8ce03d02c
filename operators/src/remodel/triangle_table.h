#pragma once

#include <absl/container/flat_hash_map.h>
#include <arris/context.h>
#include <arris/mesh.h>

#include <array>
#include <vector>

#include "edge_traits.h"

namespace arris::remodel {

class BackFaces;

inline constexpr std::uint32_t kNothing = 0xFFFF'FFFF;

/// How far ahead a loop asks for the memory that it will need.
inline constexpr std::uint32_t kLookAhead = 12;

/// Corner k of triangle f is 4 f + k. It also names the side that leaves it.
constexpr std::uint32_t next_corner(std::uint32_t c) { return c % 4 == 2 ? c - 2 : c + 1; }
constexpr std::uint32_t prev_corner(std::uint32_t c) { return c % 4 == 0 ? c + 2 : c - 1; }

/// One value per corner, with no room for the numbers that name none.
template <class T>
class PerCorner {
 public:
  PerCorner() = default;
  /// The values start unset.
  explicit PerCorner(std::size_t triangles) : values_(3 * triangles) {}

  [[nodiscard]] bool empty() const { return values_.empty(); }
  T& operator[](std::uint32_t c) { return values_[c - (c / 4)]; }
  const T& operator[](std::uint32_t c) const { return values_[c - (c / 4)]; }
  [[nodiscard]] std::span<T, 3> of_triangle(std::size_t f) {
    return std::span<T, 3>(&values_[3 * f], 3);
  }
  [[nodiscard]] std::span<const T, 3> of_triangle(std::size_t f) const {
    return std::span<const T, 3>(&values_[3 * f], 3);
  }

 private:
  Array<T> values_;
};

/// Triangles and the nodes at their corners, linked across their sides.
struct LinkedTriangles {
  /// Bits of a side, which both sides of an edge share.
  static constexpr std::uint8_t kLine = 1;
  static constexpr std::uint8_t kWasCut = 2;
  static constexpr std::uint8_t kFlagged = 4;

  /// One fan round a point of the mesh. It runs on across cuts.
  struct Node {
    Vec3 position;
    std::uint32_t corner;
    PointIndex point;
  };
  struct Triangle {
    std::array<std::uint32_t, 3> nodes;
    /// `kNothing` where the surface ends or branches.
    std::array<std::uint32_t, 3> opposites;
    std::array<std::uint8_t, 3> bits;
    /// The way that it faced at first.
    std::array<std::int8_t, 3> facing;
    /// 2 if it has a back, and 0 once it is gone.
    std::uint8_t weight;
  };

  Array<Node> nodes;
  Array<Triangle> triangles;

  [[nodiscard]] std::uint32_t node(std::uint32_t c) const { return triangles[c / 4].nodes[c % 4]; }
  [[nodiscard]] std::uint32_t opposite(std::uint32_t c) const {
    return triangles[c / 4].opposites[c % 4];
  }
  [[nodiscard]] std::uint8_t bits(std::uint32_t c) const { return triangles[c / 4].bits[c % 4]; }
  [[nodiscard]] Vec3 position(std::uint32_t c) const { return nodes[node(c)].position; }
  [[nodiscard]] std::array<Vec3, 3> corners_of(std::uint32_t triangle) const {
    const auto [a, b, c] = triangles[triangle].nodes;
    return {nodes[a].position, nodes[b].position, nodes[c].position};
  }

  /// Visits the corners of a fan from `start` on, while `visit` says so. Says whether it saw all.
  template <class Visit>
  bool walk_fan(std::uint32_t start, const Visit& visit) const {
    std::uint32_t c = start;
    for (bool is_first = true; c != kNothing; c = opposite(prev_corner(c)), is_first = false) {
      if (c == start && !is_first) {
        return true;
      }
      if (!visit(c)) {
        return false;
      }
    }
    for (c = opposite(start); c != kNothing; c = opposite(next_corner(c))) {
      if (!visit(next_corner(c))) {
        return false;
      }
    }
    return true;
  }
};

/// A mesh as `simplify` works on it: in Morton order, so that a run of nodes is a patch of surface
/// which one thread can have to itself. Nothing is renumbered until the end.
struct TriangleTable : LinkedTriangles {
  static constexpr std::uint32_t kBlockNodes = 1U << 15U;

  enum class Freedom : std::uint8_t {
    free,
    line,      ///< Between two edges of one line, along which it may go.
    junction,  ///< Of seams alone. It may go along one of them, within its slack.
    fixed,
    shared,  ///< Fixed, and its point has other fans.
  };

  struct Rules {
    bool keep_seams;
    bool lock_borders;
  };

  /// The mesh must have only triangles.
  TriangleTable(const Mesh& mesh, const BackFaces& backs, Rules rules, const Context& context);

  [[nodiscard]] std::size_t block_count() const { return block_starts.size() - 1; }
  [[nodiscard]] bool has_wedges() const { return !wedges.empty(); }

  Array<Freedom> freedoms;
  /// Per `shared` node, the next of its point's, in a ring.
  absl::flat_hash_map<std::uint32_t, std::uint32_t> siblings;
  /// The first triangle of each block of nodes, and the end.
  std::vector<std::uint32_t> block_starts;

  /// Per triangle, the mesh's corner that its corner 0 was.
  Array<CornerIndex> first_sources;

  /// A wedge is a run of corners round a node with no seam between them. Unless a node is
  /// `shared`, a wedge starts with its number only if it has no other. All three are empty if
  /// corners have no values.
  PerCorner<std::uint32_t> wedges;
  /// Per wedge: a corner of the mesh with its values; whether flat faces meet in it at an angle.
  Array<CornerIndex> wedge_rows;
  Array<std::uint8_t> is_faceted;
};

}  // namespace arris::remodel
