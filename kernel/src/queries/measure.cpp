#include <arris/measure.h>
#include <arris/surface_bounds.h>
#include <arris/units.h>

namespace arris {

double Length::resolve(const Mesh& mesh) const {
  return is_percent_ ? resolve(surface_bounds(mesh).diagonal()) : value_;
}

namespace {

Bounds bounds_of(const Mesh& mesh, bool takes_unused) {
  const RawMesh raw = mesh.raw();
  const auto positions = mesh.raw_positions();
  const bool all_live = mesh.point_count() == positions.size();
  Bounds box;
  for (PointIndex p{0}; p.value < positions.size(); ++p.value) {
    if ((all_live || raw.is_live(p)) && (takes_unused || raw.vertex(p))) [[likely]] {
      box.add(positions[p]);
    }
  }
  return {box.min, box.max};  // Returning the box itself would keep it out of the registers.
}

}  // namespace

Bounds bounds(const Mesh& mesh) { return bounds_of(mesh, true); }

Bounds surface_bounds(const Mesh& mesh) { return bounds_of(mesh, mesh.face_count() == 0); }

Vec3 vector_area(RawMesh raw, FaceIndex face) {
  // Offsets from a corner keep their digits far from the origin.
  const HalfEdgeIndex first = raw.half_edge(face);
  const Vec3 base = raw.position(first);
  Vec3 before = raw.position(raw.next(first)) - base;
  Vec3 sum;
  for (HalfEdgeIndex h = raw.next(raw.next(first)); h != first; h = raw.next(h)) {
    const Vec3 offset = raw.position(h) - base;
    sum += cross(before, offset);
    before = offset;
  }
  return 0.5 * sum;
}

Vec3 vector_area(const Mesh& mesh, Face face) { return vector_area(mesh.raw(), mesh.index(face)); }

Vec3 face_normal(const Mesh& mesh, Face face) { return normalized(vector_area(mesh, face)); }

double face_area(const Mesh& mesh, Face face) { return length(vector_area(mesh, face)); }

Vec3 face_center(const Mesh& mesh, Face face) {
  const RawMesh raw = mesh.raw();
  const Vec3 base = raw.position(raw.half_edge(mesh.index(face)));
  Vec3 sum;
  double corners = 0;
  for (const CornerIndex corner : raw.corners(face.index())) {
    sum += raw.position(corner) - base;
    ++corners;
  }
  return base + sum / corners;
}

double edge_length(const Mesh& mesh, Edge edge) {
  const HalfEdgeIndex h = half_edge_of(mesh.index(edge));
  return length(mesh.raw().position(twin(h)) - mesh.raw().position(h));
}

double area(const Mesh& mesh) {
  double sum = 0;
  for (const FaceIndex face : mesh.raw().faces()) {
    sum += length(vector_area(mesh.raw(), face));
  }
  return sum;
}

double volume(const Mesh& mesh) {
  const Vec3 apex = surface_bounds(mesh).center();
  double sum = 0;
  for (const Face face : mesh.faces()) {
    sum += dot(face_center(mesh, face) - apex, vector_area(mesh, face));
  }
  return sum / 3;
}

}  // namespace arris
