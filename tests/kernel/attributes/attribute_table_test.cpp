#include <arris/context.h>
#include <arris/edit.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <ranges>

namespace arris::testing {
namespace {

using ::testing::ElementsAre;

TEST(Attributes, HandlesSurviveGrowthAndEndWithTheirColumn) {
  Mesh mesh = bare_cube();
  const auto first = mesh.add_attribute(AttributeKey<Face, float>{"first"});
  const auto heat = mesh.add_attribute(AttributeKey<Face, double>{"heat", {}, 20});
  const Face face = *mesh.faces().begin();
  mesh.value(heat, face) = 90;
  poke_face(mesh, face);
  mesh.remove_attribute(first);
  EXPECT_EQ(std::ranges::count(mesh.raw_values(heat), 90), 4);
  EXPECT_EQ(std::ranges::count(mesh.raw_values(heat), 20), 5);
  EXPECT_FALSE(mesh.contains(first));
  EXPECT_THROW(static_cast<void>(mesh.value(first, face)), StaleHandle);
}

TEST(Attributes, StartWithTheirInitialValueOnSeveralThreads) {
  Mesh grid = quad_grid(300);
  Mesh other = grid;
  const AttributeKey<Corner, Vec3> key{"wind", {}, {1, 2, 3}};  // Several blocks of memory.
  const auto wind = grid.add_attribute(key, {.threads = 2});
  EXPECT_EQ(std::ranges::count(grid.raw_values(wind), key.initial), 2 * grid.edge_count());

  const AttributeTransfer transfer(other.attributes<Corner>(), grid.attributes<Corner>(),
                                   {.threads = 2});
  EXPECT_EQ(std::ranges::count(other.raw_values(wind), key.initial), 2 * grid.edge_count());
}

TEST(Attributes, RefuseASecondTypeAndUnsuitableRules) {
  Mesh mesh;
  mesh.add_attribute(attributes::kUv);
  EXPECT_THROW(mesh.add_attribute(AttributeKey<Corner, float>{"uv"}), std::invalid_argument);
  EXPECT_FALSE(mesh.find_attribute(AttributeKey<Corner, float>{"uv"}));
  EXPECT_THROW(mesh.add_attribute(AttributeKey<Point, float>{"f", {Interpolation::unit_vector}}),
               std::invalid_argument);
}

TEST(Attributes, BlendByTheirRules) {
  Mesh mesh = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  const std::vector<Point> p = snapshot(mesh.points());
  const auto direction = mesh.add_attribute(attributes::kDisplacementNormal);
  const auto joints = mesh.add_attribute(attributes::kJoints);
  const auto weights = mesh.add_attribute(attributes::kWeights);
  const auto label = mesh.add_attribute(AttributeKey<Point, std::int32_t>{"label"});
  mesh.value(direction, p[0]) = {1, 0, 0};
  mesh.value(direction, p[1]) = {0, 1, 0};
  mesh.value(joints, p[0]) = {1, 2, 3, 0};
  mesh.value(weights, p[0]) = {0.5F, 0.375F, 0.125F, 0};
  mesh.value(joints, p[1]) = {4, 1, 5, 0};
  mesh.value(weights, p[1]) = {0.5F, 0.25F, 0.25F, 0};
  mesh.value(label, p[1]) = 7;
  mesh.attributes<Point>().blend(2, std::array<WeightedRow, 2>{{{0, 0.5}, {1, 0.5}}});
  EXPECT_THAT(mesh.value(direction, p[2]), IsWithin(1e-7, normalized(Vec3{1, 1, 0})));
  // Joint 3 is the weakest of five, so the others share its sixteenth.
  EXPECT_EQ(mesh.value(joints, p[2]), (Joints{1, 4, 2, 5}));
  EXPECT_EQ(mesh.value(weights, p[2]), (Vec4f{6.0F / 15, 4.0F / 15, 3.0F / 15, 2.0F / 15}));
  mesh.attributes<Point>().blend(2, std::array<WeightedRow, 2>{{{0, 0.4}, {1, 0.6}}});
  EXPECT_EQ(mesh.value(label, p[2]), 7);
}

TEST(Attributes, TransferToAnotherMesh) {
  const Mesh from = seamed_cube();
  Mesh to = tetrahedron();
  AttributeTransfer(to.attributes<Face>(), from.attributes<Face>()).copy(1, 5);
  EXPECT_THAT(to.raw_values(from.find_attribute(attributes::kMaterial)),
              ElementsAre(-1, 5, -1, -1));
}

}  // namespace
}  // namespace arris::testing
