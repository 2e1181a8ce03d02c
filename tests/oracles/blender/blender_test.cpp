#include "blender.h"

#include <arris/edit.h>
#include <arris/io/files.h>
#include <arris/operators/displace.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/weld.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <iostream>

#include "support/paths.h"

namespace arris {
namespace {

/// Welded, and with the positions that Blender's floats can hold.
Mesh prepared(Mesh mesh) {
  for (Vec3& position : mesh.raw_positions()) {
    position = position.rounded_to_floats();
  }
  EXPECT_OK(weld(mesh, {.distance = 0}));
  mesh.attributes<Corner>().remove(attributes::kNormal.name);
  mesh.attributes<Edge>().remove(attributes::kSharp.name);
  return mesh;
}

Mesh rough_cube() {
  Mesh cube = testing::seamed_cube();
  EXPECT_OK(subdivide(cube, {.max_edge = 0.1}));
  EXPECT_OK(displace(cube, Fbm{}, {.amount = 0.3}));
  return prepared(cube);
}

Mesh real_asset(const char* name) { return prepared(*read_mesh(testing::meshes_dir() / name)); }

/// False too where each face takes one spot of a palette.
bool is_uv_mapped(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  return !uvs.empty() && std::ranges::any_of(raw.corners(), [&](CornerIndex c) {
    return uvs[c].x != uvs[raw.next(c)].x && uvs[c].y != uvs[raw.prev(c)].y;
  });
}

void expect_agreement(const char* what, double share) {
  std::cout << what << ": " << 100 * share << " % of corners agree\n";
  EXPECT_GE(share, 0.999) << what;
}

void expect_blenders_normals(Mesh mesh) {
  const testing::ScratchDir scratch;
  mesh.attributes<Corner>().remove(attributes::kUv.name);
  ASSERT_OK(triangulate(mesh));
  ASSERT_OK(normals(mesh));
  const blender::Shading smooth = blender::Shader(mesh, 180, scratch.path()).shading();
  expect_agreement("shading normals", blender::normals_in_agreement(mesh, smooth));
  const auto shading = mesh.raw_values(mesh.find_attribute(attributes::kNormal));
  const auto directions = mesh.raw_values(attributes::kDisplacementNormal);
  for (const CornerIndex c : mesh.raw().corners()) {
    shading[c] = directions[mesh.raw().point(c)];
  }
  expect_agreement("displacement normals", blender::normals_in_agreement(mesh, smooth));
  ASSERT_OK(split_fans(mesh));
  expect_agreement("split fans", blender::normals_in_agreement(
                                     mesh, blender::Shader(mesh, 30, scratch.path()).shading()));
}

void expect_blenders_tangents(Mesh mesh) {
  const testing::ScratchDir scratch;
  for (const Face face : snapshot(mesh.faces())) {
    if (mesh.degree(face) > 4) {
      triangulate_face(mesh, face);  // Blender makes tangents for triangles and quads only.
    }
  }
  const blender::Shading shading = blender::Shader(mesh, 60, scratch.path()).shading();
  blender::adopt_normals(mesh, shading);
  ASSERT_OK(tangents(mesh));
  expect_agreement("tangents", blender::tangents_in_agreement(mesh, shading));
}

TEST(Blender, AgreesOnARoughCube) {
  expect_blenders_normals(rough_cube());
  expect_blenders_tangents(rough_cube());
}

TEST(Blender, AgreesOnTheNormalsOfCleanAssets) {
  SKIP_WITHOUT_MESHES();
  for (const char* name : {"demosthenes-low-res.obj", "b9_mesh.off", "spot_control_mesh.obj"}) {
    SCOPED_TRACE(name);
    expect_blenders_normals(real_asset(name));
  }
}

TEST(Blender, AgreesOnTheTangentsOfUvMappedAssets) {
  SKIP_WITHOUT_MESHES();
  for (const auto& entry : std::filesystem::directory_iterator(testing::meshes_dir())) {
    if (check_readable_format(entry.path()).ok()) {
      SCOPED_TRACE(entry.path());
      const Mesh mesh = real_asset(entry.path().filename().c_str());
      if (is_uv_mapped(mesh)) {
        std::cout << entry.path().filename() << ' ';
        expect_blenders_tangents(mesh);
      }
    }
  }
}

}  // namespace
}  // namespace arris
