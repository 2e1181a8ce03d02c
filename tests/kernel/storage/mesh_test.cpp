#include <arris/edit.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <Eigen/Core>
#include <algorithm>
#include <glm/vec3.hpp>
#include <ranges>

namespace arris::testing {
namespace {

TEST(Handles, RefuseARemovedFaceWhoseSlotIsReused) {
  Mesh mesh = bare_cube();
  const Face old = *mesh.faces().begin();
  const std::vector<Point> points = snapshot(mesh.points(old));
  remove_face(mesh, old);
  const Face added = *add_face(mesh, points);
  EXPECT_EQ(added.index(), old.index());
  EXPECT_FALSE(mesh.contains(old));
  EXPECT_THROW(static_cast<void>(mesh.degree(old)), StaleHandle);
  EXPECT_EQ(mesh.degree(added), 4U);
}

TEST(Handles, RefuseNullAndForeignOnesButWorkOnACopy) {
  const Mesh mesh = bare_cube();
  const Point point = *mesh.points().begin();
  EXPECT_FALSE(bare_cube().contains(point));
  EXPECT_THROW(static_cast<void>(mesh.position(Point{})), StaleHandle);
  Mesh first = mesh;
  Mesh second = mesh;
  EXPECT_EQ(first.position(point), mesh.position(point));
  const Point added = add_point(first, {});
  EXPECT_EQ(add_point(second, {}).index(), added.index());
  EXPECT_FALSE(second.contains(added));
}

TEST(Handles, GoThroughCompactionByItsRemap) {
  Mesh mesh = quad_grid(3);
  const std::vector<Point> points = snapshot(mesh.points());
  const Vec3 last = mesh.position(points.back());
  remove_point(mesh, points.front());
  const Remap remap = compact(mesh);
  EXPECT_EQ(mesh.raw().face_slots(), 8U);
  EXPECT_EQ(mesh.position(remap(points.back())), last);
  EXPECT_FALSE(mesh.contains(points[1]));
  EXPECT_THROW(static_cast<void>(remap(points.front())), StaleHandle);
}

TEST(Walks, WorkWithRangesAndCountACube) {
  const Mesh cube = bare_cube();
  static_assert(std::ranges::forward_range<decltype(cube.faces())>);
  auto upper = cube.points() | std::views::filter([&](Point p) { return cube.position(p).z > 0; });
  EXPECT_EQ(std::ranges::distance(upper), 4);
  EXPECT_EQ(std::ranges::distance(cube.half_edges()), 24);
  for (const Vertex v : cube.vertices()) {
    EXPECT_EQ(std::ranges::distance(cube.faces(v)), 3);
    for (const Vertex neighbor : cube.neighbors(v)) {
      EXPECT_EQ(length(cube.position(neighbor) - cube.position(v)), 2);
    }
  }
  for (const HalfEdge h : cube.half_edges()) {
    EXPECT_EQ(cube.next(cube.prev(h)), h);
  }
}

TEST(Walks, RoundAPointReachAllItsSheets) {
  const Mesh mesh = pinched_tetrahedra();
  const Point pinch = *mesh.points().begin();
  EXPECT_EQ(std::ranges::distance(mesh.vertices(pinch)), 2);
  EXPECT_EQ(std::ranges::distance(mesh.faces(pinch)), 6);
}

TEST(Walks, ThrowWhenTheMeshIsEditedUnderThem) {
  Mesh mesh = bare_cube();
  const auto poke_while_walking = [&] {
    for (const Face face : mesh.faces()) {
      poke_face(mesh, face);
    }
  };
  EXPECT_THROW(poke_while_walking(), StaleHandle);
}

TEST(Vectors, ConvertToAndFromGlmAndEigen) {
  const Vec3 v = {1, 2, 3};
  EXPECT_EQ(v.as<glm::vec3>(), glm::vec3(1, 2, 3));
  EXPECT_EQ(Vec3::from(glm::dvec3(1, 2, 3)), v);
  EXPECT_EQ(v.as<Eigen::Vector3d>().z(), 3);
  EXPECT_EQ(Vec3::from(Eigen::Vector3f(1, 2, 3)), v);
}

}  // namespace
}  // namespace arris::testing
