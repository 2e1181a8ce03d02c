// subdivide, displace and split-seams.

#include <arris/buffers.h>
#include <arris/edit.h>
#include <arris/operators/displace.h>
#include <arris/operators/double_side.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/weld.h>

#include <numbers>
#include <random>

#include "inspect.h"

namespace arris {
namespace {

using attributes::kUv;
using testing::HasError;
using testing::IsClosed;
using testing::IsIdenticalTo;
using testing::IsValid;
using testing::IsWithin;
using testing::longest_edge;
using testing::read_case;
using testing::value_of;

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

TEST(Subdivide, KeepsEveryFixturesShapeAndOpensNoCrack) {
  std::vector<testing::Fixture> fixtures = testing::all_fixtures();
  fixtures.push_back({"two-sided ball", testing::ball(1)});
  ASSERT_OK(double_side(fixtures.back().mesh));
  fixtures.push_back(
      {"pillow", testing::mesh_of({{0, 0}, {2, 0}, {0, 1}}, {{0, 1, 2}, {2, 1, 0}})});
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
  Mesh cone = testing::mesh_of(positions, faces);
  EXPECT_EQ(subdivide(cone, {.max_edge = 12.9})->count("points_added"), 12U);
}

TEST(Subdivide, RefinesWhereAPredicateAsks) {
  Mesh grid = testing::triangle_grid(4);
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
  Mesh cube = testing::bare_cube();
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
    Mesh cube = testing::bare_cube();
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
  Mesh cube = testing::bare_cube();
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

TEST(Displace, MovesAWeldedCubesCornersAlongTheirDiagonals) {
  Mesh cube = read_case("displace_split_cube.obj");
  Mesh torn = cube;
  EXPECT_EQ(displace(torn, {.amount = 0.1})->warnings.size(), 1U);
  const Mesh before = cube;
  const Remap remap = weld(cube)->remap;
  EXPECT_TRUE(displace(cube, {.amount = 0.8660254038})->warnings.empty());
  EXPECT_THAT(cube, IsClosed());
  EXPECT_EQ(cube.point_count(), 8U);
  EXPECT_NEAR(area(cube), 54, 5e-5);
  EXPECT_NEAR(volume(cube), 27, 2e-5);
  for (const Corner c : before.corners()) {
    EXPECT_EQ(value_of(cube, kUv, remap(c)), value_of(before, kUv, c));
  }
}

TEST(Displace, AppliesAmountBiasAndBand) {
  Mesh grid = testing::quad_grid(4);
  const HeightFunction ramp = [](Vec3 position, Vec3 /*normal*/) { return position.x; };
  ASSERT_OK(displace(grid, ramp, {.amount = 2, .bias = -0.5, .band = Band{0.25, 0.5}}));
  for (const Point p : grid.points()) {
    const Vec3 at = grid.position(p);
    EXPECT_NEAR(at.z, at.x == 0.25 || at.x == 0.5 ? 1.5 : -0.5, 1e-6);
  }
}

TEST(Displace, SamplesAnImageByUvOrFromThreeSides) {
  const Image stripes{2, 1, 1, {65535, 0}};
  Mesh by_uv = testing::quad_grid(4);
  Mesh by_axes = by_uv;
  by_axes.remove_attribute(by_axes.find_attribute(kUv));
  EXPECT_THAT(displace(by_axes, HeightMap{stripes}, {.amount = 1}), HasError("no UVs"));
  ASSERT_OK(displace(by_uv, HeightMap{stripes}, {.amount = 1}));
  ASSERT_OK(displace(by_axes, HeightMap{stripes, MapProjection::triplanar, 1}, {.amount = 1}));
  for (const Point p : by_uv.points()) {
    const double x = by_uv.position(p).x;
    EXPECT_NEAR(by_uv.position(p).z, 0.5 + (0.5 * std::sin(2 * std::numbers::pi * x)), 1e-6);
    EXPECT_THAT(by_axes.position(p), IsWithin(1e-6, by_uv.position(p)));
  }
}

TEST(Displace, RecomputesOrKeepsShadingNormals) {
  for (const StaleNormals mode : {StaleNormals::recompute, StaleNormals::keep}) {
    Mesh grid = testing::quad_grid(2);
    ASSERT_OK(normals(grid));
    ASSERT_OK(displace(grid, [](Vec3 p, Vec3 /*normal*/) { return p.x; },
                       {.amount = 1, .normals = mode}));
    EXPECT_THAT(value_of(grid, attributes::kNormal, *grid.corners().begin()),
                IsWithin(1e-6, normalized(Vec3{mode == StaleNormals::keep ? 0.0 : -1.0, 0, 1})));
  }
}

TEST(Displace, MovesNothingIfAHeightIsNotANumber) {
  Mesh ball = testing::ball(1);
  ASSERT_OK(normals(ball));
  const Mesh before = ball;
  EXPECT_THAT(displace(ball, [](Vec3 p, Vec3 /*normal*/) { return std::sqrt(p.x); }, {.amount = 1}),
              HasError("not a finite number"));
  EXPECT_THAT(displace(ball, Fbm{.octaves = 0}, {.amount = 1}), HasError("octaves"));
  EXPECT_THAT(displace(ball, Fbm{.frequency = -1}, {.amount = 1}), HasError("frequency"));
  EXPECT_THAT(ball, IsIdenticalTo(before));
}

TEST(Displace, UsesTheNoiseThatCallersCanSample) {
  Mesh grid = testing::quad_grid(20);
  const Fbm noise{.frequency = 3, .seed = 9};
  ASSERT_OK(displace(grid, noise, {.amount = 1}));
  for (const Point p : grid.points()) {
    const Vec3 at = grid.position(p);
    EXPECT_EQ(at.z, noise({at.x, at.y, 0}));
  }
}

TEST(Noise, IsBoundedSmoothCentredAndSeeded) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> coordinate(-50, 50);
  double sum = 0;
  double squares = 0;
  double across_seeds = 0;
  for (int i = 0; i < 20000; ++i) {
    const Vec3 p = {coordinate(random), coordinate(random), coordinate(random)};
    const double value = gradient_noise(p);
    ASSERT_LE(std::abs(value), 1);
    ASSERT_NEAR(gradient_noise(p + Vec3{0.01, 0.01, 0.01}), value, 0.06);
    sum += value;
    squares += value * value;
    across_seeds += value * gradient_noise(p, 1);
  }
  EXPECT_NEAR(sum / 20000, 0, 0.01);
  EXPECT_GT(squares / 20000, 0.04);
  EXPECT_LT(std::abs(across_seeds / squares), 0.05);
  EXPECT_EQ(gradient_noise({3, -4, 5}), 0);
}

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
  Mesh cube = testing::seamed_cube();
  ASSERT_OK(split_seams(cube));
  EXPECT_THAT(cube, IsClosed());
  for (const Corner c : cube.corners()) {
    EXPECT_EQ(value_of(cube, kUv, c), value_of(cube, kUv, *cube.corners(cube.vertex(c)).begin()));
  }
  Mesh grid = testing::quad_grid(3);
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
  Mesh rough = testing::ball(2);
  ASSERT_OK(displace(rough, Fbm{}, {.amount = 0.1}));
  ASSERT_OK(transform(rough, {.rotate = {20, 30, 40}}));
  Mesh diagonal = testing::bare_cube();
  ASSERT_OK(triangulate(diagonal));
  for (Mesh mesh : {rough, diagonal, testing::bare_cube()}) {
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
}  // namespace arris
