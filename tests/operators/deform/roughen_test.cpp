#include <arris/detail/asset_facts.h>
#include <arris/io/flatten.h>
#include <arris/operators/roughen.h>
#include <arris/testing/matchers.h>

#include <set>
#include <tuple>

#include "operators/jobs_on_meshes.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

/// The share of the faces whose normal, halfway from the centre to a corner, is within a degree of
/// the source's there.
double share_of_true_normals(const Mesh& source, const Mesh& mesh) {
  const SurfaceSearch search(source);
  const auto old_normals = source.raw_values(attributes::kNormal);
  const auto normals = mesh.raw_values(attributes::kNormal);
  double alike = 0;
  for (const Face face : mesh.faces()) {
    const CornerIndex a = mesh.raw().half_edge(face.index());
    const CornerIndex b = mesh.raw().next(a);
    const CornerIndex c = mesh.raw().next(b);
    const Vec3 facing = face_normal(mesh, face);
    const SurfacePoint under = search.nearest(
        (4.0 * mesh.raw().position(a) + mesh.raw().position(b) + mesh.raw().position(c)) / 6.0,
        [&](FaceIndex other) { return dot(vector_area(source.raw(), other), facing) >= 0; });
    Vec3f expected;
    for (const auto [row, weight] : under.corners) {
      expected += static_cast<float>(weight) * old_normals[CornerIndex{row}];
    }
    alike += angle_between(expected, (4.0F * normals[a]) + normals[b] + normals[c]) <
                     degrees(1).radians()
                 ? 1
                 : 0;
  }
  return alike / static_cast<double>(mesh.face_count());
}

TEST(Roughen, WithNoAmountLeavesTheShadingAsItWas) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  for (const char* name : {"WaterBottle/WaterBottle.gltf", "Avocado/Avocado.gltf",
                           "CesiumMan/CesiumMan.gltf", "wall.glb"}) {
    const Mesh source = read_asset(scene_file(name)).value().meshes[0].mesh;
    EXPECT_GT(
        share_of_true_normals(
            source, shop.run(scene_file(name), "glb", {"roughen:amount=0"}).asset.meshes[0].mesh),
        0.99)
        << name;
  }
}

TEST(Roughen, BumpsShadeAndFacetsDoNot) {
  const Mesh source = after(ball(1), {"normals"});
  // A move that is the same everywhere must not bring out the 32 faces.
  const Mesh swollen = after(source, {"roughen:noise=none:edge=3%"});
  for (const Corner corner : swollen.corners()) {
    ASSERT_LT(angle_between(Vec3::from(swollen.raw_values(attributes::kNormal)[corner.index()]),
                            swollen.position(corner)),
              degrees(2).radians());
  }
  const Mesh bumpy = after(quad_grid(1), {"roughen:amount=0.05:edge=0.02:octaves=1"});
  for (const Corner corner : bumpy.corners()) {
    ASSERT_LT(angle_between(Vec3::from(bumpy.raw_values(attributes::kNormal)[corner.index()]),
                            face_normal(bumpy, bumpy.face(corner))),
              degrees(3).radians());
  }
}

TEST(Roughen, FindsHardEdgesWhereTheFileHasNoNormals) {
  Mesh cube = bare_cube();
  ASSERT_OK(roughen(cube, {.amount = 0, .edge = percent(20)}));
  for (const Corner corner : cube.corners()) {
    ASSERT_THAT(Vec3::from(cube.raw_values(attributes::kNormal)[corner.index()]),
                IsWithin(1e-6, face_normal(cube, cube.face(corner))));
  }
}

TEST(Roughen, ClosesTJunctions) {
  const JobResult done =
      Workshop().run(fault_file("t_junction_box.obj"), "obj", {"roughen:amount=0.1:edge=0.5"});
  EXPECT_THAT(done.mesh, IsClosed());
  EXPECT_EQ(done.warnings, "");
}

TEST(Roughen, AddsTangentsWhereAMaterialNeedsThem) {
  Workshop shop;
  EXPECT_TRUE(shop.run(fault_file("leaf.gltf"), "glb", {"roughen:edge=20%"})
                  .mesh.find_attribute(attributes::kTangent));
  EXPECT_FALSE(shop.run(fault_file("float_uv.gltf"), "glb", {"roughen:edge=20%"})
                   .mesh.find_attribute(attributes::kTangent));
}

/// The points on the side of a tile at that x, without their x.
std::set<std::pair<double, double>> profile_at(const Mesh& mesh, double x) {
  std::set<std::pair<double, double>> profile;
  for (const Point point : mesh.points()) {
    if (const Vec3 p = mesh.position(point); std::abs(p.x - x) < 1e-6) {
      profile.emplace(p.y, p.z);
    }
  }
  return profile;
}

TEST(Roughen, KitPiecesStillMeet) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const Mesh source = read_mesh(scene_file("wall.glb")).value();
  const Mesh wall =
      shop.run(scene_file("wall.glb"), "glb",
               {"select:away-from=bounds:axes=x:falloff=0.2", "roughen:amount=0.05:edge=0.1"})
          .mesh;
  EXPECT_GT(furthest_from(source, wall, anywhere), 0.01);
  EXPECT_EQ(bounds(wall).size().x, bounds(source).size().x);
  EXPECT_GT(profile_at(wall, 2).size(), 100U);
  Mesh next = wall;
  apply_transform(next, Transform::translate({4, 0, 0}));
  EXPECT_LT(furthest_from(next, wall, [](Vec3 p) { return p.x > 2 - 1e-6; }), 1e-6);

  const JobResult floor = shop.run(scene_file("floor_wood_large.glb"), "glb",
                                   {"roughen:amount=0.1:edge=0.1:period=4,0,4:direction=0,1,0"});
  EXPECT_EQ(floor.warnings, "");
  next = floor.mesh;
  apply_transform(next, Transform::translate({4, 0, 0}));
  EXPECT_LT(furthest_from(next, floor.mesh, [](Vec3 p) { return p.x > 2 - 1e-6; }), 2e-3);
}

TEST(Roughen, APeriodMakesAPlaneTileExactly) {
  for (const char* step : {"roughen:edge=0.1:period=1,1,0:direction=0,0,1",
                           "roughen:edge=0.1:period=1,0,0:frequency=2.3:lacunarity=1.7"}) {
    const Mesh tile = after(quad_grid(1), {step});
    EXPECT_GT(bounds(tile).size().z, 0.005);
    EXPECT_EQ(profile_at(tile, 0), profile_at(tile, 1));
  }
}

TEST(Roughen, QuantisationChangesNothing) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const Mesh plain =
      shop.run(scene_file("Avocado/Avocado.gltf"), "glb", {"roughen:amount=0.002:edge=2%"}).mesh;
  const Mesh quantised = shop.run(scene_file("Avocado-quantized/Avocado.gltf"), "glb",
                                  {"roughen:amount=0.002:edge=2%"})
                             .mesh;
  EXPECT_LT(furthest_from(plain, quantised, anywhere), 1e-4);
}

TEST(Roughen, WarnsIfLayersPassThroughEachOther) {
  Mesh shell = ball(3);
  Mesh inner = shell;
  apply_transform(inner, Transform::scale({0.98, 0.98, 0.98}));
  reverse_faces(inner);
  ASSERT_OK(append(shell, inner));
  Mesh gentle = shell;
  EXPECT_THAT(roughen(gentle, {.amount = 0.01, .edge = percent(2)}).value().warnings,
              ::testing::IsEmpty());
  EXPECT_THAT(roughen(shell, {.amount = 0.1, .edge = percent(2)}).value().warnings,
              ::testing::ElementsAre(HasSubstr("pass through each other")));
  SKIP_WITHOUT_MESHES();
  const std::filesystem::path holder = scene_file("CandleHolder/GlassHurricaneCandleHolder.gltf");
  EXPECT_THAT(Workshop().run(holder, "glb", {"roughen"}).warnings,
              HasSubstr("pass through each other"));
  EXPECT_EQ(Workshop().run(holder, "glb", {"roughen:amount=0.0003"}).warnings, "");
}

TEST(Roughen, RefusesAnEdgeOfNoLengthBeforeItWelds) {
  expect_refusal(roughen, {.edge = 0}, "edge", loose_cube());
}

}  // namespace
}  // namespace arris::testing
