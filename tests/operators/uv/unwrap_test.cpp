#include <arris/operators/unwrap.h>
#include <arris/shapes/primitives.h>

#include <numbers>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "operators/uv/layout_checks.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

constexpr UnwrapOptions kSmallSquare = {.size = 256};

Mesh unwrapped(Mesh mesh, const UnwrapOptions& options = kSmallSquare,
               const Context& context = {}) {
  unwrap(mesh, options, context).value();
  return mesh;
}

Mesh pebble(int level) { return after(ball(level), {"displace:noise=fbm:amount=0.3"}); }

TEST(Unwrap, GivesEveryFixtureSoundUvsAndChangesNothingElse) {
  for (const Fixture& fixture : all_fixtures()) {
    SCOPED_TRACE(fixture.name);
    Mesh mesh = unwrapped(fixture.mesh, {.size = 256, .set = 3});
    EXPECT_TRUE(has_sound_uvs(mesh, 3));
    EXPECT_LE(measure_uvs(mesh, 3).stretch, 1.03);
    mesh.attributes<Corner>().remove("uv3");
    EXPECT_THAT(mesh, IsIdenticalTo(fixture.mesh));
  }
}

TEST(Unwrap, LaysAPlaneOutWholeAndFillsTheSquare) {
  const UvFigures figures =
      measure_uvs(unwrapped(placed(triangle_grid(7), Transform::scale({3, 3, 1}))));
  EXPECT_EQ(figures.charts, 1);
  EXPECT_EQ(figures.seam_length, 0);
  EXPECT_NEAR(figures.stretch, 1, 1e-6);
  EXPECT_GT(figures.coverage, 0.95);
}

TEST(Unwrap, CutsAnOpenTubeOnceAlongItsLength) {
  for (const double height : {2.0, 40.0}) {
    const UvFigures figures =
        measure_uvs(unwrapped(cylinder({.height = height, .caps = false, .rings = 4}).value()));
    EXPECT_EQ(figures.charts, 1);
    EXPECT_NEAR(figures.seam_length, height, 1e-9);
    EXPECT_NEAR(figures.stretch, 1, 1e-6);
  }
}

TEST(Unwrap, KeepsToTheStretchAndTradesItForSeams) {
  double seams = Bounds::kInfinity;
  for (const double stretch : {1.0, 1.005, 1.3}) {
    const Mesh mesh = unwrapped(pebble(3), {.size = 512, .stretch = stretch});
    const UvFigures figures = measure_uvs(mesh);
    EXPECT_TRUE(has_sound_uvs(mesh));
    EXPECT_GE(figures.stretch, 1 - 1e-9);
    EXPECT_LE(figures.stretch, stretch + 1e-6);
    EXPECT_LT(figures.seam_length, seams);
    seams = figures.seam_length;
  }
}

TEST(Unwrap, CutsHandlesAndReachesOverBordersThatCoincide) {
  EXPECT_TRUE(has_sound_uvs(unwrapped(torus().value())));
  EXPECT_EQ(measure_uvs(unwrapped(loose_cube())).charts,
            measure_uvs(unwrapped(bare_cube())).charts);
  EXPECT_LT(measure_uvs(unwrapped(loose_cube())).charts, 6);
}

TEST(Unwrap, LeavesThePaddingBetweenChartsAndHalfOfItAtTheEdge) {
  for (const std::uint32_t padding : {2, 7}) {
    const Mesh mesh = unwrapped(pebble(2), {.size = 128, .padding = padding, .stretch = 1.002});
    ASSERT_GT(measure_uvs(mesh).charts, 3);
    EXPECT_GE(128 * least_gap_between_charts(mesh), padding - 1e-3);
    for (const Vec2f uv : uvs_in_order(mesh)) {
      EXPECT_GE(128 * std::min({uv.x, uv.y, 1 - uv.x, 1 - uv.y}), (padding / 2.0) - 1e-3);
    }
  }
}

TEST(Unwrap, GivesTheSameUvsOnAnyThreadsAndAtAnyPowerOfTwo) {
  const Mesh mesh = pebble(4);
  const std::vector<Vec2f> expected = uvs_in_order(unwrapped(mesh, kSmallSquare, {.threads = 1}));
  EXPECT_TRUE(uvs_in_order(unwrapped(mesh, kSmallSquare, {.threads = 3})) == expected);
  for (const double scale : {0x1p-20, 0x1p13}) {
    EXPECT_TRUE(uvs_in_order(unwrapped(placed(mesh, Transform::scale({scale, scale, scale})))) ==
                expected);
  }
}

TEST(Unwrap, CutsAlongTheSeamsThatItIsGiven) {
  for (const UnwrapSeams seams :
       {UnwrapSeams::existing, UnwrapSeams::sharp, UnwrapSeams::materials}) {
    const Mesh mesh = unwrapped(seamed_cube(), {.size = kSmallSquare.size, .seams = seams});
    EXPECT_TRUE(has_sound_uvs(mesh));
    EXPECT_NEAR(measure_uvs(mesh).seam_length, 12 * 2, 1e-9);
  }
}

TEST(Unwrap, GivesSliversRoomAndFacesWithNoAreaNone) {
  const Mesh needles =
      mesh_of({{0, 0, 0}, {1, 0, 0}, {0.5, 1e-12, 0}, {0.5, 1, 0.3}, {0.5, -1e-9, 1e-9}},
              {{0, 1, 2}, {0, 2, 3}, {2, 1, 3}, {1, 0, 4}});
  EXPECT_TRUE(has_sound_uvs(unwrapped(needles)));
  Mesh line = triangle_grid(6);
  for (const Point point : line.points()) {
    line.position(point).y = 0;
  }
  EXPECT_EQ(measure_uvs(unwrapped(line)).coverage, 0);
}

TEST(Unwrap, PutsASelectionBesideTheFacesThatKeepTheirUvs) {
  const Mesh before = after(ball(2), {"unwrap:size=256"});
  const Mesh mesh = after(before, {"select:facing=0,1,0", "unwrap:size=256"});
  EXPECT_TRUE(has_sound_uvs(mesh));
  for (const Corner corner : mesh.corners()) {
    EXPECT_EQ(raw_uvs(mesh, 0)[corner.index()] == raw_uvs(before, 0)[corner.index()],
              face_normal(mesh, mesh.face(corner)).y < std::numbers::sqrt2 / 2);
  }
}

TEST(Unwrap, RenewsTangents) {
  const Mesh mesh = after(seamed_cube(), {"tangents", "unwrap:size=64"});
  const Mesh expected = after(mesh, {"tangents"});
  EXPECT_THAT(mesh, IsIdenticalTo(expected));
}

TEST(Unwrap, GivesAScenesMeshesOneSquareAndOneDensity) {
  Asset asset{
      .meshes = {{"small", bare_cube()}, {"large", bare_cube()}},
      .instances = {{0}, {1, Transform::translate({9, 0, 0}) * Transform::scale({3, 3, 3})}}};
  ASSERT_OK(Pipeline::create(builtin_registry(), {"scene", "unwrap:size=256"})->run(asset));
  const Mesh& small = asset.meshes[0].mesh;
  const Mesh& large = asset.meshes[1].mesh;
  EXPECT_TRUE(has_sound_uvs(side_by_side(small, large)));
  EXPECT_NEAR(measure_uvs(large).coverage / measure_uvs(small).coverage, 9, 1e-3);
}

TEST(Unwrap, NamesBakeWhereATextureWouldNoLongerFit) {
  Workshop shop;
  const std::filesystem::path file = fault_file("mtl_black_kd_with_texture.obj");
  EXPECT_THAT(shop.run(file, "glb", {"unwrap:size=64"}).warnings, HasSubstr("bake:from="));
  EXPECT_THAT(shop.run(file, "glb", {"unwrap:size=64:set=1"}).warnings,
              ::testing::Not(HasSubstr("bake")));
}

TEST(Unwrap, RefusesASizeThatCannotHoldTheChartsAndBadValues) {
  expect_refusal(unwrap, {.size = 4, .seams = UnwrapSeams::sharp},
                 "size=4 cannot hold 6 charts with padding=2; try size=16");
  EXPECT_TRUE(has_sound_uvs(unwrapped(seamed_cube(), {.size = 16, .seams = UnwrapSeams::sharp})));
  expect_refusal(unwrap, {.stretch = 0.9}, "stretch");
  expect_refusal(unwrap, {.size = 0}, "size");
  expect_refusal(unwrap, {.set = 8}, "set");
}

TEST(Unwrap, ShowsProgressAndChangesNothingIfCancelled) {
  const Mesh before = pebble(3);
  std::vector<double> shares;
  unwrapped(before, kSmallSquare, {.on_progress = [&](double share) { shares.push_back(share); }});
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_GE(shares.size(), 10);
  for (const double when : {0.1, 0.5, 0.9}) {
    Mesh mesh = before;
    std::atomic<bool> stop = false;
    const Context context{.cancel = &stop,
                          .on_progress = [&](double share) { stop = share > when; }};
    EXPECT_TRUE(absl::IsCancelled(unwrap(mesh, kSmallSquare, context).status()));
    EXPECT_THAT(mesh, IsIdenticalTo(before));
  }
}

}  // namespace
}  // namespace arris::testing
