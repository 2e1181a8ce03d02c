#include <arris/buffers.h>
#include <arris/operators/displace.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>

#include <numbers>

#include "support/inspect.h"

namespace arris::testing {
namespace {

using attributes::kUv;

double u_span(const Mesh& mesh, Face face) {
  float low = 9;
  float high = -9;
  for (const Corner c : mesh.corners(face)) {
    low = std::min(low, value_of(mesh, kUv, c).x);
    high = std::max(high, value_of(mesh, kUv, c).x);
  }
  return high - low;
}

TEST(SplitSeams, GivesEachVertexOneUv) {
  Mesh cube = seamed_cube();
  ASSERT_OK(split_seams(cube));
  EXPECT_THAT(cube, IsClosed());
  for (const Corner c : cube.corners()) {
    EXPECT_EQ(value_of(cube, kUv, c), value_of(cube, kUv, *cube.corners(cube.vertex(c)).begin()));
  }
  Mesh grid = quad_grid(3);
  EXPECT_EQ(split_seams(grid)->count("edges_cut"), 0U);
  const auto second = grid.add_attribute(AttributeKey<Corner, Vec2f>{"uv1"});
  for (const Corner c : grid.corners(*grid.faces().begin())) {
    grid.value(second, c) = {1, 1};
  }
  EXPECT_EQ(split_seams(grid)->count("edges_cut"), 2U);
}

TEST(SplitSeams, MendsASpheresZipperAndSwirl) {
  Mesh sphere = read_case("sphere_seam_and_poles.obj");
  EXPECT_THAT(split_seams(sphere, {.poles = Poles::z}), HasError("wrap"));
  EXPECT_EQ(split_seams(sphere, {Wrap::u, Poles::z})->count("faces_unwrapped"), 6U);
  EXPECT_EQ(to_buffers(sphere).positions.size(), 43U);
  EXPECT_EQ(sphere.vertex_count(), 43U);
  EXPECT_EQ(sphere.point_count(), 26U);
  EXPECT_EQ(sphere.face_count(), 48U);
  EXPECT_NEAR(area(sphere), 11.0134391, 1e-5);
  for (const Face face : sphere.faces()) {
    EXPECT_NEAR(u_span(sphere, face), 0.125, 1e-6);
  }
}

TEST(SplitSeams, MakesAPoleOfTheFaceOrEdgeThatItFallsIn) {
  Mesh rough = ball(2);
  ASSERT_OK(displace(rough, Fbm{}, {.amount = 0.1}));
  ASSERT_OK(transform(rough, {.rotate = {20, 30, 40}}));
  Mesh diagonal = bare_cube();
  ASSERT_OK(triangulate(diagonal));
  for (Mesh mesh : {rough, diagonal, bare_cube()}) {
    const auto uv = mesh.add_attribute(kUv);
    for (const Corner c : mesh.corners()) {
      const Vec3 p = mesh.position(c);
      mesh.value(uv, c).x = static_cast<float>(std::atan2(p.x, p.z) / (2 * std::numbers::pi));
    }
    const std::size_t points = mesh.point_count();
    const double area_before = area(mesh);
    ASSERT_OK(split_seams(mesh, {Wrap::u, Poles::y}));
    EXPECT_EQ(mesh.point_count(), points + 2);
    EXPECT_NEAR(area(mesh), area_before, 1e-9);
    EXPECT_THAT(mesh, IsClosed());
    for (const Face face : mesh.faces()) {
      EXPECT_LT(u_span(mesh, face), 0.5);
    }
  }
}

}  // namespace
}  // namespace arris::testing
