#include <arris/io/files.h>
#include <arris/operators/simplify.h>
#include <arris/operators/simplify_together.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/weld.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <map>
#include <tuple>

#include <arris/analysis/surface_distance.h>
#include <arris/components.h>
#include <random>
#include "operators/surfaces.h"
#include "support/jobs.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// The furthest that a point or a face's centre is from the unit sphere.
double distance_from_sphere(const Mesh& mesh) {
  double worst = 0;
  for (const Corner corner : mesh.corners()) {
    worst = std::max({worst, std::abs(length(mesh.position(corner)) - 1),
                      std::abs(length(face_center(mesh, mesh.face(corner))) - 1)});
  }
  return worst;
}

TEST(Simplify, HalvesTexturedAssetsWithoutSmearingASeam) {
  SKIP_WITHOUT_MESHES();
  // A face that joined two islands of these palette textures would span much more of them.
  const auto longest_uv_side = [](const Mesh& mesh) {
    const auto uvs = mesh.raw_values(attributes::kUv);
    float longest = 0;
    for (const CornerIndex corner : mesh.raw().corners()) {
      longest = std::max(longest, std::abs(uvs[corner].x - uvs[mesh.raw().next(corner)].x));
    }
    return longest;
  };
  for (const char* name : {"keg_decorated.obj", "chest_gold.glb", "Mage.glb"}) {
    SCOPED_TRACE(name);
    Mesh mesh = *read_mesh(meshes_dir() / name);
    ASSERT_OK(weld(mesh));
    const std::size_t triangles = topology(mesh).triangles;
    constexpr float kSwatchWidth = 0.125;
    ASSERT_LT(longest_uv_side(mesh), kSwatchWidth);
    ASSERT_OK(simplify(mesh, {.ratio = 0.5}));
    EXPECT_LE(mesh.face_count(), (triangles + 1) / 2);
    EXPECT_LT(longest_uv_side(mesh), kSwatchWidth);
  }
}

TEST(Simplify, ReachesARatioAndKeepsASphereRound) {
  Mesh mesh = ball(5);
  const auto report = simplify(mesh, {.ratio = 0.125});
  ASSERT_OK(report);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.face_count(), 1024);
  EXPECT_EQ(report->count("faces_removed"), 8192 - 1024);
  EXPECT_THAT(report->warnings, IsEmpty());
  // An even mesh of 1024 triangles with its points on the sphere sags by 0.005.
  EXPECT_LT(distance_from_sphere(mesh), 0.008);
}

TEST(Simplify, StopsAtTheFirstLimitReached) {
  Mesh mesh = ball(3);
  ASSERT_OK(simplify(mesh, {.ratio = 0.1, .faces = 300}));
  EXPECT_EQ(mesh.face_count(), 300);
  ASSERT_OK(simplify(mesh, {.faces = 10, .error = 1e-6}));
  EXPECT_EQ(mesh.face_count(), 300);
}

TEST(Simplify, StaysWithinAnErrorAndUsesMostOfIt) {
  for (const double error : {0.005, 0.05}) {
    Mesh mesh = ball(5);
    const double at_first = distance_from_sphere(mesh);
    ASSERT_OK(simplify(mesh, {.error = error}));
    EXPECT_LE(distance_from_sphere(mesh), error + at_first);
    EXPECT_GT(distance_from_sphere(mesh), error / 2);
  }
}

TEST(Simplify, TurnsAFineCubeBackIntoTwelveTriangles) {
  for (const double offset : {0.0, 1e7}) {
    for (const SimplifyOptions& options : {SimplifyOptions{.faces = 12}, {.error = 0.0}}) {
      Mesh mesh = bare_cube();
      ASSERT_OK(subdivide(mesh, {.max_edge = 0.3}));
      for (const Point p : mesh.points()) {
        mesh.position(p).x += offset;
      }
      ASSERT_OK(simplify(mesh, options));
      EXPECT_EQ(mesh.face_count(), 12);
      EXPECT_NEAR(area(mesh), 24, 1e-9);
    }
  }
}

TEST(Simplify, ThinsATiltedPlaneEvenly) {
  Mesh mesh = triangle_grid(40);
  for (const Point p : mesh.points()) {
    mesh.position(p) = Transform::rotate({1, 2, 3}, degrees(50)).map_position(mesh.position(p));
  }
  ASSERT_OK(simplify(mesh, {.faces = 400}));
  // Equal sides would be 0.076 long. If rounding sets the costs, under half come near that.
  EXPECT_GT(share_of_edges_near(mesh, 0.076), 0.8);
}

TEST(Simplify, ThinsBordersAndSeamsWithoutMovingThem) {
  for (const bool is_cut : {false, true}) {
    Mesh mesh = two_islands(12);
    if (is_cut) {
      ASSERT_OK(split_seams(mesh));
    }
    ASSERT_OK(simplify(mesh, {.faces = 4}));
    EXPECT_THAT(mesh, IsValid());
    EXPECT_EQ(mesh.face_count(), 4);
    EXPECT_NEAR(topology(mesh).open_length, 4, 1e-12);
    EXPECT_NEAR(area_of_material(mesh, 1), 0.5, 1e-12);
    EXPECT_LT(island_uv_error(mesh), 1e-5);
  }
}

TEST(Simplify, KeepsASharpLineAcrossAFlatSheet) {
  Mesh mesh = triangle_grid(8);
  const auto sharp = mesh.add_attribute(attributes::kSharp);
  for (const Edge edge : mesh.edges()) {
    const HalfEdge h = mesh.half_edge(edge);
    mesh.value(sharp, edge) =
        mesh.position(mesh.origin(h)).x == 0.25 && mesh.position(mesh.target(h)).x == 0.25;
  }
  ASSERT_OK(simplify(mesh, {.faces = 4}));
  std::vector<double> sharp_lengths;
  for (const Edge edge : mesh.edges()) {
    if (mesh.value(sharp, edge)) {
      sharp_lengths.push_back(edge_length(mesh, edge));
    }
  }
  EXPECT_THAT(sharp_lengths, ElementsAre(1));
}

TEST(Simplify, HoldsACurvedBorderWithinTheError) {
  Mesh mesh = disc(200);
  ASSERT_OK(simplify(mesh, {.error = 0.01}));
  // A polygon within 0.01 of the circle needs 16 sides.
  EXPECT_LT(topology(mesh).open_edges, 40);
  EXPECT_NEAR(area(mesh), std::numbers::pi, 2 * std::numbers::pi * 0.01);
}

TEST(Simplify, KeepsTheLoopsThatSkinWeightsNeed) {
  const auto bend = [](Vec3 p) { return std::clamp((p.x - 0.25) * 4, 0.0, 1.0); };
  Mesh mesh = triangle_grid(16);
  add_skin(mesh, bend);
  ASSERT_OK(simplify(mesh, {.faces = 30}));
  for (const Face face : mesh.faces()) {
    double at_center = 0;
    for (const Point p : mesh.points(face)) {
      at_center += weight_of_joint_1(mesh, p) / 3;
    }
    EXPECT_NEAR(at_center, bend(face_center(mesh, face)), 1e-5);
  }
}

TEST(Simplify, KeepsTheLoopsThatStretchedUvsNeed) {
  const auto stretch = [](Vec3 p) { return std::max(p.x / 2, (2 * p.x) - 1.125); };
  Mesh mesh = triangle_grid(16);
  const auto uv = mesh.find_attribute(attributes::kUv);
  for (const Corner corner : mesh.corners()) {
    mesh.value(uv, corner).x = static_cast<float>(stretch(mesh.position(corner)));
  }
  ASSERT_OK(simplify(mesh, {.faces = 20}));
  for (const Face face : mesh.faces()) {
    double at_center = 0;
    for (const Corner corner : mesh.corners(face)) {
      at_center += mesh.value(uv, corner).x / 3;
    }
    EXPECT_NEAR(at_center, stretch(face_center(mesh, face)), 1e-5);
  }
}

TEST(Simplify, NeverTurnsAFaceOver) {
  Mesh mesh = ball(4);
  for (const std::size_t faces : {500, 50, 8}) {
    ASSERT_OK(simplify(mesh, {.faces = faces}));
    EXPECT_EQ(mesh.face_count(), faces);
    EXPECT_EQ(inward_faces(mesh), 0);
  }
}

TEST(Simplify, IsNotHeldBackByFlatShading) {
  Mesh mesh = ball(3);
  const auto normal = mesh.add_attribute(attributes::kNormal);
  for (const Corner corner : mesh.corners()) {
    mesh.value(normal, corner) = face_normal(mesh, mesh.face(corner)).as<Vec3f>();
  }
  ASSERT_OK(simplify(mesh, {.faces = 100}));
  EXPECT_EQ(mesh.face_count(), 100);
}

TEST(Simplify, WarnsWhenSeamsStopItUnlessToldToCrossThem) {
  Mesh mesh = ball(2);
  const auto material = mesh.add_attribute(attributes::kMaterial);
  for (std::int32_t number = 0; const Face face : mesh.faces()) {
    mesh.value(material, face) = number++;
  }
  const auto report = simplify(mesh, {.faces = 20});
  ASSERT_OK(report);
  EXPECT_THAT(report->warnings, ElementsAre(HasSubstr("stopped at 128 faces")));
  ASSERT_OK(simplify(mesh, {.faces = 20, .keep_seams = false}));
  EXPECT_EQ(mesh.face_count(), 20);
}

TEST(Simplify, MergesJunctionsOfSeamsWithinTheSlackAndSmearsNoIsland) {
  // Every quad is an island, two units of u from the last.
  Mesh mesh = quad_grid(32);
  const auto uv = mesh.find_attribute(attributes::kUv);
  for (const Corner corner : mesh.corners()) {
    mesh.value(uv, corner).x += 2 * static_cast<float>(mesh.face(corner).index().value);
  }
  ASSERT_OK(simplify(mesh, {.ratio = 0.7, .seam_slack = 0.03}));
  EXPECT_EQ(mesh.face_count(), 2048 - 4);  // Only the sheet's corners are no junctions.
  ASSERT_OK(simplify(mesh, {.ratio = 0.7, .seam_slack = 0.04}));
  EXPECT_LE(mesh.face_count(), 0.7 * 2048);
  for (const Corner corner : mesh.corners()) {
    const Corner next = mesh.corner(mesh.next(mesh.half_edge(corner)));
    ASSERT_NEAR(mesh.value(uv, corner).x, mesh.value(uv, next).x, 0.1);
  }
}

TEST(Simplify, CopesWithAVeryBusyPoint) {
  Mesh mesh = disc(30'000);
  ASSERT_OK(simplify(mesh, {.faces = 100}));
  EXPECT_LE(mesh.face_count(), 100);
  EXPECT_NEAR(area(mesh), std::numbers::pi, 0.01);
}

TEST(Simplify, RefusesBadOptionsBeforeAnyChange) {
  const Mesh before = bare_cube();
  Mesh mesh = before;
  EXPECT_THAT(simplify(mesh, {}), HasError("needs a ratio"));
  EXPECT_THAT(simplify(mesh, {.ratio = 1.5}), HasError("from 0 to 1"));
  EXPECT_THAT(simplify(mesh, {.ratio = std::nan("")}), HasError("from 0 to 1"));
  EXPECT_THAT(simplify(mesh, {.error = -1.0}), HasError("at least 0"));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
}

TEST(Simplify, ADoubleSidedSheetStaysSo) {
  Workshop shop;
  const Mesh sheet =
      shop.run(fault_file("simplify_doubled_sheet.gltf"), "obj", {"weld", "simplify:ratio=0.25"})
          .mesh;
  EXPECT_EQ(sheet.face_count(), 144U);
  EXPECT_THAT(sheet, IsClosed());
  const Mesh round =
      shop.run(Asset{.meshes = {{"", ball(2)}}}, "obj", {"double-side", "simplify:faces=100"}).mesh;
  EXPECT_EQ(round.face_count(), 100U);
  EXPECT_NEAR(volume(round), 0, 1e-12);
}

TEST(Simplify, PointsThatStayKeepTheirNormals) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  for (const char* name : {"WaterBottle/WaterBottle.gltf", "Avocado/Avocado.gltf"}) {
    Asset asset = read_asset(scene_file(name)).value();
    const Mesh before = asset.meshes[0].mesh;
    std::multimap<std::tuple<double, double, double>, Vec3f> authored;
    for (const Corner corner : before.corners()) {
      const auto [x, y, z] = before.position(corner);
      authored.emplace(std::tuple(x, y, z), before.raw_values(attributes::kNormal)[corner.index()]);
    }
    const Mesh after =
        shop.run(std::move(asset), "glb", {"weld", "simplify:ratio=0.99"}).asset.meshes[0].mesh;
    std::size_t turned = 0;
    for (const Corner corner : after.corners()) {
      const auto [x, y, z] = after.position(corner);
      const auto [first, end] = authored.equal_range({x, y, z});
      const Vec3f normal = after.raw_values(attributes::kNormal)[corner.index()];
      turned += first != end && std::none_of(first, end,
                                             [&](const auto& old) {
                                               return angle_between(old.second, normal) <
                                                      degrees(5).radians();
                                             })
                    ? 1
                    : 0;
    }
    EXPECT_EQ(turned, 0U) << name;
  }
}

TEST(Simplify, AConeOfSliversKeepsItsErrorBound) {
  Workshop shop;
  constexpr int kSides = 1000;
  std::string cone = "v 0 0 1\nv 0 0 0\n";
  for (int n = 0; n < kSides; ++n) {
    const double angle = degrees(360.0 * n / kSides).radians();
    const std::string own = std::to_string(n + 3);
    const std::string next = std::to_string(((n + 1) % kSides) + 3);
    for (const std::string& word :
         {"v " + std::to_string(std::cos(angle)), std::to_string(std::sin(angle)), "0\nf 1 " + own,
          next, "\nf 2 " + next, own + "\n"}) {
      cone.append(word).append(" ");
    }
  }
  const Mesh coarse = shop.run(shop.write("cone.obj", cone), "stl", {"simplify:error=1%"}).mesh;
  EXPECT_LT(coarse.face_count(), 50U);
  EXPECT_NEAR(volume(coarse), degrees(60).radians(), 0.03 * area(coarse));
}

Mesh bumpy_ball(int level, unsigned seed) {
  Mesh mesh = ball(level);
  std::mt19937 random(seed);
  for (const Point p : mesh.points()) {
    mesh.position(p) = std::uniform_real_distribution(0.97, 1.03)(random) * mesh.position(p);
  }
  return mesh;
}

double distance_both_ways(const Mesh& a, const Mesh& b) {
  return std::max(surface_distance(a, b, {.samples = 20'000}).value().largest,
                  surface_distance(b, a, {.samples = 20'000}).value().largest);
}

TEST(Simplify, AnErrorBoundsEveryPlaceOnBothSurfaces) {
  std::vector<Mesh> meshes = {bumpy_ball(3, 1), bumpy_ball(4, 2), disc(64), l_prism()};
  if (std::filesystem::exists(meshes_dir())) {
    for (const char* name : {"b9_mesh.off", "boat.glb", "featuretype.STL"}) {
      ASSERT_OK(weld(meshes.emplace_back(read_mesh(meshes_dir() / name).value())));
    }
  }
  for (const Mesh& before : meshes) {
    for (const double share : {0.002, 0.02}) {
      const double error = share * bounds(before).diagonal();
      Mesh mesh = before;
      ASSERT_OK(simplify(mesh, {.error = error}));
      EXPECT_LE(distance_both_ways(before, mesh), error * (1 + 1e-9));
    }
  }
}

TEST(Simplify, GivesTheSameBytesAtAnyThreadCount) {
  // Large enough for two blocks of points.
  Mesh source = triangle_grid(190);
  for (const Point p : source.points()) {
    Vec3& at = source.position(p);
    at.z = 0.05 * std::sin(20 * at.x) * std::cos(9 * at.y);
  }
  for (const SimplifyOptions& options : {SimplifyOptions{.ratio = 0.3}, {.error = 1e-3}}) {
    Mesh one = source;
    Mesh three = source;
    ASSERT_OK(simplify(one, options, {.threads = 1}));
    ASSERT_OK(simplify(three, options, {.threads = 3}));
    EXPECT_LT(one.face_count(), source.face_count() / 2);
    EXPECT_THAT(three, IsIdenticalTo(one));
  }
}

TEST(Simplify, WhatRemainsKeepsItsHandles) {
  Mesh mesh = bumpy_ball(3, 3);
  const std::vector<Face> faces(mesh.faces().begin(), mesh.faces().end());
  const std::vector<Point> points(mesh.points().begin(), mesh.points().end());
  ASSERT_OK(simplify(mesh, {.faces = 100}));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(std::ranges::count_if(faces, [&](Face face) { return mesh.contains(face); }), 100);
  EXPECT_EQ(std::ranges::count_if(points, [&](Point p) { return mesh.contains(p); }), 52);
}

TEST(Simplify, LockedBordersKeepEveryPoint) {
  Mesh mesh = triangle_grid(10);
  ASSERT_OK(simplify(mesh, {.faces = 2, .lock_borders = true}));
  EXPECT_EQ(topology(mesh).open_edges, 40);
  EXPECT_LT(mesh.face_count(), 50);
  EXPECT_NEAR(area(mesh), 1, 1e-12);
}

TEST(Simplify, PrunesSmallPartsOnlyWhileItMust) {
  const auto with_crumbs = [](std::string_view step) {
    Asset asset{.meshes = {{"", ball(3)}, {"", tetrahedron()}}, .instances = {{0}}};
    for (const double size : {0.01, 0.02, 0.5}) {
      asset.instances.push_back(
          {1, Transform::translate({2, size, 0}) * Transform::scale({size, size, size})});
    }
    Workshop shop;
    return components(shop.run(shop.run(asset, "off").file, "obj", {step}).mesh).count;
  };
  EXPECT_EQ(with_crumbs("simplify:ratio=0.5"), 4);
  EXPECT_EQ(with_crumbs("simplify:ratio=0.5:prune=0.1"), 2);
  EXPECT_EQ(with_crumbs("simplify:faces=520:prune=0.1"), 3);
}

TEST(Simplify, AScenesMeshesEndWithAboutTheSameError) {
  const Asset asset{.meshes = {{"hat", ball(4)}, {"button", ball(4)}},
                    .instances = {{0}, {1, Transform::scale({0.1, 0.1, 0.1})}}};
  const Asset after = Workshop().run(asset, "glb", {"scene", "simplify:ratio=0.1"}).asset;
  const double of_hat = distance_from_sphere(after.meshes[0].mesh);
  const double of_button = 0.1 * distance_from_sphere(after.meshes[1].mesh);
  EXPECT_GT(after.meshes[0].mesh.face_count(), 10 * after.meshes[1].mesh.face_count());
  EXPECT_LT(std::max(of_hat / of_button, of_button / of_hat), 4);
}

TEST(Simplify, KeepsTheLoopsThatAPoseBends) {
  // Both halves blend two joints, but only the lower half's ever part.
  Mesh source = triangle_grid(16);
  add_skin(source, [](Vec3 p) { return squared_length(p) / 2; });
  const auto joints = source.raw_values(source.find_attribute(attributes::kJoints));
  for (const Point p : source.points()) {
    for (std::uint16_t& joint : joints[p.index()]) {
      joint = static_cast<std::uint16_t>(joint + (source.position(p).y > 0.5 ? 2 : 0));
    }
  }
  std::vector<std::vector<Transform>> poses(4, std::vector<Transform>(5));
  for (std::size_t n = 0; n < poses.size(); ++n) {
    poses[n][1] = Transform::translate({0, 0, 0.2 * static_cast<double>(n)});
  }
  ASSERT_OK(simplify_together(std::array{MeshToSimplify{&source, poses}}, {.faces = 200}));
  const auto count_between = [&](double low, double high) {
    return std::ranges::count_if(source.points(), [&](Point p) {
      return source.position(p).y >= low && source.position(p).y <= high;
    });
  };
  EXPECT_GT(count_between(0, 0.4), 2 * count_between(0.65, 1));
}

}  // namespace
}  // namespace arris::testing
