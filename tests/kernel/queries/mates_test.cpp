#include <arris/context.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cmath>

namespace arris::testing {
namespace {

/// Triangles that all share the edge from point 0 to point 1.
Mesh pages_on_one_spine(std::uint32_t count) {
  std::vector<Vec3> positions = {{0, 0, 0}, {0, 0, 1}};
  std::vector<std::vector<std::uint32_t>> faces;
  for (std::uint32_t n = 0; n < count; ++n) {
    positions.push_back({std::cos(n), std::sin(n), 0});
    faces.push_back({0, 1, n + 2});
  }
  return mesh_of(positions, faces);
}

TEST(MateTable, ListsWhatASearchRoundEachEdgeFinds) {
  // Large enough for two blocks of points.
  Mesh slashed = triangle_grid(100);
  std::vector<Edge> edges = snapshot(slashed.edges());
  std::erase_if(edges, [&](Edge e) { return e.index().value % 3 != 0 || slashed.is_border(e); });
  cut_edges(slashed, edges);
  for (const Mesh& mesh : {three_fins(), pages_on_one_spine(40), slashed}) {
    const MateTable table(mesh, MateTable::Scope::all, {.threads = 3});
    ASSERT_FALSE(table.empty());
    for (const Edge edge : mesh.edges()) {
      std::vector<Edge> listed;
      for (EdgeIndex e = table.next(edge.index()); e != edge.index(); e = table.next(e)) {
        listed.push_back(mesh.handle(e));
      }
      ASSERT_THAT(listed, ::testing::UnorderedElementsAreArray(mates(mesh, edge)));
    }
  }
}

}  // namespace
}  // namespace arris::testing
