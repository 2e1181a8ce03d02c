#include <arris/mates.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/smooth.h>
#include <arris/operators/split_seams.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

#include <functional>
#include <random>

#include "everyday/surfaces.h"

namespace arris::testing {
namespace {

using Subdivider = std::function<absl::StatusOr<Report>(Mesh&, int)>;

std::vector<Subdivider> both_schemes() {
  return {[](Mesh& mesh, int levels) { return loop(mesh, {.levels = levels}); },
          [](Mesh& mesh, int levels) { return catmull_clark(mesh, {.levels = levels}); }};
}

double distance_to_nearest_point(const Mesh& mesh, Vec3 position) {
  double nearest = Bounds::kInfinity;
  for (const Point p : mesh.points()) {
    nearest = std::min(nearest, length(mesh.position(p) - position));
  }
  return nearest;
}

TEST(CatmullClark, GivesACubeItsTextbookPoints) {
  Mesh mesh = bare_cube();
  ASSERT_OK(catmull_clark(mesh));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), 26);
  EXPECT_EQ(mesh.face_count(), 24);
  for (const Vec3 expected : {Vec3{1, 0, 0}, {0.75, -0.75, 0}, Vec3{5, 5, -5} / 9}) {
    EXPECT_LT(distance_to_nearest_point(mesh, expected), 1e-15);
  }
}

TEST(CatmullClark, MakesAQuadOfEachCornerOfAHugeFace) {
  std::vector<Vec3> outline;
  std::vector<std::uint32_t> face;
  for (std::uint32_t i = 0; i < 50'000; ++i) {
    outline.push_back({std::cos(i / 7958.0), std::sin(i / 7958.0), 0});
    face.push_back(i);
  }
  Mesh mesh = mesh_of(outline, {face});
  ASSERT_OK(catmull_clark(mesh));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(mesh.face_count(), 50'000);
  EXPECT_EQ(topology(mesh).triangles, 100'000);
}

TEST(Loop, GivesAnOctahedronItsTextbookPoints) {
  Mesh mesh = ball(0);
  ASSERT_OK(loop(mesh));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.face_count(), 32);
  // With four neighbours, which cancel, a point keeps 3/8 + (3/8)^2 of itself.
  EXPECT_LT(distance_to_nearest_point(mesh, {33.0 / 64, 0, 0}), 1e-15);
  EXPECT_LT(distance_to_nearest_point(mesh, {0.375, 0.375, 0}), 1e-15);
}

TEST(SubdivisionSurfaces, LeaveACubeWithSharpEdgesACube) {
  for (const Subdivider& subdivide : both_schemes()) {
    Mesh mesh = bare_cube();
    ASSERT_OK(mark_sharp(mesh));
    ASSERT_OK(subdivide(mesh, 3));
    EXPECT_THAT(mesh, IsClosed());
    EXPECT_NEAR(volume(mesh), 8, 1e-12);
  }
}

TEST(SubdivisionSurfaces, MakeABSplineOfABorderWhateverLiesInside) {
  for (const Subdivider& subdivide : both_schemes()) {
    Mesh mesh = disc(4);
    mesh.position(mesh.handle(PointIndex{0})).z = 5;
    ASSERT_OK(subdivide(mesh, 1));
    EXPECT_LT(distance_to_nearest_point(mesh, {0.75, 0, 0}), 1e-15);
    EXPECT_LT(distance_to_nearest_point(mesh, {0.5, 0.5, 0}), 1e-15);
  }
}

TEST(SubdivisionSurfaces, KeepUvsAndMaterialsInTheirIslands) {
  for (const Subdivider& subdivide : both_schemes()) {
    Mesh mesh = two_islands(4);
    ASSERT_OK(subdivide(mesh, 2));
    std::array<double, 2> uv_areas{};
    for (const Corner corner : mesh.corners()) {
      const auto uv = mesh.find_attribute(attributes::kUv);
      const int island = mesh.value(mesh.find_attribute(attributes::kMaterial), mesh.face(corner));
      const Vec2f a = mesh.value(uv, corner);
      const Vec2f b = mesh.value(uv, mesh.corner(mesh.next(mesh.half_edge(corner))));
      ASSERT_NEAR(a.x, island == 0 ? 0.25 : 10.75, 0.25);
      uv_areas[island] += (double{a.x} + b.x) * (double{b.y} - a.y) / 2;
    }
    EXPECT_NEAR(uv_areas[0], 0.5, 1e-5);
    EXPECT_NEAR(uv_areas[1], 0.5, 1e-5);
  }
}

TEST(SubdivisionSurfaces, MoveAMorphTargetAsTheyWouldItsShape) {
  constexpr AttributeKey<Point, Vec3f> kMorph{"morph0.position", {.meaning = Meaning::offset}};
  for (const Subdivider& subdivide : both_schemes()) {
    Mesh mesh = ball(1);
    Mesh morphed = mesh;
    const auto offset = mesh.add_attribute(kMorph);
    const Point first = mesh.handle(PointIndex{0});
    mesh.value(offset, first) = {1, 2, 3};
    morphed.position(first) += {1, 2, 3};
    ASSERT_OK(subdivide(mesh, 2));
    ASSERT_OK(subdivide(morphed, 2));
    for (const Point p : mesh.points()) {
      ASSERT_THAT(mesh.position(p) + Vec3::from(mesh.value(offset, p)),
                  IsWithin(1e-6, morphed.raw().position(p.index())));
    }
  }
}

TEST(SubdivisionSurfaces, RefuseTooManyLevelsBeforeAnyChange) {
  const Mesh before = bare_cube();
  for (const Subdivider& subdivide : both_schemes()) {
    Mesh mesh = before;
    EXPECT_THAT(subdivide(mesh, 2'000'000'000), HasError("max-faces"));
    EXPECT_THAT(subdivide(mesh, -1), HasError("at least 0"));
    EXPECT_OK(subdivide(mesh, 0));
    EXPECT_THAT(mesh, IsIdenticalTo(before));
  }
}

TEST(SmoothSurfaces, DoNotSeeCuts) {
  std::vector<Subdivider> operators = both_schemes();
  operators.emplace_back([](Mesh& mesh, int count) { return smooth(mesh, {.iterations = count}); });
  for (const Subdivider& apply : operators) {
    Mesh whole = seamed_cube();
    Mesh cut = whole;
    ASSERT_OK(split_seams(cut));
    ASSERT_OK(apply(whole, 2));
    ASSERT_OK(apply(cut, 2));
    EXPECT_THAT(cut, IsClosed());
    EXPECT_GT(cut.vertex_count(), whole.vertex_count());
    for (const Point p : whole.points()) {
      ASSERT_LT(distance_to_nearest_point(cut, whole.position(p)), 1e-14);
    }
  }
}

double rms_radial_error(const Mesh& mesh) {
  double sum = 0;
  for (const Point p : mesh.points()) {
    sum += std::pow(length(mesh.position(p)) - 1, 2);
  }
  return std::sqrt(sum / static_cast<double>(mesh.point_count()));
}

TEST(Smooth, HalvesTheNoiseOfASphereAndKeepsItsVolume) {
  for (const int level : {2, 3, 4, 5}) {
    SCOPED_TRACE(level);
    Mesh mesh = *icosphere({.level = level});
    std::mt19937 random(7);
    for (const Point p : mesh.points()) {
      mesh.position(p) *=
          1 + (0.06 * ((static_cast<double>(random()) / std::mt19937::max()) - 0.5));
    }
    const double noise = rms_radial_error(mesh);
    const double volume_before = volume(mesh);
    ASSERT_OK(smooth(mesh));
    EXPECT_LT(rms_radial_error(mesh), noise / 2);
    EXPECT_NEAR(volume(mesh) / volume_before, 1, 0.01);
  }
}

TEST(Smooth, HoldsBordersAndSharpEdges) {
  Mesh mesh = triangle_grid(6);
  for (const Point p : mesh.points()) {
    mesh.position(p).z = p.index().value % 3;
  }
  const Edge crease =
      mesh.edge(find_half_edge(mesh, mesh.handle(PointIndex{24}), mesh.handle(PointIndex{25})));
  mesh.value(mesh.add_attribute(attributes::kSharp), crease) = true;
  const Mesh before = mesh;
  const auto report = smooth(mesh);
  ASSERT_OK(report);
  EXPECT_EQ(report->count("points_moved"), 25 - 2);
  for (const Vertex v : mesh.vertices()) {
    const std::uint32_t number = mesh.point(v).index().value;
    EXPECT_EQ(mesh.position(v) == before.position(v),
              mesh.is_border(v) || number == 24 || number == 25);
  }
}

}  // namespace
}  // namespace arris::testing
