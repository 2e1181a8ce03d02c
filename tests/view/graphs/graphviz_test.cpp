#include <arris/io/files.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/view/graphviz.h>

#include <cstdlib>

#include "support/paths.h"
#include "support/program.h"
#include "support/system.h"
#include "view/loose_squares.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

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

class GraphFile : public ::testing::Test {
  void SetUp() override {
    if (kIsWindows) {
      GTEST_SKIP() << "Debian has no Graphviz for Windows";
    }
  }
};

TEST_F(GraphFile, JoinsTwoLooseSquaresAfterWeld) {
  const ScratchDir folder;
  folder.write("squares.obj", kLooseSquares);
  ASSERT_EQ(run_program(folder, {"view", "squares.obj", "-o", "graph.dot"}).status, 0);
  EXPECT_EQ(measure_graph(folder), (GraphSize{2 + 8 + 8 + 8, 8 + 16 + 8, 2}));
  ASSERT_EQ(run_program(folder, {"view", "squares.obj", "-o", "graph.dot", "weld"}).status, 0);
  EXPECT_EQ(measure_graph(folder), (GraphSize{2 + 7 + 6 + 6, 8 + 14 + 6, 1}));
}

TEST_F(GraphFile, ShowsVerticesThatShareAPoint) {
  const ScratchDir folder;
  EXPECT_EQ(measure_graph(folder, pinched_tetrahedra(), {}),
            (GraphSize{8 + 12 + 8 + 7, 24 + 24 + 8, 1}));
}

TEST_F(GraphFile, DrawsTheNeighbourhoodOfAnElementInALargeMesh) {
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

TEST_F(GraphFile, KeepsItsTitleText) {
  const ScratchDir folder;
  EXPECT_EQ(measure_graph(folder, tetrahedron(), {.title = "a\"]; x -> y; &lt; \\N\\"}).nodes, 18);
  EXPECT_THAT(read_file(folder / "graph.svg").value(), HasSubstr("y; &amp;lt; \\N\\<"));
}

}  // namespace
}  // namespace arris::testing
