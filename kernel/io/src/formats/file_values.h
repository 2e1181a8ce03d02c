#pragma once

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <limits>
#include <span>

namespace arris::io {

/// A file with no faces has no corners, so its points hold these.
inline constexpr AttributeKey<Point, Vec3f> kPointNormal{"normal", attributes::kNormal.rules};
inline constexpr AttributeKey<Point, Vec4f> kPointColor{"color", {}, {1, 1, 1, 1}};
inline constexpr AttributeKey<Point, Vec2f> kPointUv{"uv"};

/// A file's normal at unit length, bit for bit if it has that already; zero if it has no direction.
Vec3f unit_normal(Vec3 normal);

/// The alpha of a colour that came with none, until `scale_colors`.
inline constexpr float kNoAlpha = -std::numeric_limits<float>::infinity();
/// White, for an element with no colour, until `scale_colors`.
inline constexpr Vec4f kNoColor = {kNoAlpha, kNoAlpha, kNoAlpha, kNoAlpha};
/// A colour with a channel this large runs to 255. A little over 1 is only a sloppy 1.
inline constexpr float kLeastByteColor = 2;

/// Brings colours whose range is not declared into 0 to 1, by one scale for all.
void scale_colors(std::span<Vec4f> colors);

/// Replaces, with a warning, normals that have no direction by flat ones, UVs that are not finite
/// by another of their face's, and such colours by white.
void mend_values(Mesh& mesh, Report& report, const Context& context = {.threads = 1});

}  // namespace arris::io
