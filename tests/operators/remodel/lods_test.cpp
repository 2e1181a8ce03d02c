#include <arris/analysis/surface_distance.h>
#include <arris/io/flatten.h>
#include <arris/io/frames.h>
#include <arris/testing/fixtures.h>

#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

Asset at_level(Asset asset, std::size_t level) {
  EXPECT_OK(switch_to_level(asset, level));
  return asset;
}

Mesh whole(Asset asset) { return flatten(std::move(asset)).value().meshes.at(0).mesh; }

TEST(Lods, HoldsEachLevelWhereTheOriginalStands) {
  const Asset asset{.meshes = {{"ball", ball(4)}},
                    .instances = {{0}, {0, Transform::translate({5, 0, 0})}}};
  Workshop shop;
  const JobResult result = shop.run(asset, "glb", {"lods"});
  EXPECT_EQ(result.mesh.face_count(), 2 * 2048);
  ASSERT_EQ(count_levels(result.asset).value(), 3);
  for (const auto& [level, faces] : {std::pair(1, 1024), {2, 512}, {3, 204}}) {
    const Mesh mesh = whole(at_level(result.asset, level));
    EXPECT_EQ(mesh.face_count(), 2 * faces);
    EXPECT_THAT(bounds(mesh).center(), IsWithin(0.05, Vec3{2.5, 0, 0}));
  }
  EXPECT_THROW(shop.run(result.file, "glb", {"lods"}), std::runtime_error);
}

TEST(Lods, CanBeNodesThatEnginesKnowByName) {
  Workshop shop;
  const Asset result =
      shop.run(Asset{.meshes = {{"rock", ball(3)}}}, "gltf", {"lods:ratios=0.5,0.25:as=nodes"})
          .asset;
  std::vector<std::pair<std::string, std::size_t>> found;
  found.reserve(result.instances.size());
  for (const Instance& each : result.instances) {
    found.emplace_back(each.name, result.meshes[each.mesh].mesh.face_count());
  }
  using ::testing::Pair;
  EXPECT_THAT(found, ::testing::ElementsAre(Pair("rock_LOD0", 512), Pair("rock_LOD1", 256),
                                            Pair("rock_LOD2", 128)));
}

TEST(Lods, LevelsShareTheRigAndMoveWithIt) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  for (const auto& file : {meshes_dir() / "Mage.glb", scene_file("CesiumMan/CesiumMan.gltf")}) {
    const Asset before = read_asset(file).value();
    const Asset after = shop.run(before, "glb", {"weld", "scene", "lods:ratios=0.5"}).asset;
    EXPECT_EQ(after.materials.size(), before.materials.size());
    EXPECT_EQ(list_animations(after).value().size(), list_animations(before).value().size());
    const Mesh fine = whole(bake_frame(before, 0, 0.6).value());
    const Mesh coarse = whole(bake_frame(at_level(after, 1), 0, 0.6).value());
    EXPECT_LT(coarse.face_count(), 0.6 * static_cast<double>(fine.face_count()));
    EXPECT_LT(surface_distance(fine, coarse, {.samples = 1}).value().rms,
              0.002 * bounds(fine).diagonal());
  }
}

TEST(Lods, OtherFormatsGetTheFinestAndAWarning) {
  const JobResult result = Workshop().run(Asset{.meshes = {{"", ball(3)}}}, "obj", {"lods"});
  EXPECT_EQ(result.mesh.face_count(), 512);
  EXPECT_THAT(result.warnings, HasSubstr("levels of detail"));
}

TEST(Lods, LaterStepsEditEveryLevel) {
  const Asset result =
      Workshop()
          .run(Asset{.meshes = {{"", ball(3)}}}, "glb",
               {"lods:ratios=0.5", "transform:scale=2", "scene", "transform:translate=0,7,0"})
          .asset;
  EXPECT_THAT(bounds(whole(at_level(result, 1))).max, IsWithin(0.1, Vec3{2, 9, 2}));
}

TEST(Lods, RefusesRatiosThatDoNotFall) {
  for (const char* step : {"lods:ratios=0.2,0.5", "lods:ratios=1", "lods:ratios=0.5,0"}) {
    EXPECT_THAT([&] { Workshop().run(Asset{.meshes = {{"", ball(1)}}}, "glb", {step}); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("falling")));
  }
}

TEST(Lods, StopsBeforeTheLastCollapsesWhereARatioIsOutOfReach) {
  // No closed part can have fewer than four of its 32 faces.
  Asset asset;
  for (std::size_t n = 0; n < 20; ++n) {
    asset.meshes.push_back({"pebble", ball(1)});
    asset.instances.push_back({n, Transform::translate({3.0 * static_cast<double>(n), 0, 0})});
  }
  const JobResult result = Workshop().run(asset, "glb", {"lods:ratios=0.5,0.01"});
  EXPECT_THAT(result.warnings, HasSubstr("level 2: the ratio 0.01 is out of reach"));
  const std::size_t faces = whole(at_level(result.asset, 2)).face_count();
  EXPECT_GE(faces, 94U);
  EXPECT_LT(faces, whole(at_level(result.asset, 1)).face_count());
}

TEST(Lods, TurnsNoNormalBehindItsFace) {
  SKIP_WITHOUT_MESHES();
  const JobResult result = Workshop().run(meshes_dir() / "Mage.glb", "glb", {"weld", "lods"});
  for (const auto& [name, mesh] : result.asset.meshes) {
    const auto normals = mesh.find_attribute(attributes::kNormal);
    for (const Corner corner : mesh.corners()) {
      ASSERT_GT(dot(Vec3::from(mesh.value(normals, corner)), face_normal(mesh, mesh.face(corner))),
                -2e-3)
          << name;
    }
  }
}

}  // namespace
}  // namespace arris::testing
