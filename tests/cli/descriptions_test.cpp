// What the program says about files, jobs and operators, and the project that it writes.

#include <nlohmann/json.hpp>

#include "program_fixture.h"
#include "support/patterns.h"

namespace arris::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

TEST_F(Program, DescribesCountsBoundsAttributesAndMaterials) {
  folder.write("paint.mtl", "newmtl \"red\"\\\x1b[31m\nKd 1 0 0\n");
  folder.write("red.obj", std::string("mtllib paint.mtl\nusemtl \"red\"\\\x1b[31m\n") + kCubeObj);
  const Json info = Json::parse(succeed({"info", "red.obj", "--json"}));
  const Json expected = Json::parse(R"({
    "file": "red.obj", "points": 8, "vertices": 8, "edges": 12, "faces": 6, "triangles": 12,
    "open_edges": 0, "non_manifold_edges": 0, "closed": true, "area": 24, "volume": 8,
    "bounds": {"min": [-1, -1, -1], "max": [1, 1, 1]}})");
  for (const auto& [key, value] : expected.items()) {
    EXPECT_EQ(info.at(key), value) << key;
  }
  EXPECT_THAT(info.at("meshes").at(0).at("attributes").dump(),
              HasSubstr(R"({"name":"uv","on":"corner","type":"vec2f"})"));
  EXPECT_EQ(info.at("materials").at(0).at("name"), "\"red\"\\\x1b[31m");

  const std::string text = succeed({"info", "red.obj"});
  EXPECT_THAT(text, HasSubstr("6 (12 triangles)"));
  EXPECT_THAT(text, HasSubstr("(-1, -1, -1) to (1, 1, 1)"));
  EXPECT_THAT(text, HasSubstr("\\x1b[31m"));
}

TEST_F(Program, ReportsWhatEachStepDid) {
  EXPECT_EQ(succeed({"run", "cube.obj", "-o", "a.obj", "--report", "r.json", "-q",
                     "mark-sharp:angle=45", "triangulate"}),
            "");
  const Json report = Json::parse(contents("r.json"));
  EXPECT_EQ(report.at("inputs"), Json::array({"cube.obj"}));
  EXPECT_EQ(report.at("output"), "a.obj");
  EXPECT_EQ(report.at("ok"), true);
  EXPECT_EQ(report.at("read").at("faces"), 6);
  EXPECT_EQ(report.at("write").at("faces"), 12);
  const Json& step = report.at("steps").at(0);
  EXPECT_EQ(step.at("name"), "mark-sharp");
  EXPECT_EQ(step.at("step"), "mark-sharp:angle=45");
  EXPECT_EQ(step.at("counts").at("edges_marked"), 12);
  EXPECT_TRUE(step.at("seconds").is_number());
  EXPECT_EQ(Json::parse(succeed({"make", "cube", "-o", "b.obj", "--report", "-"})).at("ok"), true);
}

TEST_F(Program, ReportsEachFileOfABatchInOrder) {
  const Words words = {"run", "none\xFF.obj", "cube.obj", "-o", "out/", "--report", "out/r.json"};
  EXPECT_EQ(arris(words).status, 1);
  const Json files = Json::parse(contents("out/r.json")).at("files");
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(files[0].at("ok"), false);
  EXPECT_THAT(files[0].at("error").get<std::string>(), HasSubstr("none"));
  EXPECT_EQ(files[1].at("ok"), true);
  EXPECT_EQ(files[1].at("output"), "out/cube.obj");
}

TEST_F(Program, DescribesBuiltInsAndPluginsAlike) {
  const std::string plugin = plugin_file("spike").string();
  const Json spike = Json::parse(succeed({"ops", "spike", "--json", "--plugin", plugin}));
  EXPECT_EQ(spike.at("kind"), "mesh");
  EXPECT_EQ(spike.at("changes"), Json::array({"positions", "topology"}));
  EXPECT_EQ(spike.at("parameters"), Json::parse(R"([{"name": "height", "type": "length",
    "help": "Height of each pyramid", "required": false, "default": "0.2"}])"));
  EXPECT_THAT(succeed({"--plugin", plugin, "ops"}), HasSubstr("height=0.2"));
  EXPECT_THAT(succeed({"ops"}), HasSubstr("angle=30 from=angle|normals"));
  EXPECT_THAT(succeed({"ops", "displace"}), HasSubstr("from 1 to 32; by default 4"));
}

TEST_F(Program, MakesEveryShapeWithNoParameters) {
  std::size_t made = 0;
  for (const Json& shape : Json::parse(succeed({"ops", "--json"}))) {
    if (shape.at("kind") == "shape") {
      succeed({"make", shape.at("name").get<std::string>(), "-o", "shape.ply", "triangulate"});
      EXPECT_GT(mesh("shape.ply").face_count(), 1U) << shape.at("name");
      ++made;
    }
  }
  EXPECT_GE(made, 7U);
}

TEST_F(Program, HasACurrentOperatorReference) {
  EXPECT_EQ(read_file(source_dir() / "docs/operators.md").value(), succeed({"ops", "--markdown"}))
      << "run `arris ops --markdown > docs/operators.md`";
}

TEST_F(Program, HasEveryOptionInTheManual) {
  const std::string manual = read_file(source_dir() / "docs/command-line.md").value();
  EXPECT_THAT(succeed({"--version"}), HasPattern("^arris [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  for (const char* command : {"run", "make", "info", "ops", "new-plugin"}) {
    const std::string help = succeed({command, "--help"});
    EXPECT_THAT(help, HasSubstr(std::string("Usage: arris ") + command));
    EXPECT_EQ(succeed({"help", command}), help);
    for (auto at = help.find("--"); at != std::string::npos; at = help.find("--", at + 2)) {
      const std::string option = help.substr(at, help.find_first_of(" \n", at) - at);
      EXPECT_NE(manual.find(option), std::string::npos) << option;
    }
  }
}

TEST_F(Program, WritesAPluginProjectButNeverOverOne) {
  succeed({"new-plugin", "my-op"});
  EXPECT_EQ(listing("my-op"),
            (Names{".gitignore", "CMakeLists.txt", "README.md", "my-op.cpp", "my-op_test.cpp"}));
  EXPECT_THAT(contents("my-op/my-op.cpp"), HasSubstr("registry.add(\"my-op\""));
  folder.write("my-op/my-op.cpp", "my work");
  expect_failure({"new-plugin", "my-op"}, 1, "already exists");
  EXPECT_EQ(contents("my-op/my-op.cpp"), "my work");
}

}  // namespace
}  // namespace arris::testing
