#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>

namespace arris {

/// One channel of a colour, by the sRGB curve.
[[nodiscard]] ARRIS_API float srgb_to_linear(float value);
[[nodiscard]] ARRIS_API float linear_to_srgb(float value);

}  // namespace arris

#include <arris/detail/restore_macros.h>
