#include <set>

#include "io/file_test.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Reading = FileTest;

const std::string kPlyPoints =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\n";

std::size_t distinct_position_uv_pairs(const Mesh& mesh) {
  const std::vector<Vec3> positions = corner_positions(mesh);
  const std::vector<Vec2f> uvs = values_of(mesh, attributes::kUv);
  std::set<std::array<double, 5>> pairs;
  for (std::size_t i = 0; i < uvs.size(); ++i) {
    pairs.insert({positions[i].x, positions[i].y, positions[i].z, uvs[i].x, uvs[i].y});
  }
  return pairs.size();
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

}  // namespace
}  // namespace arris::testing
