#include <arris/shapes/parametric.h>

#include <climits>
#include <cmath>
#include <limits>

#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

Vec3 ring(double u, double radius, double height) {
  return {radius * std::sin(2 * pi * u), height, radius * std::cos(2 * pi * u)};
}

TEST(ParametricSurface, DerivesNormalsFromInsideTheDomainAlone) {
  const auto saddle = [](double u, double v) {
    return std::min(u, v) < 0 || std::max(u, v) > 1 ? Vec3{kNan} : Vec3{u, v, (u * u) - (v * v)};
  };
  const Mesh mesh = made(parametric_surface(saddle, {3, 4}));
  EXPECT_EQ(mesh.face_count(), 12);
  for (const Corner corner : mesh.corners()) {
    const Vec3 p = mesh.position(corner);
    EXPECT_EQ(uv_at(mesh, corner), (Vec2f{static_cast<float>(p.x), static_cast<float>(p.y)}));
    EXPECT_THAT(normal_at(mesh, corner), IsWithin(1e-7, normalized(Vec3{-2 * p.x, 2 * p.y, 1})));
    EXPECT_THAT(tangent_at(mesh, corner), IsWithin(1e-7, normalized(Vec3{1, 0, 2 * p.x})));
  }
}

TEST(ParametricSurface, GivesASmoothPoleOneNormal) {
  const auto egg = [](double u, double v) {
    return ring(u, std::sin(pi * v), -2 * std::cos(pi * v));
  };
  const Mesh mesh = made(parametric_surface(egg, {9, 8, Wrap::u, PoleEnds::both}));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_TRUE(has_sound_frames(mesh));
  for (const Corner corner : mesh.corners()) {
    const Vec3 p = mesh.position(corner);
    EXPECT_THAT(normal_at(mesh, corner), IsWithin(1e-6, normalized(Vec3{p.x, p.y / 4, p.z})));
  }
}

TEST(ParametricSurface, LeavesAConesTipANormalForEachFace) {
  const auto cone = [](double u, double v) { return ring(u, 1 - v, v); };
  const Mesh mesh = made(parametric_surface(cone, {8, 2, Wrap::u, PoleEnds::end}));
  EXPECT_EQ(topology(mesh).open_edges, 8);
  for (const Corner corner : mesh.corners()) {
    EXPECT_THAT(normal_at(mesh, corner),
                IsWithin(1e-6, normalized(ring(uv_at(mesh, corner).x, 1, 1))));
  }
}

TEST(ParametricSurface, JoinsWhatItIsToldTo) {
  const auto doughnut = [](double u, double v) {
    return ring(u, 2 + std::cos(2 * pi * v), std::sin(2 * pi * v));
  };
  for (const auto& [wrap, points] :
       {std::pair{Wrap::none, 42U}, {Wrap::u, 36U}, {Wrap::v, 35U}, {Wrap::uv, 30U}}) {
    const Mesh mesh = made(parametric_surface(doughnut, {6, 5, wrap}));
    EXPECT_EQ(mesh.point_count(), points);
    EXPECT_EQ(mesh.vertex_count(), points);
    EXPECT_TRUE(has_sound_frames(mesh));
  }
  const auto lune = [](double u, double v) {
    return ring(u / 4, std::sin(pi * v), -std::cos(pi * v));
  };
  for (const auto& [poles, points] :
       {std::pair{PoleEnds::start, 13U}, {PoleEnds::end, 13U}, {PoleEnds::both, 11U}}) {
    const Mesh mesh = made(parametric_surface(lune, {2, 4, Wrap::none, poles}));
    EXPECT_EQ(mesh.point_count(), points);
    EXPECT_EQ(topology(mesh).euler_characteristic(), 1);
  }
}

TEST(ParametricSurface, HasUnitFramesWhereTheFunctionHasNone) {
  const Mesh mesh = made(parametric_surface([](double, double) { return Vec3{1, 2, 3}; }, {2, 2}));
  for (const Corner corner : mesh.corners()) {
    EXPECT_NEAR(length(cross(normal_at(mesh, corner), tangent_at(mesh, corner))), 1, 1e-6);
  }
}

TEST(ParametricSurface, RefusesAFunctionThatDoesNotFitItsOptions) {
  const auto flat = [](double u, double v) { return Vec3{u, v, 0}; };
  EXPECT_THAT(parametric_surface(flat, {.wrap = Wrap::u}), HasError("meet itself at u = 1, v = 0"));
  EXPECT_THAT(parametric_surface(flat, {.poles = PoleEnds::end}), HasError("come to a pole"));
  EXPECT_THAT(parametric_surface(flat, {.wrap = Wrap::v, .poles = PoleEnds::end}),
              HasError("no end for a pole"));
  EXPECT_THAT(parametric_surface(flat, {2, 2, Wrap::u}), HasError("u_segments must be at least 3"));
  EXPECT_THAT(parametric_surface(flat, {1, 0}), HasError("v_segments must be at least 1"));
  EXPECT_THAT(parametric_surface([](double u, double v) { return Vec3{u, v, 1 / (u - 0.5)}; }),
              HasError("not finite at u = 0.5, v = 0"));
  EXPECT_THAT(parametric_surface(std::function<Vec3(double, double)>()), HasError("empty"));
}

}  // namespace
}  // namespace arris::testing
