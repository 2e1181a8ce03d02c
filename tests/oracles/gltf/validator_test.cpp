// The program's glTF output, judged by the Khronos validator and loaded by assimp.

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <set>

#include "io/formats/gltf/real_assets.h"
#include "oracles/gltf/node.h"
#include "support/jobs.h"
#include "support/program.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

const Words kMainJob = {
    "weld",       "mark-sharp",  "normals", "subdivide:max-edge=1%", "displace:noise=fbm:amount=1%",
    "split-fans", "split-seams", "tangents"};

std::size_t assimp_triangles(const fs::path& file) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(file.string(), aiProcess_Triangulate);
  EXPECT_NE(scene, nullptr) << file << ": " << importer.GetErrorString();
  std::size_t count = 0;
  for (unsigned mesh = 0; scene != nullptr && mesh < scene->mNumMeshes; ++mesh) {
    count += std::ranges::count_if(
        std::span(scene->mMeshes[mesh]->mFaces, scene->mMeshes[mesh]->mNumFaces),
        [](const aiFace& face) { return face.mNumIndices == 3; });
  }
  return count;
}

std::size_t our_triangles(const fs::path& file) {
  const absl::StatusOr<Asset> asset = read_asset(file);
  EXPECT_OK(asset);
  std::size_t count = 0;
  for (std::size_t i = 0; asset.ok() && i < asset->meshes.size(); ++i) {
    count += asset->meshes[i].mesh.face_count();
  }
  return count;
}

class GltfOutput : public ::testing::Test {
 protected:
  // Runs the program, and notes its output for judging. It may have the errors of `excuse`.
  fs::path make(Words arguments, const Words& steps = {}, const fs::path& excuse = {},
                const std::string& extension = ".glb") {
    fs::path output = folder / (std::to_string(outputs.size()) + "-" +
                                fs::path(arguments[1]).stem().string() + extension);
    arguments.insert(arguments.end(), {"-o", output.string()});
    arguments.insert(arguments.end(), steps.begin(), steps.end());
    const Outcome outcome = run_program(folder, arguments);
    EXPECT_EQ(outcome.status, 0) << arguments[1] << ": " << outcome.err;
    if (outcome.status == 0) {
      outputs.emplace_back(output, excuse);
    }
    return output;
  }

  std::vector<std::set<std::string>> validator_errors(const std::vector<fs::path>& files) {
    return validate(folder, files);
  }

  void judge_outputs() {
    ASSERT_FALSE(outputs.empty());
    std::vector<fs::path> files;
    for (const auto& [output, excuse] : outputs) {
      files.push_back(output);
      if (!excuse.empty()) {
        files.push_back(excuse);
      }
    }
    const auto errors = validator_errors(files);
    auto next = errors.begin();
    for (const auto& [output, excuse] : outputs) {
      const std::set<std::string>& found = *next++;
      EXPECT_THAT(found, ::testing::IsSubsetOf(excuse.empty() ? std::set<std::string>{} : *next++))
          << output;
      // assimp refuses a file with no mesh.
      if (const std::size_t triangles = our_triangles(output); triangles > 0) {
        EXPECT_EQ(assimp_triangles(output), triangles) << output;
      }
    }
  }

  ScratchDir folder;
  std::vector<std::pair<fs::path, fs::path>> outputs;
};

TEST_F(GltfOutput, TheValidatorFindsFaults) {
  const fs::path bad = folder.write("bad.gltf", R"({"asset":{"version":"2.0"},"scene":3})");
  EXPECT_THAT(validator_errors({bad})[0], ::testing::Contains("UNRESOLVED_REFERENCE"));
}

TEST_F(GltfOutput, RoundTripsAreValid) {
  for (const fs::path& file : real_gltf_files()) {
    const fs::path output =
        make({"run", file}, {}, file, outputs.size() % 2 == 0 ? ".glb" : ".gltf");
    Report report;
    ASSERT_OK(read_asset(file, {}, &report));
    const std::size_t triangles = our_triangles(output);
    if (triangles > 0 && file.filename() != "pins_unaligned.glb") {  // assimp cannot read that one.
      EXPECT_EQ(triangles + report.count("faces_dropped"), assimp_triangles(file)) << file;
    }
  }
  judge_outputs();
}

TEST_F(GltfOutput, TheMainJobIsValid) {
  for (const fs::path& file : real_gltf_files()) {
    make({"run", file}, kMainJob, file);
  }
  judge_outputs();
}

TEST_F(GltfOutput, BooleansAndRepairsAreValid) {
  SKIP_WITHOUT_MESHES();
  const std::string other_skeleton =
      "union:with=" + (meshes_dir() / "Mage.glb").string() + ":scale=0.3";
  for (const char* name :
       {"Mage.glb", "AnimatedMorphCube.gltf", "../scenes/CesiumMan/CesiumMan.gltf",
        "../more-meshes/wall_doorway_scaffold.glb"}) {
    for (const char* step :
         {other_skeleton.c_str(), "intersect:with=cube:scale=0.6", "hollow:thickness=6%"}) {
      make({"run", meshes_dir() / name}, {step});
    }
  }
  for (const auto& [output, excuse] : outputs) {
    EXPECT_THAT(validator_errors({output})[0], ::testing::IsEmpty()) << output;
  }
}

TEST_F(GltfOutput, BakedAssetsAreValid) {
  SKIP_WITHOUT_MESHES();
  for (const fs::path& file :
       {meshes_dir() / "Mage.glb", meshes_dir() / "AnimatedMorphCube.gltf",
        meshes_dir() / "keg_decorated.obj", meshes_dir() / "NormalTangentMirrorTest.glb",
        meshes_dir() / "cubevc.glb", fault_file("quantised_uv.gltf")}) {
    const std::string bake = "bake:size=128:rays=2:from=" + file.string();
    make({"run", file}, {"scene", "unwrap:size=128", bake + ":maps=color,normal,occlusion,height"});
    make({"run", file}, {"scene", "unwrap:size=128:set=1", bake + ":maps=occlusion:set=1"});
    make({"run", file}, {"unwrap:size=256", bake}, {}, ".gltf");
  }
  judge_outputs();
}

TEST_F(GltfOutput, RareFeaturesStayValidThroughSteps) {
  const Words run = {"run", source_dir() / "tests/oracles/gltf/rare_features.gltf"};
  make(run);
  make(run, kMainJob, {}, ".gltf");
  make(run, {"transform:scale=-1,2,1", "double-side"});
  make(run, {"weld", "catmull-clark:levels=2", "simplify:ratio=0.5"});
  make(run, {"scene", "unwrap:size=64", "bake:size=64:maps=color,normal:from=" + run[1]});
  for (const auto& [output, excuse] : outputs) {
    EXPECT_THAT(validator_errors({output})[0], ::testing::IsEmpty()) << output;
  }
}

TEST_F(GltfOutput, CombinedAndFlattenedAssetsAreValid) {
  SKIP_WITHOUT_MESHES();
  Words all = {"run"};
  for (const char* name :
       {"Mage.glb", "flag.glb", "boat.glb", "Node_NegativeScale_01.glb", "keg_decorated.obj",
        "cubevc.glb", "pins.glb", "AnimatedMorphCube.gltf"}) {
    all.push_back(meshes_dir() / name);
  }
  make(all);
  make(all, {"--flatten"}, {}, ".gltf");
  judge_outputs();
}

TEST_F(GltfOutput, ConversionsFromOtherFormatsAreValid) {
  for (const fs::path& inputs : {case_file(""), meshes_dir()}) {
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(inputs, absent)) {
      if (std::set<fs::path>{".obj", ".stl", ".STL", ".ply", ".off"}.contains(file.extension())) {
        const fs::path output = make({"run", file}, {"normals", "tangents"});
        EXPECT_EQ(our_triangles(output), topology(read_mesh(file).value()).triangles) << file;
      }
    }
  }
  judge_outputs();
}

TEST_F(GltfOutput, EveryShapeIsValid) {
  for (const char* shape :
       {"icosphere", "uv-sphere", "cube-sphere", "cube-sphere:layout=polar:mapping=qsc",
        "cube-sphere:layout=cells", "cube", "plane", "cylinder", "torus"}) {
    make({"make", shape});
  }
  make({"make", "planet", "--plugin", plugin_file("planet")});
  judge_outputs();
}

TEST_F(GltfOutput, OverlaysAreValid) {
  for (const char* shown : {"wire", "edges", "checker", "normals"}) {
    make({"view", "cylinder:caps=false", "--show", shown});
    make({"view", case_file("edge_with_four_faces.obj"), "--show", shown});
  }
  judge_outputs();
}

TEST_F(GltfOutput, AssetsBuiltInCodeAreValid) {
  Asset asset;
  for (Fixture& fixture : all_fixtures()) {
    fixture.mesh.add_attribute(attributes::kNormal);
    fixture.mesh.add_attribute(attributes::kTangent);
    fixture.mesh.add_attribute(AttributeKey<Corner, Vec2f>{"uv2"});
    fixture.mesh.add_attribute(AttributeKey<Corner, Vec4f>{"color", {}, {2, -1, 0.5, 1}});
    fixture.mesh.add_attribute(AttributeKey<Point, Vec3f>{"morph1.position"});
    fixture.mesh.add_attribute(AttributeKey<Point, std::uint32_t>{"id"});
    asset.instances.push_back({asset.meshes.size(), {{1, 0, 0}, {1, 1, 0}, {0, 0, -1}}});
    asset.meshes.push_back({fixture.name, std::move(fixture.mesh)});
  }
  asset.textures.push_back(encode_png({1, 1, 1, {0}}).value());
  asset.materials.assign(6, {.emissive = {4, 1, 0}, .base_color_texture = 0});
  asset.lines.push_back({"line", {{0, 0, 0}, {1, 0, 0}}, {{1, 0, 0, 1}, {0, 0, 0.3F, 1}}});
  for (const char* name : {"a.glb", "a #é.gltf"}) {
    ASSERT_OK(write_asset(asset, folder / name));
    EXPECT_THAT(validator_errors({folder / name})[0], ::testing::IsEmpty());
  }
}

TEST_F(GltfOutput, AnFbxFileWithoutTheFacesItClaimsIsRefused) {
  const fs::path file = folder.write("a.fbx", R"(FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
Geometry: 1, "Geometry::", "Mesh" { PolygonVertexIndex: *4000000000 { a: 0 } }
Model: 2, "Model::a", "Mesh" { }
}
Connections: {
C: "OO",2,0
C: "OO",1,2
}
)");
  EXPECT_THAT(read_asset(file), HasError("finds no geometry"));
}

TEST_F(GltfOutput, FbxColladaAnd3mfArriveWhole) {
  for (const char* name :
       {"FBX/box_orphant_embedded_texture.fbx", "Collada/cube_with_2UVs.DAE",
        "Collada/box_nested_animation.dae", "FBX/box.fbx", "FBX/embedded_ascii/box.FBX",
        "FBX/huesitos.fbx", "Collada/duck.dae", "Collada/teapots.DAE", "3MF/box.3mf"}) {
    const fs::path file = assimp_models() / name;
    EXPECT_EQ(our_triangles(make({"run", file})), assimp_triangles(file)) << name;
  }
  judge_outputs();
}

}  // namespace
}  // namespace arris::testing
