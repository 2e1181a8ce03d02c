#pragma once

#include <arris/io/asset.h>

namespace arris::io {

/// Whether the asset has colours, and in the other encoding.
[[nodiscard]] bool needs_color_conversion(const Asset& asset, Asset::Colors wanted);
/// Changes red, green and blue, if that is needed.
void convert_colors(Asset& asset, Asset::Colors wanted);

}  // namespace arris::io
