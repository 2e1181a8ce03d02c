#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "blender.h"
#include "operators/jobs_on_meshes.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

/// Both programs add or take away the same volume, to within a share of it.
void expect_blenders_change(Mesh mesh, std::initializer_list<std::string_view> steps,
                            const std::string& blenders_step, double share) {
  const ScratchDir scratch;
  compact(mesh);
  const double theirs = blender::volume_after(mesh, blenders_step, scratch.path()) - volume(mesh);
  const double ours = volume(after(mesh, steps)) - volume(mesh);
  std::cout << blenders_step << " changes the volume by " << ours << "; in Blender by " << theirs
            << '\n';
  EXPECT_NEAR(ours, theirs, share * std::abs(theirs)) << blenders_step;
}

TEST(BlenderModelling, AgreesOnACubeAndAnLShapedBlock) {
  for (const Mesh& block : {bare_cube(), l_prism()}) {
    expect_blenders_change(block, {"bevel:width=0.1"}, "bevel 0.1 1", 0.001);
    expect_blenders_change(block, {"bevel:width=0.1:segments=4"}, "bevel 0.1 4", 0.02);
    expect_blenders_change(block, {"select:facing=0,0,1:within=1", "inset:width=0.2:depth=-0.3"},
                           "inset 0.2 -0.3", 0.001);
    expect_blenders_change(block, {"inset:width=0.2:depth=0.1:each=true"}, "inset-each 0.2 0.1",
                           0.001);
  }
}

TEST(BlenderModelling, AgreesOnAMachinedPart) {
  SKIP_WITHOUT_MESHES();
  const Mesh part = after(read_mesh(meshes_dir() / "featuretype.STL").value(), {"weld"});
  // Blender lets the diagonals of flat sides bend its strips, so both get the sides as polygons.
  const Mesh sides = after(part, {"dissolve"});
  expect_blenders_change(sides, {"bevel:width=0.01"}, "bevel 0.01 1", 0.02);
  expect_blenders_change(sides, {"bevel:width=0.01:segments=3"}, "bevel 0.01 3", 0.05);
  expect_blenders_change(part, {"select:facing=0,0,1:within=0.8", "inset:width=0.01:depth=0.05"},
                         "inset 0.01 0.05", 0.002);
}

}  // namespace
}  // namespace arris::testing
