#include <arris/buffers.h>
#include <arris/components.h>
#include <arris/edit.h>
#include <arris/operators/double_side.h>
#include <arris/operators/repair.h>

#include "operators/solids.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

/// Repairs a mesh, and checks that the result is a solid, in floats too, that stays as it is.
Report repair_and_check(Mesh& mesh) {
  Report report = repair(mesh).value();
  EXPECT_TRUE(passes_solid_check(mesh));
  const ScratchDir folder;
  EXPECT_OK(write_mesh(mesh, folder / "solid.stl"));
  EXPECT_TRUE(passes_solid_check(read_mesh(folder / "solid.stl").value()));
  Mesh again = mesh;
  EXPECT_THAT(repair(again)->warnings, ::testing::IsEmpty());
  EXPECT_THAT(again, IsIdenticalTo(mesh));
  return report;
}

auto IsWarnedOf(const char* text) {
  return ::testing::Field(&Report::warnings, ::testing::Contains(::testing::HasSubstr(text)));
}

TEST(Repair, LeavesASolidAsItIs) {
  const Mesh solid =
      combined(subtract, placed(l_prism(), Transform::rotate({1, 2, 3}, degrees(10))),
               {block({0.3, 0.3, 0.3}, {0.6, 0.6, 0.6})});
  Mesh mesh = solid;
  repair_and_check(mesh);
  EXPECT_THAT(mesh, IsIdenticalTo(solid));
}

TEST(Repair, MakesOneCubeOfEachDirtyOne) {
  Mesh holed = loose_cube();
  remove_face(holed, *holed.faces().begin());
  Mesh inverted = seamed_cube();
  reverse_faces(inverted);
  Mesh doubled = bare_cube();
  ASSERT_OK(double_side(doubled));
  for (Mesh mesh :
       {holed, inverted, doubled, misoriented_cube(), side_by_side(bare_cube(), bare_cube()),
        side_by_side(bare_cube(), block({}, {0.5, 0.5, 0.5})),
        side_by_side(bare_cube(), block({3, 0, 0}, {3.001, 0.001, 0.001}))}) {
    EXPECT_THAT(repair_and_check(mesh).warnings, ::testing::IsEmpty());
    EXPECT_NEAR(volume(mesh), 8, 1e-12);
    EXPECT_EQ(mesh.point_count(), 8);
  }
}

TEST(Repair, TakesNoLongThinPartForASpeck) {
  // Its tip is the last corner of each of its faces.
  const Mesh needle = mesh_of({{3, 0, 0}, {3.002, 0, 0}, {3, 0.002, 0}, {3, 0, 1}},
                              {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}});
  Mesh mesh = side_by_side(bare_cube(), needle);
  EXPECT_EQ(repair_and_check(mesh).count("parts_dropped"), 0);
  EXPECT_EQ(components(mesh).count, 2);
}

TEST(Repair, UnitesPartsAndReportsIt) {
  Mesh mesh = side_by_side(misoriented_cube(), block({}, {2, 2, 2}));
  const Report report = repair_and_check(mesh);
  EXPECT_NEAR(volume(mesh), 15, 1e-6);
  EXPECT_EQ(report.count("faces_flipped"), 1);
  EXPECT_GT(report.count("crossings"), 0);
}

TEST(Repair, DrawsApartSheetsThatTouch) {
  // The blocks meet along an edge whose ends lie in the slabs.
  Mesh checkers = combined(
      unite, block({}, {1, 1, 1}),
      {block({1, 1, 0}, {2, 2, 1}), block({0, 0, -1}, {2, 2, 0}), block({0, 0, 1}, {2, 2, 2})});
  for (Mesh mesh : {pinched_tetrahedra(),
                    side_by_side(block({}, {1, 1, 1}), block({1, 1, 0}, {2, 2, 1})), checkers}) {
    const double before = volume(mesh);
    repair_and_check(mesh);
    EXPECT_NEAR(volume(mesh) / before, 1, 1e-4);
  }
}

TEST(Repair, SettlesTurnedBlocksThatAllButTouch) {
  Mesh wall;
  for (int n = 0; n < 12; ++n) {
    const Vec3 low = Vec3::from(std::array{n % 3, n / 3, 0}) + Vec3{n / 3 % 2 * 0.5, 0, 0};
    wall = side_by_side(wall, block(low, low + Vec3{1, 1, 1}));
  }
  wall = placed(wall, Transform::rotate({3, 1, 2}, degrees(37)));
  repair_and_check(wall);
  EXPECT_NEAR(volume(wall), 12, 1e-3);
}

TEST(Repair, DropsAFinAndSaysSo) {
  Mesh mesh = side_by_side(bare_cube(), mesh_of({{1, 1, -1}, {1, 1, 1}, {3, 3, 0}}, {{0, 1, 2}}));
  EXPECT_THAT(repair_and_check(mesh), IsWarnedOf("encloses nothing"));
  EXPECT_NEAR(area(mesh), 24, 1e-12);
}

TEST(Repair, ClosesByWindingNumberWhatCannotBePatched) {
  const Mesh round = ball(3);
  std::vector<Vec3> scales;
  for (const Face face : round.faces()) {
    for (const Point point : round.points(face)) {
      scales.push_back((0.97 * round.position(point)) + (0.03 * face_center(round, face)));
    }
  }
  Mesh mesh = from_buffers({.positions = scales}).value();
  EXPECT_THAT(repair_and_check(mesh), IsWarnedOf("by winding number"));
  EXPECT_NEAR(volume(mesh) / volume(round), 1, 0.01);
  EXPECT_EQ(components(mesh).count, 1);
}

TEST(Repair, ClosesASurfaceWithOneSide) {
  // The projective plane, on six points.
  Mesh mesh = mesh_of({{0, 0, 2}, {2, 0, 0}, {1, 2, 0.25}, {-2, 1, 0}, {-2, -1, 0.5}, {1, -2, -1}},
                      {{0, 1, 2},
                       {0, 2, 3},
                       {0, 3, 4},
                       {0, 4, 5},
                       {0, 5, 1},
                       {1, 2, 4},
                       {2, 3, 5},
                       {3, 4, 1},
                       {4, 5, 2},
                       {5, 1, 3}});
  EXPECT_THAT(repair_and_check(mesh), IsWarnedOf("by winding number"));
}

TEST(Repair, SaysWhyAMeshIsNoSolid) {
  const Mesh sheet = quad_grid(2);
  Mesh mesh = sheet;
  EXPECT_THAT(*repair(mesh), IsWarnedOf("it encloses nothing"));
  EXPECT_THAT(mesh, IsIdenticalTo(sheet));
  mesh = block({1e7 + 0.1, 0, 0}, {1e7 + 0.2, 1, 1});
  EXPECT_THAT(*repair(mesh), IsWarnedOf("floats are too coarse"));
}

TEST(Repair, MakesOneSolidOfMageWithItsTexture) {
  SKIP_WITHOUT_MESHES();
  Mesh mage = read_mesh(meshes_dir() / "Mage.glb").value();
  const Bounds before = bounds(mage);
  repair_and_check(mage);
  EXPECT_TRUE(mage.find_attribute(attributes::kUv));
  EXPECT_THAT(bounds(mage).size(), IsWithin(1e-6, before.size()));
}

}  // namespace
}  // namespace arris::testing
