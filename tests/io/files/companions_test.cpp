#include <cstdlib>

#include "io/file_test.h"
#include "support/system.h"

namespace arris::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Reading = FileTest;
using ::testing::ElementsAre;
using Writing = FileTest;

namespace fs = std::filesystem;

TEST_F(Reading, MaterialsAndTexturesAreFoundAsWindowsWouldFindThem) {
  const auto bark = folder.write("Maps/Oak bark.png", "bark");
  const auto bumps = folder.write("bumps.png", "bumps");
  folder.write("My Wood.mtl",
               "\xEF\xBB\xBFnewmtl oak\r\n\tKd 0.5 0.25 1\r\nTr 0.25\r\nPm 1\r\nNs 250\r\n"
               "map_Kd -s 2 2 -clamp on maps\\oak BARK.PNG\r\nnorm C:\\Art\\bumps.png\r\n");
  const Asset asset = asset_from("a.obj", kSquare + "usemtl oak\nf 1 2 3\nmtllib my wood.MTL\n");
  EXPECT_THAT(report.warnings, IsEmpty());
  const Material& oak = asset.materials.at(0);
  EXPECT_EQ(oak.base_color, (Vec4f{0.5, 0.25, 1, 0.75}));
  EXPECT_EQ(oak.metallic, 1);
  EXPECT_EQ(oak.roughness, 0.5);
  EXPECT_TRUE(equivalent(asset.textures.at(oak.base_color_texture.value()).file, bark));
  EXPECT_TRUE(equivalent(asset.textures.at(oak.normal_texture.value()).file, bumps));
}

TEST_F(Reading, FilesOutsideTheFolderNeedTheOption) {
  folder.write("private.png", "private");
  folder.write("outer.mtl", "newmtl outer\n");
  // Windows lets few users make a link.
  const std::string link = kIsWindows ? folder.write("other.png", "other").string() : "link.png";
  folder.write("in/a.mtl", "newmtl a\nmap_Kd ../private.png\nmap_Ke " + link + '\n');
  if (!kIsWindows) {
    create_symlink(folder / "private.png", folder / "in/link.png");
  }
  const std::string text = "mtllib a.mtl ../outer.mtl\n" + std::string(kTriangleObj);

  const Asset guarded = asset_from("in/a.obj", text);
  EXPECT_EQ(guarded.materials.size(), 1);
  EXPECT_THAT(report.warnings, Each(HasSubstr("outside the file's folder")));
  EXPECT_EQ(report.warnings.size(), 3);
  EXPECT_THAT(decode_image(guarded.textures.at(1)), HasError("outside"));
  create_directory(folder / "out");
  through(guarded, "out/a.obj");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "out"), {}), 2);

  EXPECT_EQ(must(try_read("in/a.obj", text, {.allow_outside_files = true})).materials.size(), 2);
  EXPECT_THAT(report.warnings, IsEmpty());
}

TEST_F(Reading, ATextureOnAShareIsNotLookedForOnItsHost) {
  folder.write("a.mtl", "newmtl a\nmap_Kd \\\\localhost\\maps\\bark.png\nmap_Ke b\xE4ume.png\n");
  const Asset asset = asset_from("a.obj", "mtllib a.mtl\n" + std::string(kTriangleObj));
  EXPECT_TRUE(asset.textures.at(0).file.generic_string().ends_with("/localhost/maps/bark.png"));
  EXPECT_FALSE(asset.textures.at(0).file.generic_string().starts_with("//"));
  // Nor does a name in an old code page stop the reading.
  EXPECT_THAT(report.warnings, ::testing::ElementsAre(HasSubstr("missing"), HasSubstr("missing")));
}

TEST_F(Reading, WarningsOfMissingTexturesStayFew) {
  std::string library;
  for (int i = 0; i < 100; ++i) {
    library += "newmtl m" + std::to_string(i) + "\nmap_Kd " + std::to_string(i) + ".png\n";
  }
  folder.write("a.mtl", library);
  const Asset asset = asset_from("a.obj", "mtllib a.mtl\n" + std::string(kTriangleObj));
  EXPECT_EQ(report.warnings.size(), 21);
  through(asset, "b.obj");
  EXPECT_EQ(report.warnings.size(), 21);
}

TEST_F(Writing, MaterialsAndTexturesGoFromFormatToFormatAndFolderToFolder) {
  const Asset original = painted_cube();
  Asset asset = original;
  for (const std::string name :
       {"one/a b.obj", "two/é.GLB", "three/a.obj", "three/in/a.gltf", "four/a.obj", "five/a.obj"}) {
    SCOPED_TRACE(name);
    fs::create_directories((folder / name).parent_path());
    asset = through(asset, name);
    ASSERT_EQ(asset.materials.size(), 6);
    EXPECT_DOUBLE_EQ(area(asset.meshes.at(0).mesh), 24);
    for (std::size_t i = 0; i < 6; ++i) {
      Material material = asset.materials[i];
      material.mtl_statements.clear();
      EXPECT_TRUE(material == original.materials[i]) << "material " << i;
    }
    EXPECT_EQ(must(decode_image(asset.textures.at(0))).samples, two_pixels().samples);
  }
  const Asset ply = through(asset, "a.ply");
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("PLY cannot hold")));
  ASSERT_EQ(ply.textures.size(), 1);
  EXPECT_EQ(must(decode_image(ply.textures[0])).samples, two_pixels().samples);
  const std::vector<std::int32_t> materials = values_of(ply.meshes[0].mesh, attributes::kMaterial);
  EXPECT_EQ(std::count(materials.begin(), materials.end(), 0), 4);
}

TEST_F(Writing, ACopiedTextureNeverReplacesAnother) {
  fs::create_directory(folder / "out");
  for (const std::string name : {"a", "b"}) {
    folder.write(name + "/skin.png", name);
    folder.write(name + "/m.mtl", "newmtl m\nmap_Kd skin.png\n");
    through(asset_from(name + "/m.obj", "mtllib m.mtl\n" + std::string(kTriangleObj)),
            "out/" + name + ".obj");
  }
  for (const std::string name : {"a", "b"}) {
    const Asset asset = must(read_asset(folder / "out" / (name + ".obj")));
    EXPECT_EQ(must(read_file(asset.textures.at(0).file)), name);
  }
}

}  // namespace
}  // namespace arris::testing
