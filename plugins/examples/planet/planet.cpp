// An asset operator that adds a mesh, a material and a texture:
//
//   arris make planet:seed=3 --plugin planet.so -o planet.glb
//
// The shape and its colours come from one noise, sampled in 3D on the unit sphere. So the texture
// has no seam, does not pinch at the poles, and puts its coasts where the land rises.

#include <arris/io/files.h>
#include <arris/operators/displace.h>
#include <arris/plugin.h>
#include <arris/shapes/primitives.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace {

using arris::Vec3;

struct PlanetOptions {
  std::uint32_t seed = 0;
  int level = 6;
  double relief = 0.1;
  std::size_t texture_width = 1024;
};

/// Sea level is 0.
double elevation(Vec3 direction, std::uint32_t seed) {
  return arris::Fbm{.frequency = 1.3, .octaves = 7, .seed = seed}(direction)-0.02;
}

/// `from` up to `low`, `to` beyond `high`, and a smooth blend between.
Vec3 blend(Vec3 from, Vec3 to, double value, double low, double high) {
  const double t = std::clamp((value - low) / (high - low), 0.0, 1.0);
  return from + t * t * (3 - 2 * t) * (to - from);
}

Vec3 color_toward(Vec3 direction, std::uint32_t seed) {
  constexpr Vec3 kDeep = {0.05, 0.15, 0.36};
  constexpr Vec3 kShallow = {0.14, 0.42, 0.60};
  constexpr Vec3 kSand = {0.78, 0.72, 0.52};
  constexpr Vec3 kGrass = {0.24, 0.46, 0.20};
  constexpr Vec3 kRock = {0.48, 0.42, 0.36};
  constexpr Vec3 kIce = {0.95, 0.97, 1.00};
  const double height = elevation(direction, seed);
  Vec3 color = blend(kDeep, kShallow, height, -0.16, 0);
  color = blend(color, kSand, height, -0.005, 0.005);
  color = blend(color, kGrass, height, 0.005, 0.03);
  color = blend(color, kRock, height, 0.10, 0.24);
  // Ice reaches further on high ground, and always covers the poles themselves.
  const double cold = std::abs(direction.y) + (0.25 * std::max(height, -0.1));
  return blend(color, kIce, cold, 0.86, 0.94);
}

/// Longitude across and latitude up, as the icosphere's UVs are.
arris::Image paint(const PlanetOptions& options, const arris::Context& context) {
  arris::Image image = {options.texture_width, options.texture_width / 2, 3};
  image.samples.resize(image.width * image.height * image.channels);
  const auto middle = [](std::size_t texel, std::size_t count) {
    return ((static_cast<double>(texel) + 0.5) / static_cast<double>(count)) - 0.5;
  };
  const auto paint_texels = [&](std::size_t begin, std::size_t end) {
    for (std::size_t texel = begin; texel < end && !context.cancelled(); ++texel) {
      const double longitude = 2 * std::numbers::pi * middle(texel % image.width, image.width);
      const double latitude = -std::numbers::pi * middle(texel / image.width, image.height);
      const Vec3 color = color_toward({std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                                       std::cos(latitude) * std::cos(longitude)},
                                      options.seed);
      for (int channel = 0; channel < 3; ++channel) {
        image.samples[(3 * texel) + channel] = static_cast<std::uint16_t>(65535 * color[channel]);
      }
    }
  };
  arris::parallel_for(context, image.width * image.height, paint_texels);
  return image;
}

absl::Status planet(arris::Asset& asset, const PlanetOptions& options,
                    const arris::Context& context) {
  ARRIS_ASSIGN(arris::Mesh mesh, arris::icosphere({.level = options.level}, context));
  const auto land = [&](Vec3 position, Vec3 /*normal*/) {
    return std::max(elevation(position, options.seed), 0.0);
  };
  ARRIS_TRY(arris::displace(mesh, land, {.amount = options.relief}, context));
  const auto material = mesh.add_attribute(arris::attributes::kMaterial);
  for (const arris::Face face : mesh.faces()) {
    mesh.value(material, face) = static_cast<std::int32_t>(asset.materials.size());
  }

  const arris::Image image = paint(options, context);
  ARRIS_TRY(context.checkpoint(1));
  ARRIS_ASSIGN(arris::Texture texture, arris::encode_png(image));
  texture.name = "planet";
  asset.materials.push_back({.name = "planet", .base_color_texture = asset.textures.size()});
  asset.textures.push_back(std::move(texture));
  if (!asset.instances.empty()) {
    asset.instances.push_back({.mesh = asset.meshes.size(), .name = "planet"});
  }
  asset.meshes.push_back({"planet", std::move(mesh)});
  return absl::OkStatus();
}

}  // namespace

ARRIS_PLUGIN(registry) {
  registry.add("planet", "Add a textured planet of radius 1", planet)
      .integer("seed", &PlanetOptions::seed, "Picks the continents")
      .integer("level", &PlanetOptions::level, "The level of the icosphere")
      .range(0, 10)
      .number("relief", &PlanetOptions::relief, "How far a noise value of 1 would raise the land")
      .at_least(0)
      .integer("texture-width", &PlanetOptions::texture_width, "Texels round the equator")
      .range(2, 16384)
      .changes(arris::Change::topology | arris::Change::attributes)
      .example("level=2:texture-width=64");
}
