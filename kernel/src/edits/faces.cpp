// Adding and removing points and faces.

#include <arris/edit.h>
#include <arris/region_edit.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {

using detail::Surgeon;

Point add_point(Mesh& mesh, Vec3 position) {
  return mesh.handle(Surgeon(mesh).new_point(position));
}

void remove_point(Mesh& mesh, Point point) {
  const PointIndex p = mesh.index(point);
  Surgeon surgeon(mesh);
  for (const FaceIndex face : snapshot(surgeon.raw.faces(p))) {
    if (surgeon.raw.is_live(face)) {
      surgeon.remove_face(face);
    }
  }
  surgeon.erase(p);
}

std::size_t remove_unused_points(Mesh& mesh) {
  std::vector<Point> unused = snapshot(mesh.points());
  std::erase_if(unused, [&](Point point) { return bool{mesh.vertex(point)}; });
  for (const Point point : unused) {
    remove_point(mesh, point);
  }
  return unused.size();
}

absl::Status detail::check_outline(std::span<const Point> points) {
  if (points.size() < 3 ||
      std::ranges::all_of(points, [&](Point p) { return p == points[0] || p == points[1]; })) {
    return absl::InvalidArgumentError("cannot add a face with fewer than three distinct points");
  }
  if (points.front() == points.back() || std::ranges::adjacent_find(points) != points.end()) {
    return absl::InvalidArgumentError("cannot add a face that has one point twice in a row");
  }
  return absl::OkStatus();
}

absl::StatusOr<Face> add_face(Mesh& mesh, std::span<const Point> points) {
  std::vector<PointIndex> indices(points.size());
  std::ranges::transform(points, indices.begin(), [&](Point point) { return mesh.index(point); });
  ARRIS_TRY(detail::check_outline(points));
  Surgeon surgeon(mesh);
  const FaceIndex face = surgeon.add_loose_face(indices);
  surgeon.sew_round(face);
  return mesh.handle(face);
}

absl::StatusOr<Face> add_face(Mesh& mesh, std::initializer_list<Point> points) {
  return add_face(mesh, std::span(points));
}

void remove_face(Mesh& mesh, Face face) {
  const FaceIndex f = mesh.index(face);
  Surgeon(mesh).remove_face(f);
}

}  // namespace arris
