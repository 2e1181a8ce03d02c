#include "solid/near_faces.h"

#include <arris/equal_positions.h>
#include <arris/operators/new_faces.h>
#include <arris/surface_search.h>

#include <algorithm>

#include "face_normals.h"

namespace arris::solid {

void push_near_faces(Mesh& guest, const Mesh& host, double distance, double with_it,
                     double against_it) {
  const RawMesh raw = guest.raw();
  const SurfaceSearch search(host);
  const auto normals = face_normals(raw);
  const auto host_normals = face_normals(host.raw());
  const auto lies_in = [&](RawMesh own, FaceIndex face, Vec3 place, Vec3 normal) {
    return std::ranges::all_of(own.points(face), [&](PointIndex p) {
      return std::abs(dot(own.position(p) - place, normal)) <= distance;
    });
  };
  IndexedArray<FaceIndex, double> lifts(raw.face_slots(), 0);
  for (const FaceIndex face : raw.faces()) {
    Bounds box;
    for (const PointIndex p : raw.points(face)) {
      box.add(raw.position(p) - Vec3{distance, distance, distance});
      box.add(raw.position(p) + Vec3{distance, distance, distance});
    }
    for (const FaceIndex near : search.overlapping(box)) {
      const double cosine = dot(normals[face], host_normals[near]);
      const double lift = distance * (cosine > 0 ? with_it : against_it);
      if (std::abs(cosine) > 0.999 && lift != 0 && lifts[face] <= 0 &&
          (lies_in(raw, face, host.raw().position(host.raw().half_edge(near)),
                   host_normals[near]) ||
           lies_in(host.raw(), near, raw.position(raw.half_edge(face)), normals[face]))) {
        lifts[face] = lift;
      }
    }
  }
  // A point meets the demands of its pushed faces in turn.
  const Array<std::uint32_t> first =
      first_equal_positions(std::span<const Vec3>(guest.raw_positions()));
  std::vector<Vec3> moves(raw.point_slots());
  for (int sweep = 0; sweep < 4; ++sweep) {
    for (const CornerIndex corner : raw.corners()) {
      const FaceIndex face = raw.face(corner);
      Vec3& move = moves[first[raw.point(corner).value]];
      move += lifts[face] == 0 ? Vec3{} : (lifts[face] - dot(move, normals[face])) * normals[face];
      move *= std::min(1.0, 2 * distance / length(move));
    }
  }
  for (const PointIndex p : raw.points()) {
    guest.raw_positions()[p] += moves[first[p.value]];
  }
}

}  // namespace arris::solid
