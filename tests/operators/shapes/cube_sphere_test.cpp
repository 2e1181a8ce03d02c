#include <arris/shapes/cube_sphere.h>

#include <map>

#include "operators/shapes/cube_references.h"
#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

constexpr std::array kLayouts = {CubeLayout::atlas, CubeLayout::polar, CubeLayout::cells};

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
