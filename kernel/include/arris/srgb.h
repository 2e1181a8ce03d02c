#pragma once
#include <arris/detail/hide_macros.h>

namespace arris {

/// One channel of a colour, by the sRGB curve.
[[nodiscard]] float srgb_to_linear(float value);
[[nodiscard]] float linear_to_srgb(float value);

}  // namespace arris

#include <arris/detail/restore_macros.h>
