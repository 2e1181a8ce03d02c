#include <arris/io/frames.h>
#include <arris/measure.h>

#include "io/formats/gltf/gltf_files.h"

namespace arris::testing {
namespace {

/// The unit square, whose node is animated by these keys at 1 s and 3 s.
Asset animated(const std::string& path, const std::string& interpolation,
               const std::vector<float>& keys) {
  GltfText file;
  file.square().data<float>(1, {1, 3}).data(path == "rotation" ? 4 : 3, keys);
  return must(read_text(file.with_primitives(
      R"({"attributes":{"POSITION":0},"indices":1})",
      R"("animations":[{"name":"go","samplers":[{"input":2,"output":3,"interpolation":")" +
          interpolation + R"("}],"channels":[{"sampler":0,"target":{"node":0,"path":")" + path +
          R"("}}]}])")));
}

Vec3 center_at(const Asset& asset, double seconds) {
  return bounds(must(bake_frame(asset, 0, seconds)).meshes.at(0).mesh).center();
}

TEST(Frames, FollowEachKindOfInterpolation) {
  const Asset linear = animated("translation", "LINEAR", {0, 0, 2, 0, 0, 6});
  EXPECT_EQ(center_at(linear, 0).z, 2);
  EXPECT_EQ(center_at(linear, 1.5).z, 3);
  EXPECT_EQ(center_at(linear, 9).z, 6);
  EXPECT_EQ(center_at(animated("translation", "STEP", {0, 0, 2, 0, 0, 6}), 2.9).z, 2);
  // Halfway, a Hermite curve is at the mean, plus an eighth of the span times the slopes'
  // difference.
  EXPECT_EQ(center_at(animated("translation", "CUBICSPLINE",
                               {0, 0, 0, 0, 0, 2, 0, 0, 4, 0, 0, 0, 0, 0, 6, 0, 0, 0}),
                      2)
                .z,
            5);
}

TEST(Frames, TurnEvenlyAndTheShortWay) {
  const float half = std::sqrt(0.5F);
  const Asset turning = animated("rotation", "LINEAR", {0, 0, 0, 1, -half, 0, 0, -half});
  EXPECT_NEAR(center_at(turning, 1 + (2.0 / 3)).z, 0.5 * std::sin(degrees(30).radians()), 1e-6);
}

TEST(Frames, NeedAnAnimationThatExists) {
  const Asset asset = animated("scale", "LINEAR", {1, 1, 1, 2, 2, 2});
  const std::vector<AnimationInfo> all = must(list_animations(asset));
  ASSERT_EQ(all.size(), 1);
  EXPECT_EQ(all[0].name, "go");
  EXPECT_EQ(all[0].seconds, 3);
  EXPECT_THAT(bake_frame(asset, 1, 0), HasError("animation"));
  EXPECT_THAT(must(list_animations({})), ::testing::IsEmpty());
}

}  // namespace
}  // namespace arris::testing
