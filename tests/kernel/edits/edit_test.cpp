#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>

namespace arris::testing {
namespace {

Point point_at(const Mesh& mesh, Vec3 place) {
  return *std::ranges::find(mesh.points(), place, [&](Point p) { return mesh.position(p); });
}

HalfEdge side(const Mesh& mesh, Vec3 from, Vec3 to) {
  return find_half_edge(mesh, point_at(mesh, from), point_at(mesh, to));
}

/// The grids' UVs are their x and y.
void expect_uvs_follow_positions(const Mesh& mesh) {
  const auto uv = mesh.find_attribute(attributes::kUv);
  for (const Corner c : mesh.corners()) {
    EXPECT_THAT(mesh.position(c), IsWithin(1e-6, Vec3{mesh.value(uv, c).x, mesh.value(uv, c).y}));
  }
}

TEST(AddFace, SewsAHoleShutAndRefusesADegenerateFace) {
  Mesh mesh = bare_cube();
  const std::vector<Point> points = snapshot(mesh.points(*mesh.faces().begin()));
  remove_face(mesh, *mesh.faces().begin());
  ASSERT_EQ(open_borders(mesh).size(), 1U);
  EXPECT_EQ(open_borders(mesh).front().size(), 4U);
  EXPECT_FALSE(add_face(mesh, {points[0], points[1], points[0]}).ok());
  ASSERT_OK(add_face(mesh, points));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.edge_count(), 12U);
  EXPECT_EQ(mesh.vertex_count(), 8U);
}

TEST(SplitEdge, SplitsAllMatesAtOnePointAndPassesOnTheFlag) {
  Mesh mesh = three_fins();
  const std::vector<Point> p = snapshot(mesh.points());
  const Edge spine = mesh.edge(find_half_edge(mesh, p[0], p[1]));
  EXPECT_EQ(mates(mesh, spine).size(), 2U);
  EXPECT_TRUE(is_cut(mesh, spine));
  EXPECT_FALSE(across(mesh, mesh.half_edge(spine)));
  const auto sharp = mesh.add_attribute(attributes::kSharp);
  mesh.value(sharp, spine) = true;
  const Point middle = split_edge(mesh, spine);
  EXPECT_EQ(mesh.position(middle), 0.5 * (mesh.position(p[0]) + mesh.position(p[1])));
  EXPECT_EQ(mesh.face_count(), 6U);
  EXPECT_EQ(topology(mesh).non_manifold_edges, 2U);
  EXPECT_EQ(std::ranges::count(mesh.raw_values(sharp), true), 2);
}

TEST(Edits, CarryUvs) {
  Mesh mesh = triangle_grid(4);
  split_edge(mesh, side(mesh, {0, 0}, {0.25, 0}), 0.3);
  poke_face(mesh, snapshot(mesh.faces()).back());
  ASSERT_OK(flip_edge(mesh, mesh.edge(side(mesh, {0.5, 0.75}, {0.75, 0.75}))));
  ASSERT_OK(collapse_edge(mesh, side(mesh, {0.5, 0.25}, {0.75, 0.25}), 0.4));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_NEAR(area(mesh), 1, 1e-12);
  expect_uvs_follow_positions(mesh);
}

TEST(Edits, RefuseWithAReasonAndChangeNothing) {
  Mesh mesh = tetrahedron();
  const Mesh before = mesh;
  const Edge edge = *mesh.edges().begin();
  EXPECT_THAT(flip_edge(mesh, edge), HasError("cannot flip"));
  EXPECT_THAT(collapse_edge(mesh, mesh.half_edge(edge)), HasError("cannot collapse"));
  EXPECT_THAT(sew_edges(mesh, edge, edge), HasError("must be borders"));
  const std::vector<Corner> corners = snapshot(mesh.corners(*mesh.faces().begin()));
  EXPECT_THAT(split_face(mesh, corners[0], corners[1]), HasError("fewer than three"));
  EXPECT_THAT(merge_points(mesh, std::vector<PointIndex>{{1}, {2}, {2}, {3}}), HasError("point 0"));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
}

TEST(CollapseEdge, RefusesToPutOneFaceOnBothSidesOfAnEdge) {
  // The polygon visits point 2 twice, and between those visits goes all round the triangle.
  Mesh mesh = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 2, 0}, {1, 2, 0}},
                      {{0, 1, 2}, {2, 1, 0, 2, 3, 4}});
  EXPECT_THAT(collapse_edge(mesh, side(mesh, {0, 0}, {1, 0})), HasError("both sides"));
}

TEST(CutAndSew, LeaveTheSurfaceClosedAndCrossable) {
  Mesh cube = bare_cube();
  const auto [a, b] = *cut_edge(cube, *cube.edges().begin());
  EXPECT_EQ(cube.vertex_count(), 8U);
  EXPECT_EQ(across(cube, cube.half_edge(a)), cube.half_edge(b));
  EXPECT_FALSE(is_open(cube, a));
  ASSERT_OK(sew_edges(cube, a, b));
  EXPECT_EQ(cut_edges(cube, snapshot(cube.edges())), 12U);
  EXPECT_EQ(cube.vertex_count(), 24U);
  EXPECT_EQ(topology(cube).euler_characteristic(), 2);
  EXPECT_THAT(cube, IsClosed());
}

}  // namespace
}  // namespace arris::testing
