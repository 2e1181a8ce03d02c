#include <absl/strings/str_cat.h>
#include <arris/shapes/primitives.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "shapes/assemble.h"

namespace arris {
namespace {

constexpr int kMaxLevel = 10;
static_assert((20 << (2 * kMaxLevel)) <= detail::kMaxShapeFaces);

/// An icosahedron as ten diamonds of two faces: 0 to 4 round the north pole, and 5 to 9 round the
/// south. In each, (0, 0) is the west corner, (n, 0) the south and (n, n) the east. A diamond owns
/// its points with i and j below n, so that no point needs to be searched for.
struct Diamonds {
  [[nodiscard]] std::uint32_t north_pole() const { return 10 * n * n; }
  [[nodiscard]] std::uint32_t south_pole() const { return north_pole() + 1; }

  [[nodiscard]] std::uint32_t point(std::uint32_t diamond, std::uint32_t i, std::uint32_t j) const {
    const std::uint32_t east = (diamond + 1) % 5;
    if (i < n && j < n) {
      return owned(diamond, i, j);
    }
    if (diamond < 5) {
      return j < n ? owned(diamond + 5, 0, j) : (i == 0 ? north_pole() : owned(east, 0, n - i));
    }
    return i < n ? owned(east, i, 0) : (j == 0 ? south_pole() : owned(east + 5, n - j, 0));
  }
  [[nodiscard]] std::uint32_t owned(std::uint32_t diamond, std::uint32_t i, std::uint32_t j) const {
    return (((diamond * n) + j) * n) + i;
  }

  std::uint32_t n;
};

/// Halves every edge, level by level, and lifts the midpoints to the unit sphere.
absl::StatusOr<Array<Vec3>> unit_points(Diamonds grid, const Context& context) {
  Array<Vec3> points(grid.south_pole() + 1);
  points[grid.north_pole()] = {0, 1, 0};
  points[grid.south_pole()] = {0, -1, 0};
  for (std::uint32_t k = 0; k < 5; ++k) {
    points[grid.owned(k, 0, 0)] = normalized(detail::outward_at(k / 5.0) + Vec3{0, 0.5, 0});
    points[grid.owned(k + 5, 0, 0)] =
        normalized(detail::outward_at((k + 0.5) / 5) - Vec3{0, 0.5, 0});
  }
  for (std::uint32_t step = grid.n / 2; step > 0; step /= 2) {
    const std::uint32_t rows = grid.n / step;
    detail::for_each_row(context, 10 * rows, rows, [&](std::uint32_t row) {
      const std::uint32_t diamond = row / rows;
      const std::uint32_t j = (row % rows) * step;
      for (std::uint32_t i = 0; i < grid.n; i += step) {
        const std::uint32_t di = i & step;
        const std::uint32_t dj = j & step;
        if (di + dj != 0) {
          points[grid.owned(diamond, i, j)] =
              normalized(points[grid.point(diamond, i - di, j - dj)] +
                         points[grid.point(diamond, i + di, j + dj)]);
        }
      }
    });
    ARRIS_TRY(context.checkpoint(0.1 / step));
  }
  return points;
}

/// u is below 1, and exactly 0 on the seam.
Vec2f longitude_and_latitude(Vec3 p) {
  const double u = 0.5 + (std::atan2(p.x, p.z) / (2 * std::numbers::pi));
  return {u < 1e-9 || u > 1 - 1e-9 ? 0 : static_cast<float>(u),
          static_cast<float>(0.5 + (std::asin(p.y) / std::numbers::pi))};
}

/// The u of one corner of a triangle, by the rule that `split_seams` repairs any sphere with.
float unwrapped_u(Diamonds grid, const Array<detail::CornerValues>& values,
                  const std::uint32_t* triangle, std::uint32_t corner) {
  std::array<float, 3> u = {};
  for (std::size_t k = 0; k < 3; ++k) {
    u[k] = triangle[k] < grid.north_pole() ? values[triangle[k]].uv.x : 0;
  }
  const float largest = std::max({u[0], u[1], u[2]});
  const auto lifted = [&](std::uint32_t k) { return u[k] < largest - 0.5F ? u[k] + 1 : u[k]; };
  return triangle[corner] < grid.north_pole()
             ? lifted(corner)
             : (lifted((corner + 1) % 3) + lifted((corner + 2) % 3)) / 2;
}

}  // namespace

absl::StatusOr<Mesh> icosphere(const IcosphereOptions& options, const Context& context) {
  if (options.level < 0 || options.level > kMaxLevel) {
    return absl::InvalidArgumentError(
        absl::StrCat("level must be from 0 to ", kMaxLevel, ", not ", options.level));
  }
  ARRIS_TRY(detail::check_positive("radius", options.radius));
  const Diamonds grid = {1U << options.level};
  detail::Polygons polygons;
  ARRIS_ASSIGN(polygons.positions, unit_points(grid, context));

  Array<detail::CornerValues> values(polygons.positions.size());
  detail::for_each_row(context, values.size(), 1, [&](std::uint32_t point) {
    Vec3& p = polygons.positions[point];
    values[point] = detail::corner_values(p, detail::eastward(p), longitude_and_latitude(p));
    p *= options.radius;
  });
  polygons.indices.resize(60 * grid.n * grid.n);
  detail::for_each_row(context, 10 * grid.n, grid.n, [&](std::uint32_t row) {
    const std::uint32_t j = row % grid.n;
    const auto at = [&](std::uint32_t x, std::uint32_t y) {
      return grid.point(row / grid.n, x, y);
    };
    for (std::uint32_t i = 0; i < grid.n; ++i) {
      std::ranges::copy(std::array{at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j),
                                   at(i + 1, j + 1), at(i, j + 1)},
                        &polygons.indices[6 * ((row * grid.n) + i)]);
    }
  });
  return detail::assemble(polygons, context, [&](std::uint32_t corner) {
    const std::uint32_t point = polygons.indices[corner];
    detail::CornerValues result = values[point];
    result.uv.x = unwrapped_u(grid, values, &polygons.indices[corner - (corner % 3)], corner % 3);
    if (point >= grid.north_pole()) {
      result.tangent = detail::eastward(detail::outward_at(result.uv.x)).as<Vec3f>();
    }
    return result;
  });
}

}  // namespace arris
