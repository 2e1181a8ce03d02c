// Overlays, graphs, and the `view` and `check` commands, through the files that they write.

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/view/graphviz.h>
#include <arris/view/overlay.h>

#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/program.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;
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

struct GraphSize {
  int nodes;
  int links;
  int components;
  bool operator==(const GraphSize&) const = default;
};

/// Has Graphviz lay out the folder's graph.dot, and count it.
GraphSize measure_graph(const ScratchDir& folder) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const int status =
      // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
      std::system("dot -Tsvg graph.dot -o graph.svg 2>complaints && gc -n -e -c graph.dot >counts");
  std::filesystem::current_path(before);
  EXPECT_EQ(status, 0) << "is Graphviz installed?";
  EXPECT_EQ(read_file(folder / "complaints").value(), "");
  GraphSize size{};
  std::istringstream(read_file(folder / "counts").value_or("")) >> size.nodes >> size.links >>
      size.components;
  return size;
}

GraphSize measure_graph(const ScratchDir& folder, const Mesh& mesh,
                        const GraphvizOptions& options) {
  folder.write("graph.dot", to_graphviz(mesh, options).value());
  return measure_graph(folder);
}

constexpr const char* kLooseSquares =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\n"
    "f 1 2 3 4\nf 5 6 7 8\n";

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

TEST(Graph, JoinsTwoLooseSquaresAfterWeld) {
  const ScratchDir folder;
  folder.write("squares.obj", kLooseSquares);
  ASSERT_EQ(run_program(folder, {"view", "squares.obj", "-o", "graph.dot"}).status, 0);
  EXPECT_EQ(measure_graph(folder), (GraphSize{2 + 8 + 8 + 8, 8 + 16 + 8, 2}));
  ASSERT_EQ(run_program(folder, {"view", "squares.obj", "-o", "graph.dot", "weld"}).status, 0);
  EXPECT_EQ(measure_graph(folder), (GraphSize{2 + 7 + 6 + 6, 8 + 14 + 6, 1}));
}

TEST(Graph, ShowsVerticesThatShareAPoint) {
  const ScratchDir folder;
  EXPECT_EQ(measure_graph(folder, pinched_tetrahedra(), {}),
            (GraphSize{8 + 12 + 8 + 7, 24 + 24 + 8, 1}));
}

TEST(Graph, DrawsTheNeighbourhoodOfAnElementInALargeMesh) {
  const ScratchDir folder;
  const Mesh grid = quad_grid(40);
  const Point middle = grid.handle(PointIndex{(20 * 41) + 20});
  EXPECT_THAT(to_graphviz(grid), HasError("neighbourhood"));
  EXPECT_EQ(measure_graph(folder, grid, {middle}).nodes, 4 + 12 + 9 + 9);
  EXPECT_EQ(measure_graph(folder, grid, {middle, 2}).nodes, 16 + 40 + 25 + 25);
  EXPECT_EQ(measure_graph(folder, grid, {*grid.faces(middle).begin()}).nodes, 9 + 24 + 16 + 16);
  EXPECT_THAT(to_graphviz(grid, {middle, 1000}), HasError("fewer rings"));
  EXPECT_THAT(to_graphviz(grid, {ElementIndex(Element::face, 1600)}), HasError("no face 1600"));
}

TEST(Graph, KeepsItsTitleText) {
  const ScratchDir folder;
  EXPECT_EQ(measure_graph(folder, tetrahedron(), {.title = "a\"]; x -> y; &lt; \\N\\"}).nodes, 18);
  EXPECT_THAT(read_file(folder / "graph.svg").value(), HasSubstr("y; &amp;lt; \\N\\<"));
}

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
