#include <arris/edit.h>
#include <arris/operators/double_side.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>

#include <numeric>
#include <random>

#include "operators/shading/shading_checks.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using attributes::kDisplacementNormal;
using attributes::kNormal;
using attributes::kTangent;

TEST(Normals, DoNotDependOnHowACubeIsTriangulatedCutOrScaled) {
  for (const double scale : {1e-25, 1.0, 1e25}) {
    for (int variant = 0; variant < 3; ++variant) {
      Mesh cube = bare_cube();
      ASSERT_OK(transform(cube, {.scale = {scale, scale, scale}}));
      if (variant > 0) {
        ASSERT_OK(triangulate(cube));
      }
      if (variant > 1) {
        cut_edges(cube, snapshot(cube.edges()));
      }
      ASSERT_OK(normals(cube));
      for (const Corner c : cube.corners()) {
        const Vec3 expected = normalized(cube.position(c));
        EXPECT_THAT(value_of(cube, kDisplacementNormal, cube.point(c)), IsWithin(1e-6, expected));
        EXPECT_THAT(value_of(cube, kNormal, c), IsWithin(1e-6, expected));
      }
    }
  }
}

TEST(Normals, UseTheReflexAngleAtAConcaveCorner) {
  // At each end of the prism's inner edge, the cap spans 270 degrees and each wall 90.
  Mesh prism = l_prism();
  ASSERT_OK(normals(prism));
  const auto leans_to_cap = [&](Point p) {
    return std::abs(std::abs(value_of(prism, kDisplacementNormal, p).z) - (3 / std::sqrt(11))) <
           1e-6;
  };
  EXPECT_EQ(std::ranges::count_if(prism.points(), leans_to_cap), 2);
}

TEST(Normals, DoNotDependOnTheOrderOfPointsAndFaces) {
  const Mesh ball = testing::ball(6);
  std::mt19937 random(5);
  std::vector<std::uint32_t> places(ball.point_count());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::shuffle(places, random);
  std::vector<Vec3> positions(places.size());
  for (const PointIndex p : ball.raw().points()) {
    positions[places[p.value]] = ball.raw().position(p);
  }
  std::vector<std::vector<std::uint32_t>> faces;
  for (const FaceIndex face : ball.raw().faces()) {
    faces.emplace_back();
    for (const PointIndex p : ball.raw().points(face)) {
      faces.back().push_back(places[p.value]);
    }
  }
  std::ranges::shuffle(faces, random);
  Mesh ordered = ball;
  Mesh scattered = mesh_of(positions, faces);
  ASSERT_OK(normals(ordered));
  ASSERT_OK(normals(scattered));
  const auto expected = ordered.raw_values(attributes::kDisplacementNormal);
  const auto found = scattered.raw_values(attributes::kDisplacementNormal);
  for (const PointIndex p : ball.raw().points()) {
    ASSERT_THAT(found[{places[p.value]}], IsWithin(1e-6, expected[p]));
    ASSERT_THAT(expected[p], IsWithin(0.01, ball.raw().position(p)));
  }
}

// Large enough for several runs of faces, whose shared rows of points get terms from two.
TEST(Normals, WeighByAngleAllOverALargeTerrainOnAnyThreads) {
  constexpr std::uint32_t kSide = 160;
  std::vector<Vec3> positions;
  std::vector<std::vector<std::uint32_t>> faces;
  for (std::uint32_t y = 0, p = 0; y < kSide; ++y) {
    for (std::uint32_t x = 0; x < kSide; ++x, ++p) {
      // A height of this form leaves every cell flat.
      positions.push_back({1.0 * x, 1.0 * y, std::sin(x) + std::cos(2 * y)});
      if (x > 0 && y > 0 && x % 7 == 0) {
        faces.push_back({p, p - 1, p - 1 - kSide, p - kSide});
      } else if (x > 0 && y > 0) {
        faces.insert(faces.end(), {{p, p - 1, p - 1 - kSide}, {p, p - 1 - kSide, p - kSide}});
      }
    }
  }
  std::vector<Vec3> sums(positions.size());
  for (const std::vector<std::uint32_t>& face : faces) {
    for (std::size_t k = 0, size = face.size(); k < size; ++k) {
      const Vec3 ahead = positions[face[(k + 1) % size]] - positions[face[k]];
      const Vec3 behind = positions[face[(k + size - 1) % size]] - positions[face[k]];
      sums[face[k]] += angle_between(ahead, behind) * normalized(cross(ahead, behind));
    }
  }
  Mesh alone = mesh_of(positions, faces);
  Mesh shared = alone;
  ASSERT_OK(normals(alone, {}, {.threads = 1}));
  ASSERT_OK(normals(shared, {}, {.threads = 3}));
  EXPECT_THAT(shared, IsIdenticalTo(alone));
  const auto found = alone.raw_values(kDisplacementNormal);
  for (const PointIndex p : alone.raw().points()) {
    ASSERT_THAT(found[p], IsWithin(1e-6, normalized(sums[p.value]))) << p.value;
  }
}

TEST(Normals, AreTheSameAtPointsWithOrWithoutShading) {
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.push_back({"a ball with some quads", ball(2)});
  Mesh& mixed = fixtures.back().mesh;
  split_edge(mixed, *mixed.edges().begin(), Triangles::make_quads);
  add_point(mixed, {5, 5, 5});
  for (Fixture& fixture : fixtures) {
    SCOPED_TRACE(fixture.name);
    Mesh both = fixture.mesh;
    ASSERT_OK(normals(both));
    ASSERT_OK(normals(fixture.mesh, {.purpose = NormalsFor::displacement}));
    for (const Point p : both.points()) {
      EXPECT_THAT(value_of(fixture.mesh, kDisplacementNormal, p),
                  IsWithin(1e-6, value_of(both, kDisplacementNormal, p)));
    }
  }
}

TEST(Normals, WeighByAreaOrAlike) {
  // A triangle of area 1 facing z, and a quad of area 3 facing y.
  Mesh mesh =
      mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {1, 0, 3}}, {{0, 1, 2}, {1, 0, 3, 4}});
  const Point shared = *mesh.points().begin();
  ASSERT_OK(normals(mesh, {.weight = NormalWeight::area, .purpose = NormalsFor::displacement}));
  EXPECT_THAT(value_of(mesh, kDisplacementNormal, shared),
              IsWithin(1e-6, normalized(Vec3{0, 3, 1})));
  EXPECT_FALSE(mesh.find_attribute(kNormal));
  ASSERT_OK(normals(mesh, {.weight = NormalWeight::uniform}));
  EXPECT_THAT(value_of(mesh, kDisplacementNormal, shared),
              IsWithin(1e-6, normalized(Vec3{0, 1, 1})));
}

TEST(Normals, AreUnitVectorsBesideFacesWithNoArea) {
  Mesh mesh = read_case("normals_zero_area.obj");
  ASSERT_OK(normals(mesh));
  EXPECT_EQ(mesh.face_count(), 5U);
  EXPECT_DOUBLE_EQ(area(mesh), 1);
  for (const Corner c : mesh.corners()) {
    const Vec3f normal = value_of(mesh, kDisplacementNormal, mesh.point(c));
    EXPECT_FLOAT_EQ(length(normal), 1);
    EXPECT_FLOAT_EQ(length(value_of(mesh, kNormal, c)), 1);
    if (mesh.point(c).index().value < 4) {
      EXPECT_THAT(normal, IsWithin(1e-6, Vec3{0, 0, 1}));
    }
  }
}

TEST(Normals, GiveADoubleSidedSheetOneDirectionAndTwoShadings) {
  Mesh sheet = triangle_grid(2);
  ASSERT_OK(transform(sheet, {.rotate = {0, 90, 0}}));
  ASSERT_OK(double_side(sheet));
  ASSERT_OK(normals(sheet));
  for (const Point p : sheet.points()) {
    EXPECT_THAT(value_of(sheet, kDisplacementNormal, p), IsWithin(1e-6, Vec3{1, 0, 0}));
  }
  expect_flat_shading(sheet);
}

TEST(Normals, KeepTheBreaksInOldNormalsAndAtFlags) {
  Mesh shaded = seamed_cube();
  ASSERT_OK(normals(shaded));
  expect_flat_shading(shaded);
  Mesh flagged = bare_cube();
  ASSERT_OK(mark_sharp(flagged));
  ASSERT_OK(normals(flagged));
  expect_flat_shading(flagged);
}

TEST(RefreshShading, FollowsMovedPointsWithOrWithoutUvs) {
  for (const bool keeps_uvs : {true, false}) {
    Mesh grid = quad_grid(2);
    ASSERT_OK(tangents(grid));
    if (!keeps_uvs) {
      grid.remove_attribute(grid.find_attribute(attributes::kUv));
    }
    for (const Point p : grid.points()) {
      grid.position(p).z = grid.position(p).x;
    }
    ASSERT_OK(refresh_shading(grid));
    expect_flat_shading(grid);
    for (const Corner c : grid.corners()) {
      EXPECT_THAT(value_of(grid, kTangent, c).xyz(), IsWithin(1e-6, normalized(Vec3{1, 0, 1})));
    }
  }
}

}  // namespace
}  // namespace arris::testing
