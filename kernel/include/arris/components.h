#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace arris {

/// The groups of faces that hang together by edges. Valid until the next topology edit.
struct Components {
  std::size_t count = 0;
  /// Each face's group. They are numbered from 0, in the order of their first faces.
  IndexedArray<FaceIndex, std::uint32_t> of_face;
};

/// Finds the components, in linear time. They reach over cuts, branches and changes of winding,
/// but not through a pinched point, nor between points that merely coincide.
[[nodiscard]] ARRIS_API Components components(const Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
