#include <arris/face_triangles.h>

namespace arris {

std::span<const FaceTriangles::Corners> FaceTriangles::of(FaceIndex face) {
  triangles_.clear();
  if (raw_.is_triangle(face)) {
    const CornerIndex first = raw_.half_edge(face);
    triangles_.push_back({first, raw_.next(first), raw_.next(raw_.next(first))});
    return triangles_;
  }
  corners_.clear();
  positions_.clear();
  triples_.clear();
  for (const CornerIndex corner : raw_.corners(face)) {
    corners_.push_back(corner);
    positions_.push_back(raw_.position(corner));
  }
  triangulate_polygon(positions_, triples_);
  for (const auto [a, b, c] : triples_) {
    triangles_.push_back({corners_[a], corners_[b], corners_[c]});
  }
  return triangles_;
}

}  // namespace arris
