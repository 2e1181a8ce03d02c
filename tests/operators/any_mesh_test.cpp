#include <arris/io/files.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/loop.h>
#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/operators/smooth.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/weld.h>
#include <arris/testing/matchers.h>

#include <functional>
#include <random>

#include "operators/surfaces.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

struct Step {
  std::string name;
  std::function<absl::StatusOr<Report>(Mesh&, const Context&)> apply;
  /// The most open edges that one open edge may become.
  std::size_t border_growth = 1;
  bool keeps_topology = true;
};

template <class Options>
auto bound(absl::StatusOr<Report> (*apply)(Mesh&, const Options&, const Context&),
           const Options& options) {
  return [=](Mesh& mesh, const Context& context) { return apply(mesh, options, context); };
}

std::vector<Step> all_steps() {
  return {{"simplify by ratio", bound(simplify, {.ratio = 0.2})},
          {"simplify by error", bound(simplify, {.ratio = 0.8, .error = percent(1)})},
          {"loop", bound(loop, {}), 2},
          {"catmull-clark", bound(catmull_clark, {}), 2},
          {"smooth", bound(smooth, {})},
          {"remesh", bound(remesh, {.edge = percent(4), .iterations = 2}), 64},
          {"fill-holes", bound(fill_holes, {}), 1, false}};
}

void expect_sound_results(const Mesh& source) {
  const Topology before = topology(source);
  const std::size_t borders = open_borders(source).size();
  Mesh triangles = source;
  ASSERT_OK(triangulate(triangles));
  const bool is_manifold = topology(triangles).non_manifold_edges == 0;
  for (const Step& step : all_steps()) {
    SCOPED_TRACE(step.name);
    Mesh mesh = source;
    ASSERT_OK(step.apply(mesh, {}));
    ASSERT_THAT(mesh, IsValid());
    const Topology after = topology(mesh);
    EXPECT_LE(after.open_edges, step.border_growth * before.open_edges);
    EXPECT_LE(open_borders(mesh).size(), borders);
    if (step.keeps_topology && is_manifold) {
      EXPECT_EQ(after.euler_characteristic(), before.euler_characteristic());
    }
  }
}

TEST(Remodelling, KeepsEveryFixtureSound) {
  for (const auto& [name, mesh] : all_fixtures()) {
    SCOPED_TRACE(name);
    expect_sound_results(mesh);
  }
}

TEST(Remodelling, KeepsMeshesWithRandomCutsHolesAndFlagsSound) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Mesh mesh = seed % 2 == 0 ? ball(2) : two_islands(8);
    for (const Face face : snapshot(mesh.faces())) {
      if (random() % 30 == 0) {
        remove_face(mesh, face);
      }
    }
    std::vector<Edge> cuts;
    for (const Edge edge : mesh.edges()) {
      mesh.value(mesh.add_attribute(attributes::kSharp), edge) = random() % 20 == 0;
      if (random() % 12 < seed) {
        cuts.push_back(edge);
      }
    }
    cut_edges(mesh, cuts);
    expect_sound_results(mesh);
  }
}

TEST(Remodelling, WarnsOfLoosePieces) {
  for (const Step& step : all_steps()) {
    Mesh mesh = loose_cube();
    const auto report = step.apply(mesh, {});
    ASSERT_OK(report);
    EXPECT_THAT(report->warnings, ::testing::Contains(::testing::HasSubstr("weld first")))
        << step.name;
  }
}

TEST(Remodelling, StopsWhenCancelledAndLeavesAValidMesh) {
  std::vector<Step> steps = all_steps();
  steps.resize(1);
  steps.push_back({"remesh", bound(remesh, {.edge = 0.01})});
  steps.push_back({"loop", bound(loop, {.levels = 2})});
  steps.push_back({"smooth", bound(smooth, {})});
  for (const Step& step : steps) {
    SCOPED_TRACE(step.name);
    Mesh mesh = ball(6);
    std::atomic<bool> cancel = false;
    const auto on_progress = [&](double share) { cancel = share > 0 || step.name == "remesh"; };
    EXPECT_TRUE(absl::IsCancelled(
        step.apply(mesh, {.cancel = &cancel, .on_progress = on_progress}).status()));
    EXPECT_THAT(mesh, IsClosed());
  }
}

TEST(Remodelling, KeepsEveryRealAssetSound) {
  SKIP_WITHOUT_MESHES();
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(meshes_dir())) {
    if (!check_readable_format(entry.path()).ok()) {
      continue;
    }
    SCOPED_TRACE(entry.path().filename());
    auto asset = read_asset(entry.path());
    ASSERT_OK(asset);
    for (NamedMesh& each : asset->meshes) {
      ASSERT_OK(weld(each.mesh, {.distance = 0}));
      expect_sound_results(each.mesh);
    }
    ++files;
  }
  EXPECT_GE(files, 22);
}

}  // namespace
}  // namespace arris::testing
