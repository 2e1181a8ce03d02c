#include <arris/analysis/geodesics.h>
#include <arris/measure.h>
#include <arris/operators/geodesic.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

TEST(Geodesic, FollowsTheArcsOfASphere) {
  const Mesh sphere = after(Mesh{}, {"icosphere:level=4"});
  const RawMesh raw = sphere.raw();
  const HeatGeodesics heat = made(HeatGeodesics::create(sphere));
  for (const PointIndex source : {PointIndex{0}, PointIndex{100}, PointIndex{1000}}) {
    const auto distances = heat.from(source);
    const Mesh measured = [&] {
      Mesh mesh = sphere;
      EXPECT_OK(geodesic(mesh, {.from = raw.position(source)}));
      return mesh;
    }();
    for (const PointIndex p : raw.points()) {
      const double arc = angle_between(raw.position(source), raw.position(p));
      ASSERT_NEAR(distances[p], arc, 0.03);
      ASSERT_NEAR(measured.raw_values(attributes::kGeodesic)[p], arc, 0.03);
    }
  }
}

TEST(Geodesic, MeasuresFromASelection) {
  const Mesh sheet = after(triangle_grid(20), {"select:box=0,0,0,0.25,1,0", "geodesic"});
  for (const Point p : sheet.points()) {
    EXPECT_NEAR(value_of(sheet, attributes::kGeodesic, p),
                std::max(0.0, sheet.position(p).x - 0.25), 0.01);
  }
}

TEST(Geodesic, CrossesFromSheetToSheetButNotThroughTheAir) {
  Mesh fins = after(three_fins(), {"subdivide:max-edge=0.05"});
  const Point stray = add_point(fins, {9, 9, 9});
  const Point end = *fins.points().begin();
  ASSERT_OK(geodesic(fins, {.from = fins.position(end)}));
  for (const Point p : fins.points()) {
    EXPECT_NEAR(value_of(fins, attributes::kGeodesic, p),
                p == stray ? -1 : length(fins.position(p) - fins.position(end)), 0.05);
  }
}

TEST(Geodesic, ReachesTheFarEndOfALongTube) {
  const Mesh tube = after(
      Mesh{}, {"cylinder:segments=6:rings=3000:height=3000:caps=false", "geodesic:from=1,-1500,0"});
  EXPECT_NEAR(std::ranges::max(tube.raw_values(attributes::kGeodesic)), 3000, 30);
}

TEST(Geodesic, RefusesToStartFromNowhere) { expect_refusal(geodesic, {}, "from=X,Y,Z"); }

}  // namespace
}  // namespace arris::testing
