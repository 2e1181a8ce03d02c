#include <arris/edit.h>
#include <arris/operators/double_side.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/weld.h>

#include <random>

#include "operators/jobs_on_meshes.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using attributes::kUv;

double smallest_angle(const Mesh& mesh) {
  double smallest = 4;
  for (const Corner c : mesh.corners()) {
    const HalfEdge h = mesh.half_edge(c);
    smallest = std::min(smallest,
                        angle_between(mesh.position(mesh.target(h)) - mesh.position(c),
                                      mesh.position(mesh.origin(mesh.prev(h))) - mesh.position(c)));
  }
  return smallest;
}

TEST(Subdivide, FinishesEdgesThatRoundingLeftTooLong) {
  // The base is just four times the limit, and its quarters cannot all be stored.
  std::mt19937 random(3);
  std::uniform_real_distribution<double> place(1, 2);
  int unfinished = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const double left = place(random);
    const double right = left + place(random);
    const double max_edge = (right - left) / 4;
    Mesh mesh = mesh_of({{left, 0}, {right, 0}, {left + 0.4, 0.1}}, {{0, 1, 2}});
    ASSERT_OK(subdivide(mesh, {.max_edge = max_edge}));
    EXPECT_THAT(mesh, IsValid());
    EXPECT_LE(longest_edge(mesh), max_edge);
    const auto is_on_base = [&](Point p) { return mesh.position(p).y == 0; };
    unfinished += std::ranges::count_if(mesh.points(), is_on_base) > 5 ? 1 : 0;
  }
  EXPECT_GT(unfinished, 0);
}

TEST(Subdivide, MatchesHalvingTheLongestEdgeOfTheWholeMesh) {
  Mesh mesh = read_case("subdivide_no_cracks.obj");
  const double angle = smallest_angle(mesh);
  ASSERT_OK(subdivide(mesh, {.max_edge = 1.5}));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_LE(longest_edge(mesh), 1.5);
  EXPECT_EQ(mesh.point_count(), 40U);
  EXPECT_EQ(mesh.edge_count(), 114U);
  EXPECT_EQ(mesh.face_count(), 76U);
  EXPECT_NEAR(area(mesh), 13.64028582, 1e-5);
  EXPECT_NEAR(volume(mesh), 1.5555, 1e-6);
  EXPECT_GE(smallest_angle(mesh), angle / 2);
}

TEST(Subdivide, GivesTheSameTrianglesForALengthAsForAPredicateOnIt) {
  Mesh lumpy = ball(1);
  std::mt19937 random(5);
  for (Vec3& position : lumpy.raw_positions()) {
    position *= std::uniform_real_distribution<double>(1, 2)(random);
  }
  for (const bool is_two_sided : {false, true}) {
    Mesh by_length = lumpy;
    ASSERT_TRUE(!is_two_sided || double_side(by_length).ok());
    Mesh by_predicate = by_length;
    const auto has_long_edge = [](const Mesh& mesh, Face face) {
      return std::ranges::any_of(mesh.edges(face),
                                 [&](Edge e) { return edge_length(mesh, e) > 0.2; });
    };
    ASSERT_OK(subdivide(by_length, {.max_edge = 0.2}));
    ASSERT_OK(subdivide(by_predicate, {.should_split = has_long_edge}));
    EXPECT_THAT(by_predicate, IsValid());
    EXPECT_EQ(by_predicate.point_count(), by_length.point_count());
    EXPECT_EQ(by_predicate.face_count(), by_length.face_count());
    EXPECT_NEAR(smallest_angle(by_predicate), smallest_angle(by_length), 1e-9);
  }
}

TEST(Subdivide, PropagatesAlongASpiralOfEverLongerSpokes) {
  constexpr std::uint32_t kSpokes = 500;
  std::vector<Vec3> positions = {{}};
  std::vector<std::vector<std::uint32_t>> faces;
  for (std::uint32_t n = 1; n <= kSpokes; ++n) {
    positions.push_back((1 + (0.0001 * n)) * Vec3{std::cos(0.01 * n), std::sin(0.01 * n), 0});
    faces.push_back({0, n, n + 1});
  }
  faces.pop_back();
  Mesh spiral = mesh_of(positions, faces);
  const double first = face_area(spiral, *spiral.faces().begin());
  const auto is_first = [&](const Mesh& mesh, Face face) { return face_area(mesh, face) == first; };
  ASSERT_OK(subdivide(spiral, {.should_split = is_first}));
  EXPECT_THAT(spiral, IsValid());
  // Every spoke but the shortest has been halved.
  EXPECT_EQ(
      std::ranges::count_if(spiral.edges(), [&](Edge e) { return edge_length(spiral, e) > 1; }), 1);
}

TEST(Subdivide, KeepsEveryFixturesShapeAndOpensNoCrack) {
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.push_back({"two-sided ball", ball(1)});
  ASSERT_OK(double_side(fixtures.back().mesh));
  fixtures.push_back({"pillow", mesh_of({{0, 0}, {2, 0}, {0, 1}}, {{0, 1, 2}, {2, 1, 0}})});
  for (const auto& [name, original] : fixtures) {
    SCOPED_TRACE(name);
    Mesh by_edge = original;
    Mesh by_area = original;
    ASSERT_OK(subdivide(by_edge, {.max_edge = 0.3}));
    ASSERT_OK(subdivide(by_area, {.max_area = 0.02}));
    EXPECT_LE(longest_edge(by_edge), 0.3);
    for (const Face face : by_area.faces()) {
      EXPECT_LE(face_area(by_area, face), 0.02);
    }
    for (const Mesh* mesh : {&by_edge, &by_area}) {
      EXPECT_THAT(*mesh, IsValid());
      EXPECT_NEAR(area(*mesh), area(original), 1e-9);
      EXPECT_NEAR(volume(*mesh), volume(original), 1e-9);
      EXPECT_NEAR(topology(*mesh).open_length, topology(original).open_length, 1e-9);
    }
    if (area(original) > 1 || name == "pillow") {
      const std::size_t points = by_edge.point_count();
      ASSERT_OK(weld(by_edge, {.distance = 0}));
      EXPECT_TRUE(by_edge.point_count() == points || original.point_count() == 24)
          << "a mate was split at a point of its own";
    }
  }
}

TEST(Subdivide, EndsOnAConeOfEqualEdges) {
  std::vector<Vec3> positions = {{0, 0, 12}, {5, 0},   {4, 3},   {3, 4},  {0, 5},  {-3, 4}, {-4, 3},
                                 {-5, 0},    {-4, -3}, {-3, -4}, {0, -5}, {3, -4}, {4, -3}};
  std::vector<std::vector<std::uint32_t>> faces;
  for (std::uint32_t i = 1; i <= 12; ++i) {
    faces.push_back({0, i, (i % 12) + 1});
  }
  Mesh cone = mesh_of(positions, faces);
  EXPECT_EQ(subdivide(cone, {.max_edge = 12.9})->count("points_added"), 12U);
}

TEST(Subdivide, RefinesWhereAPredicateAsks) {
  Mesh grid = triangle_grid(4);
  remove_face(grid, *grid.faces().begin());
  const auto near_corner = [](const Mesh& mesh, Face face) {
    return face_area(mesh, face) > 0.002 * squared_length(face_center(mesh, face) - Vec3{1.1, 1});
  };
  ASSERT_OK(subdivide(grid, {.should_split = near_corner}));
  EXPECT_TRUE(std::ranges::none_of(grid.faces(), [&](Face f) { return near_corner(grid, f); }));
  EXPECT_GE(smallest_angle(grid), degrees(44.99).radians());
  for (const Corner c : grid.corners()) {
    EXPECT_THAT(grid.position(c),
                IsWithin(1e-6, Vec3{value_of(grid, kUv, c).x, value_of(grid, kUv, c).y}));
  }
}

TEST(Subdivide, PassesSharpFlagsToBothHalves) {
  Mesh cube = bare_cube();
  ASSERT_OK(mark_sharp(cube));
  ASSERT_OK(subdivide(cube, {.max_edge = 0.4}));
  double sharp_length = 0;
  for (const Edge edge : cube.edges()) {
    sharp_length += value_of(cube, attributes::kSharp, edge) ? edge_length(cube, edge) : 0;
  }
  EXPECT_DOUBLE_EQ(sharp_length, 24);
}

TEST(Subdivide, KeepsSidesFlatOnlyWithEdgeNormals) {
  for (const NewNormals mode : {NewNormals::edge, NewNormals::interpolate}) {
    Mesh cube = bare_cube();
    ASSERT_OK(normals(cube));
    ASSERT_OK(subdivide(cube, {.max_edge = 1.2, .normals = mode}));
    const Point inside = *std::ranges::find(cube.points(), Vec3{0.5, 0.5, 1},
                                            [&](Point p) { return cube.position(p); });
    const Vec3 halfway = normalized(Vec3{0, 0, 1} + normalized(Vec3{1, 1, 1}));
    EXPECT_THAT(value_of(cube, attributes::kDisplacementNormal, inside),
                IsWithin(1e-6, mode == NewNormals::edge ? Vec3{0, 0, 1} : halfway));
  }
}

TEST(Subdivide, RefusesWhatCannotBeDone) {
  Mesh cube = bare_cube();
  const Mesh before = cube;
  EXPECT_THAT(subdivide(cube, {}), HasError("give a longest edge"));
  EXPECT_THAT(subdivide(cube, {.max_edge = -1}), HasError("above 0"));
  EXPECT_THAT(subdivide(cube, {.max_edge = 1e-5}), HasError("max-faces"));
  EXPECT_THAT(subdivide(cube, {.max_area = 1e-10}), HasError("max-faces"));
  EXPECT_THAT(subdivide(cube, {.max_edge = 1e-16}), HasError("finer than these coordinates"));
  EXPECT_THAT(cube, IsIdenticalTo(before));
  const auto always = [](const Mesh& /*mesh*/, Face /*face*/) { return true; };
  EXPECT_THAT(subdivide(cube, {.max_faces = 50, .should_split = always}), HasError("max-faces"));
  EXPECT_THAT(cube, IsClosed());
}

TEST(Subdivide, ACurveRoundsASphereAndLeavesACube) {
  const auto worst_error = [](const Mesh& mesh) {
    double worst = 0;
    for (const Point point : mesh.points()) {
      worst = std::max(worst, std::abs(length(mesh.position(point)) - 1));
    }
    return worst;
  };
  EXPECT_GT(worst_error(after({}, {"icosphere:level=1", "subdivide:max-edge=3%"})), 0.06);
  EXPECT_LT(worst_error(after({}, {"icosphere:level=1", "subdivide:max-edge=3%:curve=1"})), 0.01);
  EXPECT_LT(furthest_from(after({}, {"cube"}),
                          after({}, {"cube", "subdivide:max-edge=10%:curve=1"}), anywhere),
            1e-12);
}

TEST(Subdivide, ACurveOpensNoHardEdgeOrSeamEvenIfUnwelded) {
  Workshop shop;
  const Mesh can =
      after(shop.run(shop.run(Asset{}, "glb", {"cylinder:segments=8:radius=1:height=1"}).file,
                     "obj", {"subdivide:max-edge=3%:curve=1"})
                .mesh,
            {"weld"});
  EXPECT_THAT(can, IsClosed());
  EXPECT_NEAR(volume(can), degrees(180).radians(), 0.05);
}

TEST(Subdivide, MorphTargetsCurveToo) {
  Mesh sphere = after({}, {"icosphere:level=1"});
  const auto offsets = sphere.add_attribute(
      AttributeKey<Point, Vec3f>{"morph0.position", {Interpolation::linear, Meaning::offset}});
  sphere.add_attribute(AttributeKey<Corner, Vec3f>{
      "morph0.normal", {Interpolation::linear, Meaning::normal_offset}});
  for (const Point point : sphere.points()) {
    sphere.value(offsets, point) = Vec3f::from(sphere.position(point));
  }
  sphere = after(sphere, {"subdivide:max-edge=5%:curve=1"});
  for (const Point point : sphere.points()) {
    ASSERT_NEAR(length(sphere.position(point) + Vec3::from(sphere.value(offsets, point))), 2, 0.02);
  }
}

}  // namespace
}  // namespace arris::testing
