#include <arris/measure.h>
#include <arris/operators/double_side.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(DoubleSide, ClosesASheetOnItsOwnPoints) {
  Mesh sheet = quad_grid(2);
  ASSERT_OK(double_side(sheet));
  EXPECT_THAT(sheet, IsClosed());
  EXPECT_EQ(sheet.point_count(), 9U);
  EXPECT_DOUBLE_EQ(area(sheet), 2);
  Vec3 facing;
  for (const Face face : sheet.faces()) {
    facing += vector_area(sheet, face);
  }
  EXPECT_EQ(facing, Vec3{});
}

}  // namespace
}  // namespace arris::testing
