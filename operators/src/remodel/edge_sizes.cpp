#include "remodel/edge_sizes.h"

#include <arris/measure.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <queue>

namespace arris::remodel {
namespace {

/// A sum of each edge's bend along its own direction (Cohen-Steiner and Morvan, 2003).
struct BendTensor {
  std::array<Vec3, 3> rows = {};

  void add(const BendTensor& other, double weight) {
    for (std::size_t i = 0; i < 3; ++i) {
      rows[i] += weight * other.rows[i];
    }
  }
  /// The larger in size of its two eigenvalues in the surface.
  [[nodiscard]] double largest() const {
    const double trace = rows[0].x + rows[1].y + rows[2].z;
    const double squares =
        squared_length(rows[0]) + squared_length(rows[1]) + squared_length(rows[2]);
    return (std::abs(trace) / 2) + std::sqrt(std::max(0.0, (squares / 2) - (trace * trace / 4)));
  }
};

/// Per face, the greatest curvature. A mean with the neighbours takes out noise, but may not raise
/// it, or a fillet would spill over the flat beside it.
template <class Beyond>
std::vector<double> face_curvatures(RawMesh raw, const Beyond& beyond) {
  std::vector<BendTensor> own(raw.face_slots());
  for (const CornerIndex c : raw.corners()) {
    const Vec3 area = vector_area(raw, raw.face(c));
    if (const FaceIndex other = beyond(c); other && area != Vec3{}) {
      const Vec3 side = raw.position(twin(c)) - raw.position(c);
      const Vec3 way = normalized(side);
      const Vec3 theirs = vector_area(raw, other);
      const double bend = std::atan2(dot(cross(area, theirs), way), dot(area, theirs));
      own[raw.face(c).value].add({{way.x * way, way.y * way, way.z * way}},
                                 bend * length(side) / (2 * length(area)));
    }
  }
  std::vector<BendTensor> mean = own;
  for (int round = 0; round < 2; ++round) {
    const std::vector<BendTensor> before = std::exchange(mean, std::vector<BendTensor>(own.size()));
    for (const CornerIndex c : raw.corners()) {
      const FaceIndex other = beyond(c);
      mean[raw.face(c).value].add(before[raw.face(c).value], 1.0 / 12);
      mean[raw.face(c).value].add(before[(other ? other : raw.face(c)).value], 1.0 / 4);
    }
  }
  std::vector<double> curvatures(own.size());
  std::ranges::transform(
      own, mean, curvatures.begin(),
      [](const BendTensor& a, const BendTensor& b) { return std::min(a.largest(), b.largest()); });
  return curvatures;
}

/// Of the one kept line through a point; 0 at a corner.
double line_curvature(RawMesh raw, PointIndex p, const EdgeTraits& traits, Traits kept,
                      Angle corner) {
  std::vector<Vec3> ways;
  for (const HalfEdgeIndex h : raw.outgoing(p)) {
    if ((traits[edge_of(h)] & kept) != 0) {
      ways.push_back(raw.position(twin(h)) - raw.position(p));
    }
  }
  const double turn = ways.size() == 2 ? angle_between(ways[0], -ways[1]) : 0;
  return turn > 0 && turn <= corner.radians() ? 2 * turn / (length(ways[0]) + length(ways[1])) : 0;
}

}  // namespace

EdgeSizes::EdgeSizes(const Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
                     Traits kept, Angle corner, double error, double longest)
    : triangles_(mesh.raw().face_slots()) {
  const RawMesh raw = mesh.raw();
  // A triangle with sides l is l^2 k / 6 off a sphere, and edges end up to 4 / 3 of their target.
  const auto size_for = [&](double curvature) {
    return std::min(longest, std::max(0.75 * std::sqrt(6 * error / curvature), 2 * error));
  };
  const std::vector<double> curvatures = face_curvatures(raw, [&](HalfEdgeIndex h) {
    const HalfEdgeIndex other = mates.across(h);
    return other && ((traits[edge_of(h)] | traits[edge_of(other)]) & kept) == 0 ? raw.face(other)
                                                                                : FaceIndex{};
  });
  IndexedArray<PointIndex, double> sizes(raw.point_slots());
  for (const PointIndex p : raw.points()) {
    double most = line_curvature(raw, p, traits, kept, corner);
    std::ranges::for_each(raw.faces(p),
                          [&](FaceIndex face) { most = std::max(most, curvatures[face.value]); });
    sizes[p] = size_for(most);
  }
  grade_sizes(raw, sizes);
  for (const FaceIndex face : raw.faces()) {
    Triangle& triangle = triangles_[face];
    triangle.size = size_for(curvatures[face.value]);
    for (std::size_t i = 0; const PointIndex p : raw.points(face)) {
      triangle.corners[i] = raw.position(p);
      triangle.corner_sizes[i++] = sizes[p];
    }
    const double size =
        at((triangle.corners[0] + triangle.corners[1] + triangle.corners[2]) / 3, face);
    forecast_ += length(vector_area(raw, face)) / (size * size * std::numbers::sqrt3 / 4);
  }
}

double EdgeSizes::at(Vec3 place, FaceIndex face) const {
  const Triangle& triangle = triangles_[face];
  double size = triangle.size;
  for (std::size_t i = 0; i < 3; ++i) {
    size =
        std::min(size, triangle.corner_sizes[i] + (kGrowth * length(place - triangle.corners[i])));
  }
  return size;
}

void grade_sizes(RawMesh raw, IndexedArray<PointIndex, double>& sizes) {
  using Sized = std::pair<double, PointIndex>;
  std::priority_queue<Sized, std::vector<Sized>, std::greater<>> waiting;
  const auto spread_from = [&](PointIndex p) {
    for (const HalfEdgeIndex h : raw.outgoing(p)) {
      const PointIndex q = raw.point(twin(h));
      if (const double most =
              sizes[p] + (EdgeSizes::kGrowth * length(raw.position(q) - raw.position(p)));
          most < sizes[q]) {
        waiting.emplace(sizes[q] = most, q);
      }
    }
  };
  std::ranges::for_each(raw.points(), spread_from);
  while (!waiting.empty()) {
    const auto [size, p] = waiting.top();
    waiting.pop();
    if (size == sizes[p]) {
      spread_from(p);
    }
  }
}

HalfEdgeIndex side_astray(const Mesh& mesh, SourceSurface& surface, FaceIndex face, FaceIndex home,
                          double error) {
  const RawMesh raw = mesh.raw();
  // The furthest place lies between those measured.
  const double allowed = 0.7 * error * error;
  const auto is_astray = [&](Vec3 place) {
    return surface.nearest(place, home, allowed).squared_distance > allowed;
  };
  const auto span = [&](HalfEdgeIndex h) {
    return squared_length(raw.position(twin(h)) - raw.position(h));
  };
  const HalfEdgeIndex longest = std::ranges::max(raw.corners(face), {}, span);
  return span(longest) > 4 * error * error &&
                 (is_astray(face_center(mesh, mesh.handle(face))) ||
                  std::ranges::any_of(raw.corners(face),
                                      [&](HalfEdgeIndex h) {
                                        return is_astray((raw.position(h) + raw.position(twin(h))) /
                                                         2);
                                      }))
             ? longest
             : HalfEdgeIndex{};
}

}  // namespace arris::remodel
