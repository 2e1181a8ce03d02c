#include <arris/testing/matchers.h>

#include "io/formats/gltf/gltf_files.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

class MtlExchange : public ::testing::Test {
 protected:
  /// A GLB of a triangle with this material.
  JobResult glb_of(const std::string& statements) {
    shop.write("a.mtl", "newmtl m\n" + statements);
    return shop.run(
        shop.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), "glb");
  }
  void paint(const std::string& name, const std::vector<std::uint16_t>& pixel) const {
    ASSERT_OK(write_png({1, 1, pixel.size(), pixel}, shop / name));
  }
  static std::string library_of(const JobResult& obj) {
    return must(read_file(std::filesystem::path(obj.file).replace_extension("mtl")));
  }

  Workshop shop;
};

TEST_F(MtlExchange, BlackUnderAMapIsWhiteAndTrOneIsOpaque) {
  EXPECT_EQ(
      shop.run(fault_file("mtl_black_kd_with_texture.obj"), "glb").asset.materials[0].base_color,
      (Vec4f{1, 1, 1, 1}));
  EXPECT_EQ(glb_of("Kd 0 0 0\n").asset.materials[0].base_color, (Vec4f{0, 0, 0, 1}));
  const JobResult opaque = shop.run(fault_file("mtl_tr_one_means_opaque.obj"), "glb");
  EXPECT_EQ(opaque.asset.materials[0].base_color.w, 1);
  EXPECT_THAT(opaque.warnings, HasSubstr("\"Tr 1\" is taken as opaque"));
  EXPECT_EQ(glb_of("Tr 0.25\n").asset.materials[0].base_color.w, 0.75);
  EXPECT_THAT(library_of(shop.run(shop / "a.obj", "obj")), HasSubstr("\nd 0.75\n"));
}

TEST_F(MtlExchange, ColoursMayRunTo255AndMapsMayClamp) {
  const JobResult done = shop.run(fault_file("dialects.obj"), "glb");
  EXPECT_NEAR(done.asset.materials[0].base_color.y, 128.0 / 255, 1e-6);
  EXPECT_EQ(json_at(done.file, "/samplers"), R"([{"wrapS":33071,"wrapT":33071}])");
  EXPECT_NEAR(glb_of("Kd 1 1 1\nnewmtl n\nKd 0 51 0\n").asset.materials[0].base_color.x, 1.0 / 255,
              1e-6);
}

TEST_F(MtlExchange, WhatBlenderWritesComesInWhole) {
  const JobResult lamp = shop.run(fault_file("lamp.obj"), "glb");
  const Material& material = lamp.asset.materials.at(0);
  EXPECT_EQ(material.emissive, (Vec3f{1, 1, 1}));
  EXPECT_TRUE(material.emissive_texture && material.normal_texture);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_EQ(material.roughness, 0.5);
  EXPECT_EQ(json_at(lamp.file, "/materials/0/extensions"), R"({"KHR_materials_ior":{"ior":1.45}})");

  paint("red.png", {65535, 0, 0});
  paint("dark.png", {257 * 51});
  paint("light.png", {257 * 204});
  const JobResult maps = glb_of(
      "map_Kd red.png\nmap_d dark.png\nmap_Ns dark.png\nmap_refl light.png\nPc 0.5\nbump "
      "light.png\n");
  ASSERT_EQ(maps.asset.textures.size(), 2U);
  EXPECT_THAT(must(decode_image(maps.asset.textures[0])).samples,
              ::testing::ElementsAre(65535, 0, 0, 257 * 51));
  EXPECT_THAT(must(decode_image(maps.asset.textures[1])).samples,
              ::testing::ElementsAre(65535, 257 * 51, 257 * 204));
  EXPECT_EQ(json_at(maps.file, "/materials/0/alphaMode"), R"("BLEND")");
  EXPECT_THAT(maps.warnings, HasSubstr("cannot hold: bump textures\n"));

  const JobResult back = shop.run(maps.file, "obj");
  EXPECT_THAT(library_of(back),
              ::testing::AllOf(HasSubstr("map_Pr "), HasSubstr("map_Pm "), HasSubstr("Pc 0.5\n")));
  EXPECT_EQ(shop.run(back.file, "glb").asset.textures.at(1).bytes, maps.asset.textures[1].bytes);
}

TEST_F(MtlExchange, WhatArrisWritesIsWhatBlenderReads) {
  const std::string library = library_of(shop.run(fault_file("leaf.gltf"), "obj"));
  EXPECT_THAT(library, HasSubstr("map_Kd -clamp on "));
  EXPECT_THAT(library, HasSubstr("map_d -clamp on "));
  EXPECT_THAT(library, HasSubstr("map_Bump -bm 0.25 "));
}

}  // namespace
}  // namespace arris::testing
