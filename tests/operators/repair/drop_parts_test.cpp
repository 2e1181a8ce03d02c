#include <arris/operators/drop_parts.h>

#include "operators/solids.h"

namespace arris::testing {
namespace {

TEST(DropParts, TakesSmallPartsWithTheirPointsAndSeesAnUnweldedOneWhole) {
  // Each of the cube's loose squares is 2.83 across, and the cube 3.46.
  Mesh mesh = side_by_side(loose_cube(), block({5, 0, 0}, {6, 1, 1}));
  const absl::StatusOr<Report> report = drop_parts(mesh, {.smaller_than = 3});
  ASSERT_OK(report);
  EXPECT_EQ(report->count("parts_dropped"), 1);
  EXPECT_EQ(mesh.point_count(), 24);
  EXPECT_EQ(area(mesh), 24);
  EXPECT_THAT(drop_parts(mesh, {.smaller_than = -1}), HasError("smaller_than"));
  EXPECT_THAT(drop_parts(mesh, {.smaller_than = 4})->warnings,
              ::testing::ElementsAre(::testing::HasSubstr("every part")));
}

}  // namespace
}  // namespace arris::testing
