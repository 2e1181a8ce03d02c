#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/smooth.h>
#include <arris/operators/split_seams.h>
#include <arris/testing/matchers.h>

#include <functional>

#include "operators/surfaces.h"

namespace arris::testing {
namespace {

using Subdivider = std::function<absl::StatusOr<Report>(Mesh&, int)>;

std::vector<Subdivider> both_schemes() {
  return {[](Mesh& mesh, int levels) { return loop(mesh, {.levels = levels}); },
          [](Mesh& mesh, int levels) { return catmull_clark(mesh, {.levels = levels}); }};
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

}  // namespace
}  // namespace arris::testing
