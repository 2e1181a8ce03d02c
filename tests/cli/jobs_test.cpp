// `arris run` through the real program: results, failures and batches.

#include <arris/measure.h>

#include "program_fixture.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

constexpr const char* kTriangleObj = "v 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n";

TEST_F(Program, GivesTheSameBytesAtAnyThreadCount) {
  folder.write("main.steps",
               "weld\nmark-sharp\nnormals\nsubdivide:max-edge=1%\ndisplace:noise=fbm:amount=1%\n"
               "split-fans\nsplit-seams\ntangents\n");
  for (const std::string output : {"out.obj", "out.glb"}) {
    std::set<std::string> results;
    for (const char* threads : {"1", "2", "8"}) {
      succeed({"run", "cube.obj", "-o", output, "--steps", "main.steps", "--threads", threads});
      results.insert(contents(output));
    }
    EXPECT_EQ(results.size(), 1U) << output;
  }
  const Mesh rough = mesh("out.obj");
  EXPECT_GT(rough.face_count(), 50'000U);
  EXPECT_THAT(rough, IsClosed());
}

TEST_F(Program, RunsStepsInTheOrderWrittenWhereverTheyComeFrom) {
  folder.write("double.steps", "transform:scale=2");
  succeed({"run", "cube.obj", "transform:translate=1", "--steps", "double.steps", "-o", "a.obj",
           "transform:translate=-10", "--steps=double.steps", "transform:translate=1,2,3"});
  EXPECT_EQ(bounds(mesh("a.obj")).center(), (Vec3{-15, -14, -13}));
}

TEST_F(Program, WarnsOfAStepsFileWithNoSteps) {
  folder.write("a.steps", "# weld\n");
  EXPECT_EQ(arris({"run", "cube.obj", "-o", "a.obj", "--steps", "a.steps"}).err,
            "arris: warning: a.steps holds no steps\n");
}

TEST_F(Program, MayReplaceAFileByItsOwnResult) {
  EXPECT_EQ(succeed({"run", "cube.obj", "-o", "cube.obj", "triangulate"}),
            "wrote cube.obj: 8 points, 12 faces\n");
  EXPECT_EQ(mesh("cube.obj").face_count(), 12U);
}

TEST_F(Program, KeepsSeveralInputsApartUnlessFlattened) {
  folder.write("a b=c:d.OBJ", kCubeObj);
  succeed({"run", "cube.obj", "a b=c:d.OBJ", "-o", "apart.obj", "weld"});
  succeed({"run", "cube.obj", "a b=c:d.OBJ", "-o", "one.obj", "weld", "--flatten"});
  EXPECT_EQ(mesh("apart.obj").point_count(), 16U);
  EXPECT_EQ(mesh("one.obj").point_count(), 8U);
  EXPECT_EQ(mesh("one.obj").face_count(), 12U);
}

TEST_F(Program, GivesOneMessageForBadInputAndHarmsNothing) {
  for (const std::string format : {".ply", ".stl", ".glb"}) {
    succeed({"run", "cube.obj", "-o", "whole" + format});
    const std::string whole = contents("whole" + format);
    folder.write("cut" + format, whole.substr(0, whole.size() - 30));
  }
  folder.write("nonsense.obj", "It was a dark and stormy night.\n");
  folder.write("nonsense.off", "\x01\x02\x03");
  folder.write("range.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n");
  folder.write("nan.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n");
  folder.write("notes.txt", "");
  for (const std::string cause :
       {"missing.obj: ", "cut.ply:", "cut.stl:", "cut.glb:", "nonsense.obj:", "nonsense.off:",
        "range.obj: line 4: ", "nan.obj: line 2: ", "notes.txt: "}) {
    const std::string input = cause.substr(0, cause.find(':'));
    expect_failure({"run", input, "-o", "out.obj", "weld"}, 1, cause);
    expect_failure({"info", input}, 1, cause);
  }
}

TEST_F(Program, GivesOneMessageForAFailedStepAndHarmsNothing) {
  const std::string plugin = plugin_file("misbehaving").string();
  for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
           {{"subdivide:max-edge=1e-7"}, "step 1 (subdivide): "},
           {{"displace:amount=1:map=none.png"}, "none.png"},
           {{"--steps=none.steps"}, "none.steps"},
           {{"--plugin=cube.obj"}, "cube.obj: not an arris plugin"},
           {{"--plugin", plugin, "weld", "throw"}, "step 2 (throw): threw an exception: out of ch"},
           {{"--plugin", plugin, "refuse"}, "the moon is full"},
           {{"--report=nowhere/report.json"}, "nowhere"},
       }) {
    Words all = {"run", "cube.obj", "-o", "out.obj"};
    all.insert(all.end(), words.begin(), words.end());
    expect_failure(all, 1, cause);
  }
  expect_failure({"run", "cube.obj", "-o", "nowhere/out.obj"}, 1, "nowhere");
}

TEST_F(Program, AnswersWrongUsageWithTwoAndTheNearestName) {
  folder.write("ok", "weld");
  folder.write("typo.steps", "weld\n\nnormals:wieght=area\n");
  for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
           {{}, "give a command"},
           {{"rnu"}, "did you mean 'run'?"},
           {{"run"}, "--output"},
           {{"run", "-o", "out.obj", "weld"}, "give an input"},
           {{"run", "cube.obj", "-o", "out.obj", "--flaten"}, "did you mean '--flatten'?"},
           {{"run", "cube.obj", "-o", "out.obj", "--threads", "many"}, "--threads"},
           {{"run", "cube.obj", "-o", "out.obj", "--threads", "-1"}, "--threads"},
           {{"run", "missing.obj", "-o", "out.obj", "wled"}, "did you mean 'weld'?"},
           {{"run", "cube.obj", "-o", "out.obj", "weld:distance=-1"}, "at least 0"},
           {{"run", "cube.obj", "-o", "out.obj", "--steps", "typo.steps"}, "typo.steps: line 3: "},
           {{"run", "cube.obj", "-o", "out.xyz"}, "out.xyz"},
           {{"run", "cube.obj", "-o", "out"}, "a final '/'"},
           {{"run", "cube.obj", "-o", "out.obj", "--report", "cube.obj"}, "would replace"},
           {{"run", "--report", "out.obj", "cube.obj", "-o", "new/"}, "would replace"},
           {{"run", "cube.obj", "-o", "a.obj", "--steps", "ok", "--report", "./ok"}, "would rep"},
           {{"run", "cube.obj", "-o", "out.obj", "typo.steps"}, "--steps typo.steps"},
           {{"run", "cube.obj", "-o", "new/", "--format", "xyz"}, "--format .xyz: "},
           {{"run", "cube.obj", "-o", "./"}, "would be replaced"},
           {{"run", "cube.obj", "out.obj", "-o", "new/", "--format", "ply", "a/cube.stl"}, "both"},
           {{"make", "weld", "-o", "out.obj"}, "no shape is called 'weld'"},
           {{"ops", "subdivid", "--json"}, "did you mean 'subdivide'?"},
           {Words{"new-plugin", "My_Op"}, "'my-op'"},
           {Words{"new-plugin", "../up"}, "cannot name an operator"},
           {Words{"new-plugin", "weld"}, "built-in"},
       }) {
    expect_failure(words, 2, cause);
  }
}

TEST_F(Program, GoesOnPastABadFileInABatch) {
  folder.write("bad.obj", "f 1 2 3\n");
  folder.write("tri.obj", kTriangleObj);
  const Outcome outcome =
      arris({"run", "cube.obj", "bad.obj", "tri.obj", "-o", "out/", "--format", "ply", "flip"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("bad.obj: "));
  EXPECT_THAT(outcome.err, HasSubstr("1 of 3 files failed"));
  EXPECT_EQ(listing("out"), (Names{"cube.ply", "tri.ply"}));
  EXPECT_NEAR(volume(mesh("out/cube.ply")), -8, 1e-12);
}

TEST_F(Program, KeepsAFoldersLayoutAndDoesNotReadItsOwnResults) {
  folder.write("art/crate.obj", kCubeObj);
  folder.write("art/props/crate.OBJ", kTriangleObj);
  folder.write("art/readme.txt", "not a mesh");
  folder.write("art/._crate.obj", "not a mesh");
  folder.write("art/.cache/old.obj", "not a mesh");
  for (const char* input : {"art", "./art/"}) {
    succeed({"run", input, "-o", "art/done/", "triangulate"});
    EXPECT_EQ(listing("art/done"), (Names{"crate.obj", "props", "props/crate.OBJ"}));
  }
  EXPECT_EQ(mesh("art/done/props/crate.OBJ").face_count(), 1U);
  fs::create_directory(folder / "empty");
  expect_failure({"run", "empty", "-o", "new/"}, 1, "empty: no file in this folder is a mesh");
}

TEST_F(Program, DoesNotTakeAStepForAFolderOfItsName) {
  folder.write("spike/other.obj", kTriangleObj);
  succeed({"run", "cube.obj", "-o", "a.obj", "--plugin", plugin_file("spike").string(), "spike"});
  EXPECT_EQ(mesh("a.obj").face_count(), 24U);
}

TEST_F(Program, TakesWholePathsInAnyScriptAsArgumentsAndInSteps) {
  const auto whole = [&](const char* name) {
    return (folder / detail::as_path(name)).make_preferred().string();
  };
  folder.write(u8"modèle 立方/куб.obj", kCubeObj);
  const std::string step = "subtract:with=" + whole("modèle 立方/куб.obj") + ":translate=1";
  folder.write(u8"шаги.steps", step + "\r\n");
  succeed({"run", whole("modèle 立方/куб.obj"), "-o", whole("結果.obj"), step});
  succeed({"run", whole("modèle 立方"), "-o", whole("fertig ü/"), "--steps", whole("шаги.steps")});
  // An eighth of the cube is gone.
  EXPECT_DOUBLE_EQ(volume(mesh("結果.obj")), 7);
  EXPECT_DOUBLE_EQ(volume(mesh("fertig ü/куб.obj")), 7);
  expect_failure({"run", R"(Q:\none\a.obj)", "-o", "out.obj"}, 1, R"(Q:\none\a.obj: cannot read)");
}

TEST_F(Program, AFolderNamedAsANewerBuiltInIsStillAnInput) {
  folder.write("scene/a.obj", kCubeObj);
  const Outcome outcome = arris({"run", "scene", "-o", "all.obj", "Scene", "triangulate"});
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("'scene' is read as a folder"));
  EXPECT_EQ(mesh("all.obj").face_count(), 12U);
}

TEST_F(Program, DrawsTheSelection) {
  succeed({"view", "cube.obj", "-o", "a.png", "--size", "64", "--no-captions", "--camera", "front",
           "--result-only", "--show", "selection", "select:box=0,-2,-2,2,2,2"});
  const Image picture = read_image(folder / "a.png").value();
  // The scale runs from blue to yellow.
  EXPECT_GT(picture.pixel(20, 32).z, picture.pixel(20, 32).x);
  EXPECT_LT(picture.pixel(44, 32).z, picture.pixel(44, 32).x);
}

}  // namespace
}  // namespace arris::testing
