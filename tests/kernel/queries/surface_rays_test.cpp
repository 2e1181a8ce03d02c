#include <arris/edit.h>
#include <arris/surface_search.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <random>

namespace arris::testing {
namespace {

TEST(SurfaceRays, NoneOfAMillionSlipsThroughAPointOrAnEdge) {
  Mesh mesh = ball(4);
  apply_transform(mesh, Transform::translate({30.1, -7.3, 0.7}) *
                            Transform::rotate({1, 2, 3}, degrees(17)) *
                            Transform::scale({1, 0.3, 2.1}));
  const Vec3 center = bounds(mesh).center();
  const RawMesh raw = mesh.raw();
  const SurfaceSearch search(mesh);
  std::mt19937 random(3);
  std::uniform_real_distribution<double> share(0, 1);
  std::size_t slips = 0;
  for (std::uint32_t n = 0; n < 1'000'000; ++n) {
    const HalfEdgeIndex h{n % static_cast<std::uint32_t>(2 * mesh.edge_count())};
    const Vec3 aim = raw.position(h) +
                     ((n % 3 == 0 ? 0 : share(random)) * (raw.position(twin(h)) - raw.position(h)));
    const Vec3 from = center + (0.1 * share(random) * Vec3{1, -1, 1});
    const bool hits =
        n % 2 == 0
            ? search.any_hit({from, aim - from})
            : std::abs(search.first_hit({from, aim - from}).distance - length(aim - from)) < 1e-9;
    slips += hits ? 0 : 1;
  }
  EXPECT_EQ(slips, 0U);
}

TEST(SurfaceRays, HitTheNearestFaceWithinTheirLimits) {
  const Mesh cube = bare_cube();
  const SurfaceSearch search(cube);
  const Vec3 from{0.25, 1, -4};
  const SurfacePoint hit = search.first_hit({from, {0, 0, 9}});
  EXPECT_EQ(hit.distance, 3);
  Vec3 blended;
  for (const auto [corner, weight] : hit.corners) {
    blended += weight * cube.raw().position(CornerIndex{corner});
  }
  EXPECT_THAT(blended, IsWithin(1e-12, Vec3{0.25, 1, -1}));
  EXPECT_EQ(search.first_hit({from, {0, 0, 1}, 3.5}).distance, 5);
  EXPECT_EQ(
      search.first_hit({from, {0, 0, 1}}, [&](FaceIndex f) { return f != hit.face; }).distance, 5);
  EXPECT_FALSE(search.any_hit({from, {0, 0, 1}, 0, 2.9}));
  EXPECT_FALSE(search.any_hit({from, {0, 0, -1}}));
  EXPECT_FALSE(search.any_hit({{}, {}}));
  EXPECT_FALSE(SurfaceSearch(Mesh{}).any_hit({{}, {1, 0, 0}}));
}

}  // namespace
}  // namespace arris::testing
