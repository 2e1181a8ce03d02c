#include <arris/io/flatten.h>
#include <arris/testing/matchers.h>

#include "io/formats/gltf/gltf_files.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

TEST(Extensions, AnUnknownOneThatIsRequiredIsNamed) {
  EXPECT_THAT(read_asset(fault_file("required_unknown.gltf")), HasError("ACME_packed_positions"));
  const auto warnings_with = [](const std::string& name) {
    Report report;
    EXPECT_OK(read_text(
        GltfText().square().with_primitives(R"({"attributes":{"POSITION":0},"indices":1})",
                                            R"("extensionsRequired":[")" + name + R"("])"),
        &report));
    return warnings_of(report);
  };
  EXPECT_THAT(warnings_with("ACME_sound"), HasSubstr("ACME_sound"));
  EXPECT_EQ(warnings_with("KHR_materials_sheen"), "");
}

TEST(Extensions, AnIndexIntoAListOfTheirOwnIsNoTexture) {
  Workshop shop;
  const auto file = shop.altered(
      fault_file("leaf.gltf"), R"("normalTexture":)",
      R"("extensions": {"ACME_video": {"movieTexture": {"index": 70}}}, "normalTexture":)");
  EXPECT_THAT(must(read_file(shop.run(file, "gltf").file)), HasSubstr(R"("index": 70)"));
  EXPECT_GT(shop.run(file, "obj").mesh.face_count(), 0U);
}

TEST(Extensions, ThoseThatNewFacesWouldBelieGoWithAWarning) {
  Workshop shop;
  for (const auto& [file, name] : {std::pair("manifold.gltf", "EXT_mesh_manifold"),
                                   {"restart.gltf", "EXT_mesh_primitive_restart"}}) {
    const JobResult done = shop.run(fault_file(file), "gltf", {"loop"});
    EXPECT_THAT(done.warnings, HasSubstr(name));
    EXPECT_THAT(must(read_file(done.file)), ::testing::Not(HasSubstr(name)));
  }
  const Asset by_vertex = must(read_text(GltfText().square().with_primitives(
      R"({"attributes":{"POSITION":0},"indices":1,"extensions":{"EXT_mesh_features":{"featureIds":[{"featureCount":4}]}}})")));
  EXPECT_EQ(shop.run(by_vertex, "glb").warnings, "");
  EXPECT_THAT(shop.run(by_vertex, "glb", {"loop"}).warnings, HasSubstr("EXT_mesh_features"));
}

TEST(Extensions, MetadataStaysOnEightByteBoundaries) {
  Workshop shop;
  for (const char* step : {"weld", "loop"}) {
    const JobResult done = shop.run(fault_file("metadata64.gltf"), "glb", {step});
    EXPECT_EQ(std::stoi(json_at(done.file, "/bufferViews/4/byteOffset")) % 8, 0);
    EXPECT_EQ((must(read_file(done.file)).find(std::string_view("BIN\0", 4)) + 4) % 8, 0U);
  }
}

TEST(Extensions, TheFilesThatTheyNameComeAlong) {
  Workshop shop;
  for (const char* format : {"gltf", "glb"}) {
    const std::string uri = json_at(shop.run(fault_file("ies.gltf"), format).file,
                                    "/extensions/EXT_lights_ies/lights/0/uri");
    EXPECT_EQ(must(read_file(shop / uri.substr(1, uri.size() - 2))),
              must(read_file(fault_file("lamp.ies"))));
  }
}

TEST(Extensions, LevelsOfDetailFollowTheirMaterials) {
  Workshop shop;
  const Asset lod = must(read_asset(fault_file("lod.gltf")));
  const JobResult done =
      shop.run(must(combine({must(read_asset(fault_file("leaf.gltf"))), lod, lod})), "glb");
  EXPECT_EQ(json_at(done.file, "/materials/1/extensions/MSFT_lod/ids"), "[2]");
  EXPECT_EQ(json_at(done.file, "/materials/3/extensions/MSFT_lod/ids"), "[4]");
}

}  // namespace
}  // namespace arris::testing
