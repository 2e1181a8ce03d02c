
#include "operators/solid/operands.h"

namespace arris::testing {
namespace {

TEST(Union, UnitesCubesThatShareAFaceOrAnEdge) {
  const Mesh bar = combined(unite, unit_block(), {unit_block({1, 0, 0})});
  EXPECT_EQ(area(bar), 10);
  EXPECT_EQ(bar.face_count(), 10);
  EXPECT_EQ(sharp_edges(bar), 0);

  const Mesh pair = combined(unite, unit_block(), {unit_block({1, 1, 0})});
  EXPECT_EQ(pair.point_count(), 14);
  EXPECT_EQ(pair.vertex_count(), 16);
  for (const Edge edge : pair.edges()) {
    ASSERT_FALSE(pair.is_border(edge));
    const auto is_first = [&](HalfEdge h) {
      return dot(face_center(pair, pair.face(h)), {1, 1, 0}) < 2;
    };
    EXPECT_EQ(is_first(pair.half_edge(edge)), is_first(pair.twin(pair.half_edge(edge))));
  }
}

TEST(Union, GivesTheFirstOperandTheFacesThatCoincide) {
  const Mesh result = combined(unite, linearly_dressed(block({}, {2, 1, 1}), 0),
                               {linearly_dressed(block({1, 0, 0}, {3, 1, 1}), 1)});
  double first = 0;
  for (const Face face : result.faces()) {
    first +=
        result.raw_values(attributes::kMaterial)[face.index()] == 0 ? face_area(result, face) : 0;
  }
  EXPECT_NEAR(first, 9, 1e-12);
}

TEST(Union, ClosesTheGapOfAFaceWithNoArea) {
  // The tetrahedron's edge from 0 to 1 has a point on one side only.
  const Mesh plugged = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0, 0}},
                               {{0, 2, 1}, {0, 4, 3}, {4, 1, 3}, {0, 1, 4}, {0, 3, 2}, {1, 2, 3}});
  const Mesh result = combined(unite, plugged, {}, {.clean = true});
  EXPECT_TRUE(passes_solid_check(result));
  EXPECT_NEAR(volume(result), 1.0 / 6, 1e-15);
}

TEST(Union, WarnsOfAPartThatIsInsideOutOrKeepsIt) {
  Mesh inverted = bare_cube();
  reverse_faces(inverted);
  EXPECT_EQ(volume(combined(unite, inverted, {}, {.inside = BooleanInside::nonzero})), 8);
  EXPECT_THAT(unite(inverted)->warnings, ::testing::Contains(::testing::HasSubstr("inside out")));
}

TEST(Union, BringsTheOtherMeshsMaterialsAndJoinsItOnce) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const std::string step =
      "union:with=" + (meshes_dir() / "keg_decorated.obj").string() + ":translate=10,0,0";
  const JobResult keg = shop.run(meshes_dir() / "keg_decorated.obj", "glb", {"union"});
  const JobResult chest = shop.run(meshes_dir() / "chest_gold.glb", "glb");
  const JobResult both = shop.run(meshes_dir() / "chest_gold.glb", "glb", {step});
  EXPECT_EQ(both.asset.materials.size(), chest.asset.materials.size() + keg.asset.materials.size());
  EXPECT_NEAR(area_beyond(both.mesh, 0, 5) / area(keg.mesh), 1, 1e-3);
}

}  // namespace
}  // namespace arris::testing
