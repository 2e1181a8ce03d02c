#include <arris/io/materials.h>
#include <arris/material_look.h>
#include <arris/testing/fixtures.h>

#include "support/jobs.h"
#include "support/patterns.h"

namespace arris::testing {
namespace {

using Slot = MaterialLook::Slot;

/// A cube whose first two materials have a texture each.
Asset cube_with_two_textures() {
  Asset asset{.meshes = {{"cube", seamed_cube()}}, .materials = std::vector<Material>(6)};
  for (std::size_t n = 0; n < 2; ++n) {
    const auto grey = static_cast<std::uint16_t>(257 * 51 * (n + 1));
    asset.textures.push_back(encode_png({1, 1, 1, {grey}}).value());
    set_map(asset.materials[n], {.slot = Slot::occlusion, .texture = n});
  }
  return asset;
}

TEST(MaterialMaps, AnOcclusionMapLastsFromGltfToMtlAndBack) {
  Workshop shop;
  JobResult result = shop.run(cube_with_two_textures(), "glb");
  for (const char* format : {"obj", "glb"}) {
    result = shop.run(result.file, format);
    EXPECT_NEAR(looks_of(result.asset)->at(1).openness({}), 0.4, 1e-6) << format;
  }
}

TEST(MaterialMaps, AHeightMapKeepsSixteenBitsAndItsRange) {
  const Image heights = {3, 1, 1, {1, 258, 65534}};
  Asset asset = cube_with_two_textures();
  asset.textures.push_back(encode_height_png(heights).value());
  set_map(asset.materials[0], {.slot = Slot::height, .texture = 2, .range = 0.25});
  EXPECT_EQ(decode_image(asset.textures[2])->samples, heights.samples);
  Workshop shop;
  EXPECT_THAT(read_file(shop.run(asset, "obj").file.replace_extension("mtl")).value(),
              ::testing::HasSubstr("disp -mm -0.25 0.5 "));
  EXPECT_THAT(read_file(shop.run(asset, "gltf").file).value(),
              HasPattern("heightTexture[^}]*\"range\": ?0.25"));
}

TEST(MaterialMaps, RemovingAMaterialRenumbersTheRestAndSparesTheirTextures) {
  Workshop shop;
  Asset asset = shop.run(cube_with_two_textures(), "glb").asset;
  remove_materials(asset, {true}, {true, true});
  const JobResult result = shop.run(asset, "glb");
  EXPECT_EQ(result.asset.materials.size(), 5);
  EXPECT_EQ(result.asset.textures.size(), 1);
  EXPECT_NEAR(looks_of(result.asset)->at(0).openness({}), 0.4, 1e-6);
  EXPECT_EQ(std::ranges::count_if(result.mesh.raw().faces(),
                                  [&](FaceIndex face) {
                                    return result.mesh.raw_values(attributes::kMaterial)[face] ==
                                           -1;
                                  }),
            2);
}

}  // namespace
}  // namespace arris::testing
