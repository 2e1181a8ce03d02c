#include <arris/components.h>
#include <arris/edit.h>
#include <arris/operators/double_side.h>
#include <arris/operators/triangulate.h>
#include <arris/surface_search.h>

#include <atomic>
#include <random>
#include <set>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "operators/surface_checks.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

Mesh unit_block(Vec3 low = {}) { return block(low, low + Vec3{1, 1, 1}); }

Mesh turned_ball() {
  return placed(ball(3),
                Transform::translate({0.6, 0.3, 0.2}) * Transform::rotate({1, 2, 3}, degrees(17)));
}

TEST(Boolean, VolumesAddUp) {
  const Mesh a = l_prism();
  const Mesh b = turned_ball();
  const Mesh either = combined(unite, a, {b});
  const Mesh both = combined(intersect, a, {b});
  const Mesh rest = combined(subtract, a, {b});
  EXPECT_GT(volume(both), 0.5);
  EXPECT_NEAR(volume(either) + volume(both), volume(a) + volume(b), 1e-13);
  EXPECT_NEAR(volume(rest) + volume(both), volume(a), 1e-13);
  for (const Mesh& each : {either, both, rest}) {
    EXPECT_TRUE(bounds_a_solid(each));
  }
}

TEST(Boolean, OfAMeshWithItselfIsThatMeshOrNothing) {
  for (const Mesh& a : {turned_ball(), l_prism(), quad_grid(2)}) {
    EXPECT_THAT(combined(unite, a, {a}), IsIdenticalTo(a));
    EXPECT_THAT(combined(intersect, a, {a}), IsIdenticalTo(a));
    EXPECT_EQ(combined(subtract, a, {a}).face_count(), 0);
  }
}

TEST(Boolean, OfRandomBlocksMatchesACountOfVoxels) {
  std::mt19937 random(19);
  for (int round = 0; round < 20; ++round) {
    std::vector<Mesh> blocks;
    std::map<int, std::set<int>> blocks_at;
    for (int n = 0; n < 4; ++n) {
      const auto whole = [&](int range) { return static_cast<double>(random() % range); };
      const Vec3 low = {whole(3), whole(3), whole(3)};
      const Vec3 high = low + Vec3{1 + whole(4), 1 + whole(4), 1 + whole(4)};
      blocks.push_back(block(low, high));
      for (int voxel = 0; voxel < 6 * 6 * 6; ++voxel) {
        const Vec3 p = Vec3::from(std::array{voxel % 6, voxel / 6 % 6, voxel / 36});
        if (p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x < high.x && p.y < high.y &&
            p.z < high.z) {
          blocks_at[voxel].insert(n);
        }
      }
    }
    const auto expect = [&](BooleanCall boolean, const auto& holds) {
      const Mesh result = combined(boolean, blocks[0], {blocks.begin() + 1, blocks.end()});
      const auto voxels =
          std::ranges::count_if(blocks_at, [&](const auto& each) { return holds(each.second); });
      EXPECT_NEAR(volume(result), static_cast<double>(voxels), 1e-12);
      EXPECT_TRUE(bounds_a_solid(result));
    };
    expect(unite, [](const std::set<int>& /*in*/) { return true; });
    expect(subtract, [](const std::set<int>& in) { return in == std::set{0}; });
    expect(intersect, [](const std::set<int>& in) { return in.size() == 4; });
    const Mesh heap =
        side_by_side(side_by_side(blocks[0], blocks[1]), side_by_side(blocks[2], blocks[3]));
    const Mesh united = combined(unite, heap, {});
    EXPECT_NEAR(volume(united), static_cast<double>(blocks_at.size()), 1e-12);
    EXPECT_TRUE(bounds_a_solid(united));
  }
}

TEST(Boolean, UnitesCubesThatShareAFaceOrAnEdge) {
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

TEST(Boolean, CarvesAMengerSponge) {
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

TEST(Boolean, KeepsUncutPolygonsAndDecimalPositions) {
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

/// Gives a mesh values that are linear in position, and one material.
Mesh linearly_dressed(Mesh mesh, int material) {
  const auto uv = mesh.add_attribute(attributes::kUv);
  const auto color = mesh.add_attribute(attributes::kColor);
  const auto weights = mesh.add_attribute(attributes::kWeights);
  const auto joints = mesh.add_attribute(attributes::kJoints);
  for (const Corner corner : mesh.corners()) {
    const auto p = mesh.position(corner).as<Vec3f>();
    mesh.value(uv, corner) = {p.x + static_cast<float>(10 * material), p.y - p.z};
    mesh.value(color, corner) = {p.z, p.x, static_cast<float>(material), 1};
    mesh.value(joints, mesh.point(corner)) = {1, 2, 0, 0};
    mesh.value(weights, mesh.point(corner)) = {0.8F + (p.x / 20), 0.2F - (p.x / 20), 0, 0};
  }
  std::ranges::fill(mesh.raw_values(mesh.add_attribute(attributes::kMaterial)), material);
  return mesh;
}

TEST(Boolean, KeepsValuesThatAreLinearInPositionAndMakesNoSeam) {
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

TEST(Boolean, TurnsTheCuttersFramesAndShadesAnOperandThatHasNone) {
  const Mesh framed = after(seamed_cube(), {"tangents"});
  const Mesh cutter = placed(framed, Transform::translate({1, 0.5, 0.25}));
  const Mesh result = combined(subtract, framed, {cutter});
  EXPECT_TRUE(passes_solid_check(result));
  const Mesh plain = combined(subtract, bare_cube(), {cutter});
  for (const Corner corner : plain.corners()) {
    EXPECT_THAT(normal_at(plain, corner), IsWithin(1e-6, face_normal(plain, plain.face(corner))));
  }
}

TEST(Boolean, GivesTheFirstOperandTheFacesThatCoincide) {
  const Mesh result = combined(unite, linearly_dressed(block({}, {2, 1, 1}), 0),
                               {linearly_dressed(block({1, 0, 0}, {3, 1, 1}), 1)});
  double first = 0;
  for (const Face face : result.faces()) {
    first +=
        result.raw_values(attributes::kMaterial)[face.index()] == 0 ? face_area(result, face) : 0;
  }
  EXPECT_NEAR(first, 9, 1e-12);
}

TEST(Boolean, CutsSheetsByTheOtherOperandsAlone) {
  Mesh cloth = quad_grid(4);
  const Mesh cutter = block({0.3, 0.3, -1}, {0.6, 2, 1});
  EXPECT_NEAR(area(combined(subtract, cloth, {cutter})), 1 - (0.3 * 0.7), 1e-12);
  EXPECT_NEAR(area(combined(intersect, cloth, {cutter})), 0.3 * 0.7, 1e-12);
  Mesh whole = cutter;
  EXPECT_THAT(subtract(whole, {.with = {std::make_shared<const Mesh>(cloth)}})->warnings,
              Contains(HasSubstr("use slice")));
  EXPECT_NEAR(volume(whole), volume(cutter), 1e-12);
  const Mesh leaves =
      side_by_side(cloth, placed(cloth, Transform::translate({0.1, 0.1, -0.4}) *
                                            Transform::rotate({1, 0, 0}, degrees(60))));
  EXPECT_THAT(combined(unite, leaves, {}), IsIdenticalTo(leaves));
  ASSERT_OK(double_side(cloth));
  EXPECT_NEAR(area(combined(subtract, cloth, {cutter})), 2 * (1 - (0.3 * 0.7)), 1e-12);
}

TEST(Boolean, WallsTheCutOfASolidWithAHole) {
  Mesh jar = bare_cube();
  remove_face(jar, *std::ranges::find_if(jar.faces(),
                                         [&](Face face) { return face_center(jar, face).z == 1; }));
  const Mesh result = combined(subtract, jar, {block({0.5, 0.5, -2}, {2, 2, -0.5})});
  EXPECT_NEAR(area(result), 20, 1e-12);
  EXPECT_NEAR(topology(result).open_length, 8, 1e-12);
}

TEST(Boolean, ClosesTheGapOfAFaceWithNoArea) {
  // The tetrahedron's edge from 0 to 1 has a point on one side only.
  const Mesh plugged = mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0, 0}},
                               {{0, 2, 1}, {0, 4, 3}, {4, 1, 3}, {0, 1, 4}, {0, 3, 2}, {1, 2, 3}});
  const Mesh result = combined(unite, plugged, {}, {.clean = true});
  EXPECT_TRUE(passes_solid_check(result));
  EXPECT_NEAR(volume(result), 1.0 / 6, 1e-15);
}

TEST(Boolean, WarnsOfAPartThatIsInsideOutOrKeepsIt) {
  Mesh inverted = bare_cube();
  reverse_faces(inverted);
  EXPECT_EQ(volume(combined(unite, inverted, {}, {.inside = BooleanInside::nonzero})), 8);
  EXPECT_THAT(unite(inverted)->warnings, Contains(HasSubstr("inside out")));
}

TEST(Boolean, LeavesNoSkinOrGapWithinTheSnappingDistance) {
  const Transform turn = Transform::rotate({3, 1, 2}, degrees(25));
  const Mesh base = placed(unit_block(), turn);
  const Mesh pocket = placed(block({0.25, 0.25, 0.5}, {0.75, 0.75, 1 - 1e-7}), turn);
  EXPECT_EQ(components(combined(subtract, base, {pocket})).count, 2);
  EXPECT_NEAR(area(combined(subtract, base, {pocket}, {.snap = 1e-6})), 7, 1e-9);
  const Mesh above = placed(block({0.25, 0.25, 1 + 1e-7}, {0.75, 0.75, 1.5}), turn);
  EXPECT_NEAR(area(combined(unite, base, {above}, {.snap = 1e-6})), 7, 1e-9);
}

TEST(Boolean, GivesTheSameBytesOnAnyThreads) {
  const Mesh large = linearly_dressed(ball(6), 0);
  const Mesh one = combined(subtract, large, {turned_ball()}, {}, {.threads = 1});
  EXPECT_THAT(combined(subtract, large, {turned_ball()}, {}, {.threads = 3}), IsIdenticalTo(one));
}

/// Large triangles that nearly all cross.
Mesh thicket(std::uint32_t triangles) {
  std::mt19937 random(3);
  const auto any = [&] {
    return normalized(Vec3::from(std::array{random(), random(), random()}) -
                      Vec3{0x1p31, 0x1p31, 0x1p31});
  };
  Mesh mesh;
  for (std::uint32_t n = 0; n < triangles / 4; ++n) {
    mesh = side_by_side(std::move(mesh),
                        placed(tetrahedron(), Transform{any(), any(), any(), any() / 4}));
  }
  return mesh;
}

TEST(Boolean, RefusesTooManyCrossingsAndCanBeCancelledChangingNothing) {
  const Mesh before = thicket(400);
  Mesh mesh = before;
  EXPECT_THAT(unite(mesh, {.max_faces = 1000}), HasError("too many faces"));
  EXPECT_THAT(unite(mesh, {.max_faces = 100'000}), HasError("would have about"));
  std::atomic<bool> stop = false;
  EXPECT_TRUE(absl::IsCancelled(
      unite(mesh, {}, {.cancel = &stop, .on_progress = [&](double share) { stop = share > 0.2; }})
          .status()));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
}

TEST(Boolean, NamesWhatIsWrongWithItsInput) {
  Mesh mesh = bare_cube();
  EXPECT_THAT(subtract(mesh, {}), HasError("another mesh"));
  EXPECT_THAT(unite(mesh, {.snap = -1}), HasError("snap"));
  Mesh other = turned_ball();
  other.add_attribute(AttributeKey<Face, float>{"tag"});
  mesh.add_attribute(AttributeKey<Face, bool>{"tag"});
  EXPECT_THAT(unite(mesh, {.with = {std::make_shared<const Mesh>(other)}}), HasError("\"tag\""));
  mesh.position(*mesh.points().begin()).x = kNan;
  EXPECT_THAT(unite(mesh), HasError("point 0 is not finite"));
}

TEST(BooleanStep, KeepsToASelection) {
  Mesh pair =
      side_by_side(linearly_dressed(unit_block(), 0), linearly_dressed(unit_block({2, 0, 0}), 1));
  pair = after(
      pair, {"select:box=-1,-1,-1,1.5,2,2", "subtract:with=cube:scale=10,1,10:translate=0,1.5,0"});
  EXPECT_NEAR(volume(pair), 1.5, 1e-12);
  EXPECT_TRUE(bounds_a_solid(pair));
}

TEST(BooleanStep, KeepsTheSkinAndTexturesOfMage) {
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

double area_beyond(const Mesh& mesh, int axis, double limit) {
  double sum = 0;
  for (const Face face : mesh.faces()) {
    sum += face_center(mesh, face)[axis] > limit ? face_area(mesh, face) : 0;
  }
  return sum;
}

TEST(BooleanStep, KeepsTheClothOfAFlag) {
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

TEST(BooleanStep, BringsTheOtherMeshsMaterialsAndJoinsItOnce) {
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
