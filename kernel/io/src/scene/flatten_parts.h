#pragma once

#include <arris/io/flatten.h>

#include <functional>

namespace arris::io {

/// `flatten`, with the choice to leave the mesh in its bind pose, with its skin.
absl::StatusOr<Asset> flatten_asset(Asset asset, bool keeps_skin, Report* report,
                                    const Context& context);

/// Gives each of a material's textures the number `renumber(old)`.
void renumber_textures(Material& material, const std::function<std::size_t(std::size_t)>& renumber);

}  // namespace arris::io
