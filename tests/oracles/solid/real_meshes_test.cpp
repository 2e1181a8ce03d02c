#include <arris/operators/fill_holes.h>
#include <arris/operators/repair.h>
#include <arris/surface_bounds.h>

#include "operators/solids.h"
#include "peers/boolean_cases.h"
#include "peers/cgal_solid.h"
#include "peers/real_meshes.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;

TEST_F(RealMeshes, AllLoseABall) {
  each_mesh([](const fs::path& /*file*/, const Mesh& mesh) {
    const Bounds box = surface_bounds(mesh);
    const double size = box.diagonal();
    const Mesh bite =
        placed(ball(3), Transform::translate(box.center() + (size * Vec3{0.1, 0.05, 0.1})) *
                            Transform::scale(size * Vec3{0.2, 0.2, 0.2}));
    const Mesh result = combined(subtract, mesh, {bite});
    const Topology before = topology(mesh);
    EXPECT_THAT(result,
                before.open_edges + before.misoriented_edges + before.non_manifold_edges == 0
                    ? IsClosed()
                    : IsValid());
  });
}

TEST_F(RealMeshes, NearlyAllBecomeSolidsThatLastInFloats) {
  const ScratchDir folder;
  std::vector<peers::Polygons> solids;
  std::vector<fs::path> failures;
  each_mesh([&](const fs::path& file, Mesh mesh) {
    const Report report = repair(mesh).value();
    const auto says = [&](const char* text) {
      return ::testing::Value(report.warnings, ::testing::Contains(::testing::HasSubstr(text)));
    };
    if (says("it encloses nothing")) {
      return;
    }
    ASSERT_OK(write_mesh(mesh, folder / "solid.stl"));
    const Mesh narrowed = read_mesh(folder / "solid.stl").value();
    if (!passes_solid_check(narrowed)) {
      EXPECT_TRUE(says("floats")) << passes_solid_check(narrowed).message();
      failures.push_back(file);
      return;
    }
    solids.push_back(peers::triangles_of(narrowed));
    const Mesh once = mesh;
    ASSERT_OK(repair(mesh));
    EXPECT_THAT(mesh, IsIdenticalTo(once));
  });
  EXPECT_GE(solids.size(), 240);
  EXPECT_LE(20 * failures.size(), solids.size()) << ::testing::PrintToString(failures);
  peers::save_solids(solids, folder.path());
  peers::run_python_peer("measure", folder.path());
  EXPECT_THAT(peers::load<double>(folder / "volumes"), ::testing::Each(::testing::Gt(0)));
}

TEST_F(RealMeshes, ATerrainThatCrossesItsPatchBecomesASolid) {
  Mesh terrain = read_mesh(meshes_dir() / "../more-meshes/polygon_mesh.off").value();
  EXPECT_EQ(repair(terrain)->count("faces_at_fault"), 0);
  EXPECT_TRUE(passes_solid_check(terrain));
}

TEST_F(RealMeshes, ThePigsCracksAreFilledWithNoWebThroughItsBody) {
  Mesh pig = read_mesh(peers::cgal_mesh("pig.stl")).value();
  const double before = area(pig);
  const std::size_t crossings = peers::solid_facts_by_cgal(peers::triangles_of(pig)).crossings;
  ASSERT_OK(fill_holes(pig));
  const peers::SolidFacts facts = peers::solid_facts_by_cgal(peers::triangles_of(pig));
  EXPECT_TRUE(facts.is_closed);
  EXPECT_LE(facts.crossings, crossings + (crossings / 10));
  EXPECT_NEAR(area(pig) / before, 1, 0.01);
}

}  // namespace
}  // namespace arris::testing
