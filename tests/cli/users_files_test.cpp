#include <arris/testing/matchers.h>

#include <map>
#include <random>
#include <thread>

#include "cli/program_fixture.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;
using Files = std::map<std::string, std::string>;

class UsersFiles : public Program {
 protected:
  void bring(const std::string& name, const std::string& as = {}) const {
    folder.write(as.empty() ? name : as, read_file(fault_file(name)).value());
  }

  [[nodiscard]] Files snapshot() const {
    Files files;
    for (const std::string& name : listing()) {
      files[name] = read_file(folder / name).value_or("");
    }
    return files;
  }
};

TEST_F(UsersFiles, AnOddLineInALibraryCostsNoMaterialAndNoByte) {
  for (const char* input : {"odd_line.obj", "renamed.obj"}) {
    bring("odd_line.obj", input);
    bring("odd_line.mtl");
    bring("bump.png");
    const Outcome outcome = arris({"run", input, "-o", "odd_line.obj", "weld"});
    EXPECT_THAT(outcome.err, HasSubstr("skipped 1 line"));
    EXPECT_EQ(contents("odd_line.mtl"), read_file(fault_file("odd_line.mtl")).value());
    const Asset asset = read_asset(folder / "odd_line.obj").value();
    ASSERT_EQ(asset.materials.size(), 2U);
    EXPECT_EQ(asset.materials[0].base_color, (Vec4f{0.5F, 0.2F, 0.1F, 1}));
    EXPECT_EQ(asset.materials[1].name, "iron");
  }
}

TEST_F(UsersFiles, ALibraryThatCannotBeDecodedStaysToo) {
  folder.write("a.obj", "mtllib a.mtl\nusemtl m\n" + std::string(kCubeObj));
  folder.write("a.mtl", "\xFF\xFEodd");
  succeed({"run", "a.obj", "-o", "a.obj"});
  EXPECT_EQ(contents("a.mtl"), "\xFF\xFEodd");
}

TEST_F(UsersFiles, ReportsAndPicturesNeverReplaceWhatARunReads) {
  for (const char* name :
       {"odd_line.obj", "odd_line.mtl", "bump.png", "top_white.png", "ies.gltf", "lamp.ies"}) {
    bring(name);
  }
  expect_failure({"run", "odd_line.obj", "-o", "out.obj", "--report", "odd_line.mtl"}, 2,
                 "would replace");
  expect_failure({"run", "ies.gltf", "-o", "out.obj", "--report", "lamp.ies"}, 2,
                 "would be replaced");
  expect_failure({"view", "cube.obj", "-o", "top_white.png", "displace:amount=1:map=top_white.png"},
                 2, "would be replaced");
}

TEST_F(UsersFiles, ACompanionTakesAnotherNameUnlessItIsOurOwn) {
  folder.write("a.bin", "a neighbour's");
  EXPECT_THAT(arris({"run", "cube.obj", "-o", "a.gltf"}).err, HasSubstr("wrote \"a.1.bin\""));
  const Names names = listing();
  succeed({"run", "cube.obj", "-o", "a.gltf", "loop"});
  EXPECT_EQ(listing(), names);
  EXPECT_EQ(contents("a.bin"), "a neighbour's");

  folder.write("kept.gltf", contents("a.gltf"));
  succeed({"run", "cube.obj", "-o", "a.gltf"});
  EXPECT_EQ(mesh("kept.gltf").face_count(), 48U);
  EXPECT_EQ(mesh("a.gltf").face_count(), 12U);

  succeed({"run", "cube.obj", "-o", "a.gltf", "loop", "--replace-companions"});
  EXPECT_NE(contents("a.bin"), "a neighbour's");
}

TEST_F(UsersFiles, RunsOntoOneOutputAtOnceLeaveOneWholeResult) {
  const Asset coarse = read_asset(folder / "cube.obj").value();
  const Asset fine = Workshop().run(coarse, "obj", {"loop"}).asset;
  for (int round = 0; round < 20; ++round) {
    const std::filesystem::path out = folder / ("both" + std::to_string(round / 2) + ".gltf");
    std::thread other([&] { EXPECT_OK(write_asset(fine, out)); });
    EXPECT_OK(write_asset(coarse, out));
    other.join();
    EXPECT_THAT(read_mesh(out).value().face_count(), ::testing::AnyOf(12U, 48U));
  }
}

TEST_F(UsersFiles, NoCollisionCostsAByteOfAFileThatWasNotNamedAsTheOutput) {
  const Words stems = {"a", "b", "a.1"};
  std::mt19937 random(15);
  const auto any = [&](const Words& words) { return words[random() % words.size()]; };
  int successes = 0;
  for (int round = 0; round < 60; ++round) {
    for (const std::string& name : listing()) {
      std::filesystem::remove_all(folder / name);
    }
    // Every name that a companion could want is someone's, or a link to someone's.
    for (const std::string& stem : stems) {
      folder.write(stem + ".obj", "mtllib " + any(stems) + ".mtl\nusemtl m\n" + kCubeObj);
      folder.write(stem + ".mtl", any({"", "// odd\n"}) + "newmtl m\nmap_Kd " + any(stems) +
                                      ".png\n# " + stem + "\n");
      bring("bump.png", stem + ".png");
      const std::string buffer = any(stems) + any({".bin", ".data"});
      folder.write(buffer, std::string(36, '\x3F') + stem);
      folder.write(
          stem + ".gltf",
          R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":36,"uri":")" + buffer +
              R"("}],"bufferViews":[{"buffer":0,"byteLength":36}],"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]})");
    }
    std::error_code is_taken;
    std::filesystem::create_symlink(
        "a.png", folder / (any(stems) + any({".bin", ".1.bin", ".1.mtl"})), is_taken);

    const bool is_view = random() % 4 == 0;
    const std::string output =
        any(stems) + (is_view ? any({".png", ".gltf"}) : any({".obj", ".gltf", ".ply"}));
    Words words = {is_view ? "view" : "run", any(stems) + any({".obj", ".gltf"}), "-o",
                   any({"", "./"}) + output};
    if (is_view) {
      words.insert(words.end(), {"--size", "64"});
    }
    const std::string map = any(stems) + ".png";
    words.push_back("displace:amount=1%:projection=triplanar:map=" + map);
    std::string report;
    if (!is_view && random() % 3 == 0) {
      report = any(stems) + any({".mtl", ".bin", ".png", ".obj", ".json"});
      words.insert(words.end(), {"--report", report});
    }
    SCOPED_TRACE(::testing::PrintToString(words));
    const Files before = snapshot();
    const bool succeeded = arris(words).status == 0;
    successes += succeeded ? 1 : 0;
    const Files after = snapshot();
    for (const auto& [name, bytes] : before) {
      const bool was_named =
          succeeded && output != map && std::filesystem::equivalent(folder / name, folder / output);
      EXPECT_TRUE(was_named || (after.contains(name) && after.at(name) == bytes)) << name;
    }
    EXPECT_TRUE(!succeeded || output.ends_with(".png") || read_asset(folder / output).ok());
  }
  EXPECT_GT(successes, 30);
}

}  // namespace
}  // namespace arris::testing
