#include <arris/analysis/curvatures.h>
#include <arris/measure.h>
#include <arris/operators/curvature.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <numeric>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

TEST(Curvature, AngleDefectsSumToTwoPiTimesTheEulerCharacteristic) {
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.push_back({"torus", after(Mesh{}, {"torus"})});
  for (const auto& [name, mesh] : fixtures) {
    const auto all = curvatures(mesh);
    double sum = 0;
    for (const PointIndex p : mesh.raw().points()) {
      sum += all[p].angle_defect;
    }
    EXPECT_NEAR(sum, 2 * pi * static_cast<double>(topology(mesh).euler_characteristic()), 1e-9)
        << name;
  }
}

TEST(Curvature, IsThatOfASphereAndChangesSignInsideOut) {
  const Mesh sphere = after(Mesh{}, {"icosphere:level=4:radius=2", "curvature"});
  const Mesh hollow = after(sphere, {"flip", "curvature"});
  for (const Point p : sphere.points()) {
    EXPECT_NEAR(value_of(sphere, attributes::kMeanCurvature, p), 0.5, 1e-3);
    EXPECT_NEAR(value_of(sphere, attributes::kGaussianCurvature, p), 0.25, 1e-3);
    EXPECT_NEAR(value_of(hollow, attributes::kMeanCurvature, p), -0.5, 1e-3);
  }
}

TEST(Curvature, IsThatOfATubeUpToItsOpenEnds) {
  const Mesh tube = after(Mesh{}, {"cylinder:segments=64:rings=8:caps=false:radius=0.5"});
  const auto all = curvatures(tube);
  for (const PointIndex p : tube.raw().points()) {
    EXPECT_NEAR(all[p].principal().first, 0, 0.01);
    EXPECT_NEAR(all[p].principal().second, 2, 0.01);
  }
}

TEST(Curvature, ReplacesAResultThatAFileStoredAsAnotherType) {
  Mesh cube = bare_cube();
  cube.add_attribute(AttributeKey<Point, double>{attributes::kGaussianCurvature.name});
  ASSERT_OK(curvature(cube));
  EXPECT_NEAR(std::accumulate(cube.raw_values(attributes::kGaussianCurvature).begin(),
                              cube.raw_values(attributes::kGaussianCurvature).end(), 0.0),
              8 * (pi / 2) / 3, 1e-5);
}

}  // namespace
}  // namespace arris::testing
