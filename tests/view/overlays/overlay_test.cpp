#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/view/overlay.h>

#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/paths.h"

namespace arris::testing {
namespace {

using Json = nlohmann::json;

struct Glb {
  explicit Glb(const std::filesystem::path& path) : bytes(read_file(path).value()) {
    std::memcpy(&json_size, &bytes[12], 4);
    json = Json::parse(bytes.substr(20, json_size));
  }

  /// The positions of the primitives of one glTF mode: 0 is points, and 1 lines.
  [[nodiscard]] std::vector<Vec3f> positions(int mode) const {
    std::vector<Vec3f> all;
    for (const Json& mesh : json["meshes"]) {
      for (const Json& primitive : mesh["primitives"]) {
        if (primitive.value("mode", 4) == mode) {
          EXPECT_TRUE(primitive["attributes"].contains("COLOR_0"));
          const Json& accessor = json["accessors"][primitive["attributes"]["POSITION"].get<int>()];
          const Json& view = json["bufferViews"][accessor["bufferView"].get<int>()];
          const std::size_t start =
              28 + json_size + view.value("byteOffset", 0) + accessor.value("byteOffset", 0);
          const std::size_t count = accessor["count"];
          all.resize(all.size() + count);
          std::memcpy(&all[all.size() - count], &bytes[start], count * sizeof(Vec3f));
        }
      }
    }
    return all;
  }

  std::string bytes;
  std::uint32_t json_size = 0;
  Json json;
};

TEST(Overlay, HoldsNormalsAsUnlitVertexColoursAndEdgesAsLines) {
  const ScratchDir folder;
  ASSERT_OK(write_overlay(bare_cube(), folder / "a.glb", {{Show::abs_normals, Show::wire}}));
  const Glb glb(folder / "a.glb");
  const std::vector<Vec3f> ends = glb.positions(1);
  ASSERT_EQ(ends.size(), 24);
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    EXPECT_EQ(length(ends[i] - ends[i + 1]), 2);
  }
  EXPECT_TRUE(glb.json["materials"][0]["extensions"].contains("KHR_materials_unlit"));
  const Mesh mesh = read_mesh(folder / "a.glb").value();
  EXPECT_NEAR(volume(mesh), 8, 1e-9);
  for (const Corner corner : mesh.corners()) {
    const Vec3 n = face_normal(mesh, mesh.face(corner));
    EXPECT_THAT(mesh.raw_values(attributes::kColor)[corner.index()].xyz(),
                IsWithin(1e-3, Vec3{n.x * n.x, n.y * n.y, n.z * n.z}));
  }
}

TEST(Overlay, HoldsArrowsAndMarks) {
  const ScratchDir folder;
  const Mesh square = quad_grid(1);
  const std::vector<Mark> marks = {{{3, 2, 1}}, {{0, 0, 0}, {.arrow = {-2, 0, 0}}}};
  ASSERT_OK(write_overlay({square, "", marks}, folder / "a.glb",
                          {.show = {Show::arrows}, .captions = false}));
  const Glb glb(folder / "a.glb");
  EXPECT_THAT(glb.positions(0), ::testing::ElementsAre(Vec3f{3, 2, 1}));
  const std::vector<Vec3f> ends = glb.positions(1);
  EXPECT_THAT(ends, ::testing::Contains(Vec3f{-2, 0, 0}));
  EXPECT_EQ(ends.at(0), (Vec3f{0.5, 0.5, 0}));
  EXPECT_EQ(normalized(ends.at(1) - ends.at(0)), (Vec3f{0, 0, 1}));
}

TEST(Overlay, SetsPanelsApartAndGivesBackFacesASideOfTheirOwn) {
  const ScratchDir folder;
  const Mesh cube = seamed_cube();
  ASSERT_OK(write_overlay({cube, cube}, folder / "a.glb", {{Show::checker, Show::backfaces}}));
  const Asset asset = read_asset(folder / "a.glb").value();
  ASSERT_GE(asset.meshes.size(), 4);
  EXPECT_EQ(asset.textures.size(), 1);
  EXPECT_NEAR(volume(asset.meshes[1].mesh), -8, 1e-6);
  EXPECT_GT(bounds(asset.meshes[2].mesh).min.x, bounds(asset.meshes[0].mesh).max.x);
  EXPECT_THAT(write_overlay(cube, folder / "a.obj"), HasError(".glb"));
}

TEST(Overlay, WritesEveryFixture) {
  const ScratchDir folder;
  const std::vector<Fixture> fixtures = all_fixtures();
  std::vector<Panel> panels;
  panels.reserve(fixtures.size());
  for (const Fixture& fixture : fixtures) {
    panels.emplace_back(fixture.mesh, fixture.name);
  }
  ASSERT_OK(write_overlay(panels, folder / "a.glb",
                          {{Show::triplanar, Show::uv, Mode::of_attribute("uv"), Show::edges,
                            Show::arrows, Show::points, Show::bounds, Show::defects}}));
  EXPECT_OK(read_asset(folder / "a.glb"));
}

TEST(Marks, DoNotKeepAMeshFromBeingWritten) {
  const ScratchDir folder;
  Mesh cube = bare_cube();
  pin_mark(cube, *cube.points().begin(), {.arrow = {1, 0, 0}, .label = "a \"b\"\nend_header"});
  pin_mark(cube, *cube.edges().begin(), {.label = "edge"});
  pin_mark(cube, *cube.faces().begin(), {.label = "50 %"});
  for (const char* name : {"a.ply", "a.glb", "a.obj"}) {
    SCOPED_TRACE(name);
    ASSERT_OK(write_mesh(cube, folder / name));
    EXPECT_NEAR(area(read_mesh(folder / name).value()), 24, 1e-9);
  }
}

}  // namespace
}  // namespace arris::testing
