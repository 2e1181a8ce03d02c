#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/triangulate.h>

#include "operators/shading/shading_checks.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using attributes::kNormal;
using attributes::kSharp;

TEST(SplitFans, PartsAtACutIfEitherSideIsFlagged) {
  Mesh hinge = hinged_triangles();
  ASSERT_EQ(cut_edges(hinge, snapshot(hinge.edges())), 1U);
  EXPECT_EQ(split_fans(hinge)->count("fans"), 4U);
  for (const Edge edge : hinge.edges()) {
    Mesh flagged = hinge;
    flagged.value(flagged.add_attribute(kSharp), edge) = true;
    EXPECT_EQ(split_fans(flagged)->count("fans"), is_cut(hinge, edge) ? 6U : 4U);
  }
}

TEST(SplitFans, GivesEachCubeCornerThreeNormals) {
  Mesh cube = bare_cube();
  EXPECT_EQ(split_fans(cube)->count("fans"), 24U);
  EXPECT_EQ(gpu_vertices(cube), 24U);
  EXPECT_EQ(cube.vertex_count(), 8U);
  expect_flat_shading(cube);
  EXPECT_EQ(split_fans(cube, {.cut = true})->count("edges_cut"), 12U);
  EXPECT_EQ(cube.vertex_count(), 24U);
  EXPECT_EQ(std::ranges::count(cube.raw_values(kSharp), true), 24);
  EXPECT_THAT(cube, IsClosed());
}

TEST(SplitFans, IgnoresOldNormalsAndSeamCuts) {
  Mesh cube = seamed_cube();
  cut_edges(cube, snapshot(cube.edges()));
  EXPECT_EQ(split_fans(cube, {.angle = degrees(100)})->count("fans"), 8U);
}

TEST(SplitFans, EndsFansAtFlagsButNotAtOneLoneFlag) {
  Mesh ball = testing::ball(3);
  const std::vector<Edge> spokes = snapshot(ball.edges(*ball.vertices().begin()));
  const auto sharp = ball.add_attribute(kSharp);
  ball.value(sharp, spokes[0]) = true;
  EXPECT_EQ(split_fans(ball)->count("fans"), ball.point_count());
  ball.value(sharp, spokes[2]) = true;
  EXPECT_EQ(split_fans(ball)->count("fans"), ball.point_count() + 1);
}

TEST(SplitFans, TreatsAPrismAtTheThresholdAlikeAllRound) {
  for (const auto& [angle, vertices] : {std::pair{29, 72U}, {30, 48U}, {31, 48U}}) {
    Mesh prism = read_case("smooth_at_threshold.obj");
    ASSERT_OK(split_fans(prism, {.angle = degrees(angle)}));
    EXPECT_EQ(gpu_vertices(prism), vertices) << angle;
  }
}

TEST(SplitFans, LetsASliverOnACreaseJoinNeitherSideToTheOther) {
  Mesh cube = bare_cube();
  ASSERT_OK(triangulate(cube));
  const HalfEdge h = cube.half_edge(*cube.edges().begin());
  const Vec3 on_crease = 0.5 * (cube.position(cube.origin(h)) + cube.position(cube.target(h)));
  const Point poked = poke_face(cube, cube.face(h));
  cube.position(poked) = on_crease;
  ASSERT_OK(split_fans(cube));
  for (const Corner c : cube.corners()) {
    if (face_area(cube, cube.face(c)) > 0) {
      EXPECT_THAT(value_of(cube, kNormal, c), IsWithin(1e-6, face_normal(cube, cube.face(c))));
    }
  }
}

}  // namespace
}  // namespace arris::testing
