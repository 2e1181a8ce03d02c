// normals, mark-sharp, split-fans and tangents.

#include <arris/buffers.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/operators/double_side.h>
#include <arris/operators/flip.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>

#include <numeric>
#include <random>

#include "inspect.h"

namespace arris {
namespace {

using attributes::kDisplacementNormal;
using attributes::kNormal;
using attributes::kSharp;
using attributes::kTangent;
using testing::HasError;
using testing::IsClosed;
using testing::IsWithin;
using testing::read_case;
using testing::value_of;

std::size_t gpu_vertices(const Mesh& mesh) { return to_buffers(mesh).positions.size(); }

void expect_flat_shading(const Mesh& mesh) {
  for (const Corner c : mesh.corners()) {
    EXPECT_THAT(value_of(mesh, kNormal, c), IsWithin(1e-6, face_normal(mesh, mesh.face(c))));
  }
}

TEST(Normals, DoNotDependOnHowACubeIsTriangulatedCutOrScaled) {
  for (const double scale : {1e-25, 1.0, 1e25}) {
    for (int variant = 0; variant < 3; ++variant) {
      Mesh cube = testing::bare_cube();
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
  Mesh prism = testing::l_prism();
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
  Mesh scattered = testing::mesh_of(positions, faces);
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
  Mesh alone = testing::mesh_of(positions, faces);
  Mesh shared = alone;
  ASSERT_OK(normals(alone, {}, {.threads = 1}));
  ASSERT_OK(normals(shared, {}, {.threads = 3}));
  EXPECT_THAT(shared, testing::IsIdenticalTo(alone));
  const auto found = alone.raw_values(kDisplacementNormal);
  for (const PointIndex p : alone.raw().points()) {
    ASSERT_THAT(found[p], IsWithin(1e-6, normalized(sums[p.value]))) << p.value;
  }
}

TEST(Normals, WeighByAreaOrAlike) {
  // A triangle of area 1 facing z, and a quad of area 3 facing y.
  Mesh mesh = testing::mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {1, 0, 3}},
                               {{0, 1, 2}, {1, 0, 3, 4}});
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
  Mesh sheet = testing::triangle_grid(2);
  ASSERT_OK(transform(sheet, {.rotate = {0, 90, 0}}));
  ASSERT_OK(double_side(sheet));
  ASSERT_OK(normals(sheet));
  for (const Point p : sheet.points()) {
    EXPECT_THAT(value_of(sheet, kDisplacementNormal, p), IsWithin(1e-6, Vec3{1, 0, 0}));
  }
  expect_flat_shading(sheet);
}

TEST(Normals, KeepTheBreaksInOldNormalsAndAtFlags) {
  Mesh shaded = testing::seamed_cube();
  ASSERT_OK(normals(shaded));
  expect_flat_shading(shaded);
  Mesh flagged = testing::bare_cube();
  ASSERT_OK(mark_sharp(flagged));
  ASSERT_OK(normals(flagged));
  expect_flat_shading(flagged);
}

TEST(MarkSharp, FlagsByAngleOrByNormalsAndNeverABorder) {
  Mesh cube = testing::bare_cube();
  ASSERT_OK(triangulate(cube));
  EXPECT_EQ(mark_sharp(cube, {.angle = degrees(90)})->count("edges_marked"), 0U);
  EXPECT_EQ(mark_sharp(cube, {.angle = degrees(89)})->count("edges_marked"), 12U);
  EXPECT_EQ(mark_sharp(cube, {.from = SharpFrom::normals})->warnings.size(), 1U);
  EXPECT_THAT(mark_sharp(cube, {.angle = degrees(-1)}), HasError("0 to 180"));
  Mesh shaded = testing::seamed_cube();
  EXPECT_EQ(mark_sharp(shaded, {degrees(180), SharpFrom::normals})->count("edges_marked"), 12U);
  Mesh fins = testing::three_fins();
  EXPECT_EQ(mark_sharp(fins)->count("edges_marked"), 0U);
}

Mesh hinged_triangles() {
  return testing::mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}}, {{0, 1, 2}, {1, 0, 3}});
}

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
  Mesh cube = testing::bare_cube();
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
  Mesh cube = testing::seamed_cube();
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
  Mesh cube = testing::bare_cube();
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
  Mesh whole = testing::triangle_grid(3);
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
  Mesh cube = testing::seamed_cube();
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

TEST(RefreshShading, FollowsMovedPointsWithOrWithoutUvs) {
  for (const bool keeps_uvs : {true, false}) {
    Mesh grid = testing::quad_grid(2);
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
}  // namespace arris
