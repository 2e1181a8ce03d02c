#include <arris/edit.h>
#include <arris/testing/fixtures.h>

#include <cstdlib>

#include "io/file_test.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Reading = FileTest;
using ::testing::EndsWith;
using Writing = FileTest;

TEST_F(Reading, NegativeObjIndicesCountBackFromTheirLine) {
  const Mesh mesh = read_case("obj_negative_indices.obj");
  std::vector<double> areas;
  for (const Face face : mesh.faces()) {
    areas.push_back(face_area(mesh, face));
  }
  EXPECT_THAT(areas, ElementsAre(1, 4, 9));
  EXPECT_EQ(mesh.point_count(), 12);
  EXPECT_EQ(topology(mesh).open_edges, 12);
  std::vector<Vec2f> expected;
  for (const Vec3& p : corner_positions(mesh)) {
    expected.push_back({static_cast<float>(p.x / 4), static_cast<float>(p.y / 4)});
  }
  EXPECT_EQ(values_of(mesh, attributes::kUv), expected);
}

TEST_F(Reading, ObjKeepsItsOwnIndexingAndJoinsContinuedLines) {
  const Mesh mesh = mesh_from("a.obj", "f 1 2 \\\n 3 \\\r\n4\n" + kSquare + "v 0 0 0\n");
  EXPECT_EQ(mesh.point_count(), 5);
  EXPECT_EQ(mesh.face_count(), 1);
  EXPECT_DOUBLE_EQ(area(mesh), 1);
}

TEST_F(Reading, ObjStatementsHoldUntilTheNext) {
  const Asset asset =
      asset_from("a.obj", kSquare +
                              "f 1 2 3\no Kegel ü\ng left arm\nusemtl Material #25\ns 3\nf 1 3 4\n"
                              "g\ns off\nf 3 2 1\ng left arm\nusemtl (null)\nf 4 3 1\n");
  const Mesh& mesh = asset.meshes[0].mesh;
  EXPECT_THAT(asset.objects, ElementsAre("Kegel ü"));
  EXPECT_THAT(asset.groups, ElementsAre("left arm"));
  EXPECT_EQ(asset.materials.at(0).name, "Material #25");
  EXPECT_THAT(values_of(mesh, attributes::kObject), ElementsAre(-1, 0, 0, 0));
  EXPECT_THAT(values_of(mesh, attributes::kGroup), ElementsAre(-1, 0, -1, 0));
  EXPECT_THAT(values_of(mesh, attributes::kMaterial), ElementsAre(-1, 0, 0, -1));
  EXPECT_THAT(values_of(mesh, attributes::kSmoothingGroup), ElementsAre(0, 3, 0, 0));
}

TEST_F(Reading, BordersOfSmoothingGroupsAreSharp) {
  for (const int second : {1, 2}) {
    const Mesh mesh =
        mesh_from("a.obj", kSquare + "s 1\nf 1 2 3\ns " + std::to_string(second) + "\nf 1 3 4\n");
    const auto sharp = mesh.raw_values(attributes::kSharp);
    EXPECT_EQ(std::count(sharp.begin(), sharp.end(), true), second - 1);
  }
}

TEST_F(Reading, ObjColoursRunToOneOrTo255) {
  for (const char* text : {"v 0 0 0 1 0 0\nv 1 0 0 0 0 1\nv 0 1 0\nf 1 2 3\n",
                           "v 0 0 0 255 0 0\nv 1 0 0 0 0 255\nv 0 1 0\nf 1 2 3\n"}) {
    const Mesh mesh = mesh_from("a.obj", text);
    EXPECT_THAT(values_of(mesh, attributes::kColor),
                ElementsAre(Vec4f{1, 0, 0, 1}, Vec4f{0, 0, 1, 1}, Vec4f{1, 1, 1, 1}));
  }
}

TEST_F(Reading, WhatAMeshCannotHoldIsCounted) {
  const Mesh mesh = mesh_from("a.obj", kSquare + "l 1 2\nl 2 3\nf 1 2 2\nf 1 2\nf 1 2 3\n");
  EXPECT_EQ(mesh.face_count(), 1);
  EXPECT_EQ(report.count("faces_dropped"), 2);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("a.obj: left out 2 line elements"),
                                           HasSubstr("a.obj: dropped 2 faces")));
}

TEST_F(Reading, AMissingOrFaultyLibraryCostsOnlyAWarning) {
  folder.write("faulty.mtl", "Kd 1 0 0\n");
  const Asset asset =
      asset_from("a.obj", "mtllib gone.mtl faulty.mtl\n" + kSquare + "usemtl red\nf 1 2 3\n");
  EXPECT_EQ(asset.materials.at(0).name, "red");
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("\"gone.mtl\" is missing"),
                                           HasSubstr("\"faulty.mtl\": skipped 1 line"),
                                           HasSubstr("no library defines 1 material")));
}

TEST_F(Writing, ObjHasTheShortestDigits) {
  through(mesh_of({{0.1, -2, 1e-7}, {1.0 / 3, 1e22, 0}, {100, 1234.5, -0.00125}}, {{0, 1, 2}}),
          "a.obj");
  EXPECT_THAT(contents_of("a.obj"), EndsWith("\nv 0.1 -2 1e-07\nv 0.3333333333333333 1e+22 0\n"
                                             "v 100 1234.5 -0.00125\nf 1 2 3\n"));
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

}  // namespace
}  // namespace arris::testing
