// What the three booleans have in common.

#include <arris/components.h>
#include <arris/operators/double_side.h>

#include <atomic>
#include <random>
#include <set>

#include "operators/solid/operands.h"

namespace arris::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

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

/// A few tetrahedra on a coarse lattice, where every kind of contact is common.
Mesh heap_of_tetrahedra(std::mt19937& random) {
  const auto any = [&] { return Vec3::from(std::array{random() % 3, random() % 3, random() % 3}); };
  Mesh heap;
  while (heap.face_count() < 16) {
    const Vec3 first = any();
    if (const Transform place{any() - first, any() - first, any() - first, first};
        place.determinant() != 0) {
      heap = side_by_side(std::move(heap), placed(tetrahedron(), place));
    }
  }
  return heap;
}

TEST(Boolean, OfHeapsThatCrossThemselvesAreSolidsWhoseVolumesAddUp) {
  std::mt19937 random(7);
  for (int round = 0; round < 25; ++round) {
    const Mesh a = heap_of_tetrahedra(random);
    const Mesh b = heap_of_tetrahedra(random);
    const Mesh both = combined(intersect, a, {b});
    const Mesh rest = combined(subtract, a, {b});
    EXPECT_NEAR(volume(both) + volume(rest), volume(combined(unite, a, {})), 1e-9) << round;
    EXPECT_TRUE(bounds_a_solid(both)) << round;
    EXPECT_TRUE(bounds_a_solid(rest)) << round;
  }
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
  // Where it lies on the cutter, both sides go.
  EXPECT_NEAR(area(combined(subtract, cloth, {block({0.5, -1, 0}, {2, 2, 1})})), 1, 1e-12);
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

}  // namespace
}  // namespace arris::testing
