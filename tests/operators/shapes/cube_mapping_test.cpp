#include <random>

#include "operators/shapes/cube_references.h"
#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

Vec3 on_front(CubeMapping mapping, double a, double b) {
  return cube_to_sphere(mapping, {CubeFace::plus_z, a, b});
}

TEST(CubeMapping, MatchesTheReferenceFigures) {
  for (const Reference& reference : kReferences) {
    SCOPED_TRACE(static_cast<int>(reference.mapping));
    const Distortion distortion = made(measure_distortion(reference.mapping));
    EXPECT_NEAR(distortion.area_ratio, reference.area_ratio, 6e-6);
    EXPECT_NEAR(distortion.rms_area_error, reference.rms_area_error, 5.1e-7);
    EXPECT_THAT(on_front(reference.mapping, 0.5, 0.25), IsWithin(9e-9, reference.sample));
  }
}

TEST(CubeMapping, ReturnsThroughItsInverse) {
  for (const Reference& reference : kReferences) {
    double worst = 0;
    for (int side = 0; side < 6; ++side) {
      for (int k = 0; k < 41 * 41; ++k) {
        const auto coordinate = [](int line) { return (line - 20) / 20.0 * (1 - 1e-13); };
        const CubePosition from = {static_cast<CubeFace>(side), coordinate(k % 41),
                                   coordinate(k / 41)};
        const Vec3 p = cube_to_sphere(reference.mapping, from);
        const CubePosition back = sphere_to_cube(reference.mapping, 7.0 * p);
        ASSERT_NEAR(length(p), 1, 1e-15);
        ASSERT_EQ(back.face, from.face);
        worst = std::max({worst, std::abs(back.a - from.a), std::abs(back.b - from.b)});
      }
    }
    EXPECT_LT(worst, 1e-14) << static_cast<int>(reference.mapping);
  }
}

TEST(CubeMapping, InvertsAnyDirection) {
  std::mt19937 random(5);
  std::normal_distribution<double> normal;
  std::vector<Vec3> directions = {{1, 1, 1}, {-1, 1, 0}, {0, -1, 0}, {1e-200, 0, 1}};
  std::generate_n(std::back_inserter(directions), 500,
                  [&] { return Vec3{normal(random), normal(random), normal(random)}; });
  for (const Reference& reference : kReferences) {
    for (const Vec3 direction : directions) {
      for (const double scale : {1e-100, 1.0, 1e300}) {
        const CubePosition position = sphere_to_cube(reference.mapping, scale * direction);
        ASSERT_LT(length(cube_to_sphere(reference.mapping, position) - normalized(direction)),
                  1e-14);
      }
    }
  }
  EXPECT_THROW(std::ignore = sphere_to_cube(CubeMapping::qsc, {}), std::invalid_argument);
  EXPECT_THROW(std::ignore = sphere_to_cube(CubeMapping::qsc, {1, NAN, 0}), std::invalid_argument);
}

TEST(CubeMapping, MeetsItsNeighboursAndTreatsBothAxesAlike) {
  for (const Reference& reference : kReferences) {
    for (int k = -8; k <= 8; ++k) {
      const double t = k / 8.0;
      EXPECT_THAT(on_front(reference.mapping, 1, t),
                  IsWithin(1e-15, cube_to_sphere(reference.mapping, {CubeFace::plus_x, -1, t})));
      const Vec3 p = on_front(reference.mapping, 0.3, t);
      EXPECT_THAT(on_front(reference.mapping, t, 0.3), IsWithin(1e-15, Vec3{p.y, p.x, p.z}));
    }
  }
}

TEST(CubeMapping, QscKeepsAreasExactly) {
  constexpr double kStep = 1e-6;
  const auto at = [](double a, double b) { return on_front(CubeMapping::qsc, a, b); };
  for (const double a : {-0.9, -0.35, 0.01, 0.5}) {
    for (const double b : {-0.7, 0.0, 0.2, 0.95}) {
      const Vec3 patch =
          cross(at(a + kStep, b) - at(a - kStep, b), at(a, b + kStep) - at(a, b - kStep));
      EXPECT_NEAR(length(patch) / (4 * kStep * kStep), pi / 6, 1e-8);
    }
  }
}

TEST(Distortion, MeasuresAMappingOfTheCallersOwn) {
  const auto arvo = [](double a, double b) {
    const double k = std::cos(pi * a / 3);
    return normalized(
        Vec3{std::sqrt(2 / k) * std::sin(pi * a / 6), b / std::sqrt(1 + ((1 - (b * b)) * k)), 1});
  };
  EXPECT_THAT(arvo(0.5, 0.25), IsWithin(9e-9, Vec3{0.36067781, 0.17031251, 0.91700881}));
  EXPECT_NEAR(made(measure_distortion(arvo)).area_ratio, 1.00001, 5.1e-6);
  EXPECT_NEAR(made(measure_distortion(arvo)).rms_area_error, 0.000001, 5.1e-7);
  EXPECT_THAT(measure_distortion([&](double a, double b) { return arvo(-a, b); }),
              HasError("mirrors"));
  EXPECT_THAT(measure_distortion(CubeMapping::qsc, 0), HasError("from 1 to 4096"));
}

TEST(Distortion, FindsTheGnomonicGridsStretchAndSkew) {
  // At the middle of a border the two derivatives are 1/2 and 1/sqrt(2) long, and at a corner three
  // cells share 360 degrees.
  const Distortion distortion = made(measure_distortion(CubeMapping::gnomonic, 512));
  EXPECT_NEAR(distortion.aspect, std::sqrt(2.0), 0.002);
  EXPECT_NEAR(distortion.skew.degrees(), 30, 0.1);
}

}  // namespace
}  // namespace arris::testing
