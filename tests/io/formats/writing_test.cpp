#include <arris/edit.h>
#include <arris/testing/fixtures.h>

#include <cstdlib>

#include "io/file_test.h"
#include "support/system.h"

namespace arris::testing {
namespace {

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
  const Asset again = through(asset, kIsWindows ? "no break # .obj" : "line\nbreak # \\.obj");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("renamed 5 materials")));
  for (const auto& key : {attributes::kMaterial, attributes::kGroup, attributes::kObject}) {
    EXPECT_THAT(values_of(again.meshes[0].mesh, key), ElementsAre(0, 1, 2, 3, 4, 5)) << key.name;
  }
  EXPECT_EQ(again.materials.at(5).base_color, asset.materials[5].base_color);
  EXPECT_OK(decode_image(again.textures.at(0)));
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

}  // namespace
}  // namespace arris::testing
