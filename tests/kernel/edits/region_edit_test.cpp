#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/region_edit.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "support/inspect.h"

namespace arris::testing {
namespace {

Point point_placed_at(const Mesh& mesh, Vec3 place) {
  return *std::ranges::find_if(mesh.points(), [&](Point p) { return mesh.position(p) == place; });
}

void expect_uvs_follow_places(const Mesh& mesh) {
  EXPECT_THAT(mesh, IsValid());
  for (const Corner c : mesh.corners()) {
    const Vec2f uv = value_of(mesh, attributes::kUv, c);
    EXPECT_THAT((Vec3{uv.x, uv.y, mesh.position(c).z}), IsWithin(1e-6, mesh.position(c)));
  }
}

TEST(DissolveEdge, JoinsTwoFacesButNotOneToNothing) {
  const Mesh square = triangle_grid(1);
  for (const Edge edge : square.edges()) {
    Mesh mesh = square;
    const bool is_diagonal = edge_length(mesh, edge) > 1;
    EXPECT_EQ(dissolve_edge(mesh, edge).ok(), is_diagonal);
    EXPECT_EQ(mesh.face_count(), is_diagonal ? 1U : 2U);
    expect_uvs_follow_places(mesh);
  }
}

TEST(DissolvePoint, JoinsItsFacesAndThenTheSidesThatAreLeft) {
  Mesh grid = quad_grid(2);
  ASSERT_OK(dissolve_point(grid, point_placed_at(grid, {0.5, 0.5, 0})));
  EXPECT_EQ(grid.edge_count(), 8U);
  ASSERT_OK(dissolve_point(grid, point_placed_at(grid, {0.5, 0, 0})));
  EXPECT_EQ(grid.point_count(), 7U);
  EXPECT_EQ(area(grid), 1);
  expect_uvs_follow_places(grid);
}

TEST(DissolveFaces, RefusesARingAndChangesNothing) {
  const Mesh before = quad_grid(3);
  Mesh grid = before;
  std::vector<Face> ring = snapshot(grid.faces());
  ring.erase(ring.begin() + 4);
  EXPECT_THAT(dissolve_faces(grid, ring), HasError("loop"));
  EXPECT_THAT(grid, IsIdenticalTo(before));
}

TEST(DetachVertex, PartsTwoSolidsThatTouch) {
  Mesh mesh = pinched_tetrahedra();
  const Point pinch = *mesh.points().begin();
  const Point own = detach_vertex(mesh, mesh.vertex(pinch));
  EXPECT_EQ(mesh.position(own), mesh.position(pinch));
  EXPECT_EQ(topology(mesh).pinched_points, 0U);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(detach_vertex(mesh, mesh.vertex(own)), own);
}

TEST(ExtrudeFaces, PutsWallsOnlyRoundTheRim) {
  Mesh grid = quad_grid(3);
  const std::vector<Face> all = snapshot(grid.faces());
  EXPECT_EQ(extrude_faces(grid, std::span(all).subspan(3, 2), {0, 0, 3}).size(), 6U);
  EXPECT_NEAR(area(grid), 1 + (2 * 3), 1e-12);
  EXPECT_NEAR(topology(grid).open_length, 4, 1e-12);
  expect_uvs_follow_places(grid);
}

TEST(ReplaceFaces, KeepsEdgeValuesAndSewingAndSamplesTheRest) {
  Mesh grid = quad_grid(3);
  const Face middle = snapshot(grid.faces())[4];
  const auto sharp = grid.add_attribute(attributes::kSharp);
  std::ranges::for_each(grid.edges(middle), [&](Edge e) { grid.value(sharp, e) = true; });
  const std::vector<Point> rim = snapshot(grid.points(middle));
  const Point tip = add_point(grid, {0.4, 0.6, 0});
  std::vector<FaceOutline> fan;
  fan.reserve(4);
  for (std::size_t n = 0; n < 4; ++n) {
    fan.push_back({{rim[n], rim[(n + 1) % 4], tip}});
  }
  ASSERT_OK(replace_faces(grid, std::array{middle}, fan));
  EXPECT_EQ(grid.vertex_count(), grid.point_count());
  EXPECT_EQ(grid.edge_count(), 24U + 4U);
  EXPECT_EQ(std::ranges::count_if(grid.edges(), [&](Edge e) { return grid.value(sharp, e); }), 4);
  expect_uvs_follow_places(grid);
}

TEST(SlidePoints, LeavesTheTextureWhereItWas) {
  Mesh grid = quad_grid(2);
  const Point middle = point_placed_at(grid, {0.5, 0.5, 0});
  slide_points(grid, std::array{std::pair{middle, Vec3{0.3, 0.6, 0}}});
  EXPECT_EQ(grid.position(middle), Vec3(0.3, 0.6, 0));
  expect_uvs_follow_places(grid);
}

TEST(RemoveUnusedPoints, RemovesNoOther) {
  Mesh cube = bare_cube();
  const Point stray = add_point(cube, {});
  EXPECT_EQ(remove_unused_points(cube), 1U);
  EXPECT_FALSE(cube.contains(stray));
  EXPECT_THAT(cube, IsClosed());
}

TEST(Revision, GrowsWithTopologyAndRollbackButNotWithValues) {
  Mesh cube = bare_cube();
  const Mesh saved = cube;
  const std::uint64_t first = cube.revision();
  cube.position(*cube.points().begin()) *= 2;
  EXPECT_EQ(cube.revision(), first);
  poke_face(cube, *cube.faces().begin());
  const std::uint64_t second = cube.revision();
  EXPECT_GT(second, first);
  cube = saved;
  EXPECT_GT(cube.revision(), second);
}

}  // namespace
}  // namespace arris::testing
