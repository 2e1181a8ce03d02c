#include <arris/operators/pack_uv.h>

#include <map>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "operators/uv/layout_checks.h"

namespace arris::testing {
namespace {

TEST(PackUv, PartsChartsThatLieOnEachOtherAndGivesThemOneDensity) {
  // Every side has the whole square, and they differ in size.
  Mesh mesh = side_by_side(seamed_cube(), placed(seamed_cube(), Transform::scale({2, 2, 2})));
  EXPECT_EQ(pack_uv(mesh, {.size = 256, .padding = 3})->count("charts"), 12);
  EXPECT_TRUE(has_sound_uvs(mesh));
  EXPECT_NEAR(measure_uvs(mesh).stretch, 1, 1e-6);
  EXPECT_GE(256 * least_gap_between_charts(mesh), 3 - 1e-3);
  // They have the area of 7.5 large ones. A third of the side holds one, or two small ones, each of
  // which loses its padding and a texel.
  EXPECT_GT(measure_uvs(mesh).coverage, 7.5 * std::pow((1.0 / 3) - (8.0 / 256), 2));
}

TEST(PackUv, KeepsAChartsShapeAndHandedness) {
  Mesh mesh = quad_grid(3);
  for (Vec2f& uv : mesh.raw_values(mesh.find_attribute(attributes::kUv))) {
    uv = {7 - (4 * uv.x), uv.y};
  }
  const double stretch = measure_uvs(mesh).stretch;
  ASSERT_OK(pack_uv(mesh, {.size = 128}));
  EXPECT_NEAR(measure_uvs(mesh).stretch, stretch, 1e-5);
  EXPECT_EQ(flipped_uv_faces(mesh).size(), 9);
}

TEST(PackUv, MakesASecondSetFromTheFirst) {
  const Mesh mesh = after(seamed_cube(), {"pack-uv:size=64:set=1"});
  EXPECT_TRUE(has_sound_uvs(mesh, 1));
  EXPECT_EQ(uvs_in_order(mesh), uvs_in_order(seamed_cube()));
}

TEST(PackUv, GivesEachCompressionBlockToOneChart) {
  const Mesh mesh = after(seamed_cube(), {"pack-uv:size=64:padding=0:blocks=true"});
  std::map<std::pair<int, int>, std::size_t> owners;
  const std::vector<std::array<Vec2f, 3>> triangles = uv_triangles(mesh);
  for (std::size_t n = 0; n < triangles.size(); ++n) {
    const auto [a, b, c] = triangles[n];
    for (int s = 1; s < 64; ++s) {
      for (int t = 1; s + t < 64; ++t) {
        const Vec2f block = (16.0F * a) + (static_cast<float>(s) / 4 * (b - a)) +
                            (static_cast<float>(t) / 4 * (c - a));
        const std::pair key(static_cast<int>(block.x), static_cast<int>(block.y));
        ASSERT_EQ(owners.try_emplace(key, n / 2).first->second, n / 2);
      }
    }
  }
}

TEST(PackUv, SaysWhatItCannotMend) {
  expect_refusal(pack_uv, {}, "try unwrap", bare_cube());
  expect_refusal(pack_uv, {.size = 4}, "cannot hold 6 charts");
  Mesh folded = quad_grid(4);
  for (Vec2f& uv : folded.raw_values(folded.find_attribute(attributes::kUv))) {
    uv.x = std::abs(uv.x - 0.5F);
  }
  EXPECT_THAT(pack_uv(folded, {.size = 64})->warnings,
              ::testing::Contains(::testing::HasSubstr("overlap themselves")));
}

}  // namespace
}  // namespace arris::testing
