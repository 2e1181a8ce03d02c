#include <absl/strings/str_cat.h>
#include <arris/shapes/cube_sphere.h>
#include <arris/shapes/primitives.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "shapes/assemble.h"

namespace arris {
namespace {

using detail::CornerValues;

constexpr std::uint32_t kTop = static_cast<std::uint32_t>(CubeFace::plus_y);
constexpr std::uint32_t kBottom = static_cast<std::uint32_t>(CubeFace::minus_y);

CubeFrame frame_of_side(std::uint32_t side) { return frame_of(static_cast<CubeFace>(side)); }

/// Numbers the points of a cube's grid: the bottom, then rings round the upright sides, then the
/// top. Sides are joined by these numbers, since their positions agree only to rounding.
struct Lattice {
  [[nodiscard]] std::uint32_t side_points() const { return (n + 1) * (n + 1); }
  [[nodiscard]] std::uint32_t point_count() const { return (6 * n * n) + 2; }

  /// Just one side owns each point.
  [[nodiscard]] bool owns(std::uint32_t side, std::uint32_t i, std::uint32_t j) const {
    return side == kTop || side == kBottom || (i < n && j > 0 && j < n);
  }

  [[nodiscard]] std::uint32_t point(std::uint32_t side, std::uint32_t i, std::uint32_t j) const {
    if (side == kTop || side == kBottom) {
      return (side == kTop ? point_count() - side_points() : 0) + (j * (n + 1)) + i;
    }
    if (j > 0 && j < n) {
      constexpr std::array<std::uint32_t, 6> kPlaceInRing = {2, 0, 0, 0, 1, 3};
      const std::uint32_t place = (kPlaceInRing[side] * n) + i;
      return side_points() + ((j - 1) * 4 * n) + (place == 4 * n ? 0 : place);
    }
    const std::uint32_t cap = j == 0 ? kBottom : kTop;
    const CubeFrame frame = frame_of_side(side);
    const Vec3 doubled = (2.0 * i - n) * frame.a + static_cast<double>(n) * frame.normal;
    const auto along = [&](Vec3 axis) {
      return static_cast<std::uint32_t>(dot(doubled, axis) + n) / 2;
    };
    return point(cap, along(frame_of_side(cap).a), along(frame_of_side(cap).b));
  }

  std::uint32_t n;
};

/// One grid point of the +z side. The other five sides are turned copies.
struct Sample {
  Vec3 position;
  Vec3f normal;
  Vec3f along_a;
  Vec3f along_b;
};

Sample sample_at(const CubeSphereOptions& options, double a, double b) {
  const auto surface = [&](double x, double y) {
    const Vec3 flat = {std::clamp(x, -1.0, 1.0), std::clamp(y, -1.0, 1.0), 1};
    return (1 - options.roundness) * flat +
           options.roundness * cube_to_sphere(options.mapping, {CubeFace::plus_z, x, y});
  };
  constexpr double kStep = 1e-7;
  const Vec3 position = surface(a, b);
  const Vec3 along_a = surface(a + kStep, b) - surface(a - kStep, b);
  const Vec3 along_b = surface(a, b + kStep) - surface(a, b - kStep);
  const Vec3 normal = options.roundness == 1 ? position : cross(along_a, along_b);
  const CornerValues frame = detail::corner_values(normal, along_a);
  return {position, frame.normal, frame.tangent, detail::corner_values(normal, along_b).tangent};
}

/// Where a side lies in a texture that is divided into equal squares.
struct Chart {
  std::uint32_t column = 0;
  std::uint32_t row = 0;
  /// How many quarter turns to the left of the side's `a` the texture's u runs.
  std::uint32_t turns = 0;
};

struct Unwrap {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::array<Chart, 6> charts = {};
};

constexpr Unwrap kWholeSquareOnEachSide = {};
constexpr Unwrap kCross = {4, 3, {{{2, 1}, {0, 1}, {1, 2}, {1, 0}, {1, 1}, {3, 1}}}};
/// u runs along +y over -z and +z over +y; +x over -y and +y over +x; +z over -x and +x over +z.
constexpr Unwrap kStrips = {
    2, 3, {{{1, 1, 1}, {0, 2, 0}, {1, 0, 3}, {0, 1, 0}, {1, 2, 0}, {0, 0, 1}}}};

class CubeSphereBuilder {
 public:
  CubeSphereBuilder(const CubeSphereOptions& options, const Unwrap& unwrap)
      : options_(options), unwrap_(unwrap), n_(options.resolution), lattice_{n_} {
    const Transform upright = orientation_of(options.layout);
    for (std::uint32_t side = 0; side < 6; ++side) {
      const CubeFrame frame = frame_of_side(side);
      sides_[side] = upright * Transform{frame.a, frame.b, frame.normal};
    }
  }

  absl::StatusOr<Mesh> build(const Context& context) {
    samples_.resize(lattice_.side_points());
    detail::for_each_row(context, n_ + 1, n_, [&](std::uint32_t j) {
      for (std::uint32_t i = 0; i <= n_; ++i) {
        samples_[(j * (n_ + 1)) + i] =
            sample_at(options_, (2.0 * i - n_) / n_, (2.0 * j - n_) / n_);
      }
    });
    ARRIS_TRY(context.checkpoint(0.1));

    detail::Polygons polygons;
    polygons.positions.resize(lattice_.point_count());
    polygons.indices.resize(24 * n_ * n_);
    polygons.face_sizes.assign(6 * n_ * n_, 4);
    detail::for_each_row(context, 6 * (n_ + 1), n_, [&](std::uint32_t row) {
      add_row(row / (n_ + 1), row % (n_ + 1), polygons);
    });
    ARRIS_ASSIGN(Mesh mesh, detail::assemble(polygons, context, [this](std::uint32_t corner) {
                   return values_at(corner);
                 }));
    if (options_.roundness == 1) {
      smooth_border_tangents(mesh);
    }
    return mesh;
  }

 private:
  [[nodiscard]] const Sample& sample(std::uint32_t i, std::uint32_t j) const {
    return samples_[(j * (n_ + 1)) + i];
  }

  void add_row(std::uint32_t side, std::uint32_t j, detail::Polygons& polygons) const {
    const auto at = [&](std::uint32_t x, std::uint32_t y) { return lattice_.point(side, x, y); };
    for (std::uint32_t i = 0; i <= n_; ++i) {
      if (lattice_.owns(side, i, j)) {
        polygons.positions[at(i, j)] =
            sides_[side].map_position(options_.radius * sample(i, j).position);
      }
      if (i < n_ && j < n_) {
        std::ranges::copy(std::array{at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)},
                          &polygons.indices[4 * ((((side * n_) + j) * n_) + i)]);
      }
    }
  }

  [[nodiscard]] CornerValues values_at(std::uint32_t corner) const {
    const std::uint32_t row = corner / 4 / n_;
    const std::uint32_t side = row / n_;
    const std::uint32_t i = corner / 4 % n_;
    const std::uint32_t j = row % n_;
    const std::uint32_t right = ((corner + 1) / 2) % 2;
    const std::uint32_t up = (corner / 2) % 2;
    const CornerValues values = options_.layout == CubeLayout::cells
                                    ? in_cell(i, j, right, up)
                                    : in_chart(unwrap_.charts[side], i + right, j + up);
    const auto turned = [&](Vec3f v) {
      return sides_[side].map_position(v.as<Vec3>()).as<Vec3f>();
    };
    return {turned(values.normal), turned(values.tangent), values.uv};
  }

  [[nodiscard]] CornerValues in_cell(std::uint32_t i, std::uint32_t j, std::uint32_t right,
                                     std::uint32_t up) const {
    const auto at = [&](std::uint32_t x, std::uint32_t y) { return sample(i + x, j + y).position; };
    const Vec3 normal = options_.smooth_cells ? sample(i + right, j + up).normal.as<Vec3>()
                                              : cross(at(1, 1) - at(0, 0), at(0, 1) - at(1, 0));
    return detail::corner_values(normal, at(1, up) - at(0, up),
                                 {static_cast<float>(right), static_cast<float>(up)});
  }

  [[nodiscard]] CornerValues in_chart(Chart chart, std::uint32_t i, std::uint32_t j) const {
    const Sample& here = sample(i, j);
    const Vec3f tangent = chart.turns % 2 == 0 ? here.along_a : here.along_b;
    for (std::uint32_t turn = 0; turn < chart.turns; ++turn) {
      i = std::exchange(j, n_ - i);
    }
    // Whole numbers up to the division, so that charts which touch agree to the last bit.
    return {here.normal,
            chart.turns < 2 ? tangent : -tangent,
            {static_cast<float>((chart.column * n_) + i) / static_cast<float>(unwrap_.columns * n_),
             static_cast<float>((chart.row * n_) + j) / static_cast<float>(unwrap_.rows * n_)}};
  }

  /// Grid lines bend as they cross from side to side. Where the texture runs on, the two sides
  /// share the mean tangent, or a normal map would show the border. They share a normal anyway.
  void smooth_border_tangents(Mesh& mesh) const {
    if (options_.layout == CubeLayout::cells && !options_.smooth_cells) {
      return;
    }
    const auto uvs = mesh.raw_values(attributes::kUv);
    const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
    const auto tangents = mesh.raw_values(mesh.add_attribute(attributes::kTangent));
    const auto smooth = [&](PointIndex point) {
      const std::vector<CornerIndex> corners = snapshot(mesh.raw().corners(point));
      const Vec3 normal = normals[corners.front()].as<Vec3>();
      std::array<Vec3, 4> sums = {};
      for (std::size_t k = 0; k < corners.size(); ++k) {
        for (const CornerIndex other : corners) {
          const bool joined = uvs[other] == uvs[corners[k]] &&
                              (options_.layout != CubeLayout::cells || other == corners[k]);
          sums[k] += joined ? tangents[other].xyz().as<Vec3>() : Vec3{};
        }
      }
      for (std::size_t k = 0; k < corners.size(); ++k) {
        const CornerValues values = detail::corner_values(normal, sums[k]);
        normals[corners[k]] = values.normal;
        tangents[corners[k]] = {values.tangent.x, values.tangent.y, values.tangent.z, 1};
      }
    };
    for (std::uint32_t side = 0; side < 6; ++side) {
      for (std::uint32_t k = 0; k < n_; ++k) {
        for (const auto& [i, j] : {std::pair{k, 0U}, {n_, k}, {n_ - k, n_}, {0U, n_ - k}}) {
          if (lattice_.owns(side, i, j)) {
            smooth({lattice_.point(side, i, j)});
          }
        }
      }
    }
  }

  CubeSphereOptions options_;
  Unwrap unwrap_;
  std::uint32_t n_;
  Lattice lattice_;
  std::array<Transform, 6> sides_;
  Array<Sample> samples_;
};

absl::StatusOr<Mesh> build(const CubeSphereOptions& options, const Unwrap& unwrap,
                           const Context& context) {
  ARRIS_TRY(detail::check_at_least("resolution", options.resolution, 1));
  ARRIS_TRY(detail::check_face_count(6.0 * options.resolution * options.resolution));
  ARRIS_TRY(detail::check_positive("radius", options.radius));
  if (!(options.roundness >= 0 && options.roundness <= 1)) {
    return absl::InvalidArgumentError(
        absl::StrCat("roundness must be from 0 to 1, not ", options.roundness));
  }
  return CubeSphereBuilder(options, unwrap).build(context);
}

}  // namespace

Transform orientation_of(CubeLayout layout) {
  if (layout != CubeLayout::polar) {
    return {};
  }
  // 45 degrees about z and then -35.26 about x, written so that the poles land exactly on y.
  constexpr double kAcross = std::numbers::sqrt2 / 2;
  constexpr double kUp = std::numbers::inv_sqrt3;
  constexpr double kBack = kAcross * kUp;
  return {{kAcross, kUp, -kBack}, {-kAcross, kUp, -kBack}, {0, kUp, 2 * kBack}};
}

absl::StatusOr<Mesh> cube_sphere(const CubeSphereOptions& options, const Context& context) {
  return build(options, options.layout == CubeLayout::polar ? kStrips : kCross, context);
}

absl::StatusOr<Mesh> cube(const CubeOptions& options, const Context& context) {
  return build({.resolution = options.resolution, .roundness = 0, .radius = options.radius},
               kWholeSquareOnEachSide, context);
}

}  // namespace arris
