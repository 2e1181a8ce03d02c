#include <nlohmann/json.hpp>

#include "cli/program_fixture.h"

namespace arris::testing {
namespace {

using DiffCommand = Program;

TEST_F(DiffCommand, MeasuresBothWaysAndDraws) {
  succeed({"run", "cube.obj", "-o", "large.glb", "transform:scale=1.5"});
  const auto json = nlohmann::json::parse(succeed({"diff", "cube.obj", "large.glb", "--json"}));
  EXPECT_NEAR(json["a_to_b"]["max"], 0.5, 1e-9);
  EXPECT_NEAR(json["a_to_b"]["rms"], 0.5, 1e-9);
  EXPECT_NEAR(json["b_to_a"]["max"], std::sqrt(0.75), 1e-9);
  EXPECT_EQ(json["max"], json["b_to_a"]["max"]);
  EXPECT_THAT(succeed({"diff", "cube.obj", "large.glb", "-o", "where.png"}),
              ::testing::HasSubstr("largest 0.866 (25 %)"));
  EXPECT_OK(read_image(folder / "where.png"));
}

TEST_F(DiffCommand, SaysWhatItCannotCompare) {
  folder.write("dots.obj", "v 0 0 0\n");
  expect_failure({"diff", "cube.obj", "dots.obj", "-q"}, 1, "dots.obj has no faces");
  expect_failure({"diff", "cube.obj", "cube.obj", "-o", "out.obj"}, 2, ".png");
}

}  // namespace
}  // namespace arris::testing
