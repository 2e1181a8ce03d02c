#include "shading/face_weights.h"

#include <arris/measure.h>

#include <algorithm>
#include <numbers>

#include "shading/fast_angle.h"

namespace arris::detail {
namespace {

/// The weight at every corner of a face, where angles do not count.
float plain_weight(const Weighting& weighting, Vec3f normal, Vec3 area) {
  if (normal == Vec3f{}) {
    return 0;
  }
  return weighting.kind == NormalWeight::area
             ? static_cast<float>(weighting.area_scale * length(area))
             : 1;
}

}  // namespace

Vec3f unit_normal(RawMesh raw, FaceIndex face) {
  const Vec3 base = raw.position(raw.half_edge(face));
  double size = 0;
  for (const PointIndex p : raw.points(face)) {
    size += squared_length(raw.position(p) - base);
  }
  const Vec3 area = vector_area(raw, face);
  return 2 * length(area) > kFlatShare * size ? normalized(area).as<Vec3f>() : Vec3f{};
}

Weighting::Weighting(const Mesh& mesh, NormalWeight weight)
    : raw(mesh.raw()),
      positions(mesh.raw_positions()),
      kind(weight),
      area_scale(weight == NormalWeight::area ? 1 / squared_length(bounds(mesh).size()) : 0) {}

void WeighedFaces::weigh(const Weighting& weighting, std::size_t begin, std::size_t end) {
  batches_.resize((end - begin + kBatchSize - 1) / kBatchSize);
  polygons_.clear();
  polygon_corners_.clear();
  for (Batch& batch : batches_) {
    std::size_t last = std::min(end, begin + kBatchSize);
    switch (weighting.route) {
      case Route::corners:
        batch.links.gather(weighting.raw, begin, last, polygons_);
        break;
      case Route::points:
        batch.links.gather_points(weighting.raw, begin, last);
        break;
      case Route::points_by_edges:
        last = batch.links.gather_points_by_edges(weighting.raw, begin, end);
        break;
    }
    if (batch.links.size > 0) {
      weigh_triangles(weighting, batch);
    }
    begin = last;
  }
  for (const FaceIndex face : polygons_) {
    weigh_polygon(weighting, face);
  }
}

void WeighedFaces::add_to(SumRun& sums) const {
  for (const auto& [links, out] : batches_) {
    if (links.size == 0) {
      continue;
    }
    if (sums.first == 0 && !links.is_in_order()) {
      links.prefetch_at_points(sums.own.data());
    }
    add_weighed(out, links.points, links.size, sums);
  }
  for (const PolygonCorner& each : polygon_corners_) {
    sums.add(each.point, each.normal, each.weight);
  }
}

void WeighedFaces::weigh_triangles(const Weighting& weighting, Batch& batch) {
  const RawMesh raw = weighting.raw;
  const TriangleBatch& links = batch.links;
  const std::span<const Vec3> positions = weighting.positions;
  // In a mesh in good order, the coming batches read what lies a little further on.
  const bool looks_ahead = weighting.route != Route::points_by_edges && links.is_in_order();
  if (!looks_ahead) {
    links.prefetch_at_points(positions.data());
  }
  constexpr std::uint32_t kAhead = kBatchSize;
  constexpr std::size_t kTrianglesPerCacheLine = 4;
  const std::uint32_t last_point = raw.point_slots() - 1;
  for (std::size_t i = 0; i < links.size; ++i) {
    const Vec3& base = raw.position(links.points[0][i]);
    const Vec3 first = raw.position(links.points[1][i]) - base;
    const Vec3 second = raw.position(links.points[2][i]) - base;
    if (looks_ahead && i % kTrianglesPerCacheLine == 0) {
      raw.prefetch({links.corners[1][i].value + (6 * kAhead)});
      ARRIS_PREFETCH(&positions[std::min(links.points[1][i].value + kAhead, last_point)]);
    }
    sides_[0].set(i, first);
    sides_[1].set(i, second);
  }
  weigh_by_angle(sides_, batch.out);
  for (std::size_t i = 0; weighting.kind != NormalWeight::angle && i < links.size; ++i) {
    const Vec3 area = 0.5 * cross(sides_[0][i], sides_[1][i]);
    auto& [first, second, third] = batch.out.weights;
    first[i] = second[i] = third[i] = plain_weight(weighting, batch.out.normals[i], area);
  }
}

void WeighedFaces::weigh_polygon(const Weighting& weighting, FaceIndex face) {
  constexpr float kFullTurn = 2 * std::numbers::pi_v<float>;
  const RawMesh raw = weighting.raw;
  const Vec3f normal = unit_normal(raw, face);
  const float plain = plain_weight(
      weighting, normal, weighting.kind == NormalWeight::area ? vector_area(raw, face) : Vec3{});
  Vec3 before = raw.position(raw.prev(raw.half_edge(face)));
  for (const CornerIndex corner : raw.corners(face)) {
    const Vec3 at = raw.position(corner);
    float weight = plain;
    if (weighting.kind == NormalWeight::angle) {
      const Vec3 ahead = raw.position(raw.next(corner)) - at;
      const Vec3 turn = cross(ahead, before - at);
      const Vec3 angle = normalized(Vec3{dot(ahead, before - at), length(turn)}, {0, 1});
      const float inner = fast_angle(static_cast<float>(angle.y), static_cast<float>(angle.x));
      weight *= dot(turn, normal.as<Vec3>()) < 0 ? kFullTurn - inner : inner;
    }
    polygon_corners_.push_back({face, corner, raw.point(corner), normal, weight});
    before = at;
  }
}

}  // namespace arris::detail
