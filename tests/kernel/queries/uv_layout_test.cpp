#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/uv_layout.h>

#include <random>

namespace arris::testing {
namespace {

using UvTriangle = std::array<Vec2f, 3>;

Mesh grid_with_uvs(Vec2f (*map)(Vec2f)) {
  Mesh mesh = quad_grid(4);
  for (Vec2f& uv : mesh.raw_values(mesh.find_attribute(attributes::kUv))) {
    uv = map(uv);
  }
  return mesh;
}

TEST(UvLayout, CountsChartsAndSeamsWhetherOrNotTheMeshIsWelded) {
  for (const Mesh& cube : {seamed_cube(), loose_cube()}) {
    const UvFigures figures = measure_uvs(cube);
    EXPECT_EQ(figures.charts, 6);
    EXPECT_NEAR(figures.seam_length, 24, 1e-12);
    EXPECT_NEAR(figures.coverage, 6, 1e-12);
    EXPECT_NEAR(figures.stretch, 1, 1e-12);
  }
}

TEST(UvLayout, GivesSandersStretchWhereTheMeshIsPlaced) {
  // At equal areas, the singular values are 2 and a half.
  const Mesh squeezed = grid_with_uvs([](Vec2f uv) { return Vec2f{uv.x / 4, uv.y}; });
  EXPECT_NEAR(measure_uvs(squeezed).stretch, std::sqrt((4 + 0.25) / 2), 1e-12);
  EXPECT_NEAR(measure_uvs(squeezed, 0, Transform::scale({1, 4, 1})).stretch, 1, 1e-12);
}

TEST(UvLayout, FindsAFoldAndFacesWithNoUvs) {
  const Mesh folded = grid_with_uvs([](Vec2f uv) { return Vec2f{std::abs(uv.x - 0.25F), uv.y}; });
  EXPECT_EQ(flipped_uv_faces(folded).size(), 4);
  EXPECT_EQ(overlapping_uv_faces(folded)->size(), 8);
  EXPECT_EQ(flipped_uv_faces(quad_grid(4)).size(), 0);
  EXPECT_EQ(overlapping_uv_faces(quad_grid(4))->size(), 0);
  EXPECT_EQ(flipped_uv_faces(quad_grid(4), 1).size(), 16);
}

/// Clips one by the sides of the other. With small whole numbers, any area left is far above 1e-9.
bool share_an_area(const UvTriangle& first, const UvTriangle& second) {
  const auto flat = [](Vec2f uv) { return Vec3{uv.x, uv.y, 0}; };
  const double turn = cross(flat(second[1] - second[0]), flat(second[2] - second[0])).z;
  std::vector<Vec3> ring = {flat(first[0]), flat(first[1]), flat(first[2])};
  for (std::size_t side = 0; side < 3; ++side) {
    const auto depth = [&](Vec3 p) {
      return turn * cross(flat(second[(side + 1) % 3] - second[side]), p - flat(second[side])).z;
    };
    const std::vector<Vec3> old = std::exchange(ring, {});
    for (std::size_t n = 0; n < old.size(); ++n) {
      const Vec3 p = old[n];
      const Vec3 q = old[(n + 1) % old.size()];
      if (depth(p) > 0) {
        ring.push_back(p);
      }
      if ((depth(p) > 0) != (depth(q) > 0)) {
        ring.push_back(p + (depth(p) / (depth(p) - depth(q)) * (q - p)));
      }
    }
  }
  double area = 0;
  for (std::size_t n = 0; n < ring.size(); ++n) {
    area += cross(ring[n], ring[(n + 1) % ring.size()]).z;
  }
  return std::abs(area) > 1e-9;
}

TEST(UvLayout, FindsTheOverlapsThatClippingFinds) {
  std::mt19937 random(5);
  const auto within = [&](unsigned side) {
    return Vec2f{static_cast<float>(random() % side), static_cast<float>(random() % side)};
  };
  std::vector<UvTriangle> triangles(200);
  for (UvTriangle& triangle : triangles) {
    const Vec2f corner = within(30);
    triangle = {corner + within(4), corner + within(4), corner + within(4)};
  }
  std::vector<std::uint32_t> expected;
  for (std::uint32_t n = 0; n < triangles.size(); ++n) {
    if (std::ranges::any_of(triangles, [&](const UvTriangle& other) {
          return &other != &triangles[n] && share_an_area(triangles[n], other);
        })) {
      expected.push_back(n);
    }
  }
  EXPECT_THAT(expected.size(), ::testing::AllOf(::testing::Gt(30), ::testing::Lt(170)));
  EXPECT_EQ(overlapping_triangles(triangles).value(), expected);
}

}  // namespace
}  // namespace arris::testing
