#include "remodel/attribute_drift.h"

#include <arris/measure.h>
#include <arris/nearest.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace arris::remodel {
namespace {

/// A texture that slides shows less than an outline that moves as far.
constexpr double kSlide = 0.5;
/// A whole unit of colour, or of skin weight, counts as this share of the mesh's size.
constexpr double kColorShare = 0.02;
constexpr double kSkinShare = 0.05;

double uv_area(RawMesh raw, std::span<const Vec2f> uvs) {
  double doubled = 0;
  for (const FaceIndex face : raw.faces()) {
    const CornerIndex c = raw.half_edge(face);
    const Vec2f u = uvs[raw.next(c).value] - uvs[c.value];
    const Vec2f v = uvs[raw.prev(c).value] - uvs[c.value];
    doubled += std::abs((u.x * v.y) - (u.y * v.x));
  }
  return doubled / 2;
}

/// The squared length of a weighted sum of rows, in a column of up to four floats.
double squared_sum(const AttributeColumn& column, const std::array<std::uint32_t, 4>& rows,
                   const std::array<double, 4>& weights) {
  std::array<double, 4> sum{};
  for (std::size_t i = 0; i < 4; ++i) {
    std::array<float, 4> parts{};
    const std::span<const std::byte> bytes = column.bytes(rows[i]);
    std::memcpy(parts.data(), bytes.data(), bytes.size());
    for (std::size_t part = 0; part < 4; ++part) {
      sum[part] += weights[i] * parts[part];
    }
  }
  const double total = sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2] + sum[3] * sum[3];
  return std::isfinite(total) ? total : 0;
}

}  // namespace

AttributeDrift::AttributeDrift(const Mesh& mesh)
    : mesh_(mesh), weights_(mesh.find_attribute(attributes::kWeights)) {
  const bool has_values = !mesh.attributes<Corner>().empty() || !mesh.attributes<Point>().empty();
  size_ = has_values ? std::sqrt(area(mesh)) : 0;
  if (weights_) {
    joints_ = mesh.find_attribute(attributes::kJoints);
  }
  for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
    if (column.rules() != AttributeRules{}) {
      continue;
    }
    if (column.type() == ValueType::vec2f) {
      const double repeats = std::max(1.0, uv_area(mesh.raw(), column.values<Vec2f>()));
      on_corners_.push_back({&column, kSlide * size_ / std::sqrt(repeats)});
    } else if (column.type() == ValueType::vec4f && column.name().starts_with("color")) {
      on_corners_.push_back({&column, kColorShare * size_});
    }
  }
  for (const AttributeColumn& column : mesh.attributes<Point>().columns()) {
    if (column.type() == ValueType::vec3f && column.rules().meaning == Meaning::offset) {
      on_points_.push_back({&column, 1});
    }
  }
}

double AttributeDrift::squared(const CollapseRing& ring, HalfEdgeIndex h, double t,
                               Vec3 position) const {
  return std::max(at_end(ring, h, t, position), at_end(ring, twin(h), 1 - t, position));
}

double AttributeDrift::at_end(const CollapseRing& ring, HalfEdgeIndex from_end, double share,
                              Vec3 position) const {
  const RawMesh raw = mesh_.raw();
  const PointIndex end = raw.point(from_end);
  if (position == raw.position(end)) {
    return 0;
  }
  CornerIndex corner;
  TrianglePlace under;
  for (const CollapseRing::Triangle& triangle : ring.triangles()) {
    if (raw.point(triangle.corner) != end) {
      continue;
    }
    const TrianglePlace here =
        nearest_on_triangle(triangle.tip, {position, triangle.left, triangle.right});
    if (!corner || here.squared_distance < under.squared_distance) {
      corner = triangle.corner;
      under = here;
    }
  }
  if (!corner) {
    return 0;
  }
  const CornerIndex left = raw.next(corner);
  const CornerIndex right = raw.next(left);
  const auto [of_tip, of_left, of_right] = under.weights;
  const Mix mix = {(of_tip * (1 - share)) - 1, of_tip * share, of_left, of_right};

  double total = 0;
  for (const auto& [column, scale] : on_corners_) {
    // As in `collapse_edge`, the corner follows the triangle on the edge whose value it shares.
    CornerIndex other = corner;
    for (const HalfEdgeIndex side : ring.vanishing()) {
      const bool leaves_end = raw.point(side) == end;
      if (column->equal(corner.value, (leaves_end ? side : raw.next(side)).value)) {
        other = leaves_end ? raw.next(side) : side;
      }
    }
    total += scale * scale *
             squared_sum(*column, {corner.value, other.value, left.value, right.value}, mix);
  }
  const std::array points = {end.value, raw.point(twin(from_end)).value, raw.point(left).value,
                             raw.point(right).value};
  for (const auto& [column, scale] : on_points_) {
    total += scale * scale * squared_sum(*column, points, mix);
  }
  return joints_ ? total + of_skin(points, mix) : total;
}

double AttributeDrift::of_skin(const std::array<std::uint32_t, 4>& points, const Mix& mix) const {
  std::array<std::uint16_t, 16> joints{};
  std::array<double, 16> changes{};
  for (std::size_t i = 0; i < 16; ++i) {
    const PointIndex point{points[i / 4]};
    const auto weights = std::bit_cast<std::array<float, 4>>(mesh_.raw_values(weights_)[point]);
    joints[i] = mesh_.raw_values(joints_)[point][i % 4];
    changes[std::ranges::find(joints, joints[i]) - joints.begin()] += mix[i / 4] * weights[i % 4];
  }
  double total = 0;
  for (const double change : changes) {
    total += change * change;
  }
  return std::isfinite(total) ? kSkinShare * kSkinShare * size_ * size_ * total : 0;
}

}  // namespace arris::remodel
