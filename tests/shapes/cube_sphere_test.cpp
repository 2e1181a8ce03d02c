#include <arris/shapes/cube_sphere.h>

#include <map>
#include <random>

#include "surface_checks.h"

namespace arris::testing {
namespace {

/// Worked out apart from this library, on 256 by 256 cells. The tangent's ratio, 1.4098749, was
/// rounded up.
struct Reference {
  CubeMapping mapping;
  double area_ratio;
  double rms_area_error;
  /// At a = 0.5, b = 0.25 on +z.
  Vec3 sample;
};

constexpr std::array<Reference, 10> kReferences = {{
    {CubeMapping::gnomonic, 5.15536, 0.379649, {0.43643578, 0.21821789, 0.87287156}},
    {CubeMapping::quadratic, 2.07639, 0.154310, {0.37898096, 0.17054143, 0.90955431}},
    {CubeMapping::tangent, 1.40988, 0.089600, {0.37638068, 0.18074438, 0.90866333}},
    {CubeMapping::everitt, 1.42972, 0.050618, {0.36015060, 0.16762448, 0.91771106}},
    {CubeMapping::sigmoid, 1.26079, 0.044088, {0.36514967, 0.17483262, 0.91438464}},
    {CubeMapping::tuned_tangent, 1.29926, 0.039716, {0.35988420, 0.17118024, 0.91715903}},
    {CubeMapping::fifth_order, 1.27766, 0.039556, {0.36023807, 0.17284565, 0.91670765}},
    {CubeMapping::nowell, 1.32063, 0.033950, {0.34985116, 0.16925080, 0.92138935}},
    {CubeMapping::cobe, 1.02164, 0.002437, {0.35570529, 0.17102237, 0.91881722}},
    {CubeMapping::qsc, 1.05843, 0.000413, {0.36012338, 0.16531565, 0.91814045}},
}};

constexpr std::array kLayouts = {CubeLayout::atlas, CubeLayout::polar, CubeLayout::cells};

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

TEST(CubeSphere, IsClosedAndSoundUnderEveryMappingAndLayout) {
  for (const Reference& reference : kReferences) {
    for (const CubeLayout layout : kLayouts) {
      for (const auto& [n, roundness] : {std::pair{1, 1.0}, {2, 0.0}, {3, 0.5}, {4, 1.0}}) {
        SCOPED_TRACE(::testing::PrintToString(std::tuple(reference.mapping, layout, n)));
        const Mesh mesh = made(cube_sphere({n, reference.mapping, layout, roundness}));
        EXPECT_THAT(mesh, IsClosed());
        EXPECT_EQ(mesh.edge_count(), 12 * n * n);
        EXPECT_EQ(mesh.point_count(), (6 * n * n) + 2);
        EXPECT_TRUE(has_sound_frames(mesh));
      }
    }
  }
}

TEST(CubeSphere, HasExactNormals) {
  for (const CubeLayout layout : kLayouts) {
    const Mesh mesh = made(cube_sphere({5, CubeMapping::cobe, layout, 1, 3, true}));
    for (const Corner corner : mesh.corners()) {
      ASSERT_NEAR(length(mesh.position(corner)), 3, 1e-14);
      ASSERT_THAT(normal_at(mesh, corner), IsWithin(2e-7, mesh.position(corner) / 3.0));
    }
  }
}

TEST(CubeSphere, HasTheNormalsOfItsBlendBetweenCubeAndSphere) {
  // Under the gnomonic mapping the +z side is r = (1 - t) / cos(angle) + t, at an angle from z.
  const Mesh mesh = made(cube_sphere({4, CubeMapping::gnomonic, CubeLayout::atlas, 0.25}));
  for (std::uint32_t quad = 4 * 16; quad < 5 * 16; ++quad) {
    for (const Corner corner : mesh.corners(mesh.handle(FaceIndex{quad}))) {
      const Vec3 out = normalized(mesh.position(corner));
      const double radius = (0.75 / out.z) + 0.25;
      const Vec3 slope = 0.75 / (out.z * out.z) * (Vec3{0, 0, 1} - out.z * out);
      EXPECT_NEAR(length(mesh.position(corner)), radius, 1e-15);
      EXPECT_THAT(normal_at(mesh, corner), IsWithin(2e-7, normalized(radius * out + slope)));
    }
  }
  EXPECT_NEAR(volume(made(cube_sphere({.roundness = 0}))), 8, 1e-12);
}

TEST(CubeSphere, GivesNoTwoQuadsTheSameTexels) {
  for (const auto& [layout, covered] :
       {std::pair{CubeLayout::atlas, 0.5}, {CubeLayout::polar, 1.0}}) {
    const Mesh mesh = made(cube_sphere({.resolution = 3, .layout = layout}));
    std::set<std::pair<long, long>> middles;
    for (const Face face : mesh.faces()) {
      Vec2f sum;
      for (const Corner corner : mesh.corners(face)) {
        const Vec2f uv = uv_at(mesh, corner);
        EXPECT_TRUE(uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1);
        sum = sum + uv;
      }
      middles.emplace(std::lround(100 * sum.x), std::lround(100 * sum.y));
      EXPECT_NEAR(uv_area(mesh, face), covered / 54, 1e-7);
    }
    EXPECT_EQ(middles.size(), 54);
  }
}

TEST(CubeSphere, PolarStripsRunFromPoleToPoleAndAreAlike) {
  const Transform upright = Transform::rotate({1, 0, 0}, radians(-std::asin(1 / std::sqrt(3.0)))) *
                            Transform::rotate({0, 0, 1}, degrees(45));
  const Mesh mesh = made(cube_sphere({1, CubeMapping::nowell, CubeLayout::polar, 0}));
  // The corners of the first strip. Each further one has x, y and z moved on by a place.
  const std::map<std::pair<long, long>, Vec3> strip = {
      {{0, 0}, {-1, -1, -1}}, {{1, 0}, {-1, 1, -1}}, {{2, 0}, {-1, 1, 1}},
      {{0, 1}, {1, -1, -1}},  {{1, 1}, {1, 1, -1}},  {{2, 1}, {1, 1, 1}}};
  for (const Face face : mesh.faces()) {
    long row = 3;
    for (const Corner corner : mesh.corners(face)) {
      row = std::min(row, std::lround(3 * uv_at(mesh, corner).y));
    }
    for (const Corner corner : mesh.corners(face)) {
      const Vec2f uv = uv_at(mesh, corner);
      Vec3 p = strip.at({std::lround(2 * uv.x), std::lround(3 * uv.y) - row});
      for (long k = 0; k < row; ++k) {
        p = {p.y, p.z, p.x};
      }
      EXPECT_THAT(mesh.position(corner), IsWithin(1e-15, upright.map_position(p)));
    }
  }
  EXPECT_NEAR(bounds(mesh).max.y, std::sqrt(3.0), 1e-15);
}

TEST(CubeSphere, CellsEachHaveTheWholeSquareAndAFrameOfTheirOwn) {
  const Mesh mesh = made(cube_sphere({.resolution = 5, .layout = CubeLayout::cells}));
  for (const Face face : mesh.faces()) {
    const std::vector<Corner> corners = snapshot(mesh.corners(face));
    const std::array<Vec2f, 4> square = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    const Vec3 normal = face_normal(mesh, face);
    for (std::size_t k = 0; k < 4; ++k) {
      const Vec3 edge = k < 2 ? mesh.position(corners[1]) - mesh.position(corners[0])
                              : mesh.position(corners[2]) - mesh.position(corners[3]);
      EXPECT_EQ(uv_at(mesh, corners[k]), square[k]);
      EXPECT_THAT(normal_at(mesh, corners[k]), IsWithin(2e-7, normal));
      EXPECT_THAT(tangent_at(mesh, corners[k]),
                  IsWithin(2e-7, normalized(edge - dot(edge, normal) * normal)));
    }
  }
}

TEST(CubeSphere, TakesMemoryInProportionToItsQuads) {
  const auto bytes_per_quad = [](int n) {
    return static_cast<double>(made(cube_sphere({n})).memory_bytes()) / (6.0 * n * n);
  };
  EXPECT_NEAR(bytes_per_quad(128) / bytes_per_quad(32), 1, 0.05);
}

}  // namespace
}  // namespace arris::testing
