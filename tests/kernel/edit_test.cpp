// Building meshes, editing them and measuring them.

#include <arris/buffers.h>
#include <arris/edit.h>
#include <arris/image.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/polygon.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <algorithm>
#include <numbers>
#include <random>

namespace arris {
namespace {

using testing::HasError;
using testing::IsClosed;
using testing::IsValid;
using testing::IsWithin;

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

TEST(FromBuffers, CutsWhatIsNotManifoldAndRefusesNoFace) {
  const Topology fins = topology(testing::three_fins());
  EXPECT_EQ(fins.faces, 3U);
  EXPECT_EQ(fins.non_manifold_edges, 1U);
  EXPECT_EQ(fins.open_edges, 6U);
  EXPECT_EQ(topology(testing::misoriented_cube()).misoriented_edges, 4U);
  EXPECT_EQ(pinched_points(testing::pinched_tetrahedra()).size(), 1U);
  for (const auto& [name, mesh] : testing::all_fixtures()) {
    EXPECT_THAT(mesh, IsValid()) << name;
  }
}

TEST(FromBuffers, DropsOnlyFacesWithoutThreeDistinctPoints) {
  const std::vector<Vec3f> positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const std::vector<std::uint32_t> indices = {0, 1, 0, 0, 1, 1, 2};
  const std::vector<std::uint32_t> sizes = {3, 4};
  BufferMap map;
  const Mesh mesh =
      *from_buffers({.float_positions = positions, .indices = indices, .face_sizes = sizes}, &map);
  EXPECT_EQ(map.dropped_faces, 1U);
  EXPECT_FALSE(map.faces[0]);
  EXPECT_EQ(mesh.raw().point(map.corners[6]).value, 2U);
  EXPECT_EQ(area(mesh), 0.5);
}

TEST(FromBuffers, NamesWhatIsWrongWithItsInput) {
  std::vector<Vec3> positions(3);
  const std::vector<std::uint32_t> far = {0, 1, 7};
  const std::vector<Vec2f> uvs(2);
  EXPECT_THAT(from_buffers({.positions = positions, .indices = far}),
              HasError("index 7 at corner 2"));
  EXPECT_THAT(from_buffers({.positions = positions, .face_sizes = far}), HasError("add up to 8"));
  EXPECT_THAT(from_buffers({.positions = positions, .uvs = uvs}), HasError("2 uvs for 3"));
  positions[1].z = INFINITY;
  EXPECT_THAT(from_buffers({.positions = positions}), HasError("position 1 is not a finite"));
}

TEST(ToBuffers, MakesAVertexPerDistinctCornerAndMapsBack) {
  EXPECT_EQ(to_buffers(testing::bare_cube()).positions.size(), 8U);
  const Mesh cube = testing::seamed_cube();
  const Buffers buffers = to_buffers(cube, {.origin = {1, 1, 1}});
  ASSERT_EQ(buffers.positions.size(), 24U);
  for (std::size_t i = 0; i < buffers.indices.size(); ++i) {
    const std::uint32_t vertex = buffers.indices[i];
    EXPECT_THAT(cube.raw().position(buffers.source_points[vertex]) - (Vec3{1, 1, 1}),
                IsWithin(0, buffers.positions[vertex]));
    EXPECT_THAT(face_normal(cube, cube.handle(buffers.source_faces[i / 3])),
                IsWithin(0, buffers.normals[vertex]));
  }
  EXPECT_DOUBLE_EQ(volume(*from_buffers(buffers.view())), 8);
}

TEST(Polygon, TrianglesCoverRandomStarsExactly) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> radius(0.1, 1);
  for (const int size : {4, 5, 9, 40, 700}) {
    std::vector<Vec3> star;
    for (int i = 0; i < size; ++i) {
      const double turn = 2 * std::numbers::pi * i / size;
      star.push_back(radius(random) * Vec3{0, std::cos(turn), std::sin(turn)});
    }
    double expected = 0;
    for (int i = 0; i < size; ++i) {
      expected += cross(star[i], star[(i + 1) % size]).x;
    }
    std::vector<CornerTriple> triangles;
    triangulate_polygon(star, triangles);
    ASSERT_EQ(triangles.size(), star.size() - 2);
    double covered = 0;
    for (const auto& [a, b, c] : triangles) {
      covered += length(cross(star[b] - star[a], star[c] - star[a]));
    }
    EXPECT_NEAR(covered, expected, 1e-12) << size;
  }
}

TEST(AddFace, SewsAHoleShutAndRefusesADegenerateFace) {
  Mesh mesh = testing::bare_cube();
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
  Mesh mesh = testing::three_fins();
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
  Mesh mesh = testing::triangle_grid(4);
  split_edge(mesh, side(mesh, {0, 0}, {0.25, 0}), 0.3);
  poke_face(mesh, snapshot(mesh.faces()).back());
  ASSERT_OK(flip_edge(mesh, mesh.edge(side(mesh, {0.5, 0.75}, {0.75, 0.75}))));
  ASSERT_OK(collapse_edge(mesh, side(mesh, {0.5, 0.25}, {0.75, 0.25}), 0.4));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_NEAR(area(mesh), 1, 1e-12);
  expect_uvs_follow_positions(mesh);
}

TEST(Edits, RefuseWithAReasonAndChangeNothing) {
  Mesh mesh = testing::tetrahedron();
  const Mesh before = mesh;
  const Edge edge = *mesh.edges().begin();
  EXPECT_THAT(flip_edge(mesh, edge), HasError("cannot flip"));
  EXPECT_THAT(collapse_edge(mesh, mesh.half_edge(edge)), HasError("cannot collapse"));
  EXPECT_THAT(sew_edges(mesh, edge, edge), HasError("must be borders"));
  const std::vector<Corner> corners = snapshot(mesh.corners(*mesh.faces().begin()));
  EXPECT_THAT(split_face(mesh, corners[0], corners[1]), HasError("fewer than three"));
  EXPECT_THAT(merge_points(mesh, std::vector<PointIndex>{{1}, {2}, {2}, {3}}), HasError("point 0"));
  EXPECT_THAT(mesh, testing::IsIdenticalTo(before));
}

TEST(CollapseEdge, RefusesToPutOneFaceOnBothSidesOfAnEdge) {
  // The polygon visits point 2 twice, and between those visits goes all round the triangle.
  Mesh mesh = testing::mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 2, 0}, {1, 2, 0}},
                               {{0, 1, 2}, {2, 1, 0, 2, 3, 4}});
  EXPECT_THAT(collapse_edge(mesh, side(mesh, {0, 0}, {1, 0})), HasError("both sides"));
}

TEST(CutAndSew, LeaveTheSurfaceClosedAndCrossable) {
  Mesh cube = testing::bare_cube();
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

TEST(Transform, AMirrorKeepsOutsideOutsideAndNegatesTangentSigns) {
  Mesh cube = testing::seamed_cube();
  const auto normal = cube.find_attribute(attributes::kNormal);
  const auto tangent = cube.add_attribute(attributes::kTangent);
  for (const Corner c : cube.corners()) {
    const Vec3f along = perpendicular(cube.value(normal, c));
    cube.value(tangent, c) = {along.x, along.y, along.z, 1};
  }
  apply_transform(cube, Transform::scale({-1, 2, 3}) * Transform::rotate({1, 2, 0}, degrees(40)));
  EXPECT_NEAR(volume(cube), 48, 1e-9);
  for (const Corner c : cube.corners()) {
    EXPECT_THAT(cube.value(normal, c), IsWithin(1e-6, face_normal(cube, cube.face(c))));
    EXPECT_NEAR(dot(cube.value(tangent, c).xyz(), cube.value(normal, c)), 0, 1e-6);
    EXPECT_EQ(cube.value(tangent, c).w, -1);
  }
}

TEST(Transform, MovesMorphOffsetsWithoutTheTranslation) {
  Mesh mesh = testing::tetrahedron();
  const auto offset = mesh.add_attribute(
      AttributeKey<Point, Vec3f>{"morph0.position", {{}, Meaning::offset}, {1, 0, 0}});
  apply_transform(mesh,
                  Transform::translate({5, 5, 5}) * Transform::rotate({0, 0, 1}, degrees(90)));
  EXPECT_EQ(mesh.value(offset, *mesh.points().begin()), (Vec3f{0, 1, 0}));
  EXPECT_EQ(bounds(mesh).min, (Vec3{4, 5, 5}));
}

TEST(Append, KeepsHandlesAndFillsMissingAttributes) {
  Mesh mesh = testing::tetrahedron();
  const Face face = *mesh.faces().begin();
  ASSERT_OK(append(mesh, testing::seamed_cube()));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_NEAR(volume(mesh), 8 + (1.0 / 6), 1e-12);
  EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kMaterial), face), -1);
  Mesh other;
  other.add_attribute(AttributeKey<Face, float>{"material"});
  EXPECT_THAT(append(mesh, other), HasError("material"));
}

TEST(Measures, MatchAnLShapedPrism) {
  const Mesh prism = testing::l_prism();
  EXPECT_DOUBLE_EQ(area(prism), 14);
  EXPECT_DOUBLE_EQ(volume(prism), 3);
  EXPECT_EQ(topology(prism).triangles, 20U);
  EXPECT_DOUBLE_EQ(percent(50).resolve(prism), 1.5);
  EXPECT_DOUBLE_EQ(topology(testing::quad_grid(3)).open_length, 4);
}

TEST(Image, SamplesBilinearlyFromTheBottomLeftAndRepeats) {
  const Image image{2, 2, 1, {0, 0, 65535, 0}};
  EXPECT_FLOAT_EQ(image.sample(0.25, 0.25).x, 1);
  EXPECT_FLOAT_EQ(image.sample(0.5, 0.25).x, 0.5);
  EXPECT_FLOAT_EQ(image.sample(-0.75, 3.25).x, 1);
  EXPECT_FLOAT_EQ(image.sample(0.25, 0.75).x, 0);
}

}  // namespace
}  // namespace arris
