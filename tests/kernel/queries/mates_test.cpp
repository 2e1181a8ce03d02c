#include <arris/context.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "kernel/graph/branched_meshes.h"

namespace arris::testing {
namespace {

TEST(MateTable, ListsWhatASearchRoundEachEdgeFinds) {
  // Large enough for two blocks of points.
  Mesh slashed = triangle_grid(100);
  std::vector<Edge> edges = snapshot(slashed.edges());
  std::erase_if(edges, [&](Edge e) { return e.index().value % 3 != 0 || slashed.is_border(e); });
  cut_edges(slashed, edges);
  for (const Mesh& mesh : {three_fins(), book(40), slashed}) {
    const MateTable table(mesh, MateTable::Scope::all);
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
