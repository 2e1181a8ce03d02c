#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace arris {

/// An element of any kind, by its index. A handle converts to it.
struct ElementIndex {
  ElementIndex(Element element, std::uint32_t slot) : kind(element), index(slot) {}
  template <Element Kind>
  ElementIndex(Handle<Kind> handle) : kind(Kind), index(handle.index().value) {}

  Element kind;
  std::uint32_t index;
};

struct GraphvizOptions {
  /// Draws only the neighbourhood of this element. A half-edge stands for its edge, and a corner
  /// for its vertex.
  std::optional<ElementIndex> around = {};
  /// 1 is the faces that touch the element's points, 2 adds those that touch them, and so on.
  std::size_t rings = 1;
  /// A larger graph is refused: Graphviz would take long over it, and nobody could read it.
  std::size_t max_nodes = 2000;
  std::string title = {};
};

/// The connectivity in the DOT language: each face leads to its edges, each edge to its vertices,
/// and each vertex to its point. Edges have the colours of `Show::edges`. No handle goes stale.
ARRIS_API absl::StatusOr<std::string> to_graphviz(const Mesh& mesh,
                                                  const GraphvizOptions& options = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
