#include <arris/io/files.h>
#include <arris/operators/project_uv.h>
#include <arris/shapes/cube_sphere.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/fixtures.h>

#include <random>

#include "operators/surface_checks.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

constexpr std::array kProjections = {UvProjection::sphere, UvProjection::cylinder,
                                     UvProjection::box, UvProjection::plane};

Mesh moved(absl::StatusOr<Mesh> shape, const Transform& transform) {
  Mesh mesh = made(std::move(shape));
  apply_transform(mesh, transform);
  return mesh;
}

void expect_projects(const Mesh& input, UvProjection kind, Axis axis) {
  Mesh mesh = input;
  ASSERT_OK(project_uv(mesh, {kind, axis}));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(is_closed(mesh), is_closed(input));
  EXPECT_GE(mesh.face_count(), input.face_count());
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  for (const CornerIndex corner : raw.corners()) {
    const Vec2f uv = uvs[corner];
    if (!(uv.x > -1e-6 && uv.x <= 1.5 && uv.y > -1e-6 && uv.y < 1 + 1e-6) ||
        uv != uvs[*raw.corners(raw.origin(corner)).begin()]) {
      FAIL() << "corner " << corner.value << " has " << ::testing::PrintToString(uv);
    }
  }
}

TEST(ProjectUv, LeavesNoZipperOnRandomlyTurnedSpheres) {
  std::mt19937 random(200);
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const Vec3 axis = {normal(random), normal(random), normal(random)};
    const Transform turn = Transform::rotate(axis, degrees(360 * normal(random)));
    for (Mesh mesh :
         {moved(icosphere({trial % 4}), turn), moved(cube_sphere({1 + (trial % 4)}), turn)}) {
      ASSERT_OK(project_uv(mesh, {trial % 5 == 0 ? UvProjection::cylinder : UvProjection::sphere,
                                  static_cast<Axis>(trial % 3)}));
      ASSERT_LT(widest_u_span(mesh), 0.5);
      ASSERT_THAT(mesh, IsClosed());
      ASSERT_EQ(topology(mesh).euler_characteristic(), 2);
    }
  }
}

TEST(ProjectUv, LeavesNoZipperWhereAPoleFallsOnAnEdgeBetweenQuads) {
  Mesh mesh = moved(cube(), Transform::rotate({1, 0, 0}, degrees(45)));
  ASSERT_OK(project_uv(mesh));
  EXPECT_LT(widest_u_span(mesh), 0.5);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_NEAR(volume(mesh), 8, 1e-14);
}

TEST(ProjectUv, GivesTheShapesTheUvsTheyWereMadeWith) {
  const Transform away = Transform::translate({5, -3, 100});
  for (const auto& [shape, kind] : {std::pair{moved(icosphere({2}), away), UvProjection::sphere},
                                    {moved(uv_sphere({8, 5}), away), UvProjection::sphere},
                                    {moved(cylinder({8, 5, false}), away), UvProjection::cylinder},
                                    {moved(cube({2, 3}), away), UvProjection::box},
                                    {moved(plane({2, 3}), away), UvProjection::plane}}) {
    Mesh mesh = shape;
    mesh.attributes<Corner>().remove("uv");
    ASSERT_OK(project_uv(mesh, {kind}));
    ASSERT_EQ(mesh.face_count(), shape.face_count());
    for (const Face face : shape.faces()) {
      for (const Corner expected : shape.corners(face)) {
        for (const Corner corner : mesh.corners(face)) {
          if (mesh.point(corner) == shape.point(expected)) {
            ASSERT_NEAR(uv_at(mesh, corner).x, uv_at(shape, expected).x, 1e-6);
            ASSERT_NEAR(uv_at(mesh, corner).y, uv_at(shape, expected).y, 1e-6);
          }
        }
      }
    }
  }
}

TEST(ProjectUv, IsUnmirroredWithFreshTangentsRoundEveryAxis) {
  for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
    for (const UvProjection kind : {UvProjection::sphere, UvProjection::box}) {
      Mesh mesh = made(cube_sphere({6}));
      ASSERT_OK(project_uv(mesh, {kind, axis}));
      EXPECT_TRUE(has_sound_frames(mesh));
    }
    Mesh box = made(cube());
    ASSERT_OK(project_uv(box, {UvProjection::plane, axis}));
    for (const Face face : box.faces()) {
      EXPECT_EQ(uv_area(box, face), face_normal(box, face)[static_cast<int>(axis)]);
    }
  }
}

TEST(ProjectUv, PutsNewPolesAtTheEndsOfV) {
  Mesh mesh = bare_cube();
  ASSERT_OK(project_uv(mesh));
  EXPECT_EQ(mesh.point_count(), 10);
  for (const Corner corner : mesh.corners()) {
    EXPECT_NEAR(uv_at(mesh, corner).y, 0.5 + (std::asin(normalized(mesh.position(corner)).y) / pi),
                1e-7);
  }
}

TEST(ProjectUv, KeepsTexelsSquareOnABox) {
  Mesh mesh = moved(cube(), Transform::scale({4, 1, 2}));
  ASSERT_OK(project_uv(mesh, {UvProjection::box}));
  for (const Face face : mesh.faces()) {
    EXPECT_NEAR(uv_area(mesh, face), face_area(mesh, face) / 64, 1e-7);
  }
}

TEST(ProjectUv, GivesEachVertexOfAnyMeshOneUv) {
  for (const auto& [name, mesh] : all_fixtures()) {
    for (int k = 0; k < 12; ++k) {
      SCOPED_TRACE(name + " " + std::to_string(k));
      expect_projects(mesh, kProjections[k / 3], static_cast<Axis>(k % 3));
    }
  }
}

TEST(ProjectUv, TakesRealAssets) {
  SKIP_WITHOUT_MESHES();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(meshes_dir())) {
    if (entry.path().extension() == ".obj" && entry.file_size() < 500'000) {
      SCOPED_TRACE(entry.path());
      const Mesh mesh = made(read_mesh(entry.path()));
      for (const UvProjection kind : kProjections) {
        expect_projects(mesh, kind, Axis::y);
      }
    }
  }
}

}  // namespace
}  // namespace arris::testing
