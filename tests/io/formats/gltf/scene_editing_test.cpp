#include <arris/io/flatten.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "io/formats/gltf/gltf_files.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

/// Each instance must come back where it was put.
JobResult expect_placed(Workshop& shop, const Asset& asset) {
  JobResult done = shop.run(asset, "gltf");
  const Bounds expected = bounds(must(flatten(asset)).meshes[0].mesh);
  EXPECT_THAT(bounds(done.mesh).min, IsWithin(1e-5, expected.min));
  EXPECT_THAT(bounds(done.mesh).max, IsWithin(1e-5, expected.max));
  return done;
}

TEST(SceneEditing, AMovedInstanceKeepsItsNodeAndItsAnimation) {
  Workshop shop;
  Asset door = must(read_asset(fault_file("door.gltf")));
  door.instances[0].transform = Transform::translate({1, 2, 3});
  EXPECT_EQ(json_at(expect_placed(shop, door).file, "/nodes"),
            R"([{"extras":{"id":7},"mesh":0,"name":"door","translation":[1.0,2.0,3.0]}])");

  // The animation would undo a rotation of the node itself.
  door.instances[0].transform = Transform::rotate({0, 0, 1}, degrees(90));
  const JobResult turned = expect_placed(shop, door);
  EXPECT_EQ(json_at(turned.file, "/nodes/0"), R"({"extras":{"id":7},"mesh":0,"name":"door"})");
  EXPECT_EQ(json_at(turned.file, "/nodes/1/children"), "[0]");
}

TEST(SceneEditing, AChildStaysWhenItsParentMovesAndASkinMovesByItsJoints) {
  Workshop shop;
  Asset pair = must(read_text(GltfText().square().with(
      R"("meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],"nodes":[{"mesh":0,"children":[1]},{"mesh":0,"translation":[9,0,0]}])")));
  pair.instances[0].transform =
      Transform::scale({1, 2, 3}) * Transform::rotate({1, 1, 0}, degrees(40));
  expect_placed(shop, pair);

  Asset skinned = must(read_asset(fault_file("posed_first_joint.gltf")));
  skinned.instances[0].transform = Transform::translate({0, 5, 0});
  const JobResult moved = expect_placed(shop, skinned);
  EXPECT_EQ(json_at(moved.file, "/nodes/0"), R"({"mesh":0,"skin":0})");
  EXPECT_EQ(json_at(moved.file, "/nodes/1/translation"), "[0.0,5.0,0.0]");
}

TEST(SceneEditing, MeshesMaterialsAndTexturesCanBeRemoved) {
  for (const bool has_unknown_extension : {false, true}) {
    Workshop shop;
    const std::string images = json_at(fault_file("leaf.gltf"), "/images");
    Asset asset = must(read_text(GltfText().square().with(
        std::string(has_unknown_extension ? R"("extensionsUsed":["ACME_lists"],)" : "") +
        R"("images":)" + images +
        R"(,"textures":[{"source":0},{"source":1}],"materials":[{"name":"old"},{"name":"kept","occlusionTexture":{"index":0},"normalTexture":{"index":1}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"material":0}]},{"extras":7,"primitives":[{"attributes":{"POSITION":0},"indices":1,"material":1}]}],
        "nodes":[{"mesh":0},{"mesh":1,"extras":8}])")));
    asset.meshes.erase(asset.meshes.begin());
    asset.instances = {{.mesh = 0}};
    asset.materials.erase(asset.materials.begin());
    std::ranges::fill(
        asset.meshes[0].mesh.raw_values(asset.meshes[0].mesh.find_attribute(attributes::kMaterial)),
        0);
    asset.textures.erase(asset.textures.begin());
    asset.materials[0].normal_texture = 0;

    const JobResult done = shop.run(asset, "glb");
    const std::string n = has_unknown_extension ? "1" : "0";
    EXPECT_EQ(json_at(done.file, "/nodes"), R"([{},{"extras":8,"mesh":)" + n + "}]");
    EXPECT_EQ(json_at(done.file, "/meshes/" + n + "/extras"), "7");
    EXPECT_EQ(json_at(done.file, "/meshes/" + n + "/primitives/0/material"), n);
    EXPECT_EQ(json_at(done.file, "/materials/" + n),
              R"({"name":"kept","normalTexture":{"index":)" + n + "}}");
    EXPECT_EQ(count_at(done.file, "/images"), has_unknown_extension ? 2U : 1U);
    EXPECT_TRUE(shop.run(must(flatten(asset)), "glb").asset.materials.back().normal_texture);
  }
}

TEST(AsShown, DefaultMorphWeightsOfMeshesAndNodesAreBaked) {
  Workshop shop;
  const std::filesystem::path file = fault_file("default_morph_weights_to_stl.gltf");
  EXPECT_NEAR(volume(shop.run(file, "stl").mesh), 3, 1e-6);
  EXPECT_NEAR(volume(shop.run(file, "stl", {}, {.bind_pose = true}).mesh), 1, 1e-6);
  Asset asset = must(read_text(
      GltfText()
          .square()
          .data<float>(3, {0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0})
          .with(
              R"("meshes":[{"weights":[1],"primitives":[{"attributes":{"POSITION":0},"indices":1,"targets":[{"POSITION":2}]}]}],"nodes":[{"mesh":0},{"mesh":0,"weights":[4]},{"mesh":0,"weights":[0]}])")));
  EXPECT_NEAR(area(shop.run(asset, "obj").mesh), 2 + 5 + 1, 1e-6);
}

TEST(AsShown, EachPointFollowsItsOwnJoints) {
  Workshop shop;
  const Mesh posed = shop.run(fault_file("posed_first_joint.gltf"), "obj").mesh;
  EXPECT_THAT(posed.raw().position(PointIndex{2}), IsWithin(1e-6, Vec3{1, 1, 0}));
  EXPECT_THAT(posed.raw().position(PointIndex{3}), IsWithin(1e-6, Vec3{0, 0, 1}));
  const Asset bent = must(read_text(
      GltfText()
          .square()
          .data<std::uint8_t>(4, {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0})
          .data<float>(4, {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0, 0.5, 0.5, 0, 0})
          .with(
              R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},"indices":1}]}],"skins":[{"joints":[1,2]}],"nodes":[{"mesh":0,"skin":0},{"children":[2]},{"translation":[0,0,4]}])")));
  EXPECT_EQ(bounds(shop.run(bent, "obj").mesh).max, (Vec3{1, 1, 2}));
}

TEST(AsShown, HiddenNodesAndTheirChildrenAreLeftOut) {
  Workshop shop;
  EXPECT_EQ(shop.run(fault_file("hidden_node.gltf"), "obj").mesh.face_count(), 2U);
  EXPECT_EQ(
      shop.run(fault_file("hidden_node.gltf"), "obj", {}, {.hidden_nodes = true}).mesh.face_count(),
      4U);
  const Asset nested = must(read_text(GltfText().square().with(
      R"("meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],"nodes":[{"mesh":0},{"children":[2],"extensions":{"KHR_node_visibility":{"visible":false}}},{"mesh":0}])")));
  EXPECT_EQ(nested.instances.size(), 1U);
  EXPECT_EQ(json_at(shop.run(nested, "glb").file, "/nodes/2"), R"({"mesh":0})");
}

TEST(AsShown, QuantisedUvsAreDecodedAndWrittenBackAsTheyWere) {
  Workshop shop;
  const std::string displace = "displace:amount=1:map=" + fault_file("bump.png").string();
  for (const char* name : {"quantised_uv.gltf", "float_uv.gltf"}) {
    EXPECT_NEAR(bounds(shop.run(fault_file(name), "glb", {"subdivide:max-edge=5%", displace}).mesh)
                    .size()
                    .z,
                1, 1e-3)
        << name;
  }
  const std::filesystem::path file = fault_file("quantised_uv.gltf");
  const JobResult same = shop.run(file, "glb");
  EXPECT_EQ(json_at(same.file, "/materials"), json_at(file, "/materials"));
  EXPECT_EQ(json_at(same.file, "/accessors/0/componentType"), "5123");
  for (const JobResult& done :
       {shop.run(file, "obj"), shop.run(must(flatten(same.asset)), "glb")}) {
    float widest = 0;
    for (const CornerIndex corner : done.mesh.raw().corners()) {
      widest = std::max(widest, done.mesh.raw_values(attributes::kUv)[corner].x);
    }
    EXPECT_NEAR(widest, 1, 1e-5);
    EXPECT_THAT(done.asset.materials.at(0).mtl_statements,
                ::testing::Each(
                    ::testing::Field(&MtlStatement::arguments, ::testing::Not(HasSubstr("-s")))));
  }
}

TEST(SceneEditing, AScaledCharacterStillWalks) {
  SKIP_WITHOUT_MESHES();
  const std::filesystem::path man = scene_file("CesiumMan/CesiumMan.gltf");
  Workshop shop;
  const JobResult plain = shop.run(man, "glb");
  const JobResult small = shop.run(man, "glb", {"scene", "transform:scale=0.5"});
  // Only the node at the top changes, which no channel animates, so every frame is scaled alike.
  for (const char* part : {"/animations", "/skins", "/accessors", "/scenes/0/nodes"}) {
    EXPECT_EQ(json_at(small.file, part), json_at(plain.file, part));
  }
  for (std::size_t node = 1; node < count_at(plain.file, "/nodes"); ++node) {
    EXPECT_EQ(json_at(small.file, "/nodes/" + std::to_string(node)),
              json_at(plain.file, "/nodes/" + std::to_string(node)));
  }
  EXPECT_EQ(json_at(small.file, "/nodes/0/scale"), "[0.5,0.5,0.5]");
  EXPECT_THAT(json_at(small.file, "/animations"), ::testing::Not(HasSubstr(R"("node":0,)")));
}

}  // namespace
}  // namespace arris::testing
