#include <arris/material_look.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

using Slot = MaterialLook::Slot;

MaterialLook look_with(Slot slot, Image image) {
  MaterialLook look;
  look.map(slot).image = std::make_shared<const Image>(std::move(image));
  return look;
}

TEST(MaterialLook, BlendsColoursInLinearLightAndKeepsToTheEdgeRule) {
  using Rule = MaterialLook::Map::Edge;
  // Black, and the sRGB grey that is 21.4 % of white.
  MaterialLook look = look_with(Slot::color, {2, 1, 1, {0, 32768}});
  EXPECT_NEAR(look.sample(Slot::color, {0.5F, 0.5F}).x, 0.107, 1e-3);
  for (const auto& [rule, near, far] : {std::tuple(Rule::repeat, 0.0, 0.214),
                                        {Rule::clamp, 0.214, 0.214},
                                        {Rule::mirror, 0.214, 0.0}}) {
    look.map(Slot::color).edges[0] = rule;
    EXPECT_NEAR(look.sample(Slot::color, {1.25F, 0.5F}).x, near, 1e-3);
    EXPECT_NEAR(look.sample(Slot::color, {1.75F, 0.5F}).x, far, 1e-3);
  }
  look.map(Slot::color).transform = Transform::translate({0.5, 0, 0});
  EXPECT_NEAR(look.sample(Slot::color, {0.25F, 0.5F}).x, 0.214, 1e-3);
  EXPECT_EQ(look.sample(Slot::emissive, {}), (Vec4f{1, 1, 1, 1}));
}

TEST(MaterialLook, ScalesALeanAndAnOcclusionByTheirStrengths) {
  MaterialLook look = look_with(Slot::normal, {1, 1, 3, {32768, 65535, 65535}});
  look.map(Slot::normal).strength = 0.5;
  EXPECT_THAT(normalized(look.bent_normal({}, {0, 0, 1}, {1, 0, 0}, -1)),
              IsWithin(1e-3, normalized(Vec3{0, -0.5, 1})));
  look = look_with(Slot::occlusion, {1, 1, 1, {0}});
  look.map(Slot::occlusion).strength = 0.25;
  EXPECT_NEAR(look.openness({}), 0.75, 1e-6);
}

}  // namespace
}  // namespace arris::testing
