#pragma once

#include "uv/bake/texels.h"

namespace arris::uv {

/// Occlusion rays differ from texel to texel within a square of this side.
inline constexpr std::size_t kRayPatternSide = 4;

/// `rays` directions about the z axis, weighted by the cosine, for each texel of that square.
std::vector<Vec3> ray_pattern(std::size_t rays);

/// Averages a grey image over that square, among texels that lie side by side on the surface, which
/// gives each the worth of all the square's rays. `owners` has a triangle or null for each texel.
void average_ray_pattern(Image& image, const TriangleList& owners, const Context& context);

/// Gives each texel that has no owner the values of about the nearest that has one.
void fill_gutters(std::span<Image> images, const TriangleList& owners, std::size_t size);

}  // namespace arris::uv
