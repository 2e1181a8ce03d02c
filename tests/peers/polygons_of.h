#pragma once

#include <arris/mesh.h>

#include "peers/cgal_surface.h"

namespace arris::peers {

/// One position per vertex, so that CGAL accepts any mesh, with its sheets apart.
inline Polygons polygons_of(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  Polygons polygons;
  std::vector<std::uint32_t> number(raw.vertex_slots());
  for (const VertexIndex v : raw.vertices()) {
    number[v.value] = static_cast<std::uint32_t>(polygons.positions.size());
    polygons.positions.push_back(raw.position(v).as<std::array<double, 3>>());
  }
  for (const FaceIndex face : raw.faces()) {
    polygons.face_sizes.push_back(0);
    for (const VertexIndex v : raw.vertices(face)) {
      polygons.indices.push_back(number[v.value]);
      ++polygons.face_sizes.back();
    }
  }
  return polygons;
}

}  // namespace arris::peers
