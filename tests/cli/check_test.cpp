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

TEST(CheckCommand, FindsWhatKeepsEachFileOfAFolderFromBeingASolid) {
  const ScratchDir folder;
  std::filesystem::create_directory(folder / "parts");
  const auto status_of = [&](const std::vector<std::string>& words) {
    return run_program(folder, words).status;
  };
  ASSERT_EQ(status_of({"make", "cube", "-o", "parts/inverted.stl", "flip"}), 0);
  ASSERT_EQ(status_of({"make", "cube", "-o", "a.glb", "transform:translate=0.3,0.2,0.1"}), 0);
  ASSERT_EQ(status_of({"run", "a.glb", "-o", "parts/crossing.stl", "cube"}), 0);
  EXPECT_EQ(status_of({"check", "parts", "--closed"}), 0);
  const Outcome outcome = run_program(folder, {"check", "parts", "--solid", "--json"});
  EXPECT_EQ(outcome.status, 1);
  const Json json = Json::parse(outcome.out);
  EXPECT_GE(json[0]["defects"]["crossing_faces"], 6);
  EXPECT_EQ(json[1]["defects"]["inside_out_parts"], 1);

  // The two cubes are separate meshes here, and STL can hold only one.
  ASSERT_EQ(status_of({"run", "a.glb", "-o", "parts/crossing.stl", "cube", "repair"}), 0);
  ASSERT_EQ(status_of({"run", "parts/inverted.stl", "-o", "parts/inverted.stl", "repair"}), 0);
  EXPECT_EQ(status_of({"check", "parts", "--solid"}), 0);
  folder.write("parts/broken.obj", "f 1 2 3\n");
  const Outcome broken = run_program(folder, {"check", "parts"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.out, HasSubstr("inverted.stl: no defects"));
}

TEST(CheckCommand, PassesAClosedGlbWithSeams) {
  const ScratchDir folder;
  ASSERT_EQ(run_program(folder, {"make", "cube", "-o", "a.glb", "tangents"}).status, 0);
  const Outcome outcome = run_program(folder, {"check", "a.glb", "--closed"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("no defects"));
}

TEST(CheckCommand, FindsOverlapsInASetOfUvsAndInfoMeasuresIt) {
  const ScratchDir folder;
  ASSERT_EQ(run_program(folder, {"make", "cube", "-o", "a.glb", "unwrap:set=1:seams=sharp"}).status,
            0);
  EXPECT_EQ(run_program(folder, {"check", "a.glb"}).status, 0);
  EXPECT_EQ(run_program(folder, {"check", "a.glb", "--uv-set", "1"}).status, 0);
  const Outcome first = run_program(folder, {"check", "a.glb", "--uv", "--json"});
  EXPECT_EQ(first.status, 1);
  EXPECT_EQ(Json::parse(first.out)["defects"]["overlapping_uvs"], 12);
  EXPECT_EQ(Json::parse(first.out)["defects"]["flipped_uvs"], 0);
  EXPECT_THAT(run_program(folder, {"info", "a.glb"}).out,
              HasSubstr("6 charts, stretch 1, coverage 600.0%, seams 24 long"));
  const Json sets = Json::parse(run_program(folder, {"info", "a.glb", "--json"}).out)["uv_sets"];
  EXPECT_EQ(sets[1]["charts"], 6);
  // Six equal squares fit three to a row.
  EXPECT_NEAR(sets[1]["coverage"].get<double>(), 6.0 / 9, 0.03);
}

}  // namespace
}  // namespace arris::testing
