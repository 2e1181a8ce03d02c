#pragma once

#include <arris/buffers.h>
#include <arris/mesh.h>

namespace arris::testing {

inline std::size_t gpu_vertices(const Mesh& mesh) { return to_buffers(mesh).positions.size(); }

inline void expect_flat_shading(const Mesh& mesh) {
  for (const Corner c : mesh.corners()) {
    EXPECT_THAT(value_of(mesh, attributes::kNormal, c),
                IsWithin(1e-6, face_normal(mesh, mesh.face(c))));
  }
}

inline Mesh hinged_triangles() {
  return mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}}, {{0, 1, 2}, {1, 0, 3}});
}

}  // namespace arris::testing
