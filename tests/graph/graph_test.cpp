// The Boost.Graph views, and what is built on them: components and orient.

#include <arris/components.h>
#include <arris/edit.h>
#include <arris/graph.h>
#include <arris/io/files.h>
#include <arris/operators/normals.h>
#include <arris/operators/orient.h>
#include <arris/operators/weld.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <random>
#include <set>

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

Mesh cut_apart(Mesh mesh) {
  cut_edges(mesh, snapshot(mesh.edges()));
  return mesh;
}

/// `faces` triangles on one edge, all wound the same way.
Mesh book(std::uint32_t faces) {
  std::vector<Vec3> positions = {{0, 0, 0}, {0, 0, 1}};
  std::vector<std::vector<std::uint32_t>> pages;
  for (std::uint32_t i = 0; i < faces; ++i) {
    positions.push_back({std::cos(i), std::sin(i), 0});
    pages.push_back({0, 1, i + 2});
  }
  return mesh_of(positions, pages);
}

/// Two cubes of volume 8, with the points that coincide merged.
Mesh two_cubes(Vec3 offset) {
  Mesh mesh = bare_cube();
  apply_transform(mesh, Transform::translate(offset));
  EXPECT_OK(append(mesh, bare_cube()));
  std::vector<PointIndex> into;
  for (const Point p : mesh.points()) {
    into.push_back((*std::ranges::find(mesh.points(), mesh.position(p), [&](Point q) {
                     return mesh.position(q);
                   })).index());
  }
  EXPECT_OK(merge_points(mesh, into));
  return mesh;
}

void turn_at_random(Mesh& mesh, double share, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Face> faces = snapshot(mesh.faces());
  std::erase_if(faces, [&](Face /*face*/) { return !std::bernoulli_distribution(share)(random); });
  reverse_faces(mesh, faces);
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

TEST(Components, CrossEveryMateButNoPinch) {
  EXPECT_EQ(components({}).count, 0);
  EXPECT_EQ(components(cut_apart(bare_cube())).count, 1);
  EXPECT_EQ(components(misoriented_cube()).count, 1);
  EXPECT_EQ(components(three_fins()).count, 1);
  EXPECT_EQ(components(loose_cube()).count, 6);
  EXPECT_THAT(components(pinched_tetrahedra()).of_face,
              ::testing::ElementsAre(0, 0, 0, 0, 1, 1, 1, 1));
}

TEST(Components, SkipFreeSlots) {
  Mesh mesh = book(1);
  remove_face(mesh, *mesh.faces().begin());
  EXPECT_EQ(components(mesh).count, 0);
}

TEST(DualGraph, StaysLinearOnAnEdgeWithTenThousandFaces) {
  Mesh mesh = book(10'000);
  EXPECT_EQ(DualGraph(mesh).edge_count(), 10'000);
  EXPECT_EQ(orient(mesh)->count("faces_flipped"), 5'000);
}

TEST(Orient, TurnsAClosedSurfaceOutwardHoweverItWasWound) {
  for (const double share : {0.1, 0.5, 0.9, 1.0}) {
    for (const double far : {0.0, 1e9}) {
      Mesh prism = l_prism();
      apply_transform(prism, Transform::translate({far, far, far}));
      turn_at_random(prism, share, 7);
      ASSERT_OK(orient(prism));
      EXPECT_THAT(prism, IsClosed());
      EXPECT_EQ(topology(prism).misoriented_edges, 0);
      EXPECT_NEAR(volume(prism), 3, 1e-5);
    }
  }
}

TEST(Orient, WindsAnOpenSurfaceAsMostOfItWas) {
  for (const double share : {0.2, 0.8}) {
    Mesh grid = quad_grid(8);
    turn_at_random(grid, share, 3);
    ASSERT_OK(orient(grid));
    for (const Face face : grid.faces()) {
      EXPECT_EQ(face_normal(grid, face).z, share < 0.5 ? 1 : -1);
    }
  }
}

TEST(Orient, TurnsEachOfTwoCubesThatShareAnEdgeOrAPoint) {
  for (const Vec3 offset : {Vec3{2, 2, 0}, Vec3{2, 2, 2}, Vec3{5, 0, 0}}) {
    for (unsigned seed = 0; seed < 8; ++seed) {
      Mesh mesh = two_cubes(offset);
      turn_at_random(mesh, 0.5, seed);
      EXPECT_EQ(orient(mesh)->count("components"), offset == Vec3(2, 2, 0) ? 1 : 2);
      EXPECT_NEAR(volume(mesh), 16, 1e-12);
    }
  }
}

TEST(Orient, TurnsTwoCubesThatShareAWall) {
  for (unsigned seed = 0; seed < 32; ++seed) {
    Mesh mesh = two_cubes({2, 0, 0});
    turn_at_random(mesh, seed == 0 ? 1 : 0.5, seed);
    ASSERT_OK(orient(mesh));
    EXPECT_NEAR(volume(mesh), 16, 1e-12) << seed;
  }
}

TEST(Orient, LeavesWhatIsRightAloneWithItsHandles) {
  Mesh two_sided = ball(2);
  ASSERT_OK(append_back_faces(two_sided));
  for (const Mesh& before : {two_sided, cut_apart(ball(1)), three_fins(), double_sided_square()}) {
    Mesh mesh = before;
    ASSERT_OK(orient(mesh));
    EXPECT_THAT(mesh, IsIdenticalTo(before));
    EXPECT_TRUE(mesh.contains(*before.faces().begin()));
  }
}

TEST(Orient, LeavesNormalsPointingOutwardWhetherOrNotTheyWereWrongToo) {
  for (const bool normals_were_right : {false, true}) {
    Mesh cube = seamed_cube();
    turn_at_random(cube, 0.5, 1);
    const auto normal = cube.find_attribute(attributes::kNormal);
    for (const Corner c : cube.corners()) {
      if (normals_were_right) {
        cube.value(normal, c) = face_center(cube, cube.face(c)).as<Vec3f>();
      }
    }
    EXPECT_GT(orient(cube)->count("faces_flipped"), 0);
    for (const Corner c : cube.corners()) {
      EXPECT_THAT(cube.value(normal, c), IsWithin(0.0, face_center(cube, cube.face(c))));
    }
  }
}

TEST(Orient, MendsDisplacementNormalsThatClashingFacesSpoiled) {
  Mesh cube = misoriented_cube();
  ASSERT_OK(normals(cube, {.purpose = NormalsFor::displacement}));
  ASSERT_OK(orient(cube));
  for (const Point p : cube.points()) {
    EXPECT_THAT(cube.raw_values(attributes::kDisplacementNormal)[p.index()],
                IsWithin(1e-6, normalized(cube.position(p))));
  }
}

TEST(Orient, RestoresRealSolidsAfterHalfTheirFacesAreTurned) {
  SKIP_WITHOUT_MESHES();
  for (const char* name :
       {"multibody.stl", "featuretype.STL", "spot_control_mesh.obj", "mpi.off"}) {
    SCOPED_TRACE(name);
    Mesh mesh = read_mesh(meshes_dir() / name).value();
    ASSERT_OK(weld(mesh));
    ASSERT_OK(orient(mesh));
    EXPECT_EQ(topology(mesh).misoriented_edges, 0);
    const double whole = volume(mesh);
    EXPECT_GT(whole, 0);
    turn_at_random(mesh, 0.5, 1);
    ASSERT_OK(orient(mesh));
    EXPECT_NEAR(volume(mesh), whole, 1e-9 * whole);
    EXPECT_EQ(orient(mesh)->count("faces_flipped"), 0);
  }
}

TEST(Orient, WarnsOfAMoebiusStripAndDoesNotChaseItsSeam) {
  const Mesh strip = mesh_of({{1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 1, 1}, {-2, 0, 0}, {-1, 0, 0}},
                             {{0, 1, 3, 2}, {2, 3, 5, 4}, {4, 5, 0, 1}});
  Mesh mesh = strip;
  EXPECT_THAT(orient(mesh)->warnings, ::testing::ElementsAre(::testing::HasSubstr("one-sided")));
  EXPECT_THAT(mesh, IsIdenticalTo(strip));
}

}  // namespace
}  // namespace arris::testing
