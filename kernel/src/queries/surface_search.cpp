#include <arris/nearest.h>
#include <arris/polygon.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <bit>

namespace arris {
namespace {

constexpr std::size_t kLeafSize = 4;

using Shares = std::array<double, 3>;

Vec3 position_at(const std::array<Vec3, 3>& corners, const Shares& shares) {
  return shares[0] * corners[0] + shares[1] * corners[1] + shares[2] * corners[2];
}

}  // namespace

struct SurfaceSearch::Query {
  Vec3 to;
  const std::function<bool(FaceIndex)>& allows;
  double least = Bounds::kInfinity;
  SurfacePoint found = {};
};

SurfaceSearch::SurfaceSearch(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  std::vector<CornerIndex> corners;
  std::vector<Vec3> positions;
  std::vector<CornerTriple> triples;
  for (const FaceIndex face : raw.faces()) {
    corners.clear();
    positions.clear();
    triples.clear();
    for (const CornerIndex corner : raw.corners(face)) {
      corners.push_back(corner);
      positions.push_back(raw.position(corner));
    }
    triangulate_polygon(positions, triples);
    for (const auto [a, b, c] : triples) {
      triangles_.push_back(
          {{positions[a], positions[b], positions[c]}, {corners[a], corners[b], corners[c]}, face});
    }
  }
  boxes_.resize(2 * std::bit_ceil((triangles_.size() / kLeafSize) + 1));
  build(0, 0, triangles_.size());
}

void SurfaceSearch::build(std::size_t node, std::size_t begin, std::size_t end) {
  const std::span<Triangle> run = std::span(triangles_).subspan(begin, end - begin);
  Bounds centers;
  for (const Triangle& triangle : run) {
    for (const Vec3 position : triangle.positions) {
      boxes_[node].add(position);
    }
    centers.add(position_at(triangle.positions, {1, 1, 1}));
  }
  if (run.size() <= kLeafSize) {
    return;
  }
  const Vec3 size = centers.size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
  const std::size_t middle = (begin + end) / 2;
  std::ranges::nth_element(run, run.begin() + static_cast<std::ptrdiff_t>(middle - begin), {},
                           [axis](const Triangle& t) {
                             return t.positions[0][axis] + t.positions[1][axis] +
                                    t.positions[2][axis];
                           });
  build((2 * node) + 1, begin, middle);
  build((2 * node) + 2, middle, end);
}

void SurfaceSearch::search(Query& query, std::size_t node, std::size_t begin,
                           std::size_t end) const {
  if (begin == end || squared_distance_to_box(query.to, boxes_[node]) >= query.least) {
    return;
  }
  if (end - begin > kLeafSize) {
    const std::size_t middle = (begin + end) / 2;
    const std::size_t left = (2 * node) + 1;
    const bool left_first = squared_distance_to_box(query.to, boxes_[left]) <=
                            squared_distance_to_box(query.to, boxes_[left + 1]);
    for (const bool is_left : {left_first, !left_first}) {
      search(query, is_left ? left : left + 1, is_left ? begin : middle, is_left ? middle : end);
    }
    return;
  }
  for (const Triangle& triangle : std::span(triangles_).subspan(begin, end - begin)) {
    if (query.allows && !query.allows(triangle.face)) {
      continue;
    }
    const Shares shares = nearest_on_triangle(query.to, triangle.positions).weights;
    const Vec3 position = position_at(triangle.positions, shares);
    if (const double apart = squared_length(position - query.to); apart < query.least) {
      query.least = apart;
      query.found = {triangle.face, {}, position, std::sqrt(apart)};
      for (std::size_t i = 0; i < 3; ++i) {
        query.found.corners[i] = {triangle.corners[i].value, shares[i]};
      }
    }
  }
}

SurfacePoint SurfaceSearch::nearest(Vec3 to, const std::function<bool(FaceIndex)>& allows,
                                    double within) const {
  Query query{to, allows, within * within};
  search(query, 0, 0, triangles_.size());
  return query.found;
}

}  // namespace arris
