#pragma once

#include <arris/uv_layout.h>

#include "peers/boolean_cases.h"

namespace arris::peers {

struct XatlasResult {
  UvFigures figures;
  double ms = 0;
};

/// For a mesh of triangles. A failure throws.
inline XatlasResult unwrap_by_xatlas(Mesh mesh, const std::filesystem::path& folder) {
  save_solids({triangles_of(mesh)}, folder);
  const double ms = run_python_peer("unwrap", folder);
  const std::vector<Vec2f> uvs = load<Vec2f>(folder / "uvs");
  const auto column = mesh.raw_values(mesh.add_attribute(attributes::kUv));
  FaceTriangles triangles(mesh.raw());
  for (std::size_t n = 0; const FaceIndex face : mesh.raw().faces()) {
    for (const CornerIndex corner : triangles.of(face).front()) {
      column[corner] = uvs.at(n++);
    }
  }
  UvFigures figures = measure_uvs(mesh);
  // Its own count leaves out the faces that it drops as too small.
  figures.charts = load<std::uint32_t>(folder / "charts").at(0);
  return {figures, ms};
}

}  // namespace arris::peers
