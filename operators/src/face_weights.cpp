#include "face_weights.h"

#include <arris/measure.h>

#include <numbers>

#include "fast_angle.h"

namespace arris::detail {
namespace {

/// A face whose area is below this share of its size squared has no trustworthy normal.
constexpr double kFlat = 1e-10;

}  // namespace

Vec3f unit_normal(RawMesh raw, FaceIndex face) {
  const Vec3 base = raw.position(raw.half_edge(face));
  double size = 0;
  for (const PointIndex p : raw.points(face)) {
    size += squared_length(raw.position(p) - base);
  }
  const Vec3 area = vector_area(raw, face);
  return 2 * length(area) > kFlat * size ? normalized(area).as<Vec3f>() : Vec3f{};
}

FaceWeigher::Rule::Rule(const Mesh& mesh, NormalWeight kind)
    : weight(kind),
      area_scale(kind == NormalWeight::area ? 1 / squared_length(bounds(mesh).size()) : 0) {}

void FaceWeigher::weigh_triangles() {
  for (std::size_t i = 0; i < batch_.size; ++i) {
    const Vec3 base = raw_.position(batch_.points[0][i]);
    first_side_.set(i, raw_.position(batch_.points[1][i]) - base);
    last_side_.set(i, raw_.position(batch_.points[2][i]) - base);
  }
  // A fixed count lets these loops vectorise without a tail. The weights are cotangents at first.
  const double area_scale = rule_.area_scale;
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const Vec3 a = first_side_[i];
    const Vec3 b = last_side_[i];
    const Vec3 area = cross(a, b);
    const double size = length(area);
    const double scale = size > kFlat * (dot(a, a) + dot(b, b)) ? 1 / size : 0;
    normals_.set(i, (scale * area).as<Vec3f>());
    areas_[i] = static_cast<float>(area_scale * size);
    weights_[0][i] = static_cast<float>(scale * dot(a, b));
    weights_[1][i] = static_cast<float>(scale * (dot(a, a) - dot(a, b)));
    weights_[2][i] = static_cast<float>(scale * (dot(b, b) - dot(a, b)));
  }
  for (std::size_t i = 0; i < kBatchSize; ++i) {
    const float plain = area_scale > 0 ? areas_[i] : 1;
    areas_[i] = squared_length(normals_[i]) > 0 ? plain : 0;
  }
  if (rule_.weight != NormalWeight::angle) {
    weights_.fill(areas_);
    return;
  }
  for (std::size_t k = 0; k < 3; ++k) {
    for (std::size_t i = 0; i < kBatchSize; ++i) {
      weights_[k][i] = areas_[i] * fast_angle(1, weights_[k][i]);
    }
  }
}

Vec3f FaceWeigher::weigh_polygon(FaceIndex face) {
  const Vec3f normal = unit_normal(raw_, face);
  double plain = normal == Vec3f{} ? 0 : 1;
  if (rule_.weight == NormalWeight::area && plain > 0) {
    plain = 2 * rule_.area_scale * length(vector_area(raw_, face));
  }
  polygon_weights_.clear();
  Vec3 before = raw_.position(raw_.prev(raw_.half_edge(face)));
  for (const CornerIndex corner : raw_.corners(face)) {
    const Vec3 at = raw_.position(corner);
    auto weight = static_cast<float>(plain);
    if (rule_.weight == NormalWeight::angle) {
      const Vec3 ahead = raw_.position(raw_.next(corner)) - at;
      const Vec3 turn = cross(ahead, before - at);
      const Vec3 angle = normalized(Vec3{dot(ahead, before - at), length(turn)}, {0, 1});
      const float inner = fast_angle(static_cast<float>(angle.y), static_cast<float>(angle.x));
      weight *= dot(turn, normal.as<Vec3>()) < 0 ? (2 * std::numbers::pi_v<float>)-inner : inner;
    }
    polygon_weights_.push_back(weight);
    before = at;
  }
  return normal;
}

}  // namespace arris::detail
