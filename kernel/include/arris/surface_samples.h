#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/surface_search.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace arris {

/// Random places on some faces, evenly by area, in the order of the faces. A seed gives the same
/// ones on every machine. There are none if the faces have no area.
[[nodiscard]] ARRIS_API std::vector<SurfacePoint> sample_surface(const Mesh& mesh,
                                                                 std::span<const Face> faces,
                                                                 std::size_t count,
                                                                 std::uint32_t seed = 0);

}  // namespace arris

#include <arris/detail/restore_macros.h>
