#include <arris/buffers.h>
#include <arris/io/flatten.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>

#include "io/formats/gltf/gltf_files.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A skinned, morphed and animated square, whose joint lifts it by 5 and whose node does not count.
std::string character() {
  GltfText file;
  file.square()
      .data(4, std::vector<std::uint8_t>(16))
      .data<float>(4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
      .data<float>(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1})
      .data<float>(1, {0});
  return file.with(
      R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},)"
      R"("indices":1,"targets":[{"POSITION":0}]}]}],"skins":[{"joints":[1],)"
      R"("inverseBindMatrices":4}],"animations":[{"samplers":[{"input":5,"output":5}]}],)"
      R"("nodes":[{"mesh":0,"skin":0,"translation":[100,0,0]},{"translation":[0,0,7]}])");
}

TEST(Flatten, BakesEachInstanceAndRewindsMirroredOnes) {
  Asset asset;
  asset.meshes.push_back({"cube", seamed_cube()});
  asset.instances = {{0, Transform::translate({5, 0, 0}), "right"},
                     {0, Transform::scale({-2, 1, 1}), "mirrored"}};
  const Asset flat = must(flatten(asset));
  ASSERT_EQ(flat.meshes.size(), 1);
  const Mesh& mesh = flat.meshes[0].mesh;
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_NEAR(volume(mesh), 8 + 16, 1e-12);
  EXPECT_THAT(flat.objects, ElementsAre("right", "mirrored"));
  for (const Corner corner : mesh.corners()) {
    EXPECT_THAT(mesh.value(mesh.find_attribute(attributes::kNormal), corner),
                IsWithin(1e-6, face_normal(mesh, mesh.face(corner))));
  }
  const ScratchDir folder;
  for (const char* name : {"a.obj", "a.stl", "a.ply", "a.off", "a.glb"}) {
    ASSERT_OK(write_asset(asset, folder / name));
    EXPECT_NEAR(volume(must(read_mesh(folder / name))), 8 + 16, 1e-12) << name;
  }
}

TEST(Flatten, FillsWhatOnlySomePartsHave) {
  Asset asset;
  asset.meshes.push_back({"", bare_cube()});
  asset.meshes.push_back({"", seamed_cube()});
  asset.meshes[1].mesh.add_attribute(AttributeKey<Corner, Vec4f>{"color", {}, {1, 0, 0, 1}});
  const Mesh mesh = must(flatten(std::move(asset))).meshes[0].mesh;
  const Face first = *mesh.faces().begin();
  const Corner corner = *mesh.corners(first).begin();
  EXPECT_THAT(mesh.value(mesh.find_attribute(attributes::kNormal), corner),
              IsWithin(1e-6, face_normal(mesh, first)));
  EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kColor), corner), (Vec4f{1, 1, 1, 1}));
  EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kMaterial), first), -1);
}

TEST(Flatten, LeavesASkinInItsBindPoseAndSaysWhatIsLost) {
  Report report;
  const Asset flat = must(flatten(must(read_text(character())), &report));
  EXPECT_EQ(bounds(flat.meshes[0].mesh).min, (Vec3{0, 0, 5}));
  EXPECT_TRUE(flat.meshes[0].mesh.attributes<Point>().empty());
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("skins, animations, morph targets")));

  const ScratchDir folder;
  EXPECT_THAT(must(write_asset(must(read_text(character())), folder / "a.stl")).warnings,
              ElementsAre(HasSubstr("STL cannot hold: skins, animations, morph targets")));
}

TEST(Flatten, RefusesToMultiplyAMeshPastTheLimit) {
  Asset asset;
  asset.meshes.push_back({"", triangle_grid(100)});
  asset.instances.resize(10'000);
  EXPECT_THAT(flatten(std::move(asset)), HasError("past the limit"));
}

TEST(Combine, RenumbersMaterialsAndTheTexturesOfTheirExtensions) {
  const auto coated = [](const std::string& image) {
    GltfText file;
    file.square().view("\x89PNG\r\n\x1A\n" + image);
    return must(read_text(file.with_primitives(
        R"({"attributes":{"POSITION":0},"indices":1,"material":0})",
        R"("extensionsUsed":["KHR_materials_clearcoat","X_lists"],"extensions":{"X_lists":{}},)"
        R"("images":[{"bufferView":2,"mimeType":"image/png"}],"samplers":[{}],)"
        R"("textures":[{"source":0,"sampler":0}],"materials":[{"extensions":{"X_lists":{"n":0},)"
        R"("KHR_materials_clearcoat":{"clearcoatTexture":{"index":0}}}}])")));
  };
  std::vector<Asset> assets(3);
  assets[0] = coated("first");
  assets[1].meshes.push_back({"", tetrahedron()});
  assets[1].materials.push_back({.name = "plain"});
  assets[2] = coated("second");
  Report report;
  const Asset all = must(combine(std::move(assets), &report));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("X_lists")));

  const ScratchDir folder;
  const std::filesystem::path out = folder / "all.glb";
  ASSERT_OK(write_asset(all, out));
  EXPECT_EQ(count_at(out, "/scenes/0/nodes"), 3);
  EXPECT_EQ(json_at(out, "/materials/1/name"), R"("plain")");
  EXPECT_EQ(json_at(out, "/meshes/2/primitives/0/material"), "2");
  EXPECT_EQ(json_at(out, "/materials/2/extensions"),
            R"({"KHR_materials_clearcoat":{"clearcoatTexture":{"index":1}}})");
  EXPECT_EQ(json_at(out, "/textures/1"), R"({"sampler":1,"source":1})");
  EXPECT_THAT(view_bytes(out, std::stoul(json_at(out, "/images/1/bufferView"))),
              HasSubstr("second"));
  EXPECT_EQ(json_at(out, "/extensionsUsed"), R"(["KHR_materials_clearcoat"])");
}

TEST(Combine, ReturnsASingleAssetWhole) {
  std::vector<Asset> assets;
  assets.push_back(must(read_text(character())));
  const ScratchDir folder;
  ASSERT_OK(write_asset(must(combine(std::move(assets))), folder / "a.glb"));
  EXPECT_EQ(count_at(folder / "a.glb", "/skins"), 1);
}

}  // namespace
}  // namespace arris::testing
