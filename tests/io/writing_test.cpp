#include <arris/edit.h>
#include <arris/testing/fixtures.h>

#include <clocale>
#include <cstdlib>
#include <locale>

#include "io/file_test.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using Writing = FileTest;

struct Form {
  std::string name;
  WriteOptions options = {};
};
/// Those that keep polygons and every digit.
const std::vector<Form> kExactForms = {{"a.obj"},
                                       {"a.off"},
                                       {"little.ply"},
                                       {"big.ply", {.big_endian = true}},
                                       {"text.ply", {.text = true}}};

Image two_pixels() { return {2, 1, 3, {65535, 0, 257, 0, 514, 65535}}; }

/// The seamed cube with six materials, the first two of which share a texture held in memory.
Asset painted_cube() {
  Asset asset{.meshes = {{"cube", seamed_cube()}}, .textures = {must(encode_png(two_pixels()))}};
  for (int i = 0; i < 6; ++i) {
    asset.materials.push_back({.name = "side " + std::to_string(i),
                               .base_color = {static_cast<float>(i) / 8, 0.5, 1, 0.75},
                               .emissive = {0, 0.25, 0},
                               .metallic = 0.5,
                               .roughness = 0.25});
  }
  asset.materials[0].base_color_texture = 0;
  asset.materials[1].base_color_texture = 0;
  return asset;
}

TEST_F(Writing, EveryFixtureComesBackExactly) {
  for (Fixture& fixture : all_fixtures()) {
    if (fixture.mesh.face_count() == 0) {
      continue;
    }
    // This leaves free slots, and coordinates that need all their digits.
    apply_transform(fixture.mesh, Transform::rotate({1, 2, 3}, degrees(40)));
    const Point spare = add_point(fixture.mesh, {});
    poke_face(fixture.mesh, *fixture.mesh.faces().begin());
    remove_face(fixture.mesh, *fixture.mesh.faces().begin());
    remove_point(fixture.mesh, spare);
    for (const Form& form : kExactForms) {
      SCOPED_TRACE(fixture.name + " as " + form.name);
      const Mesh again = through(fixture.mesh, form.name, form.options);
      EXPECT_EQ(again.point_count(), fixture.mesh.point_count());
      EXPECT_EQ(corner_positions(again), corner_positions(fixture.mesh));
      if (form.name != "a.off") {
        EXPECT_EQ(values_of(again, attributes::kUv), values_of(fixture.mesh, attributes::kUv));
        EXPECT_EQ(values_of(again, attributes::kNormal),
                  values_of(fixture.mesh, attributes::kNormal));
      }
    }
  }
}

TEST_F(Writing, ObjHasTheShortestDigits) {
  through(mesh_of({{0.1, -2, 1e-7}, {1.0 / 3, 1e22, 0}, {100, 1234.5, -0.00125}}, {{0, 1, 2}}),
          "a.obj");
  EXPECT_THAT(contents_of("a.obj"), EndsWith("\nv 0.1 -2 1e-07\nv 0.3333333333333333 1e+22 0\n"
                                             "v 100 1234.5 -0.00125\nf 1 2 3\n"));
}

TEST_F(Writing, StlTriangulatesConcaveFaces) {
  for (const bool text : {false, true}) {
    const Mesh again = through(l_prism(), "a.stl", {.text = text});
    EXPECT_THAT(again, IsClosed());
    EXPECT_EQ(again.face_count(), 20);
    EXPECT_DOUBLE_EQ(area(again), 14);
    EXPECT_DOUBLE_EQ(volume(again), 3);
  }
}

TEST_F(Writing, ColoursSurviveEveryFormatThatHasThem) {
  const Mesh mesh =
      mesh_from("in.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 0.2 0\nv 0 1 0 0 0 0.6\nf 1 2 3\n");
  for (const Form& form : kExactForms) {
    EXPECT_THAT(values_of(through(mesh, form.name, form.options), attributes::kColor),
                ElementsAre(Vec4f{1, 0, 0, 1}, Vec4f{0, 0.2F, 0, 1}, Vec4f{0, 0, 0.6F, 1}))
        << form.name;
  }
}

TEST_F(Writing, FarCoordinatesSurviveOrGetAWarning) {
  const Mesh far = must(read_mesh(case_file("far_from_origin.obj")));
  std::vector<Form> forms = kExactForms;
  forms.push_back({"a.stl", {.text = true}});
  forms.push_back({"a.glb"});
  for (const Form& form : forms) {
    const Mesh again = through(far, form.name, form.options);
    EXPECT_THAT(report.warnings, IsEmpty()) << form.name;
    EXPECT_EQ(bounds(again).min, (Vec3{612345.125, 5412345.0625, 310.5})) << form.name;
    EXPECT_EQ(area(again), 0.0234375) << form.name;
  }
  through(far, "a.stl");
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("far from the origin")));
  EXPECT_THAT(write_mesh(mesh_of({{}, {1e40, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}), folder / "a.stl"),
              HasError("does not fit"));
}

TEST_F(Writing, OneWarningListsWhatTheFormatCannotHold) {
  Asset asset = painted_cube();
  through(asset, "a.obj");
  EXPECT_THAT(report.warnings, IsEmpty());
  through(asset, "a.stl");
  EXPECT_THAT(report.warnings,
              ElementsAre(AllOf(HasSubstr("a.stl: STL cannot hold: "), HasSubstr("materials"),
                                HasSubstr("normals"), HasSubstr("UVs"))));
  asset.meshes[0].mesh.add_attribute(attributes::kTangent);
  asset.meshes[0].mesh.add_attribute(AttributeKey<Edge, float>{"crease"});
  through(asset, "a.obj");
  EXPECT_THAT(report.warnings,
              ElementsAre(EndsWith("OBJ cannot hold: the edge attribute \"crease\", tangents")));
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

TEST_F(Writing, MtlKeepsItsStatementsUnlessAFieldChanged) {
  folder.write("t.png", "t");
  const std::string kept = "Ks 0.500 0.5 0.5\nillum 2\nmap_Bump -bm 0.3 t.png\n";
  folder.write("in.mtl", "newmtl Material #25\nKd 1 0 0\n" + kept);
  Asset asset = asset_from("in.obj", "mtllib in.mtl\n" + std::string(kTriangleObj));
  through(asset, "out.obj");
  EXPECT_EQ(contents_of("out.mtl"), contents_of("in.mtl"));
  asset.materials[0].base_color = {0, 1, 0, 1};
  through(asset, "out.obj");
  EXPECT_EQ(contents_of("out.mtl"), "newmtl Material #25\n" + kept + "Kd 0 1 0\n");
}

TEST_F(Writing, HostileNamesCannotCorruptAFile) {
  const std::vector<std::string> names = {"a\nf 1 2 3",  "a\rf 1 2 3", "say \"hi\" \\",
                                          "# a comment", "",           "(null)"};
  Asset asset = painted_cube();
  Mesh& mesh = asset.meshes[0].mesh;
  asset.meshes[0].name = asset.textures[0].name = "../\"x\"\nend_header\n";
  asset.groups = asset.objects = names;
  mesh.add_attribute(AttributeKey<Face, float>{"x\nelement face 9"});
  const auto groups = mesh.add_attribute(attributes::kGroup);
  const auto objects = mesh.add_attribute(attributes::kObject);
  for (const Face face : mesh.faces()) {
    const auto n = static_cast<std::int32_t>(face.index().value);
    mesh.value(groups, face) = mesh.value(objects, face) = n;
    asset.materials[n].name = names[n];
  }
  for (const char* name : {"a.stl", "a.ply", "a.off", "a.gltf", "a.glb"}) {
    const Asset again = through(asset, name, {.text = true});
    EXPECT_DOUBLE_EQ(area(again.meshes.at(0).mesh), 24) << name;
  }
  const Asset again = through(asset, "line\nbreak # \\.obj");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("renamed 5 materials")));
  for (const auto& key : {attributes::kMaterial, attributes::kGroup, attributes::kObject}) {
    EXPECT_THAT(values_of(again.meshes[0].mesh, key), ElementsAre(0, 1, 2, 3, 4, 5)) << key.name;
  }
  EXPECT_EQ(again.materials.at(5).base_color, asset.materials[5].base_color);
  EXPECT_OK(decode_image(again.textures.at(0)));
}

TEST_F(Writing, NamesEachObjectOnceAfterEditsHaveMixedTheirFaces) {
  Asset asset = asset_from("in.obj", "o a\n" + std::string(kTriangleObj) + "o b\nf 3 2 1\n");
  Mesh& mesh = asset.meshes[0].mesh;
  poke_face(mesh, *mesh.faces().begin());
  for (const char* name : {"a.obj", "a.stl"}) {
    const Asset again = through(asset, name, {.text = true});
    EXPECT_THAT(again.objects, ElementsAre("a", "b")) << name;
    EXPECT_THAT(values_of(again.meshes[0].mesh, attributes::kObject), ElementsAre(0, 0, 0, 1));
  }
}

TEST_F(Writing, ObjBringsMaterialsTogetherOnlyIfTheyAreWellMixed) {
  for (const std::uint32_t cells : {2, 20}) {
    Asset asset{.meshes = {{"board", quad_grid(cells)}}, .materials = {{"black"}, {"white"}}};
    Mesh& mesh = asset.meshes[0].mesh;
    const auto material = mesh.add_attribute(attributes::kMaterial);
    for (const Face face : mesh.faces()) {
      mesh.value(material, face) = static_cast<std::int32_t>(face.index().value % 2);
    }
    std::vector<std::int32_t> expected = values_of(mesh, attributes::kMaterial);
    if (cells == 20) {
      std::sort(expected.begin(), expected.end());
    }
    const Mesh again = through(asset, "a.obj").meshes[0].mesh;
    EXPECT_EQ(values_of(again, attributes::kMaterial), expected);
    EXPECT_NEAR(area(again), 1, 1e-12);
  }
}

TEST_F(Writing, InstancesAreBakedAndMirroredOnesRewound) {
  const Asset asset{
      .meshes = {{"cube", bare_cube()}},
      .instances = {{0, Transform::translate({5, 0, 0})}, {0, Transform::scale({-2, 1, 1})}}};
  for (const char* name : {"a.obj", "a.stl", "a.ply", "a.off"}) {
    const Mesh mesh = through(asset, name).meshes.at(0).mesh;
    EXPECT_DOUBLE_EQ(volume(mesh), 8 + 16) << name;
    EXPECT_EQ(bounds(mesh).size(), (Vec3{8, 2, 2})) << name;
  }
}

TEST_F(Writing, BytesDoNotDependOnTheThreads) {
  const Mesh mesh = triangle_grid(100);
  for (const std::string name : {"a.obj", "a.stl", "a.ply", "a.off"}) {
    ASSERT_OK(write_mesh(mesh, folder / name, {}, {.threads = 1}));
    const std::string expected = contents_of(name);
    for (const int threads : {2, 8}) {
      ASSERT_OK(write_mesh(mesh, folder / name, {}, {.threads = threads}));
      EXPECT_TRUE(contents_of(name) == expected) << name << " on " << threads;
    }
    EXPECT_NEAR(area(must(read_mesh(folder / name))), 1, 1e-6) << name;
  }
}

TEST_F(Writing, ADecimalCommaInTheLocaleChangesNothing) {
  const std::vector<std::string> names = {"a.obj", "a.ply", "a.stl", "a.off", "a.gltf"};
  const auto write_all = [&] {
    std::vector<std::string> files;
    for (const std::string& name : names) {
      const Mesh mesh =
          through(must(read_mesh(case_file("locale_decimal_point.obj"))), name, {.text = true});
      EXPECT_EQ(mesh.point_count(), 8) << name;
      EXPECT_DOUBLE_EQ(area(mesh), 12.375) << name;
      EXPECT_DOUBLE_EQ(volume(mesh), 2.53125) << name;
      files.push_back(contents_of(name));
    }
    return files;
  };
  const std::vector<std::string> expected = write_all();

  // Few machines have a German locale installed, so this compiles the part that matters.
  folder.write(
      "comma.def",
      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  setenv("LOCPATH", folder.path().c_str(), 1);
  [[maybe_unused]] const int complaint_of_other_parts =
      // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
      std::system(R"(localedef -c --quiet -i "$LOCPATH/comma.def" "$LOCPATH/comma")");
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  std::locale::global(std::locale(std::locale::classic(), new Comma));
  const bool has_comma = std::setlocale(LC_NUMERIC, "comma") != nullptr;
  if (has_comma) {
    EXPECT_EQ(std::to_string(0.5), "0,500000");
  }
  EXPECT_EQ(write_all(), expected);
  std::locale::global(std::locale::classic());
  unsetenv("LOCPATH");
  if (!has_comma) {
    GTEST_SKIP() << "only the C++ locale was tried: localedef needs Debian's locales package";
  }
}

TEST_F(Writing, ReplacesTheFileBehindALinkAndKeepsItsPermissions) {
  fs::permissions(folder.write("real.obj", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.obj", folder / "link.obj");
  through(bare_cube(), "link.obj");
  EXPECT_TRUE(fs::is_symlink(folder / "link.obj"));
  EXPECT_EQ(must(read_mesh(folder / "real.obj")).face_count(), 6);
  EXPECT_EQ(fs::status(folder / "real.obj").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Writing, APngComesBackWithEachChannelCount) {
  for (std::size_t channels = 1; channels <= 4; ++channels) {
    Image image{3, 2, channels};
    for (std::size_t i = 0; i < 6 * channels; ++i) {
      image.samples.push_back(static_cast<std::uint16_t>(257 * 11 * i));
    }
    ASSERT_OK(write_png(image, folder / "a.png"));
    const Image again = must(read_image(folder / "a.png"));
    EXPECT_EQ(again.width, 3);
    EXPECT_EQ(again.samples, image.samples);
  }
}

}  // namespace
}  // namespace arris::testing
