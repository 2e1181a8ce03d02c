#pragma once

#include <arris/mesh.h>

#include <vector>

namespace arris::detail {

/// Closed shells, numbered from 0, over some of a mesh's faces.
struct Shells {
  static constexpr std::uint32_t kNone = 0xFFFF'FFFF;

  std::size_t count = 0;
  IndexedArray<FaceIndex, std::uint32_t> of_face;
};

struct Nesting {
  /// For each shell, the smallest one that it lies wholly inside, or `Shells::kNone`.
  std::vector<std::uint32_t> container;
  /// The shells, each after its container.
  std::vector<std::uint32_t> outermost_first;
};

/// The way that the faces are wound plays no part.
Nesting find_nesting(const Mesh& mesh, const Shells& shells);

}  // namespace arris::detail
