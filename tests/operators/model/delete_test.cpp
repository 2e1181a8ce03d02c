#include <arris/measure.h>
#include <arris/operators/delete_faces.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Delete, RemovesTheSelectionAndThePointsThatOnlyItUsed) {
  const Mesh left = after(two_islands(4), {"select:box=0.5,0,0,1,1,0", "delete"});
  EXPECT_NEAR(area_of_material(left, 0), 0.5, 1e-12);
  EXPECT_EQ(area_of_material(left, 1), 0);
  EXPECT_EQ(left.point_count(), 15U);
  EXPECT_LT(island_uv_error(left), 1e-6);
}

TEST(Delete, RefusesToRunWithNoSelection) { expect_refusal(delete_faces, {}, "put a select"); }

}  // namespace
}  // namespace arris::testing
