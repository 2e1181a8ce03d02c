#include <arris/predicates.h>
#include <gtest/gtest.h>

namespace arris {
namespace {

// Doubles get about half of these wrong (Kettner and others, 2008).
TEST(Predicates, TellTheSideOfALineAndAPlaneToTheLastPlaceAtAnyScale) {
  for (const double scale : {1.0, 0x1p-600, 0x1p600}) {
    for (int i = 0; i < 16; ++i) {
      for (int j = 0; j < 16; ++j) {
        const Vec3 near = scale * Vec3{0.5 + (i * 0x1p-53), 0.5 + (j * 0x1p-53), 0.25};
        const Vec3 a = scale * Vec3{12, 12, 1};
        const Vec3 b = scale * Vec3{24, 24, 3};
        const int side = j > i ? 1 : (j < i ? -1 : 0);
        EXPECT_EQ(side_of_line(near, a, b, 2), side);
        EXPECT_EQ(side_of_plane(near, a, b, scale * Vec3{12, 12, 7}), side);
      }
    }
  }
}

}  // namespace
}  // namespace arris
