#include "model/crossings.h"

#include <arris/buffers.h>
#include <arris/polygon.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <cmath>

namespace arris::detail {
namespace {

/// Whether a segment goes clean through a triangle, by more than rounding.
bool pierces(Vec3 a, Vec3 b, const std::array<Vec3, 3>& t) {
  const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
  const double from = dot(a - t[0], normal);
  const double to = dot(b - t[0], normal);
  const double slack = 1e-9 * length(normal) * length(b - a);
  if (!(std::min(from, to) < -slack && std::max(from, to) > slack)) {
    return false;
  }
  const Vec3 hit = a + (from / (from - to) * (b - a));
  const auto is_left_of = [&](std::size_t i) {
    return dot(cross(t[(i + 1) % 3] - t[i], hit - t[i]), normal) > 1e-9 * squared_length(normal);
  };
  return is_left_of(0) && is_left_of(1) && is_left_of(2);
}

/// Per point slot, whether it is on one of these faces that crosses another, with the points there.
std::vector<bool> points_at_crossings(RawMesh raw, std::span<const FaceIndex> faces,
                                      std::span<const Vec3> places) {
  std::vector<std::uint32_t> indices;
  std::vector<FaceIndex> owners;
  std::vector<Vec3> outline;
  std::vector<CornerTriple> triples;
  for (const FaceIndex face : faces) {
    const std::vector<PointIndex> points = snapshot(raw.points(face));
    outline.resize(points.size());
    std::ranges::transform(points, outline.begin(), [&](PointIndex p) { return places[p.value]; });
    triples.clear();
    triangulate_polygon(outline, triples);
    for (const auto [a, b, c] : triples) {
      if (cross(outline[b] - outline[a], outline[c] - outline[a]) != Vec3{}) {
        indices.insert(indices.end(), {points[a].value, points[b].value, points[c].value});
        owners.push_back(face);
      }
    }
  }
  const Mesh triangles =
      from_buffers({.positions = places, .indices = indices, .points_only = true}).value_or(Mesh{});
  const SurfaceSearch search(triangles);
  const RawMesh flat = triangles.raw();
  std::vector<bool> is_crossed(raw.face_slots());
  for (const EdgeIndex e : flat.edges()) {
    const Vec3 a = flat.position(half_edge_of(e, 0));
    const Vec3 b = flat.position(half_edge_of(e, 1));
    const SurfacePoint hit = search.first_hit({a, b - a, 0, length(b - a)}, [&](FaceIndex face) {
      const CornerIndex c = flat.half_edge(face);
      return pierces(a, b,
                     {flat.position(c), flat.position(flat.next(c)), flat.position(flat.prev(c))});
    });
    for (const FaceIndex face :
         {hit.face, flat.face(half_edge_of(e, 0)), flat.face(half_edge_of(e, 1))}) {
      if (hit.face && face) {
        is_crossed[owners[face.value].value] = true;
      }
    }
  }
  std::vector<bool> is_at_one(raw.point_slots());
  for (const FaceIndex face : faces) {
    for (const PointIndex p : raw.points(face)) {
      is_at_one[p.value] = is_at_one[p.value] || is_crossed[face.value];
    }
  }
  return is_at_one;
}

/// Those that could meet a face at one of the points, where no point moves further than `longest`.
std::vector<FaceIndex> faces_in_reach(const Mesh& mesh, std::vector<FaceIndex> faces,
                                      double longest, const std::vector<bool>& is_moving) {
  const RawMesh raw = mesh.raw();
  std::vector<FaceIndex> moving = faces;
  std::erase_if(moving, [&](FaceIndex face) {
    return std::ranges::none_of(raw.points(face), [&](PointIndex p) { return is_moving[p.value]; });
  });
  const SurfaceSearch search(mesh, moving);
  std::erase_if(faces, [&](FaceIndex face) {
    Bounds box;
    std::ranges::for_each(raw.points(face), [&](PointIndex p) { box.add(raw.position(p)); });
    return !std::ranges::binary_search(moving, face) &&
           !search.nearest(box.center(), {}, (box.diagonal() / 2) + (2 * longest)).face;
  });
  return faces;
}

}  // namespace

std::vector<double> shares_without_crossing(const Mesh& mesh,
                                            std::span<const std::pair<Point, Vec3>> moves) {
  constexpr int kMostRounds = 12;
  const RawMesh raw = mesh.raw();
  std::vector<Vec3> starts(raw.point_slots());
  std::ranges::for_each(raw.points(), [&](PointIndex p) { starts[p.value] = raw.position(p); });
  std::vector<Vec3> places = starts;
  std::vector<bool> is_moving(raw.point_slots());
  double longest = 0;
  for (const auto& [point, target] : moves) {
    longest = std::max(longest, length(target - mesh.position(point)));
    places[point.index().value] = target;
    is_moving[point.index().value] = true;
  }
  std::vector<FaceIndex> faces = faces_in_reach(mesh, snapshot(raw.faces()), longest, is_moving);
  const std::vector<bool> crossed_before = points_at_crossings(raw, faces, starts);
  const auto was_clear = [&](PointIndex p) {
    return std::ranges::none_of(
        raw.outgoing(p), [&](HalfEdgeIndex h) { return crossed_before[raw.point(twin(h)).value]; });
  };
  std::vector<double> shares(moves.size(), 1);
  for (int round = 0; round < kMostRounds && !faces.empty(); ++round) {
    is_moving.assign(is_moving.size(), false);
    const std::vector<bool> crossed = points_at_crossings(raw, faces, places);
    for (std::size_t n = 0; n < moves.size(); ++n) {
      if (const PointIndex p = moves[n].first.index(); crossed[p.value] && was_clear(p)) {
        shares[n] *= 0.6;
        places[p.value] = starts[p.value] + (shares[n] * (moves[n].second - starts[p.value]));
        is_moving[p.value] = true;
      }
    }
    faces = faces_in_reach(mesh, std::move(faces), longest, is_moving);
  }
  return shares;
}

}  // namespace arris::detail
