#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "remodel/value_channels.h"

namespace arris::remodel {
namespace {

/// A texture that slides shows less than an outline that moves as far.
constexpr double kSlide = 0.7;
/// A whole unit of colour, or of skin weight, counts as this share of the mesh's size.
constexpr double kColorShare = 0.02;
constexpr double kSkinShare = 0.05;
constexpr double kPoseShare = 0.5;

/// From a sample of the faces.
double times_uvs_repeat(RawMesh raw, std::span<const Vec2f> uvs) {
  const std::uint32_t step = 1 + (raw.face_slots() >> 14U);
  double doubled = 0;
  for (FaceIndex face{0}; face.value < raw.face_slots(); face.value += step) {
    if (raw.is_live(face)) {
      const CornerIndex c = raw.half_edge(face);
      const Vec2f u = uvs[raw.next(c).value] - uvs[c.value];
      const Vec2f v = uvs[raw.prev(c).value] - uvs[c.value];
      doubled += std::abs((u.x * v.y) - (u.y * v.x));
    }
  }
  return std::max(1.0, step * doubled / 2);
}

Vec3 random_signs(std::mt19937& random) {
  const auto bits = random();
  return {(bits & 1U) != 0 ? 1.0 : -1.0, (bits & 2U) != 0 ? 1.0 : -1.0,
          (bits & 4U) != 0 ? 1.0 : -1.0};
}

/// Keeps a vector's length, and turns it to no way in particular.
Transform random_turn(std::mt19937& random) {
  const Vec3 axis = random_signs(random) + (0.5 * random_signs(random));
  const Vec3 x = normalized(axis);
  const Vec3 y = normalized(cross(x, random_signs(random)), perpendicular(x));
  return Transform::scale(random_signs(random)) * Transform{x, y, cross(x, y)};
}

void add_to(Transform& sum, const Transform& added, double share) {
  sum = {sum.x + (share * added.x), sum.y + (share * added.y), sum.z + (share * added.z),
         sum.translation + (share * added.translation)};
}

}  // namespace

ValueChannels::ValueChannels(const Mesh& mesh, double area, double normal_length,
                             std::span<const std::vector<Transform>> poses)
    : raw_(mesh.raw()) {
  const double size = std::sqrt(area);
  const auto add = [&](const AttributeColumn& column, std::size_t count, double scale) {
    const std::span<const std::byte> first = column.bytes(0);
    on_corners_.push_back(
        {first.data(), first.size(), count, static_cast<float>(scale), is_shading(column)});
    size_ += count;
  };
  for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
    if (column.name() == attributes::kNormal.name && column.type() == ValueType::vec3f) {
      add(column, 3, normal_length);
    } else if (column.rules() == AttributeRules{} && column.type() == ValueType::vec2f) {
      add(column, 2, kSlide * size / std::sqrt(times_uvs_repeat(raw_, column.values<Vec2f>())));
    } else if (column.type() == ValueType::vec4f && column.name().starts_with("color")) {
      add(column, 4, kColorShare * size);
    }
  }
  std::mt19937 random(1);
  for (const AttributeColumn& column : mesh.attributes<Point>().columns()) {
    if (column.type() == ValueType::vec3f && column.rules().meaning == Meaning::offset) {
      morphs_.emplace_back(column.values<Vec3f>(), Mixes{random_turn(random), random_turn(random)});
    }
  }
  add_skin(mesh, size, poses);
  size_ += morphs_.empty() && moves_.empty() ? 0 : 3 * kMixes;
}

void ValueChannels::add_skin(const Mesh& mesh, double size,
                             std::span<const std::vector<Transform>> poses) {
  joints_ = mesh.raw_values(attributes::kJoints);
  weights_ = mesh.raw_values(attributes::kWeights);
  if (joints_.empty() || weights_.empty()) {
    return;
  }
  std::vector<std::size_t> uses;
  for (const PointIndex p : raw_.points()) {
    uses.resize(std::max<std::size_t>(uses.size(), std::ranges::max(joints_[p.value]) + 1));
    ++uses[joints_[p.value][0]];
  }
  center_ = surface_bounds(mesh).center();
  std::mt19937 random(2);
  // Any joint may move in ways that no pose shows.
  moves_.resize(uses.size());
  const double unseen = kSkinShare * size * (poses.empty() ? 1 : 0.2);
  for (Mixes& mixes : moves_) {
    for (Transform& mix : mixes) {
      mix = {{}, {}, {}, unseen * random_turn(random).x};
    }
  }
  const auto main_joint = static_cast<std::size_t>(std::ranges::max_element(uses) - uses.begin());
  const double share = kPoseShare / std::sqrt(static_cast<double>(poses.size()));
  for (const std::vector<Transform>& pose : poses) {
    if (main_joint >= pose.size() || !pose[main_joint].is_invertible()) {
      continue;
    }
    for (std::size_t n = 0; n < kMixes; ++n) {
      const Transform turn = random_turn(random);
      for (std::size_t joint = 0; joint < std::min(pose.size(), moves_.size()); ++joint) {
        Transform move = pose[main_joint].inverse() * pose[joint] * Transform::translate(center_);
        add_to(move, Transform::translate(center_), -1);
        add_to(moves_[joint][n], turn * move, share);
      }
    }
  }
}

void ValueChannels::read(PointIndex point, CornerIndex corner, bool is_faceted,
                         float* values) const {
  float* out = values;
  for (const CornerChannel& channel : on_corners_) {
    std::memcpy(out, channel.rows + (channel.stride * corner.value), channel.count * sizeof(float));
    const float scale = channel.is_normal && is_faceted ? 0 : channel.scale;
    out = std::transform(out, out + channel.count, out, [&](float value) { return scale * value; });
  }
  for (std::size_t n = 0; out < values + size_; ++n, out += 3) {
    Vec3 sum;
    for (const auto& [offsets, mixes] : morphs_) {
      sum += mixes[n].map_offset(Vec3::from(offsets[point.value]));
    }
    for (std::size_t i = 0; i < 4 && !moves_.empty(); ++i) {
      const double weight = std::bit_cast<std::array<float, 4>>(weights_[point.value])[i];
      sum +=
          weight * moves_[joints_[point.value][i]][n].map_position(raw_.position(point) - center_);
    }
    const Vec3f mixed = Vec3f::from(sum / std::sqrt(double{kMixes}));
    std::memcpy(out, &mixed, sizeof(mixed));
  }
  std::replace_if(values, out, [](float value) { return !(std::abs(value) < 1e30F); }, 0.0F);
}

}  // namespace arris::remodel
