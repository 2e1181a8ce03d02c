#pragma once

#include <arris/remap.h>

#include <array>
#include <cstdint>

#include "attributes/table_access.h"

namespace arris::detail {

/// Where an element moves to if it is removed.
inline constexpr std::uint32_t kGone = TableAccess::kNoRow;

struct RemapData {
  /// Per kind of element, each old slot's new one, or null. Where those of edges or corners are
  /// empty, they follow from the half-edges'.
  std::array<Array<std::uint32_t>, 6> moves;
  /// The old mesh, less all that checking a handle does not need.
  MeshData before;
  /// A renumbered mesh's elements are all of one generation.
  std::uint32_t generation = 0;
  std::size_t dropped_faces = 0;

  Array<std::uint32_t>& moves_of(Element kind) { return moves[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] std::uint32_t move_of(Element kind, std::uint32_t slot) const;
};

/// Per new row, the first old one that moves to it, or null.
Array<std::uint32_t> invert(const Array<std::uint32_t>& moves, std::size_t rows);

/// Replaces `mesh` by `result`, whose elements must all be of one generation.
Remap install(Mesh& mesh, Mesh result, RemapData remap);

}  // namespace arris::detail
