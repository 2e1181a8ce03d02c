#include <arris/edit.h>
#include <arris/surface_search.h>
#include <set>

#include "operators/solid/operands.h"

namespace arris::testing {
namespace {

TEST(Subtract, CarvesAMengerSponge) {
  std::vector<Mesh> bars;
  for (int axis = 0; axis < 3; ++axis) {
    const auto add = [&](double u, double v, double size) {
      Vec3 low;
      Vec3 high = {9, 9, 9};
      high[(axis + 1) % 3] = (low[(axis + 1) % 3] = u) + size;
      high[(axis + 2) % 3] = (low[(axis + 2) % 3] = v) + size;
      bars.push_back(block(low, high));
    };
    add(3, 3, 3);
    for (const double u : {1, 4, 7}) {
      for (const double v : {1, 4, 7}) {
        add(u, v, 1);
      }
    }
  }
  const Mesh sponge = combined(subtract, block({}, {9, 9, 9}), bars);
  EXPECT_TRUE(passes_solid_check(sponge));
  EXPECT_EQ(1 - (topology(sponge).euler_characteristic() / 2), 81);
  EXPECT_NEAR(volume(sponge) / (9 * 9 * 9), std::pow(20.0 / 27, 2), 1e-14);
}

TEST(Subtract, KeepsUncutPolygonsAndDecimalPositions) {
  const Mesh notched = combined(subtract, block({0.1, 0.1, 0.1}, {0.9, 0.9, 0.9}),
                                {block({0.3, 0.3, 0.7}, {0.6, 0.6, 2})});
  // Five sides, and the floor of the notch.
  EXPECT_EQ(
      std::ranges::count_if(notched.faces(), [&](Face face) { return notched.degree(face) == 4; }),
      6);
  std::set<double> heights;
  for (const Point point : notched.points()) {
    heights.insert(notched.position(point).z);
  }
  EXPECT_EQ(heights.size(), 3);
}

TEST(Subtract, KeepsValuesThatAreLinearInPositionAndMakesNoSeam) {
  const Mesh result =
      combined(subtract, linearly_dressed(bare_cube(), 0), {linearly_dressed(turned_ball(), 1)});
  const auto material_at = [&](Corner c) {
    return result.raw_values(attributes::kMaterial)[result.face(c).index()];
  };
  for (const Corner corner : result.corners()) {
    const Vec3 p = result.position(corner);
    const Vec2f uv = uv_at(result, corner);
    EXPECT_THAT((Vec3{uv.x, uv.y, 0}),
                IsWithin(3e-6, Vec3{p.x + (10 * material_at(corner)), p.y - p.z, 0}));
    EXPECT_THAT(result.raw_values(attributes::kColor)[corner.index()].xyz(),
                IsWithin(1e-6, Vec3{p.z, p.x, 1.0 * material_at(corner)}));
    EXPECT_NEAR(result.raw_values(attributes::kWeights)[result.point(corner).index()].x,
                0.8 + (p.x / 20), 1e-6);
    const HalfEdge side = result.half_edge(corner);
    const Corner beside = result.corner(result.next(result.twin(side)));
    const bool is_cut = material_at(beside) != material_at(corner);
    EXPECT_EQ(result.raw_values(attributes::kSharp)[result.edge(side).index()], is_cut);
    EXPECT_TRUE(is_cut || uv_at(result, beside) == uv);
  }
}

TEST(Subtract, TurnsTheCuttersFramesAndShadesAnOperandThatHasNone) {
  const Mesh framed = after(seamed_cube(), {"tangents"});
  const Mesh cutter = placed(framed, Transform::translate({1, 0.5, 0.25}));
  const Mesh result = combined(subtract, framed, {cutter});
  EXPECT_TRUE(passes_solid_check(result));
  const Mesh plain = combined(subtract, bare_cube(), {cutter});
  for (const Corner corner : plain.corners()) {
    EXPECT_THAT(normal_at(plain, corner), IsWithin(1e-6, face_normal(plain, plain.face(corner))));
  }
}

TEST(Subtract, WallsTheCutOfASolidWithAHole) {
  Mesh jar = bare_cube();
  remove_face(jar, *std::ranges::find_if(jar.faces(),
                                         [&](Face face) { return face_center(jar, face).z == 1; }));
  const Mesh result = combined(subtract, jar, {block({0.5, 0.5, -2}, {2, 2, -0.5})});
  EXPECT_NEAR(area(result), 20, 1e-12);
  EXPECT_NEAR(topology(result).open_length, 8, 1e-12);
}

TEST(Subtract, KeepsToASelection) {
  Mesh pair =
      side_by_side(linearly_dressed(unit_block(), 0), linearly_dressed(unit_block({2, 0, 0}), 1));
  pair = after(
      pair, {"select:box=-1,-1,-1,1.5,2,2", "subtract:with=cube:scale=10,1,10:translate=0,1.5,0"});
  EXPECT_NEAR(volume(pair), 1.5, 1e-12);
  EXPECT_TRUE(bounds_a_solid(pair));
}

TEST(Subtract, WallsACutThatStaysWithinTheSelectedFaces) {
  const Mesh dented =
      after(bare_cube(), {"select:facing=0,1,0", "subtract:with=cube:scale=0.5:translate=0,1,0"});
  EXPECT_NEAR(volume(dented), 7.5, 1e-12);
  EXPECT_TRUE(bounds_a_solid(dented));
  const Mesh clipped =
      after(bare_cube(), {"select:facing=0,1,0", "subtract:with=cube:scale=0.5:translate=1,1,0"});
  EXPECT_NEAR(area(clipped), 23.5, 1e-12);
}

TEST(Subtract, KeepsTheSkinAndTexturesOfMage) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const JobResult before = shop.run(meshes_dir() / "Mage.glb", "glb");
  const JobResult bitten = shop.run(meshes_dir() / "Mage.glb", "glb",
                                    {"subtract:with=icosphere:scale=0.45:translate=0.3,1.1,0.45"});
  EXPECT_EQ(bitten.warnings, "");
  EXPECT_EQ(bitten.asset.textures, before.asset.textures);
  EXPECT_GT(SurfaceSearch(bitten.mesh).nearest({0.3, 1.1, 0.45}).distance, 0.44);
  std::size_t walled = 0;
  for (std::size_t n = 0; n < before.asset.meshes.size(); ++n) {
    const Mesh& mesh = bitten.asset.meshes.at(n).mesh;
    const auto weights = mesh.raw_values(attributes::kWeights);
    ASSERT_EQ(weights.empty(),
              before.asset.meshes[n].mesh.raw_values(attributes::kWeights).empty());
    for (std::uint32_t p = 0; p < weights.size(); ++p) {
      ASSERT_NEAR(dot(weights[{p}].xyz(), {1, 1, 1}) + weights[{p}].w, 1, 1e-3);
    }
    walled += !weights.empty() && std::ranges::count(mesh.raw_values(attributes::kMaterial), -1) > 0
                  ? 1
                  : 0;
  }
  EXPECT_GE(walled, 2);
}

TEST(Subtract, KeepsTheClothOfAFlag) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const Mesh before = shop.run(meshes_dir() / "flag.glb", "glb").mesh;
  const Mesh holed = shop.run(meshes_dir() / "flag.glb", "glb",
                              {"subtract:with=icosphere:scale=0.1:translate=0,0.9,0.35"})
                         .mesh;
  // A disc goes from each side of the cloth, which is a little wavy.
  EXPECT_GT(area_beyond(before, 2, 0.16), 0.4);
  EXPECT_NEAR(area_beyond(before, 2, 0.16) - area_beyond(holed, 2, 0.16),
              2 * std::numbers::pi * 0.01, 0.004);
}

}  // namespace
}  // namespace arris::testing
