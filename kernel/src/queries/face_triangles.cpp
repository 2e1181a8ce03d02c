#include <arris/face_triangles.h>

#include <algorithm>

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

/// Each pass starts to load the links that the next will follow.
std::span<const FaceTriangles::Triangle> FaceTriangles::take(std::size_t& begin, std::size_t end) {
  constexpr std::size_t kFaces = 256;
  const RawMesh raw = raw_;
  batch_.resize(std::min(kFaces, end - begin));
  std::size_t count = 0;
  for (FaceIndex face{static_cast<std::uint32_t>(std::exchange(begin, begin + batch_.size()))};
       face.value < begin; ++face.value) {
    if (raw.is_live(face)) {
      batch_[count].face = face;
      raw.prefetch(batch_[count++].corners[0] = raw.half_edge(face));
    }
  }
  batch_.resize(count);
  for (auto& [face, corners, points] : batch_) {
    raw.prefetch(corners[1] = raw.next(corners[0]));
  }
  for (auto& [face, corners, points] : batch_) {
    raw.prefetch(corners[2] = raw.next(corners[1]));
    points = {raw.point(corners[0]), raw.point(corners[1]), raw.point(twin(corners[1]))};
  }
  if (std::ranges::all_of(batch_, [&](const Triangle& each) {
        return raw.next(each.corners[2]) == each.corners[0];
      })) {
    return batch_;
  }
  divided_.clear();
  for (const Triangle& start : batch_) {
    for (const auto& [a, b, c] : of(start.face)) {
      divided_.push_back({start.face, {a, b, c}, {raw.point(a), raw.point(b), raw.point(c)}});
    }
  }
  return divided_;
}

}  // namespace arris
