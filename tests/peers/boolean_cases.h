#pragma once

#include <arris/buffers.h>
#include <arris/face_triangles.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/weld.h>
#include <arris/shapes/primitives.h>
#include <arris/transform.h>

#include "peers/cgal_surface.h"
#include "peers/outside_program.h"

/// @file
/// The inputs of the booleans' benchmark and oracle tests. A failure throws.

namespace arris::peers {

/// Moved, welded, triangulated and rounded to floats, with no attributes.
inline Mesh bare_floats(Mesh mesh, const Transform& place = {}) {
  apply_transform(mesh, place);
  weld(mesh).value();
  const Buffers buffers = to_buffers(mesh);
  return weld_buffers({.float_positions = buffers.positions, .indices = buffers.indices},
                      {.distance = 0})
      .value();
}

/// The same, centred and with a diagonal of 1.
inline Mesh unit_model(const std::filesystem::path& file) {
  const Mesh mesh = read_mesh(file).value();
  const Bounds box = bounds(mesh);
  return bare_floats(
      mesh, Transform::scale(Vec3{1, 1, 1} / box.diagonal()) * Transform::translate(-box.center()));
}

inline Mesh sphere_at(Vec3 center, double radius, int level) {
  return bare_floats(icosphere({.level = level}).value(),
                     Transform::translate(center) * Transform::scale({radius, radius, radius}));
}

inline std::filesystem::path cgal_mesh(const char* name) {
  return std::filesystem::path(CGAL_DATA) / "meshes" / name;
}

/// With a position for each point slot.
inline Polygons triangles_of(const Mesh& mesh) {
  Polygons triangles;
  for (const Vec3 position : mesh.raw_positions()) {
    triangles.positions.push_back(position.as<std::array<double, 3>>());
  }
  FaceTriangles divided(mesh.raw());
  for (const FaceIndex face : mesh.raw().faces()) {
    for (const auto& corners : divided.of(face)) {
      triangles.face_sizes.push_back(3);
      for (const CornerIndex corner : corners) {
        triangles.indices.push_back(mesh.raw().point(corner).value);
      }
    }
  }
  return triangles;
}

/// One after another, for the jobs of python_peer.py that take several.
inline void save_solids(const std::vector<Polygons>& solids, const std::filesystem::path& folder) {
  Polygons all;
  std::vector<std::size_t> ends;
  for (const Polygons& solid : solids) {
    all.positions.insert(all.positions.end(), solid.positions.begin(), solid.positions.end());
    all.indices.insert(all.indices.end(), solid.indices.begin(), solid.indices.end());
    ends.insert(ends.end(), {all.positions.size(), all.indices.size() / 3});
  }
  save(all.positions, folder / "positions");
  save(all.indices, folder / "indices");
  save(ends, folder / "ends");
}

}  // namespace arris::peers
