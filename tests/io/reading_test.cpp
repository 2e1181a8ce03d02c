#include <arris/image.h>

#include <charconv>
#include <random>
#include <set>

#include "io/file_test.h"

namespace arris::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using Reading = FileTest;
const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const std::string kPlyPoints =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\n";

Mesh read_case(std::string_view name) { return must(read_mesh(case_file(name))); }

void expect_solid(const Mesh& mesh, std::size_t points, std::size_t faces, double expected_area,
                  double expected_volume) {
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), points);
  EXPECT_EQ(mesh.face_count(), faces);
  EXPECT_NEAR(area(mesh), expected_area, 1e-6 * expected_area);
  EXPECT_NEAR(volume(mesh), expected_volume, 1e-6 * expected_volume);
}

std::size_t distinct_position_uv_pairs(const Mesh& mesh) {
  const std::vector<Vec3> positions = corner_positions(mesh);
  const std::vector<Vec2f> uvs = values_of(mesh, attributes::kUv);
  std::set<std::array<double, 5>> pairs;
  for (std::size_t i = 0; i < uvs.size(); ++i) {
    pairs.insert({positions[i].x, positions[i].y, positions[i].z, uvs[i].x, uvs[i].y});
  }
  return pairs.size();
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_F(Reading, StlJoinsNegativeZeroWithZero) {
  const Mesh mesh = read_case("weld_negative_zero.stl");
  expect_solid(mesh, 8, 12, 6, 1);
  EXPECT_EQ(mesh.edge_count(), 18);
}

TEST_F(Reading, BinaryStlMayStartWithSolid) {
  expect_solid(read_case("stl_binary_says_solid.stl"), 4, 4, 78.5941171, 24);
}

TEST_F(Reading, AnEdgeWithFourFacesKeepsThemAll) {
  const Mesh mesh = read_case("edge_with_four_faces.obj");
  const Mesh again = through(mesh, "again.obj");
  expect_solid(again, 14, 12, 12, 2);
  EXPECT_EQ(topology(again).non_manifold_edges, 1);
  EXPECT_EQ(values_of(again, attributes::kUv).size(), 48);
  EXPECT_EQ(values_of(again, attributes::kUv), values_of(mesh, attributes::kUv));
}

TEST_F(Reading, FacesWithNoAreaStay) {
  const Mesh mesh = read_case("normals_zero_area.obj");
  EXPECT_EQ(mesh.face_count(), 5);
  EXPECT_DOUBLE_EQ(area(mesh), 1);
}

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

TEST_F(Reading, BigEndianPlyMayHaveACrlfHeader) {
  const Mesh mesh = read_case("ply_crlf_big_endian.ply");
  expect_solid(mesh, 8, 6, 22, 6);
  EXPECT_EQ(mesh.raw().position(PointIndex{0}), (Vec3{0.25, 0.25, 0.25}));
}

TEST_F(Reading, PlyFaceListsGiveCornersTheirUvs) {
  const Mesh mesh = read_case("ply_face_texcoords.ply");
  expect_solid(mesh, 8, 12, 6, 1);
  const std::vector<Vec2f> uvs = values_of(mesh, attributes::kUv);
  double uv_area = 0;
  for (std::size_t i = 0; i < uvs.size(); i += 3) {
    const Vec2f a = uvs[i + 1] - uvs[i];
    const Vec2f b = uvs[i + 2] - uvs[i];
    uv_area += std::abs(a.x * b.y - a.y * b.x) / 2;
  }
  EXPECT_NEAR(uv_area, 0.28125, 1e-7);
  EXPECT_EQ(distinct_position_uv_pairs(mesh), 24);
  EXPECT_EQ(distinct_position_uv_pairs(through(mesh, "cube.glb")), 24);
}

TEST_F(Reading, NumbersAreRoundedAsFromCharsRoundsThem) {
  std::mt19937_64 random(1);
  std::vector<std::string> words = {"1e-400", "-0", "5.", "-.5", "1E+2", "00000000012.5"};
  while (words.size() < 30'000) {
    std::string word = std::to_string(random()).substr(0, 1 + random() % 18);
    word.insert(1 + random() % word.size(), ".");
    words.push_back((random() % 2 == 0 ? "-" : "") + word);
  }
  std::string text;
  for (const std::string& word : words) {
    text += "v " + word + " +1 0\n";
  }
  const Mesh mesh = mesh_from("numbers.obj", text);
  for (std::uint32_t n = 0; n < words.size(); ++n) {
    double expected = 0;
    std::from_chars(words[n].data(), words[n].data() + words[n].size(), expected);
    ASSERT_EQ(mesh.raw().position(PointIndex{n}), (Vec3{expected, 1, 0})) << words[n];
  }
}

TEST_F(Reading, TextAsPeopleSaveItChangesNothing) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"OBJ", "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nvt 0 0\ns 1\nf 1/1 2/1 3/1\n"},
      {"OFF", "OFF\n3 1 0\n0 0 0\n1.5 0 0\n0 2 0\n3 0 1 2\n"},
      {"PLY",
       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
       "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
       "0 0 0\n1.5 0 0\n0 2 0\n3 0 1 2\n"},
      {"STL",
       "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 0\n"
       "endloop\nendfacet\nendsolid a\n"}};
  for (const auto& [extension, text] : files) {
    std::string upper = text;
    std::string utf16 = "\xFF\xFE";
    for (char& c : upper) {
      utf16 += {c, '\0'};
      c = static_cast<char>(std::toupper(c));
    }
    for (const std::string& saved :
         {text, replace_all(text, "\n", "\r\n"), replace_all(text, "\n", "\r"),
          replace_all(text, " ", "\t"), replace_all(text, " ", "   "),
          replace_all(text, "\n", " \t\n\n  "), replace_all(text, "\n", " # note\n"),
          "\xEF\xBB\xBF" + text, "\n\n" + text, text.substr(0, text.size() - 1), upper, utf16}) {
      SCOPED_TRACE(saved);
      const Mesh mesh = mesh_from("déjà vu/modèle 1." + extension, saved);
      EXPECT_THAT(corner_positions(mesh), ElementsAre(Vec3{}, Vec3{1.5, 0, 0}, Vec3{0, 2, 0}));
      EXPECT_THAT(report.warnings, IsEmpty());
    }
  }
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

TEST_F(Reading, UselessNormalsBecomeFlatOnesWithAWarning) {
  const Mesh mesh = mesh_from(
      "a.obj", kSquare + "vn 0 0 5\nvn 0 0 0\nvn nan nan nan\nf 1//1 2//2 3//3\nf 1 3 4\n");
  EXPECT_THAT(values_of(mesh, attributes::kNormal), Each(Vec3f{0, 0, 1}));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("replaced 5 ")));
}

TEST_F(Reading, WhatAMeshCannotHoldIsCounted) {
  const Mesh mesh = mesh_from("a.obj", kSquare + "l 1 2\nl 2 3\nf 1 2 2\nf 1 2\nf 1 2 3\n");
  EXPECT_EQ(mesh.face_count(), 1);
  EXPECT_EQ(report.count("faces_dropped"), 2);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("a.obj: left out 2 line elements"),
                                           HasSubstr("a.obj: dropped 2 faces")));
}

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

TEST_F(Reading, AMissingOrFaultyLibraryCostsOnlyAWarning) {
  folder.write("faulty.mtl", "Kd 1 0 0\n");
  const Asset asset =
      asset_from("a.obj", "mtllib gone.mtl faulty.mtl\n" + kSquare + "usemtl red\nf 1 2 3\n");
  EXPECT_EQ(asset.materials.at(0).name, "red");
  EXPECT_THAT(report.warnings,
              ElementsAre(HasSubstr("\"gone.mtl\" is missing"), HasSubstr("\"faulty.mtl\": line 1"),
                          HasSubstr("no library defines 1 material")));
}

TEST_F(Reading, FilesOutsideTheFolderNeedTheOption) {
  folder.write("private.png", "private");
  folder.write("outer.mtl", "newmtl outer\n");
  folder.write("in/a.mtl", "newmtl a\nmap_Kd ../private.png\nmap_Ke link.png\n");
  create_symlink(folder / "private.png", folder / "in/link.png");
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

TEST_F(Reading, SolidsOfAnStlBecomeObjects) {
  const std::string facet =
      "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
      "0\nendloop\nendfacet\n";
  const Asset asset =
      asset_from("a.stl", "solid nut\n" + facet + "endsolid\nsolid M6 bolt\n" + facet + "endsolid");
  EXPECT_THAT(asset.objects, ElementsAre("nut", "M6 bolt"));
  EXPECT_THAT(values_of(asset.meshes[0].mesh, attributes::kObject), ElementsAre(0, 1));
}

TEST_F(Reading, PlyStripsAlternateTheirWinding) {
  const Mesh mesh =
      mesh_from("a.ply", kPlyPoints +
                             "element tristrips 1\nproperty list int int "
                             "vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n"
                             "5 0 1 2 3 -1\n");
  ASSERT_EQ(mesh.face_count(), 2);
  for (const Face face : mesh.faces()) {
    EXPECT_EQ(face_normal(mesh, face), (Vec3{0, 0, 1}));
  }
}

TEST_F(Reading, PlyExtrasBecomeAttributesAndComeBackWithTheirTypes) {
  const Asset asset = asset_from(
      "a.ply", kPlyPoints +
                   "property short heat\nelement face 1\nproperty list uchar int vertex_index\n"
                   "property uchar material\nelement edge 1\nproperty int vertex1\nend_header\n"
                   "0 0 0 -7\n1 0 0 8\n1 1 0 9\n0 1 0 10\n4 0 1 2 3 200\n1\n");
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("left out 1 row of \"edge\"")));
  const Mesh again = through(asset, "b.ply").meshes[0].mesh;
  EXPECT_THAT(values_of(again, AttributeKey<Corner, std::int32_t>{"heat"}),
              ElementsAre(-7, 8, 9, 10));
  EXPECT_THAT(values_of(again, AttributeKey<Face, std::int32_t>{"ply_material"}), ElementsAre(200));
  EXPECT_THAT(contents_of("b.ply"), HasSubstr("property short heat\n"));
  EXPECT_THAT(contents_of("b.ply"), HasSubstr("property uchar material\n"));
}

TEST_F(Reading, OffTakesNormalsColoursAndUvs) {
  const Mesh mesh = mesh_from("a.off",
                              "STCNOFF 3 1 3\n0 0 0 0 0 1 255 0 0 255 0 0\n"
                              "1 0 0 0 0 1 255 0 0 255 1 0\n0 1 0 0 0 1 255 0 0 255 0 1\n"
                              "3 0 1 2 0.5 0.25 1\n");
  EXPECT_THAT(values_of(mesh, attributes::kNormal), Each(Vec3f{0, 0, 1}));
  EXPECT_THAT(values_of(mesh, attributes::kColor), Each(Vec4f{1, 0, 0, 1}));
  EXPECT_THAT(values_of(mesh, attributes::kUv), ElementsAre(Vec2f{}, Vec2f{1, 0}, Vec2f{0, 1}));
  EXPECT_THAT(values_of(mesh, attributes::kFaceColor), ElementsAre(Vec4f{0.5, 0.25, 1, 1}));
}

TEST_F(Reading, ASixteenBitPngKeepsEveryBit) {
  const std::string_view png(
      "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00"
      "\x00\x01\x10\x00\x00\x00\x00\x81\xD9\xFC\x15\x00\x00\x00\x0D\x49\x44\x41\x54\x78\x9C\x63"
      "\x10\x32\xF9\xFF\x0F\x00\x03\xE5\x02\x44\x58\xD5\x1A\x21\x00\x00\x00\x00\x49\x45\x4E\x44"
      "\xAE\x42\x60\x82",
      70);
  EXPECT_THAT(must(read_image(folder.write("a.png", png))).samples, ElementsAre(0x1234, 0xFFFE));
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

TEST_F(Reading, RowsBeyondTheDeclaredOnesAreReported) {
  mesh_from("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n");
  EXPECT_THAT(report.warnings, Contains(HasSubstr("left out everything from line 7")));
}

}  // namespace
}  // namespace arris::testing
