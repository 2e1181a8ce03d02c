#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

namespace arris {

/// Checks every invariant of the mesh, and that positions are finite, in linear time. The error
/// names the first broken invariant and the element that breaks it.
[[nodiscard]] ARRIS_API absl::Status validate(const Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
