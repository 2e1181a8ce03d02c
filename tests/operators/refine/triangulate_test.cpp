#include <arris/measure.h>
#include <arris/operators/triangulate.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(Triangulate, CoversConcaveFacesExactly) {
  Mesh prism = l_prism();
  ASSERT_OK(triangulate(prism));
  EXPECT_THAT(prism, IsClosed());
  EXPECT_EQ(prism.face_count(), (2 * 4) + (6 * 2U));
  EXPECT_DOUBLE_EQ(area(prism), 14);
  EXPECT_DOUBLE_EQ(volume(prism), 3);
}

}  // namespace
}  // namespace arris::testing
