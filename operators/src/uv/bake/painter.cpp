#include "uv/bake/painter.h"

#include <arris/material_look.h>
#include <arris/parallel.h>
#include <arris/srgb.h>

#include "uv/bake/filters.h"

namespace arris::uv {
namespace {

class Painter {
 public:
  Painter(const BakeSource& source, const BakeOptions& options)
      : source_(source),
        options_(options),
        look_(options.maps.color ? source.merged_look() : MaterialLook{}),
        owners_(static_cast<std::size_t>(options.size) * options.size),
        rays_(ray_pattern(options.rays)) {
    const auto make = [&](Slot slot, bool is_wanted, std::size_t channels) {
      if (is_wanted) {
        image(slot) = {options.size, options.size, channels,
                       std::vector<std::uint16_t>(owners_.size() * channels)};
      }
    };
    make(Slot::color, options.maps.color, look_.alpha == MaterialLook::Alpha::opaque ? 3 : 4);
    make(Slot::metallic_roughness, look_.map(Slot::metallic_roughness).image != nullptr, 3);
    make(Slot::emissive, look_.map(Slot::emissive).image != nullptr, 3);
    make(Slot::normal, options.maps.normal, 3);
    make(Slot::occlusion, options.maps.occlusion, 1);
    make(Slot::height, options.maps.height, 1);
  }

  /// Each texel is the mean of its samples that lie in triangles, or else has the one nearest to
  /// some triangle, so that thin faces get texels too.
  BakeTally paint_rows(std::size_t first_row, std::span<const Sample> samples) {
    const std::size_t per_side = options_.samples;
    const std::size_t width = options_.size * per_side;
    BakeTally tally;
    std::vector<Sample> own;
    for (std::size_t row = 0; row < samples.size() / width / per_side; ++row) {
      for (std::size_t x = 0; x < options_.size; ++x) {
        own.clear();
        Sample nearest;
        for (std::size_t n = 0; n < per_side * per_side; ++n) {
          const Sample& sample = samples[(((row * per_side) + (n / per_side)) * width) +
                                         (x * per_side) + (n % per_side)];
          nearest = sample.gap < nearest.gap ? sample : nearest;
          if (sample.gap == 0) {
            own.push_back(sample);
          }
        }
        if (nearest.triangle != nullptr) {
          own.resize(std::max<std::size_t>(own.size(), 1), nearest);
          paint_texel(x, first_row + row, own, tally);
        }
      }
    }
    return tally;
  }

  MaterialLook finish(const Context& context) && {
    if (has(Slot::occlusion)) {
      average_ray_pattern(image(Slot::occlusion), owners_, context);
    }
    fill_gutters(images_, owners_, options_.size);
    for (const Slot slot : MaterialLook::kSlots) {
      if (has(slot)) {
        look_.map(slot) = {.image = std::make_shared<const Image>(std::move(image(slot))),
                           .uv_set = options_.set,
                           .strength = slot == Slot::height ? source_.distance() : 1};
      }
    }
    return std::move(look_);
  }

 private:
  Image& image(Slot slot) { return images_[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] bool has(Slot slot) { return image(slot).channels > 0; }

  void store(Slot slot, std::size_t texel, Vec3f rgb, float alpha = 1) {
    Image& own = image(slot);
    for (std::size_t n = 0; n < own.channels; ++n) {
      float value = n < 3 ? rgb[static_cast<int>(n)] : alpha;
      value =
          n < 3 && (slot == Slot::color || slot == Slot::emissive) ? linear_to_srgb(value) : value;
      own.samples[(texel * own.channels) + n] = static_cast<std::uint16_t>(
          std::lround((value > 0 ? std::min(value, 1.0F) : 0) * UINT16_MAX));
    }
  }

  void paint_texel(std::size_t x, std::size_t y, std::span<const Sample> samples,
                   BakeTally& tally) {
    const std::span<const Vec3> rays = std::span(rays_).subspan(
        (((y % kRayPatternSide) * kRayPatternSide) + (x % kRayPatternSide)) * options_.rays,
        options_.rays);
    const float share = 1.0F / static_cast<float>(samples.size());
    Vec3f color;
    Vec3f metal;
    Vec3f glow;
    Vec3 normal;
    float alpha = 0;
    float open = 0;
    double height = 0;
    for (std::size_t n = 0; n < samples.size(); ++n) {
      const Sample& sample = samples[n];
      const Find find = sample.triangle->find(source_, sample.shares);
      tally.add({n == 0 ? 1U : 0, 1, find.is_in_reach ? 0U : 1, find.is_backward ? 1U : 0,
                 sample.is_contested ? 1U : 0, find.place.distance});
      if (has(Slot::color)) {
        const Vec4f own = source_.color(find.place);
        color += share * own.xyz();
        alpha += share * own.w;
        metal += has(Slot::metallic_roughness) ? share * source_.metallic_roughness(find.place)
                                               : Vec3f{};
        glow +=
            has(Slot::emissive) ? share / look_.emissive.x * source_.emissive(find.place) : Vec3f{};
      }
      if (has(Slot::normal) && find.is_in_reach) {
        normal += sample.triangle->in_tangent_space(
            (find.is_backward ? -1 : 1) * source_.normal(find.place), sample.shares);
      }
      const std::size_t first = n * rays.size() / samples.size();
      if (const std::size_t count = ((n + 1) * rays.size() / samples.size()) - first;
          has(Slot::occlusion) && count > 0) {
        const bool is_seen = find.is_in_reach && !find.is_backward;
        open += (is_seen ? source_.openness(find.place, rays.subspan(first, count)) : 1) *
                static_cast<float>(count) / static_cast<float>(rays.size());
      }
      height += share * find.height / source_.distance();
    }
    // A half lies between two 8-bit values, and rounding must not flicker between them.
    constexpr float kHalf = 0.5F + 1e-4F;
    const std::size_t texel = (y * options_.size) + x;
    owners_[texel] = samples[0].triangle;
    store(Slot::color, texel, color, alpha);
    store(Slot::metallic_roughness, texel, metal);
    store(Slot::emissive, texel, glow);
    store(Slot::normal, texel,
          (0.5F * Vec3f::from(normalized(normal, {0, 0, 1}))) + Vec3f{kHalf, kHalf, kHalf});
    store(Slot::occlusion, texel, {open});
    store(Slot::height, texel, {static_cast<float>(0.5 + (0.5 * height))});
  }

  const BakeSource& source_;
  const BakeOptions& options_;
  MaterialLook look_;
  TriangleList owners_;
  std::vector<Vec3> rays_;
  std::array<Image, MaterialLook::kSlots.size()> images_;
};

}  // namespace

void BakeTally::add(const BakeTally& other) {
  texels += other.texels;
  samples += other.samples;
  out_of_reach += other.out_of_reach;
  backward += other.backward;
  contested += other.contested;
  furthest = std::max(furthest, other.furthest);
}

absl::StatusOr<MaterialLook> paint_atlas(const TriangleList& triangles, const BakeSource& source,
                                         const BakeOptions& options, BakeTally& tally,
                                         const Context& context) {
  constexpr std::size_t kRowsInBand = 2;
  constexpr std::size_t kBandsAtOnce = 32;
  // In texels: the corner of one is this far from its centre.
  constexpr double kMargin = 0.71;
  Painter painter(source, options);
  const SampleGrid grid(triangles, static_cast<int>(options.size * options.samples),
                        static_cast<int>(kRowsInBand * options.samples), kMargin * options.samples);
  for (std::size_t first = 0; first < grid.band_count(); first += kBandsAtOnce) {
    std::vector<BakeTally> tallies(std::min(kBandsAtOnce, grid.band_count() - first));
    parallel_for(
        context, tallies.size(),
        [&](std::size_t n, std::size_t /*end*/) {
          if (!context.cancelled()) {
            tallies[n] = painter.paint_rows((first + n) * kRowsInBand, grid.band(first + n));
          }
        },
        1);
    std::ranges::for_each(tallies, [&](const BakeTally& each) { tally.add(each); });
    ARRIS_TRY(context.checkpoint(0.95 * static_cast<double>(first + tallies.size()) /
                                 static_cast<double>(grid.band_count())));
  }
  MaterialLook look = std::move(painter).finish(context);
  ARRIS_TRY(context.checkpoint(1));
  return look;
}

}  // namespace arris::uv
