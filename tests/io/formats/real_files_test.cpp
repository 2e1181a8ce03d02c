#include <arris/operators/weld.h>

#include <fstream>
#include <map>

#include "io/declared_faces.h"
#include "io/file_test.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using RealFiles = FileTest;
using Facts = std::map<std::string, std::string>;

const fs::path kAssimpModels = "/usr/share/assimp/models";

/// The rows of facts.tsv for OBJ, STL, PLY and OFF files.
std::vector<Facts> read_facts() {
  std::ifstream file(meshes_dir() / "facts.tsv");
  std::string header;
  std::getline(file, header);
  std::vector<Facts> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream names(header);
    std::istringstream values(line);
    Facts row;
    for (std::string name; names >> name;) {
      values >> row[name];
    }
    if (is_plain_format(row["file"])) {
      rows.push_back(row);
    }
  }
  return rows;
}

void expect_facts(Mesh mesh, const Facts& facts) {
  const auto fact = [&](const char* name) { return std::stod(facts.at(name)); };
  ASSERT_OK(weld(mesh, {.distance = 0}));
  const Topology found = topology(mesh);
  EXPECT_EQ(found.faces, fact("faces"));
  EXPECT_EQ(found.triangles, fact("triangles"));
  EXPECT_EQ(found.points, fact("positions"));
  EXPECT_EQ(found.open_edges, fact("boundary_edges"));
  EXPECT_EQ(found.non_manifold_edges, fact("nonmanifold_edges"));
  EXPECT_EQ(found.pinched_points, fact("pinched_vertices"));
  EXPECT_EQ(found.misoriented_edges, fact("misoriented_edges"));
  // The table measures a bent face as a fan, and `area` by its shadow, which is a little less.
  EXPECT_NEAR(area(mesh) / fact("area"), 1, fact("nonplanar_faces") == 0 ? 1e-8 : 0.05);
}

TEST_F(RealFiles, HaveTheirFactsBeforeAndAfterEveryExactFormat) {
  SKIP_WITHOUT_MESHES();
  const std::vector<Facts> rows = read_facts();
  EXPECT_FALSE(rows.empty());
  for (const Facts& facts : rows) {
    SCOPED_TRACE(facts.at("file"));
    const Asset asset = must(read_asset(meshes_dir() / facts.at("file")));
    expect_facts(asset.meshes.at(0).mesh, facts);
    for (const char* name : {"a.obj", "a.ply", "a.off"}) {
      SCOPED_TRACE(name);
      expect_facts(through(asset, name).meshes.at(0).mesh, facts);
    }
    EXPECT_EQ(through(asset, "a.stl", {.text = true}).meshes.at(0).mesh.face_count(),
              std::stoul(facts.at("triangles")));
  }
}

TEST_F(RealFiles, LoseNothingInTheirOwnFormat) {
  SKIP_WITHOUT_MESHES();
  for (const Facts& facts : read_facts()) {
    SCOPED_TRACE(facts.at("file"));
    const Asset asset = must(read_asset(meshes_dir() / facts.at("file")));
    const bool is_text_stl = !asset.objects.empty() && lower(facts.at("file")).ends_with(".stl");
    const Asset again = through(asset, facts.at("file"), {.text = is_text_stl});
    EXPECT_THAT(report.warnings, ::testing::IsEmpty());
    EXPECT_THAT(again.meshes.at(0).mesh, IsIdenticalTo(asset.meshes.at(0).mesh));
    EXPECT_TRUE(again.materials == asset.materials);
    EXPECT_EQ(again.groups, asset.groups);
    EXPECT_EQ(again.objects, asset.objects);
    for (std::size_t i = 0; i < asset.textures.size(); ++i) {
      EXPECT_TRUE(must(read_file(again.textures.at(i).file)) ==
                  must(read_file(asset.textures[i].file)));
    }
  }
}

TEST_F(RealFiles, ACharacterGoesToEveryFormatWithOneWarning) {
  SKIP_WITHOUT_MESHES();
  const Asset mage = must(read_asset(meshes_dir() / "Mage.glb"));
  const Mesh whole = must(read_mesh(meshes_dir() / "Mage.glb"));
  for (const std::string name : {"a.obj", "a.ply", "a.off", "a.stl"}) {
    SCOPED_TRACE(name);
    const Asset again = through(mage, name);
    EXPECT_THAT(report.warnings,
                ::testing::ElementsAre(::testing::AllOf(::testing::HasSubstr("animations"),
                                                        ::testing::HasSubstr("skin"))));
    EXPECT_NEAR(area(again.meshes.at(0).mesh) / area(whole), 1, 1e-6);
    if (name == "a.obj" || name == "a.ply") {
      EXPECT_OK(decode_image(again.textures.at(again.materials.at(0).base_color_texture.value())));
    }
  }
}

TEST_F(RealFiles, OfAssimpLoseNoFace) {
  SKIP_UNLESS(fs::exists(kAssimpModels), "assimp-testmodels");
  std::size_t files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(kAssimpModels)) {
    const fs::path& path = entry.path();
    if (!is_plain_format(path)) {
      continue;
    }
    if (path.filename() == "pond.0.ply") {
      // A conversion of line ends took 69 bytes out of its binary body.
      EXPECT_THAT(read_asset(path), HasError("claims 70051 rows"));
    } else if (path.filename() == "number_formats.obj") {
      EXPECT_THAT(read_asset(path), HasError("line 11: expected a number, but found \"3.1+e2\""));
    } else if (path.string().find("invalid") == std::string::npos) {
      expect_no_face_lost(path);
      ++files;
    } else if (Report warned; read_asset(path, {}, &warned).ok()) {
      EXPECT_FALSE(warned.warnings.empty()) << path;
    }
  }
  EXPECT_GE(files, 35);
}

TEST_F(RealFiles, ImagesOfAssimpAreRead) {
  SKIP_UNLESS(fs::exists(kAssimpModels), "assimp-testmodels");
  const Image image = must(read_image(kAssimpModels / "OBJ/SpiderTex.jpg"));
  EXPECT_EQ(image.width, 249);
  EXPECT_EQ(image.height, 250);
  const std::string bytes = must(read_file(kAssimpModels / "OBJ/SpiderTex.jpg"));
  EXPECT_THAT(read_image(folder.write("half.jpg", bytes.substr(0, bytes.size() / 2))),
              HasError("cut short"));
}

}  // namespace
}  // namespace arris::testing
