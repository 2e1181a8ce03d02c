#include <arris/io/files.h>
#include <arris/shapes/cube_sphere.h>

#include "operators/surface_checks.h"
#include "support/program.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

TEST(Make, WritesEachShapeAtItsDefaultSize) {
  const ScratchDir folder;
  for (const auto& [shape, faces] : {std::pair{"icosphere", 1280U},
                                     {"uv-sphere", 512U},
                                     {"cube-sphere", 1536U},
                                     {"cube", 6U},
                                     {"plane", 1U},
                                     {"cylinder", 96U},
                                     {"cylinder:caps=false", 32U},
                                     {"torus", 512U}}) {
    const Outcome outcome = run_program(folder, {"make", shape, "-o", "shape.obj"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(made(read_mesh(folder / "shape.obj")).face_count(), faces) << shape;
  }
}

TEST(Make, KnowsEachMappingByName) {
  const ScratchDir folder;
  for (int mapping = 0;
       const std::string name : {"nowell", "gnomonic", "tangent", "tuned-tangent", "quadratic",
                                 "everitt", "sigmoid", "fifth-order", "cobe", "qsc"}) {
    const std::string shape = "cube-sphere:resolution=3:mapping=" + name;
    ASSERT_EQ(run_program(folder, {"make", shape, "-o", "shape.off"}).status, 0);
    const Mesh expected = made(cube_sphere({3, static_cast<CubeMapping>(mapping++)}));
    const Mesh written = made(read_mesh(folder / "shape.off"));
    EXPECT_TRUE(std::ranges::equal(written.raw_positions(), expected.raw_positions())) << name;
  }
}

TEST(Make, RefusesABadResolutionAndWritesNothing) {
  const ScratchDir folder;
  for (const auto& [shape, reason] : {std::pair{"cube-sphere:resolution=0", "resolution"},
                                      {"plane:resolution=-3", "resolution"},
                                      {"icosphere:level=40", "level"},
                                      {"torus:sides=2", "sides"},
                                      {"cube:resolution=100000", "at most 30000000"},
                                      {"uv-sphere:segments=99999999999", "segments"}}) {
    const Outcome outcome = run_program(folder, {"make", shape, "-o", "shape.obj"});
    EXPECT_GT(outcome.status, 0) << shape;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
    EXPECT_FALSE(std::filesystem::exists(folder / "shape.obj"));
  }
}

}  // namespace
}  // namespace arris::testing
