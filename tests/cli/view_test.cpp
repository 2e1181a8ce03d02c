#include <arris/io/files.h>
#include <arris/testing/matchers.h>

#include <cstdlib>

#include "support/program.h"
#include "view/loose_squares.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

TEST(ViewCommand, SetsInputsStepsAndSurfacesSideBySide) {
  const ScratchDir folder;
  folder.write("a.obj", kLooseSquares);
  const std::vector<std::tuple<std::vector<std::string>, std::size_t, std::size_t>> cases = {
      {{"a.obj"}, 1, 1},
      {{"--show", "Wire, edges", "a.obj", "weld"}, 2, 1},
      {{"a.obj", "weld", "--result-only"}, 1, 1},
      {{"a.obj", "weld", "normals", "--each-step"}, 3, 1},
      {{"a.obj", "a.obj", "a.obj", "weld"}, 2, 3},
      {{"cube", "torus", "--show", "normals,uv", "--show", "attribute=uv.x"}, 2, 3},
      {{"cube", "torus", "--panel-show", "uv,checker"}, 3, 1},
      {{"cube", "torus", "--columns", "1"}, 1, 2}};
  for (auto [words, columns, rows] : cases) {
    words.insert(words.begin(), {"view", "-o", "a.png", "--size", "40x30"});
    ASSERT_EQ(run_program(folder, words).err, "");
    const Image image = read_image(folder / "a.png").value();
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(40 * columns, 30 * rows));
  }
}

TEST(ViewCommand, AimsTheCameraAndShowsTheResultOnTheRight) {
  const ScratchDir folder;
  ASSERT_EQ(run_program(folder, {"view", "cube", "flip", "-o", "a.png", "--size", "64", "--camera",
                                 "right", "--show", "normals", "--background", "#ff0000"})
                .err,
            "");
  const Image image = read_image(folder / "a.png").value();
  EXPECT_THAT(image.pixel(32, 32).xyz(), IsWithin(0.01, Vec3{1, 0.5, 0.5}));
  EXPECT_THAT(image.pixel(96, 32).xyz(), IsWithin(0.01, Vec3{0, 0.5, 0.5}));
  EXPECT_EQ(image.pixel(0, 32).xyz(), (Vec3f{1, 0, 0}));
}

TEST(ViewCommand, NamesTheCauseOfWrongUsageAndHarmsNoInput) {
  const ScratchDir folder;
  folder.write("a.obj", std::string("mtllib a.mtl\nusemtl m\n") + kLooseSquares);
  folder.write("a.mtl", "newmtl m\nmap_Kd a.png\n");
  folder.write("a.png", "the texture");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"a.obj", "-o", "b.jpg"}, ".png picture"},
      {{"a.obj", "-o", "a.png"}, "is a texture"},
      {{"b.glb", "-o", "b.glb"}, "is an input"},
      {{"weld", "-o", "b.png"}, "give an input"},
      {{"a.obj", "-o", "b.png", "--show", "chekcer"}, "did you mean 'checker'"},
      {{"a.obj", "-o", "b.png", "--show", "attribute"}, "attribute=material"},
      {{"a.obj", "-o", "b.png", "--size", "-5"}, "--size"},
      {{"a.obj", "-o", "b.png", "--size", "100000"}, "4096"},
      {{"a.obj", "-o", "b.png", "--camera", "30"}, "YAW,PITCH"},
      {{"a.obj", "-o", "b.png", "wled"}, "did you mean 'weld'"},
      {{"a.obj", "-o", "b.dot", "--around", "face"}, "face:12"},
      {{"a.obj", "-o", "b.dot", "--mesh", "1"}, "1 mesh"}};
  for (auto [words, cause] : cases) {
    words.insert(words.begin(), "view");
    const Outcome outcome = run_program(folder, words);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(read_file(folder / "a.png").value(), "the texture");
  EXPECT_FALSE(std::filesystem::exists(folder / "b.png"));
}

TEST(ViewCommand, DrawsLevelsAtMomentsOfAnAnimation) {
  SKIP_WITHOUT_MESHES();
  const ScratchDir folder;
  const auto view = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"view", (meshes_dir() / "Mage.glb").string(), "-o", "a.png",
                                 "--size", "48", "--no-captions"});
    return run_program(folder, words).err;
  };
  const auto picture = [&] { return read_image(folder / "a.png").value(); };
  ASSERT_EQ(view({"--animation", "Walking_A", "--time", "0,25%,50%", "--lod", "0,1", "weld",
                  "lods:ratios=0.6"}),
            "");
  EXPECT_EQ(std::pair(picture().width, picture().height),
            std::pair(std::size_t{3} * 48, std::size_t{2} * 48));
  ASSERT_EQ(view({}), "");
  const Image at_rest = picture();
  ASSERT_EQ(view({"--animation", "Walking_A"}), "");
  EXPECT_NE(picture().samples, at_rest.samples);
  EXPECT_THAT(view({"--animation", "Waltz"}), HasSubstr("Walking_A"));
  EXPECT_THAT(view({"--time", "soon"}), HasSubstr("seconds"));
  EXPECT_THAT(view({"--lod", "1"}), HasSubstr("lods"));
}

}  // namespace
}  // namespace arris::testing
