#include <arris/measure.h>
#include <arris/operators/split_sheets.h>
#include <arris/operators/weld.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cmath>
#include <map>

#include "support/inspect.h"
#include "support/paths.h"
#include "view/defects/findings.h"

namespace arris::testing {
namespace {

TEST(SplitSheets, PartsTwoCubesOnOneEdgeAndLeavesBothClosed) {
  Mesh mesh = after(read_case("edge_with_four_faces.obj"), "weld");
  const auto uv_sum = [&] {
    double sum = 0;
    for (const Corner corner : mesh.corners()) {
      sum += mesh.raw_values(attributes::kUv)[corner.index()].x * length(mesh.position(corner));
    }
    return sum;
  };
  const double before = uv_sum();
  EXPECT_EQ(split_sheets(mesh)->count("points_added"), 2);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_NEAR(volume(mesh), 2, 1e-9);
  EXPECT_NEAR(uv_sum(), before, 1e-9);
  EXPECT_EQ(faults(mesh, {.closed = true}), Counts{});
}

TEST(SplitSheets, LeavesSeamsAndClashingWindingsAlone) {
  for (const Mesh& original : {after(seamed_cube(), "split-seams"), misoriented_cube()}) {
    Mesh mesh = original;
    ASSERT_OK(split_sheets(mesh));
    EXPECT_THAT(mesh, IsIdenticalTo(original));
  }
}

}  // namespace
}  // namespace arris::testing
