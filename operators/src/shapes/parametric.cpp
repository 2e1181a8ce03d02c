#include <absl/strings/str_cat.h>
#include <arris/measure.h>
#include <arris/shapes/parametric.h>

#include <algorithm>
#include <span>

#include "shapes/patch.h"

namespace arris {
namespace {

using detail::CornerValues;
using detail::Patch;
using PositionFunction = std::function<Vec3(double, double)>;
using SurfaceFunction = std::function<SurfaceFrame(double, double)>;

/// Numbers the samples, points and faces of a surface. There is a sample at every (i, j); those on
/// a join or a pole share a point.
struct Grid {
  explicit Grid(const ParametricOptions& options)
      : columns(options.u_segments),
        rows(options.v_segments),
        wraps_u(options.wrap == Wrap::u || options.wrap == Wrap::uv),
        wraps_v(options.wrap == Wrap::v || options.wrap == Wrap::uv),
        start_poles(options.poles == PoleEnds::start || options.poles == PoleEnds::both ? 1 : 0),
        end_poles(options.poles == PoleEnds::end || options.poles == PoleEnds::both ? 1 : 0) {}

  [[nodiscard]] bool is_pole(std::uint32_t j) const {
    return (j == 0 && start_poles != 0) || (j == rows && end_poles != 0);
  }
  /// A pole has a sample for each of its triangles, midway between the other two corners.
  [[nodiscard]] double u(std::uint32_t i, std::uint32_t j) const {
    return std::min(1.0, (i + (is_pole(j) ? 0.5 : 0)) / columns);
  }
  [[nodiscard]] double v(std::uint32_t j) const { return static_cast<double>(j) / rows; }
  [[nodiscard]] std::uint32_t sample(std::uint32_t i, std::uint32_t j) const {
    return (j * (columns + 1)) + i;
  }
  /// The first sample on the same point.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> first(std::uint32_t i,
                                                              std::uint32_t j) const {
    return {is_pole(j) || (wraps_u && i == columns) ? 0 : i, wraps_v && j == rows ? 0 : j};
  }
  [[nodiscard]] std::uint32_t point(std::uint32_t i, std::uint32_t j) const {
    const auto [column, row] = first(i, j);
    const std::uint32_t width = columns + (wraps_u ? 0 : 1);
    return row == 0 ? column : ((row - start_poles) * width) + start_poles + column;
  }
  [[nodiscard]] std::uint32_t point_count() const {
    return point(columns - (wraps_u ? 1 : 0), rows - (wraps_v ? 1 : 0)) + 1;
  }
  [[nodiscard]] std::uint32_t corners_before(std::uint32_t j) const {
    return ((4 * j) - (j > 0 ? start_poles : 0) - (j == rows ? end_poles : 0)) * columns;
  }

  std::uint32_t columns;
  std::uint32_t rows;
  bool wraps_u;
  bool wraps_v;
  std::uint32_t start_poles;
  std::uint32_t end_poles;
};

absl::Status check(const ParametricOptions& options) {
  const Grid grid(options);
  if (grid.wraps_v && options.poles != PoleEnds::none) {
    return absl::InvalidArgumentError("a surface that wraps in v has no end for a pole");
  }
  const int least_rows = options.poles == PoleEnds::both ? 2 : 1;
  ARRIS_TRY(detail::check_at_least("u_segments", options.u_segments, grid.wraps_u ? 3 : 1));
  ARRIS_TRY(
      detail::check_at_least("v_segments", options.v_segments, grid.wraps_v ? 3 : least_rows));
  return detail::check_face_count(static_cast<double>(options.u_segments) * options.v_segments);
}

/// Fails unless every sample is finite, and lies with the others on its point.
absl::Status check_positions(const Grid& grid, std::span<const Vec3> positions) {
  Bounds box;
  for (const Vec3& position : positions) {
    box.add(is_finite(position) ? position : positions.front());
  }
  const double tolerance = (1e-5 * box.diagonal()) + (1e-14 * length(box.center()));
  for (std::uint32_t j = 0; j <= grid.rows; ++j) {
    for (std::uint32_t i = 0; i <= grid.columns; ++i) {
      const Vec3 position = positions[grid.sample(i, j)];
      const auto [column, row] = grid.first(i, j);
      const auto place = [&] { return absl::StrCat("u = ", grid.u(i, j), ", v = ", grid.v(j)); };
      if (!is_finite(position)) {
        return absl::InvalidArgumentError("the surface is not finite at " + place());
      }
      if (squared_length(position - positions[grid.sample(column, row)]) > tolerance * tolerance) {
        return absl::InvalidArgumentError(
            (grid.is_pole(j) ? "the surface does not come to a pole at "
                             : "the surface cannot wrap, as it does not meet itself at ") +
            place());
      }
    }
  }
  return absl::OkStatus();
}

/// Gives a pole one normal where the surface is smooth there, and leaves a cone's tip its many.
void unify_pole_normals(std::span<CornerValues> pole) {
  constexpr double kCosineOfTwoDegrees = 0.99939;
  Vec3 sum;
  for (const CornerValues& values : pole) {
    sum += values.normal.as<Vec3>();
  }
  const Vec3 mean = normalized(sum);
  if (std::ranges::all_of(pole, [&](const CornerValues& values) {
        return dot(values.normal.as<Vec3>(), mean) > kCosineOfTwoDegrees;
      })) {
    for (CornerValues& values : pole) {
      values = detail::corner_values(mean, values.tangent.as<Vec3>(), values.uv);
    }
  }
}

void add_row_of_faces(const Grid& grid, std::uint32_t j, Patch& patch) {
  std::uint32_t corner = grid.corners_before(j);
  const auto add = [&](std::uint32_t column, std::uint32_t row) {
    patch.polygons.indices[corner] = grid.point(column, row);
    patch.corner_samples[corner++] = grid.sample(column, row);
  };
  for (std::uint32_t i = 0; i < grid.columns; ++i) {
    const std::uint32_t first = corner;
    add(i, j);
    if (!grid.is_pole(j)) {
      add(i + 1, j);
    }
    if (!grid.is_pole(j + 1)) {
      add(i + 1, j + 1);
    }
    add(i, j + 1);
    patch.polygons.face_sizes[(j * grid.columns) + i] = corner - first;
  }
}

/// The direction of a curve at t, to second order, from samples between 0 and 1 alone.
template <class Curve>
Vec3 direction_of(const Curve& curve, double t, bool wraps) {
  constexpr double kStep = 1e-5;
  if (wraps || (t >= kStep && t <= 1 - kStep)) {
    const auto wrapped = [](double s) { return s < 0 ? s + 1 : (s > 1 ? s - 1 : s); };
    return normalized(curve(wrapped(t + kStep)) - curve(wrapped(t - kStep)));
  }
  const double inward = t < 0.5 ? 1 : -1;
  const Vec3 here = curve(t);
  const Vec3 near = curve(t + (inward * kStep)) - here;
  const Vec3 far = curve(t + (2 * inward * kStep)) - here;
  return inward * normalized(4 * near - far);
}

SurfaceFrame differentiate(const PositionFunction& surface, const Grid& grid, double u, double v) {
  SurfaceFrame point = {.position = surface(u, v)};
  const auto take_frame_at = [&](double s, double t) {
    point.tangent = direction_of([&](double x) { return surface(x, t); }, s, grid.wraps_u);
    point.normal = cross(point.tangent,
                         direction_of([&](double y) { return surface(s, y); }, t, grid.wraps_v));
  };
  // On a pole, or wherever else a derivative vanishes, the frame is the one just beside it.
  const auto beside = [](double t) { return t < 0.5 ? t + 1e-4 : t - 1e-4; };
  const bool on_pole = (v == 0 && grid.is_pole(0)) || (v == 1 && grid.is_pole(grid.rows));
  take_frame_at(u, on_pole ? beside(v) : v);
  if (point.normal == Vec3{}) {
    take_frame_at(beside(u), beside(v));
  }
  return point;
}

absl::Status no_function() { return absl::InvalidArgumentError("the surface function is empty"); }

}  // namespace

absl::StatusOr<Patch> detail::sample_patch(const SurfaceFunction& surface,
                                           const ParametricOptions& options,
                                           const Context& context) {
  ARRIS_TRY(check(options));
  const Grid grid(options);
  Patch patch;
  patch.samples.resize(grid.sample(grid.columns, grid.rows) + 1);
  Array<Vec3> positions(patch.samples.size());
  for_each_row(context, positions.size(), 1, [&](std::uint32_t sample) {
    const std::uint32_t j = sample / (grid.columns + 1);
    const double u = grid.u(sample % (grid.columns + 1), j);
    const SurfaceFrame point = surface(u, grid.v(j));
    positions[sample] = point.position;
    patch.samples[sample] = corner_values(point.normal, point.tangent,
                                          {static_cast<float>(u), static_cast<float>(grid.v(j))});
  });
  ARRIS_TRY(context.checkpoint(0.1));
  ARRIS_TRY(check_positions(grid, positions));

  patch.polygons.positions.resize(grid.point_count());
  patch.polygons.face_sizes.resize(grid.rows * grid.columns);
  patch.polygons.indices.resize(grid.corners_before(grid.rows));
  patch.corner_samples.resize(patch.polygons.indices.size());
  for_each_row(context, grid.rows + 1, grid.columns, [&](std::uint32_t j) {
    for (std::uint32_t i = 0; i <= grid.columns; ++i) {
      const auto [column, row] = grid.first(i, j);
      if (column == i && row == j) {
        patch.polygons.positions[grid.point(i, j)] = positions[grid.sample(i, j)];
      } else if (!grid.is_pole(j)) {
        // Rounding in the function must not crease the join.
        patch.samples[grid.sample(i, j)].normal = patch.samples[grid.sample(column, row)].normal;
        patch.samples[grid.sample(i, j)].tangent = patch.samples[grid.sample(column, row)].tangent;
      }
    }
    if (grid.is_pole(j)) {
      unify_pole_normals(std::span(patch.samples).subspan(grid.sample(0, j), grid.columns));
    }
    if (j < grid.rows) {
      add_row_of_faces(grid, j, patch);
    }
  });
  ARRIS_TRY(context.checkpoint(0.15));
  return patch;
}

absl::StatusOr<Mesh> detail::assemble(const Patch& patch, const Context& context) {
  return assemble(patch.polygons, context, [&](std::uint32_t corner) {
    return patch.samples[patch.corner_samples[corner]];
  });
}

absl::StatusOr<Mesh> parametric_surface(const SurfaceFunction& surface,
                                        const ParametricOptions& options, const Context& context) {
  if (!surface) {
    return no_function();
  }
  ARRIS_ASSIGN(const Patch patch, detail::sample_patch(surface, options, context));
  return detail::assemble(patch, context);
}

absl::StatusOr<Mesh> parametric_surface(const PositionFunction& surface,
                                        const ParametricOptions& options, const Context& context) {
  if (!surface) {
    return no_function();
  }
  const Grid grid(options);
  return parametric_surface([&](double u, double v) { return differentiate(surface, grid, u, v); },
                            options, context);
}

}  // namespace arris
