#include <arris/buffers.h>
#include <arris/operators/double_side.h>
#include <arris/operators/flip.h>
#include <arris/operators/normals.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>

#include "operators/shading/shading_checks.h"
#include "support/inspect.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using attributes::kNormal;
using attributes::kTangent;

TEST(Tangents, PartWhereUvsAreMirrored) {
  Mesh mesh = read_case("tangents_mirrored_uv.obj");
  ASSERT_OK(tangents(mesh));
  EXPECT_EQ(gpu_vertices(mesh), 8U);
  for (const Corner c : mesh.corners()) {
    const float side = face_center(mesh, mesh.face(c)).x > 0 ? 1 : -1;
    EXPECT_EQ(value_of(mesh, kTangent, c), (Vec4f{side, 0, 0, side}));
  }
}

TEST(Tangents, PartAtASeamBetweenTurnedIslands) {
  Mesh hinge = hinged_triangles();
  const auto is_turned = [&](Corner c) { return face_center(hinge, hinge.face(c)).y < 0; };
  const auto uvs = hinge.add_attribute(attributes::kUv);
  for (const Corner c : hinge.corners()) {
    const Vec3f p = hinge.position(hinge.point(c)).as<Vec3f>();
    hinge.value(uvs, c) = is_turned(c) ? Vec2f{5 + p.y, 5 - p.x} : Vec2f{p.x, p.y};
  }
  ASSERT_OK(tangents(hinge));
  for (const Corner c : hinge.corners()) {
    const Vec3f along_u = is_turned(c) ? Vec3f{0, 1, 0} : Vec3f{1, 0, 0};
    EXPECT_THAT(value_of(hinge, kTangent, c).xyz(), IsWithin(1e-6, along_u));
  }
}

TEST(Tangents, JoinEqualCornersThatWereNeverWelded) {
  Mesh whole = triangle_grid(3);
  for (const Point p : whole.points()) {
    Vec3& position = whole.position(p);
    position +=
        {0.3 * position.y * position.y, 0.2 * position.x * position.x, position.x * position.y};
  }
  ASSERT_OK(tangents(whole));
  const Buffers indexed = to_buffers(whole);
  Buffers soup;
  for (const std::uint32_t i : indexed.indices) {
    soup.positions.push_back(indexed.positions[i]);
    soup.normals.push_back(indexed.normals[i]);
    soup.uvs.push_back(indexed.uvs[i]);
  }
  Mesh loose = *from_buffers(soup.view());
  ASSERT_OK(tangents(loose));
  for (const Corner c : loose.corners()) {
    const Vec4f expected = indexed.tangents[indexed.indices[loose.point(c).index().value]];
    EXPECT_THAT(value_of(loose, kTangent, c).xyz(), IsWithin(1e-5, expected.xyz()));
  }
}

TEST(Tangents, FallBackWithoutUvAreaAndWarnWithoutUvs) {
  Mesh ball = testing::ball(1);
  EXPECT_EQ(tangents(ball)->warnings.size(), 1U);
  EXPECT_FALSE(ball.find_attribute(kTangent));
  ball.add_attribute(attributes::kUv);
  ASSERT_OK(tangents(ball));
  for (const Corner c : ball.corners()) {
    EXPECT_FLOAT_EQ(length(value_of(ball, kTangent, c).xyz()), 1);
    EXPECT_NEAR(dot(value_of(ball, kTangent, c).xyz(), value_of(ball, kNormal, c)), 0, 1e-6);
  }
}

TEST(Tangents, CarriedThroughFlipsAndMirrorsEqualFreshOnes) {
  Mesh cube = seamed_cube();
  ASSERT_OK(tangents(cube));
  ASSERT_OK(transform(cube, {.scale = {-1, 2, 1}, .rotate = {10, 20, 30}}));
  EXPECT_NEAR(volume(cube), 16, 1e-9);
  ASSERT_OK(flip(cube));
  ASSERT_OK(double_side(cube));
  expect_flat_shading(cube);
  Mesh fresh = cube;
  ASSERT_OK(tangents(fresh));
  for (const Corner c : cube.corners()) {
    const Vec4f expected = value_of(fresh, kTangent, c);
    EXPECT_THAT(value_of(cube, kTangent, c).xyz(), IsWithin(1e-5, expected.xyz()));
    EXPECT_EQ(value_of(cube, kTangent, c).w, expected.w);
  }
  EXPECT_THAT(transform(cube, {.scale = {1, 0, 1}}), HasError("flatten"));
}

TEST(Tangents, FollowTheUvSetOfTheNormalMap) {
  Workshop shop;
  const std::filesystem::path file = fault_file("tangents_normal_map_on_second_uv.gltf");
  for (const std::filesystem::path& input :
       {file, shop.altered(file, R"("texCoord": 1)",
                           R"("extensions":{"KHR_texture_transform":{"texCoord":1}})")}) {
    const Mesh mesh = shop.run(input, "glb", {"tangents"}).mesh;
    EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kTangent), *mesh.corners().begin()),
              (Vec4f{0, 1, 0, 1}));
  }
}

TEST(Tangents, LeaveAGltfWithoutNormalsFlat) {
  Workshop shop;
  for (const char* first : {"triangulate", "weld"}) {
    const Mesh mesh = shop.run(fault_file("flat.gltf"), "glb", {first, "tangents"}).mesh;
    for (const Corner corner : mesh.corners()) {
      EXPECT_THAT(Vec3::from(mesh.value(mesh.find_attribute(attributes::kNormal), corner)),
                  IsWithin(1e-6, face_normal(mesh, mesh.face(corner))));
    }
  }
}

}  // namespace
}  // namespace arris::testing
