#include "uv/bake/filters.h"

#include <arris/parallel.h>

#include <numbers>

namespace arris::uv {
namespace {

/// Where a triangle's plane has a UV.
Vec3 position_at(const TargetTriangle& triangle, Vec2 uv) {
  const auto [a, b, c] = triangle.uvs;
  const double area = cross(b - a, c - a);
  return triangle.position({0, cross(uv - a, c - a) / area, cross(b - a, uv - a) / area});
}

/// Whether two triangles go on from each other, as those of one chart do, near a UV.
bool lie_side_by_side(const TargetTriangle& own, const TargetTriangle& other, Vec2 uv,
                      double texel) {
  const Vec3 here = position_at(own, uv);
  return dot(own.face_normal, other.face_normal) > 0.5F &&
         length(position_at(other, uv) - here) <
             length(position_at(own, uv + Vec2{3 * texel, 3 * texel}) - here);
}

}  // namespace

std::vector<Vec3> ray_pattern(std::size_t rays) {
  // A sunflower's seeds on the disc, dealt out in turn so that each texel's are spread over it.
  constexpr std::array<std::size_t, 16> kBayer = {0, 8,  2, 10, 12, 4, 14, 6,
                                                  3, 11, 1, 9,  15, 7, 13, 5};
  static_assert(kBayer.size() == kRayPatternSide * kRayPatternSide);
  std::vector<Vec3> pattern;
  for (const std::size_t texel : kBayer) {
    const double offset = (static_cast<double>(texel) + 0.5) / kBayer.size();
    const double spin = static_cast<double>(kBayer[texel]) / kBayer.size();
    for (std::size_t n = 0; n < rays; ++n) {
      const double square = (static_cast<double>(n) + offset) / static_cast<double>(rays);
      const double angle =
          2 * std::numbers::pi * ((static_cast<double>(n) * std::numbers::phi) + spin);
      pattern.push_back({std::sqrt(square) * std::cos(angle), std::sqrt(square) * std::sin(angle),
                         std::sqrt(1 - square)});
    }
  }
  return pattern;
}

void average_ray_pattern(Image& image, const TriangleList& owners, const Context& context) {
  constexpr int kReach = kRayPatternSide / 2;
  const std::vector<std::uint16_t> old = image.samples;
  const int size = static_cast<int>(image.width);
  parallel_for(context, owners.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t n = begin; n < end && !context.cancelled(); ++n) {
      if (owners[n] == nullptr) {
        continue;
      }
      const int x = static_cast<int>(n) % size;
      const int y = static_cast<int>(n) / size;
      const Vec2 tile = {std::floor(owners[n]->uvs[0].x), std::floor(owners[n]->uvs[0].y)};
      const Vec2 uv = tile + Vec2{(x + 0.5) / size, 1 - ((y + 0.5) / size)};
      double sum = 0;
      double total = 0;
      for (int row = std::max(y - kReach, 0); row <= std::min(y + kReach, size - 1); ++row) {
        for (int column = std::max(x - kReach, 0); column <= std::min(x + kReach, size - 1);
             ++column) {
          const TargetTriangle* const other = owners[(row * size) + column];
          if (other == owners[n] ||
              (other != nullptr && lie_side_by_side(*owners[n], *other, uv, 1.0 / size))) {
            // The first and the last have the same rays.
            const double weight = (std::abs(row - y) == kReach ? 0.5 : 1) *
                                  (std::abs(column - x) == kReach ? 0.5 : 1);
            sum += weight * old[(row * size) + column];
            total += weight;
          }
        }
      }
      image.samples[n] = static_cast<std::uint16_t>(std::lround(sum / total));
    }
  });
}

void fill_gutters(std::span<Image> images, const TriangleList& owners, std::size_t size) {
  // From each texel to its nearest, handed on in a sweep each way (Danielsson, 1980).
  struct Offset {
    int x;
    int y;

    [[nodiscard]] int squared() const { return (x * x) + (y * y); }
  };
  const int side = static_cast<int>(size);
  const Offset far = {3 * side, 3 * side};
  std::vector<Offset> offsets(owners.size());
  std::ranges::transform(owners, offsets.begin(), [&](const TargetTriangle* owner) {
    return owner != nullptr ? Offset{0, 0} : far;
  });
  const auto learn = [&](int x, int y, int dx, int dy) {
    if (std::min(x + dx, y + dy) >= 0 && std::max(x + dx, y + dy) < side) {
      const Offset other = offsets[((y + dy) * side) + x + dx];
      Offset& own = offsets[(y * side) + x];
      const Offset offered = {other.x + dx, other.y + dy};
      own = other.x != far.x && offered.squared() < own.squared() ? offered : own;
    }
  };
  for (const int way : {1, -1}) {
    for (int y = way > 0 ? 0 : side - 1; y >= 0 && y < side; y += way) {
      for (int x = 0; x < side; ++x) {
        learn(x, y, 0, -way);
        learn(x, y, -1, 0);
      }
      for (int x = side; x-- > 0;) {
        learn(x, y, 1, 0);
      }
    }
  }
  for (Image& image : images) {
    for (std::size_t n = 0; n < offsets.size(); ++n) {
      const std::size_t from = offsets[n].x != far.x ? n + (offsets[n].y * size) + offsets[n].x : n;
      for (std::size_t channel = 0; channel < image.channels; ++channel) {
        image.samples[(n * image.channels) + channel] =
            image.samples[(from * image.channels) + channel];
      }
    }
  }
}

}  // namespace arris::uv
