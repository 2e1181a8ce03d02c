#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <cstdint>

namespace arris {

/// Per point slot, 1 if its corners differ in any bit of any attribute, and otherwise 0. It reads
/// memory in order, so it takes far less time than a walk round each point.
[[nodiscard]] ARRIS_API IndexedArray<PointIndex, std::uint8_t> find_seam_points(
    const Mesh& mesh, const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
