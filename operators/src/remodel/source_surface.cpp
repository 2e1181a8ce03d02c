#include "remodel/source_surface.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace arris::remodel {

SourceSurface::SourceSurface(const Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
                             Traits barriers)
    : triangles_(mesh.raw().face_slots()) {
  const RawMesh raw = mesh.raw();
  for (const FaceIndex face : raw.faces()) {
    Triangle& triangle = triangles_[face];
    triangle.last_search = 0;
    for (std::size_t i = 0; const HalfEdgeIndex h : raw.corners(face)) {
      const HalfEdgeIndex other = mates.across(h);
      const bool passes = other && ((traits[edge_of(h)] | traits[edge_of(other)]) & barriers) == 0;
      triangle.corners[i] = raw.position(h);
      triangle.neighbors[i++] = passes ? raw.face(other) : FaceIndex{};
    }
  }
}

SourceSurface::Place SourceSurface::nearest(Vec3 target, FaceIndex start, double near_enough) {
  // Going a little further than the best so far gets the search out of the dents in a rough scan.
  constexpr double kSquaredDetour = 2;
  if (++search_ == 0) {
    for (Triangle& triangle : triangles_) {
      triangle.last_search = 0;
    }
    search_ = 1;
  }
  Place best{{{1, 0, 0}, triangles_[start].corners[0], std::numeric_limits<double>::infinity()},
             start};
  triangles_[start].last_search = search_;
  frontier_.assign(1, {0, start});
  while (!frontier_.empty() && frontier_.front().first < kSquaredDetour * best.squared_distance) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const FaceIndex face = frontier_.back().second;
    frontier_.pop_back();
    const Triangle& triangle = triangles_[face];
    if (const TrianglePlace here = nearest_on_triangle(target, triangle.corners);
        here.squared_distance < best.squared_distance) {
      best = {here, face};
    }
    if (best.squared_distance <= near_enough) {
      break;
    }
    for (std::size_t i = 0; i < 3; ++i) {
      const FaceIndex neighbor = triangle.neighbors[i];
      const double apart =
          squared_distance_to_segment(target, triangle.corners[i], triangle.corners[(i + 1) % 3]);
      if (neighbor && apart < kSquaredDetour * best.squared_distance &&
          std::exchange(triangles_[neighbor].last_search, search_) != search_) {
        frontier_.emplace_back(apart, neighbor);
        std::ranges::push_heap(frontier_, std::greater{});
      }
    }
  }
  return best;
}

}  // namespace arris::remodel
