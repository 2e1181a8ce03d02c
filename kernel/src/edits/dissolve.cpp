// Joining faces.

#include <absl/container/flat_hash_map.h>
#include <arris/mates.h>
#include <arris/region_edit.h>

#include <algorithm>
#include <iterator>

#include "edits/face_set.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

/// The corners round the outside of some faces.
absl::StatusOr<FaceOutline> outline_round(const Mesh& mesh, const detail::FaceSet& faces) {
  const RawMesh raw = mesh.raw();
  absl::flat_hash_map<std::uint32_t, HalfEdgeIndex> leaving;
  HalfEdgeIndex first;
  bool touches_itself = false;
  for (const FaceIndex face : faces.faces()) {
    for (const HalfEdgeIndex h : raw.corners(face)) {
      const HalfEdgeIndex other = across(raw, h);
      if (!other || !faces.contains(raw.face(other))) {
        touches_itself |= !leaving.emplace(raw.point(h).value, h).second;
        first = first ? first : h;
      }
    }
  }
  FaceOutline outline;
  HalfEdgeIndex h = first;
  while (h && outline.points.size() < leaving.size() && (outline.points.empty() || h != first)) {
    outline.points.push_back(mesh.handle(raw.point(h)));
    outline.like.push_back(mesh.corner(mesh.handle(h)));
    const auto next = leaving.find(raw.point(twin(h)).value);
    h = next == leaving.end() ? HalfEdgeIndex{} : next->second;
  }
  if (touches_itself || h != first || outline.points.size() != leaving.size() ||
      leaving.size() < 3) {
    return absl::FailedPreconditionError(
        "cannot join faces unless their outline is one loop, of three points or more, that does "
        "not touch itself");
  }
  return outline;
}

/// Puts one face in place of some, with the values of the first.
absl::StatusOr<Face> replace_by_one(Mesh& mesh, std::span<const Face> faces,
                                    const FaceOutline& outline) {
  std::vector<Point> points;
  for (const Face face : faces) {
    std::ranges::copy(mesh.points(face), std::back_inserter(points));
  }
  mesh.attributes<Face>().copy(mesh.face(outline.like.front()).index().value,
                               faces.front().index().value);
  ARRIS_ASSIGN(const std::vector<Face> made, replace_faces(mesh, faces, {&outline, 1}));
  for (const Point point : points) {
    if (mesh.contains(point) && !mesh.vertex(point)) {
      remove_point(mesh, point);
    }
  }
  return made.front();
}

FaceOutline without_point(const FaceOutline& outline, Point point) {
  FaceOutline rest;
  for (std::size_t i = 0; i < outline.points.size(); ++i) {
    if (outline.points[i] != point) {
      rest.points.push_back(outline.points[i]);
      rest.like.push_back(outline.like[i]);
    }
  }
  return rest;
}

}  // namespace

absl::StatusOr<Face> dissolve_faces(Mesh& mesh, std::span<const Face> faces) {
  ARRIS_ASSIGN(const FaceOutline outline, outline_round(mesh, {mesh, faces}));
  return replace_by_one(mesh, faces, outline);
}

absl::StatusOr<Face> dissolve_edge(Mesh& mesh, Edge edge) {
  const HalfEdge h = mesh.half_edge(edge);
  const HalfEdge other = across(mesh, h);
  if (!other || mesh.face(other) == mesh.face(h)) {
    return absl::FailedPreconditionError("cannot dissolve " + to_string(edge) +
                                         ": it does not lie between two faces");
  }
  return dissolve_faces(mesh, std::array{mesh.face(h), mesh.face(other)});
}

absl::Status dissolve_point(Mesh& mesh, Point point) {
  std::vector<Point> neighbors;
  for (const HalfEdge h : mesh.outgoing(point)) {
    neighbors.push_back(mesh.point(mesh.target(h)));
  }
  std::ranges::sort(neighbors);
  const bool joins_faces = std::ranges::unique(neighbors).begin() - neighbors.begin() > 2;
  const std::vector<Face> faces = snapshot(mesh.faces(point));
  const detail::FaceSet set(mesh, faces);
  std::vector<FaceOutline> outlines;
  if (joins_faces) {
    ARRIS_ASSIGN(outlines.emplace_back(), outline_round(mesh, set));
  } else {
    for (const FaceIndex face : set.faces()) {
      outlines.push_back(
          {snapshot(mesh.points(mesh.handle(face))), snapshot(mesh.corners(mesh.handle(face)))});
    }
  }
  for (FaceOutline& outline : outlines) {
    outline = without_point(outline, point);
    if (!detail::check_outline(outline.points).ok()) {
      return absl::FailedPreconditionError("cannot dissolve " + to_string(point) +
                                           ": a face would have too few points");
    }
  }
  ARRIS_TRY(joins_faces ? replace_by_one(mesh, faces, outlines.front()).status()
                        : replace_faces(mesh, faces, outlines).status());
  if (mesh.contains(point)) {
    remove_point(mesh, point);
  }
  return absl::OkStatus();
}

}  // namespace arris
