#include <arris/edit.h>
#include <arris/graph.h>
#include <arris/operators/orient.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>

#include "kernel/graph/branched_meshes.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

template <class Graph>
void check_concepts() {
  using Node = typename boost::graph_traits<Graph>::vertex_descriptor;
  using Link = typename boost::graph_traits<Graph>::edge_descriptor;
  BOOST_CONCEPT_ASSERT((boost::VertexListGraphConcept<Graph>));
  BOOST_CONCEPT_ASSERT((boost::EdgeListGraphConcept<Graph>));
  BOOST_CONCEPT_ASSERT((boost::IncidenceGraphConcept<Graph>));
  BOOST_CONCEPT_ASSERT((boost::BidirectionalGraphConcept<Graph>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<Graph>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyMatrixConcept<Graph>));
  BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<Graph, Node, boost::vertex_index_t>));
  BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<Graph, Link, boost::edge_index_t>));
  BOOST_CONCEPT_ASSERT((boost::ReadablePropertyGraphConcept<Graph, Link, boost::edge_weight_t>));
}

BOOST_CONCEPT_ASSERT(
    (boost::Mutable_LvaluePropertyMapConcept<AttributeMap<Mesh, Face, float>, Face>));

BOOST_CONCEPT_ASSERT(
    (boost::ReadablePropertyMapConcept<AttributeMap<const Mesh, Edge, bool>, DualEdge>));

template <class Graph>
void expect_lawful(const Graph& graph) {
  check_concepts<Graph>();
  std::multiset<std::size_t> ends;
  for (const auto node : vertices(graph)) {
    EXPECT_LT(get(boost::vertex_index, graph, node), num_vertices(graph));
    auto in = in_edges(node, graph).begin();
    auto neighbor = adjacent_vertices(node, graph).begin();
    for (const auto out : out_edges(node, graph)) {
      EXPECT_EQ(source(out, graph), node);
      EXPECT_EQ(target(*in, graph), node);
      EXPECT_TRUE(*in++ == out);
      EXPECT_TRUE(edge(*neighbor, node, graph).second);
      EXPECT_EQ(target(out, graph), *neighbor++);
      ends.insert(get(boost::edge_index, graph, out));
    }
  }
  EXPECT_EQ(ends.size(), 2 * edges(graph).size());
  for (const auto link : edges(graph)) {
    EXPECT_LT(get(boost::edge_index, graph, link), num_edges(graph));
    EXPECT_EQ(ends.count(get(boost::edge_index, graph, link)), 2);
  }
}

TEST(Graphs, KeepBoostsLawsOnEveryFixtureWithAndWithoutFreeSlots) {
  for (auto& [name, mesh] : all_fixtures()) {
    SCOPED_TRACE(name);
    for (int round = 0; round < 2; ++round) {
      expect_lawful(mesh);
      expect_lawful(PointGraph(mesh));
      expect_lawful(DualGraph(mesh));
      if (mesh.point_count() > 0) {
        remove_point(mesh, *mesh.points().begin());
      }
    }
  }
}

TEST(Graphs, DijkstraCrossesCutsAndWritesIntoAnAttribute) {
  Mesh grid = cut_apart(quad_grid(4));
  const auto way = grid.add_attribute(AttributeKey<Point, double>{"way"});
  boost::dijkstra_shortest_paths(PointGraph(grid), *grid.points().begin(),
                                 boost::distance_map(attribute_map(grid, way)));
  for (const Point p : grid.points()) {
    EXPECT_DOUBLE_EQ(grid.value(way, p), grid.position(p).x + grid.position(p).y);
  }
}

TEST(Graphs, DijkstraOnTheDualTakesWeightsFromAnEdgeAttribute) {
  Mesh cube = bare_cube();
  const auto cost = cube.add_attribute(AttributeKey<Edge, double>{"cost", {}, 3});
  const auto way = cube.add_attribute(AttributeKey<Face, double>{"way"});
  const DualGraph dual(cube);
  const std::vector<Face> faces = snapshot(cube.faces());
  boost::dijkstra_shortest_paths(
      dual, faces[0],
      boost::distance_map(attribute_map(cube, way)).weight_map(attribute_map(cube, cost)));
  EXPECT_EQ(cube.value(way, faces[1]), 6);
  EXPECT_EQ(cube.value(way, faces[2]), 3);
  EXPECT_DOUBLE_EQ(get(boost::edge_weight, dual, *edges(dual).begin()), std::sqrt(2));
}

TEST(Graphs, TheMeshItselfStopsAtCuts) {
  Mesh cube = cut_apart(bare_cube());
  const auto sheet = cube.add_attribute(AttributeKey<Vertex, std::int32_t>{"sheet"});
  EXPECT_EQ(boost::connected_components(cube, attribute_map(cube, sheet)), 6);
}

TEST(Graphs, RefuseStaleHandlesAndAnEditedDual) {
  Mesh cube = bare_cube();
  const DualGraph dual(cube);
  const std::vector<Face> faces = snapshot(cube.faces());
  const Point point = *cube.points().begin();
  remove_point(cube, point);
  EXPECT_THROW(out_edges(point, PointGraph(cube)), StaleHandle);
  EXPECT_THROW(get(boost::vertex_index, PointGraph(cube), point), StaleHandle);
  EXPECT_THROW(out_edges(faces[1], dual), StaleHandle);
  EXPECT_THROW(static_cast<void>(*edges(dual).begin()), StaleHandle);
}

TEST(DualGraph, StaysLinearOnAnEdgeWithTenThousandFaces) {
  Mesh mesh = book(10'000);
  EXPECT_EQ(DualGraph(mesh).edge_count(), 10'000);
  EXPECT_EQ(orient(mesh)->count("faces_flipped"), 5'000);
}

}  // namespace
}  // namespace arris::testing
