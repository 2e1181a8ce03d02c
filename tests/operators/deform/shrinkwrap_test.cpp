#include <arris/measure.h>
#include <arris/operators/shrinkwrap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Shrinkwrap, PutsEachPointAtTheNearestPlace) {
  const Mesh before = after(ball(2), {"transform:scale=3"});
  Mesh wrapped = before;
  ASSERT_OK(shrinkwrap(wrapped, {.onto = std::make_shared<Mesh>(bare_cube())}));
  for (const Point p : before.points()) {
    const auto [x, y, z] = before.position(p);
    const Vec3 nearest{std::clamp(x, -1.0, 1.0), std::clamp(y, -1.0, 1.0),
                       std::clamp(z, -1.0, 1.0)};
    EXPECT_THAT(wrapped.position(p), IsWithin(1e-12, nearest));
  }
}

TEST(Shrinkwrap, FollowsNormalsAndLeavesWhatMisses) {
  Mesh sheet = after(quad_grid(4), {"transform:translate=0.4,-0.5,5"});
  const Report report =
      made(shrinkwrap(sheet, {std::make_shared<Mesh>(bare_cube()), ShrinkwrapBy::normal, 0.1}));
  EXPECT_EQ(report.count("points_missed"), 10U);
  EXPECT_THAT(report.warnings, ::testing::Contains(::testing::HasSubstr("miss")));
  for (const Point p : sheet.points()) {
    EXPECT_NEAR(sheet.position(p).z, sheet.position(p).x < 1 ? 1.1 : 5, 1e-12);
  }
}

TEST(Shrinkwrap, OpensNoCrackBetweenUnweldedPiecesOrSaysThatItMay) {
  EXPECT_THAT(
      after(loose_cube(), {"shrinkwrap:onto=icosphere:scale=3:offset=0.1", "weld:distance=0"}),
      IsClosed());
  Mesh loose = loose_cube();
  EXPECT_THAT(
      made(shrinkwrap(loose, {std::make_shared<Mesh>(ball(2)), ShrinkwrapBy::normal})).warnings,
      ::testing::Contains(::testing::HasSubstr("seams will open")));
}

TEST(Shrinkwrap, RefusesWhatHasNoSurface) {
  expect_refusal(shrinkwrap, {}, "no faces");
  expect_refusal(shrinkwrap, {.onto = std::make_shared<Mesh>(ball(0)), .offset = kNan}, "offset");
}

}  // namespace
}  // namespace arris::testing
