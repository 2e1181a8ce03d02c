#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace arris {

/// A step from one face to another, over an edge. The way back compares equal to it.
struct DualEdge {
  /// The side of the edge in the face that the step leaves.
  HalfEdge from = {};
  /// The side in the face that it reaches: the twin of `from`, or a side of one of its mates.
  HalfEdge to = {};
  /// Below the graph's `edge_count`, and the same in both directions.
  std::uint32_t index = 0;
  /// Whether three or more faces meet here.
  bool branches = false;

  /// The edge that `from` lies on, so that a step is a key of edge attributes.
  constexpr operator Edge() const { return {edge_of(from.index()), from.generation()}; }
  friend constexpr bool operator==(const DualEdge& a, const DualEdge& b) {
    return a.index == b.index;
  }
  friend constexpr auto operator<=>(const DualEdge& a, const DualEdge& b) {
    return a.index <=> b.index;
  }
};

/// A mesh's faces, linked wherever they share an edge or lie on mates, however they are wound.
/// Three or more faces on one edge are linked in a ring, so the graph's size stays linear.
///
/// `<arris/graph.h>` makes it a Boost graph. The mesh must outlive it; after a topology edit, its
/// use throws `StaleHandle`.
class DualGraph {
 public:
  /// Takes linear time.
  ARRIS_API explicit DualGraph(const Mesh& mesh);
  explicit DualGraph(Mesh&& temporary) = delete;

  [[nodiscard]] const Mesh& mesh() const { return *mesh_; }
  [[nodiscard]] std::size_t edge_count() const { return links_.size(); }
  /// The mesh's faces.
  [[nodiscard]] auto faces() const { return faces_; }

  /// The numbers of the steps that leave a face. Steps 2n and 2n + 1 are edge n, there and back.
  [[nodiscard]] std::span<const std::uint32_t> steps_from(Face face) const {
    const std::uint32_t slot = mesh_->index(face).value;
    require_unedited();
    return {steps_.data() + first_steps_[slot], steps_.data() + first_steps_[slot + 1]};
  }
  /// The step of that number, which must be below twice `edge_count`.
  [[nodiscard]] DualEdge step(std::uint32_t number) const {
    require_unedited();
    const Link& link = links_[number / 2];
    return {mesh_->handle(link.sides[number % 2]), mesh_->handle(link.sides[1 - (number % 2)]),
            number / 2, link.branches};
  }

 private:
  struct Link {
    std::array<HalfEdgeIndex, 2> sides;
    bool branches;
  };

  ARRIS_API void link_faces();
  /// A walk throws if it is read after a topology edit.
  void require_unedited() const { static_cast<void>(*faces_.begin()); }

  const Mesh* mesh_;
  decltype(std::declval<const Mesh&>().faces()) faces_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> first_steps_;
  std::vector<std::uint32_t> steps_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
