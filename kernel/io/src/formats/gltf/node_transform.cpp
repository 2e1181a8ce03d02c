#include "formats/gltf/node_transform.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace arris::io::gltf {
namespace {

using Axes = std::array<Vec3, 3>;
constexpr Axes kUnitAxes = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

// A node cannot shear. This turns pairs of axes until all are at right angles (one-sided Jacobi),
// and returns the rotation that a child node must apply first to make up for it.
Axes remove_shear(Axes& axes) {
  constexpr int kMostTurns = 90;
  Axes turned = kUnitAxes;
  for (int turn = 0; turn < kMostTurns; ++turn) {
    const std::size_t i = turn % 3;
    const std::size_t j = (i + 1) % 3;
    const double overlap = dot(axes[i], axes[j]);
    if (std::abs(overlap) > 1e-7 * length(axes[i]) * length(axes[j])) {
      const double angle =
          std::atan(2 * overlap / (squared_length(axes[i]) - squared_length(axes[j]))) / 2;
      for (Axes* pair : {&axes, &turned}) {
        const Vec3 first = (*pair)[i];
        (*pair)[i] = std::cos(angle) * first + std::sin(angle) * (*pair)[j];
        (*pair)[j] = std::cos(angle) * (*pair)[j] - std::sin(angle) * first;
      }
    }
  }
  const auto row = [&](int n) { return Vec3{turned[0][n], turned[1][n], turned[2][n]}; };
  return {row(0), row(1), row(2)};
}

// A right-handed frame along axes that are at right angles, and any of which may be zero.
Axes frame_along(const Axes& axes) {
  std::array<std::size_t, 3> order = {0, 1, 2};
  std::ranges::sort(order, {}, [&](std::size_t n) { return std::pair(-length(axes[n]), n); });
  const auto [longest, middle, shortest] = order;
  Axes frame;
  frame[longest] = normalized(axes[longest], kUnitAxes[longest]);
  frame[middle] = normalized(cross(cross(frame[longest], axes[middle]), frame[longest]),
                             perpendicular(frame[longest]));
  frame[shortest] = cross(frame[(shortest + 1) % 3], frame[(shortest + 2) % 3]);
  return frame;
}

std::array<double, 4> quaternion_of(const Axes& frame) {
  const auto [x, y, z] = frame;
  // Row n is the quaternion times four times its n-th part, so the largest is the most exact.
  const std::array<std::array<double, 4>, 4> rows = {
      {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
       {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
       {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
       {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 3;
  for (std::size_t n = 0; n < 3; ++n) {
    best = rows[n][n] > rows[best][best] ? n : best;
  }
  std::array<double, 4> quaternion = rows[best];
  for (double& part : quaternion) {
    part = std::clamp(part / (2 * std::sqrt(rows[best][best])), -1.0, 1.0);
  }
  return quaternion;
}

void set_pose(const Slot& node, const Axes& axes, Vec3 translation) {
  if (translation != Vec3{}) {
    node["translation"].set_numbers(translation.as<std::array<double, 3>>());
  }
  const Axes frame = frame_along(axes);
  if (frame != kUnitAxes) {
    node["rotation"].set_numbers(quaternion_of(frame));
  }
  const Vec3 scale = {dot(axes[0], frame[0]), dot(axes[1], frame[1]), dot(axes[2], frame[2])};
  if (length(scale - Vec3{1, 1, 1}) > 1e-14) {
    node["scale"].set_numbers(scale.as<std::array<double, 3>>());
  }
}

}  // namespace

Transform compose(Vec3 translation, const std::array<double, 4>& quaternion, Vec3 scale) {
  const auto [x, y, z, w] = quaternion;
  const double norm = (x * x) + (y * y) + (z * z) + (w * w);
  const double s = norm > 1e-30 ? 2 / norm : 0;
  return {scale.x * Vec3{1 - (s * (y * y + z * z)), s * (x * y + z * w), s * (x * z - y * w)},
          scale.y * Vec3{s * (x * y - z * w), 1 - (s * (x * x + z * z)), s * (y * z + x * w)},
          scale.z * Vec3{s * (x * z + y * w), s * (y * z - x * w), 1 - (s * (x * x + y * y))},
          translation};
}

Transform local_transform(const Field& node) {
  if (const Field matrix = node["matrix"]) {
    const std::array<double, 16> m = matrix.numbers_or<16>({});
    return {Vec3::from(m), Vec3::from(&m[4]), Vec3::from(&m[8]), Vec3::from(&m[12])};
  }
  return compose(Vec3::from(node["translation"].numbers_or<3>({})),
                 node["rotation"].numbers_or<4>({0, 0, 0, 1}),
                 Vec3::from(node["scale"].numbers_or<3>({1, 1, 1})));
}

bool nearly_equal(const Transform& a, const Transform& b, double tolerance) {
  const double slack = tolerance * (length(a.x) + length(a.y) + length(a.z));
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z) <= slack &&
         length(a.translation - b.translation) <= slack + (0.1 * tolerance * length(a.translation));
}

bool shears(const Transform& transform) {
  Axes axes = {transform.x, transform.y, transform.z};
  return remove_shear(axes) != kUnitAxes;
}

void set_transform(const Slot& node, const Transform& transform) {
  for (const char* key : {"matrix", "translation", "rotation", "scale"}) {
    node[key].erase();
  }
  set_pose(node, {transform.x, transform.y, transform.z}, transform.translation);
}

NewNode add_node(const Slot& nodes, const Transform& transform, std::string_view name) {
  const auto add = [&](const Axes& axes, Vec3 translation) {
    const Slot node = nodes.next();
    node.set_copy({});
    node["name"].set_name(name);
    set_pose(node, axes, translation);
    return nodes.size() - 1;
  };
  Axes axes = {transform.x, transform.y, transform.z};
  const Axes first = remove_shear(axes);
  const std::size_t outer = add(axes, transform.translation);
  if (first == kUnitAxes) {
    return {outer, outer};
  }
  nodes.at(outer)["children"].next().set_count(outer + 1);
  return {outer, add(first, {})};
}

}  // namespace arris::io::gltf
