#include "io/file_test.h"

namespace arris::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using Reading = FileTest;

TEST_F(Reading, OffTakesNormalsColoursAndUvs) {
  const Mesh mesh = mesh_from("a.off",
                              "STCNOFF 3 1 3\n0 0 0 0 0 1 255 0 0 255 0 0\n"
                              "1 0 0 0 0 1 255 0 0 255 1 0\n0 1 0 0 0 1 255 0 0 255 0 1\n"
                              "3 0 1 2 0.5 0.25 1\n");
  EXPECT_THAT(values_of(mesh, attributes::kNormal), Each(Vec3f{0, 0, 1}));
  EXPECT_THAT(values_of(mesh, attributes::kColor), Each(Vec4f{1, 0, 0, 1}));
  EXPECT_THAT(values_of(mesh, attributes::kUv), ElementsAre(Vec2f{}, Vec2f{1, 0}, Vec2f{0, 1}));
  EXPECT_THAT(values_of(mesh, attributes::kFaceColor), ElementsAre(Vec4f{0.5, 0.25, 1, 1}));
}

}  // namespace
}  // namespace arris::testing
