#include <arris/io/files.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/program.h"
#include "view/loose_squares.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;
using Json = nlohmann::json;

TEST(CheckCommand, GivesCountsPlacesAndSteps) {
  const ScratchDir folder;
  folder.write("a.obj", kLooseSquares);
  const Outcome text = run_program(folder, {"check", "a.obj"});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out,
              HasSubstr("coincident points: 2; mend with `weld`\n    point 4 at (1, 0, 0)"));
  const Json json = Json::parse(run_program(folder, {"check", "a.obj", "--json"}).out);
  EXPECT_EQ(json["ok"], false);
  EXPECT_EQ(json["defects"]["coincident_points"], 2);
  EXPECT_EQ(json["findings"][0]["step"], "weld");
  EXPECT_EQ(json["findings"][0]["locations"][1]["position"], Json({1, 1, 0}));

  ASSERT_EQ(run_program(folder, {"run", "a.obj", "-o", "b.obj", "weld"}).status, 0);
  EXPECT_EQ(run_program(folder, {"check", "b.obj"}).status, 0);
  EXPECT_EQ(run_program(folder, {"check", "b.obj", "--closed"}).status, 1);
}

TEST(CheckCommand, PassesAGlbOnceItsSheetsAreSplit) {
  const ScratchDir folder;
  ASSERT_OK(write_mesh(pinched_tetrahedra(), folder / "a.glb"));
  EXPECT_EQ(run_program(folder, {"check", "a.glb"}).status, 1);
  ASSERT_EQ(run_program(folder, {"run", "a.glb", "-o", "b.glb", "split-sheets"}).status, 0);
  const Outcome outcome = run_program(folder, {"check", "b.glb", "--closed"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("points: 1; not a defect until welded"));
}

TEST(CheckCommand, PassesAClosedGlbWithSeams) {
  const ScratchDir folder;
  ASSERT_EQ(run_program(folder, {"make", "cube", "-o", "a.glb", "tangents"}).status, 0);
  const Outcome outcome = run_program(folder, {"check", "a.glb", "--closed"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("no defects"));
}

}  // namespace
}  // namespace arris::testing
