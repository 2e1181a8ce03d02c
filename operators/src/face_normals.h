#pragma once

#include <arris/measure.h>

namespace arris {

/// The unit normal of each live face, or zero for one with no area.
[[nodiscard]] inline IndexedArray<FaceIndex, Vec3> face_normals(RawMesh raw) {
  IndexedArray<FaceIndex, Vec3> normals(raw.face_slots());
  for (const FaceIndex face : raw.faces()) {
    normals[face] = normalized(vector_area(raw, face));
  }
  return normals;
}

}  // namespace arris
