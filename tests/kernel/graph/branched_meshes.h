#pragma once

#include <arris/edit.h>
#include <arris/mesh.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

namespace arris::testing {

inline Mesh cut_apart(Mesh mesh) {
  cut_edges(mesh, snapshot(mesh.edges()));
  return mesh;
}

/// `faces` triangles on one edge, all wound the same way.
inline Mesh book(std::uint32_t faces) {
  std::vector<Vec3> positions = {{0, 0, 0}, {0, 0, 1}};
  std::vector<std::vector<std::uint32_t>> pages;
  for (std::uint32_t i = 0; i < faces; ++i) {
    positions.push_back({std::cos(i), std::sin(i), 0});
    pages.push_back({0, 1, i + 2});
  }
  return mesh_of(positions, pages);
}

}  // namespace arris::testing
