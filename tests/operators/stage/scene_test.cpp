#include <arris/io/flatten.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

Mesh posed(const Asset& asset) { return flatten(asset).value().meshes.at(0).mesh; }

TEST(Scene, LengthsAndNoiseAreTheScenesWhateverTheNodesSay) {
  const Transform place = Transform::translate({3, 0, 1}) *
                          Transform::rotate({0, 1, 0}, degrees(30)) * Transform::scale({-4, 2, 3});
  Mesh baked = ball(2);
  apply_transform(baked, place);
  Workshop shop;
  const std::initializer_list<std::string_view> job = {"scene", "displace:noise=fbm:amount=3%",
                                                       "displace:amount=1:direction=1,0,0"};
  const Mesh by_node =
      shop.run(Asset{.meshes = {{"", ball(2)}}, .instances = {{0, place}}}, "glb", job).mesh;
  EXPECT_LT(
      furthest_from(shop.run(Asset{.meshes = {{"", baked}}}, "obj", job).mesh, by_node, anywhere),
      1e-5);
}

TEST(Scene, AMeshThatIsPlacedTwiceIsEditedAtItsLargest) {
  const Asset asset{.meshes = {{"", ball(1)}},
                    .instances = {{0}, {0, Transform::scale({4, 4, 4})}}};
  const JobResult done = Workshop().run(asset, "glb", {"scene", "displace:amount=1"});
  EXPECT_NEAR(length(done.asset.meshes.at(0).mesh.raw().position(PointIndex{0})), 1.25, 1e-6);
}

TEST(Scene, ItsMeshesShareOneBudgetAndOneLimit) {
  const Asset asset{.meshes = {{"", ball(3)}, {"", ball(2)}}};
  EXPECT_THAT(Workshop().run(asset, "obj", {"scene", "simplify:faces=400"}).mesh.face_count(),
              ::testing::AnyOf(398U, 400U));
  EXPECT_OK(status_of_steps(asset, {"loop:max-faces=2200"}));
  EXPECT_THAT(status_of_steps(asset, {"scene", "loop:max-faces=2200"}), HasError("max-faces"));
}

TEST(Scene, BordersBetweenMeshesStayShut) {
  Workshop shop;
  const auto open_length = [](const Mesh& mesh) {
    double sum = 0;
    for (const std::vector<HalfEdge>& border : open_borders(mesh)) {
      for (const HalfEdge h : border) {
        sum += edge_length(mesh, mesh.edge(h));
      }
    }
    return sum;
  };
  const std::filesystem::path tiles = fault_file("simplify_neighbour_tiles.gltf");
  const double outline = open_length(shop.run(shop.run(tiles, "obj").file, "obj", {"weld"}).mesh);
  for (const char* step : {"simplify:ratio=0.1", "remesh:edge=7%", "loop", "roughen:edge=2%"}) {
    const Mesh both = after(shop.run(tiles, "glb", {"scene", "weld", step}).mesh, {"weld"});
    EXPECT_EQ(open_borders(both).size(), 1U) << step;
    EXPECT_LT(open_length(both), 1.1 * outline) << step;
  }
  // They need not have the same points, nor both be selected.
  const Asset uneven{.meshes = {{"a", quad_grid(2)}, {"b", quad_grid(3)}},
                     .instances = {{0}, {1, Transform::translate({1, 0, 0})}}};
  for (const char* choice : {"select", "select:mesh=a"}) {
    const Mesh both = after(
        shop.run(uneven, "obj", {"scene", choice, "displace:noise=fbm:amount=0.3"}).mesh, {"weld"});
    EXPECT_EQ(open_borders(both).size(), 1U) << choice;
    EXPECT_LT(open_length(both), 6.5) << choice;
  }
}

TEST(Scene, TransformMovesNodesRigsAndAnimations) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  for (const char* name : {"MilkTruck/CesiumMilkTruck.gltf", "CesiumMan/CesiumMan.gltf"}) {
    EXPECT_THAT(shop.run(scene_file(name), "glb", {"transform:scale=0.5"}).warnings,
                HasSubstr("put scene before this step"));
    const JobResult done = shop.run(scene_file(name), "glb",
                                    {"scene", "transform:scale=0.5:rotate=0,40,0:translate=1,2,3"});
    EXPECT_EQ(done.warnings, "");
    const Mesh expected = after(posed(read_asset(scene_file(name)).value()),
                                {"transform:scale=0.5:rotate=0,40,0:translate=1,2,3"});
    ASSERT_EQ(done.mesh.point_count(), expected.point_count());
    for (const PointIndex p : expected.raw().points()) {
      ASSERT_THAT(done.mesh.raw().position(p), IsWithin(1e-5, expected.raw().position(p)));
    }
  }
}

}  // namespace
}  // namespace arris::testing
