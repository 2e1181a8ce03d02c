#include "face_weights.h"

#include <arris/measure.h>
#include <arris/parallel.h>

#include <algorithm>
#include <numbers>

#include "fast_angle.h"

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

/// Whether most faces lie far from the next, by a sample.
bool has_scattered_faces(RawMesh raw) {
  const std::uint32_t stride = 1 + (raw.face_slots() / 64);
  int votes = 0;
  for (FaceIndex face{0}; face.value + 1 < raw.face_slots(); face.value += stride) {
    if (const FaceIndex next{face.value + 1}; raw.is_live(face) && raw.is_live(next)) {
      votes += lie_near(raw.point(raw.half_edge(face)), raw.point(raw.half_edge(next))) ? -1 : 1;
    }
  }
  return votes > 0;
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

void WeighedFaces::add_to(std::span<NormalSum> sums) const {
  for (const auto& [links, out] : batches_) {
    if (links.size == 0) {
      continue;
    }
    if (!links.is_in_order()) {
      links.prefetch_at_points(sums.data());
    }
    add_weighed(out, links.points, links.size, sums.data());
  }
  for (const PolygonCorner& each : polygon_corners_) {
    sums[each.point.value].add(each.normal, each.weight);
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
  const std::uint32_t last_point = raw.point_slots() - 1;
  for (std::size_t i = 0; i < links.size; ++i) {
    const Vec3& base = raw.position(links.points[0][i]);
    const Vec3 first = raw.position(links.points[1][i]) - base;
    const Vec3 second = raw.position(links.points[2][i]) - base;
    if (looks_ahead) {
      raw.prefetch({links.corners[1][i].value + (6 * kAhead)});
      __builtin_prefetch(&positions[std::min(links.points[1][i].value + kAhead, last_point)]);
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

NormalSums sum_at_points(const Mesh& mesh, NormalWeight weight, const Context& context,
                         const std::function<void(const WeighedFaces&)>& on_weighed) {
  const RawMesh raw = mesh.raw();
  NormalSums sums(raw.point_slots());
  parallel_for(context, sums.size(), [&](std::size_t begin, std::size_t end) {
    std::fill(sums.data() + begin, sums.data() + end, NormalSum{});
  });
  Weighting weighting(mesh, weight);
  if (!on_weighed && 2 * mesh.edge_count() == 3 * mesh.face_count()) {
    weighting.route = has_scattered_faces(raw) ? Route::points_by_edges : Route::points;
  }
  std::vector<WeighedFaces> lanes(lane_count(context));
  parallel_in_order(
      context, weighting.route == Route::points_by_edges ? raw.edge_slots() : raw.face_slots(),
      [&](std::size_t begin, std::size_t end, std::size_t lane) {
        lanes[lane].weigh(weighting, begin, end);
        if (on_weighed) {
          on_weighed(lanes[lane]);
        }
      },
      [&](std::size_t lane) { lanes[lane].add_to(sums); }, WeighedFaces::kBestSize);
  return sums;
}

StoredWeights::StoredWeights(const Mesh& mesh, NormalWeight weight, const Context& context)
    : normals(mesh.raw().face_slots()), corners(mesh.raw().half_edge_slots()) {
  const auto store = [&](FaceIndex face, CornerIndex corner, PointIndex /*point*/, Vec3f normal,
                         float amount) {
    normals[face] = normal;
    corners[corner] = amount;
  };
  sums =
      sum_at_points(mesh, weight, context, [&](const WeighedFaces& faces) { faces.visit(store); });
}

}  // namespace arris::detail
