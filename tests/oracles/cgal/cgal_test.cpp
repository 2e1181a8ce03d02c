// Boost's and CGAL's algorithms give the same answers on arris meshes as on Surface_mesh. It is one
// file because each that includes CGAL takes a minute to compile.

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/IO/polygon_soup_io.h>
#include <CGAL/Polygon_mesh_processing/corefinement.h>
#include <CGAL/Polygon_mesh_processing/measure.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Polygon_mesh_processing/remesh.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/Surface_mesh_simplification/edge_collapse.h>
#include <CGAL/boost/graph/graph_concepts.h>
#include <arris/cgal_editor.h>
#include <arris/edit.h>
#include <arris/operators/triangulate.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <random>

#include "support/program.h"

namespace arris::testing {
namespace {

namespace pmp = CGAL::Polygon_mesh_processing;

using Point3 = CGAL::Exact_predicates_inexact_constructions_kernel::Point_3;
using Peer = CGAL::Surface_mesh<Point3>;
using Editor = CgalEditor<Point3>;

BOOST_CONCEPT_ASSERT((CGAL::FaceListGraphConcept<Mesh>));
BOOST_CONCEPT_ASSERT((CGAL::HalfedgeListGraphConcept<Mesh>));
BOOST_CONCEPT_ASSERT((CGAL::FaceListGraphConcept<CgalView<Point3>>));
BOOST_CONCEPT_ASSERT((CGAL::FaceListGraphConcept<Editor>));
BOOST_CONCEPT_ASSERT((CGAL::HalfedgeListGraphConcept<Editor>));
BOOST_CONCEPT_ASSERT((CGAL::MutableFaceGraphConcept<Editor>));
BOOST_CONCEPT_ASSERT((CGAL::MutableHalfedgeGraphConcept<Editor>));

/// The same elements in the same slots, since CGAL's results depend on their order. The mesh has no
/// free slots.
Peer peer_of(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto side = [](HalfEdgeIndex h) { return Peer::Halfedge_index(h.value); };
  Peer peer;
  peer.set_recycle_garbage(false);
  peer.resize(raw.vertex_slots(), raw.edge_slots(), raw.face_slots());
  for (const VertexIndex v : raw.vertices()) {
    peer.point(Peer::Vertex_index(v.value)) =
        get(CGAL::vertex_point, CgalView<Point3>(mesh), mesh.handle(v));
    peer.set_halfedge(Peer::Vertex_index(v.value), side(twin(raw.half_edge(v))));
  }
  for (const FaceIndex f : raw.faces()) {
    peer.set_halfedge(Peer::Face_index(f.value), side(raw.half_edge(f)));
  }
  for (const HalfEdgeIndex h : raw.half_edges()) {
    peer.set_next(side(h), side(raw.next(h)));
    peer.set_target(side(h), Peer::Vertex_index(raw.target(h).value));
    peer.set_face(side(h), Peer::Face_index(raw.face(h).value));
  }
  return peer;
}

/// No two of its edges are equally long, so no tie is left for a container's order to break.
Mesh potato(Vec3 center = {}) {
  Mesh mesh = ball(3);
  std::mt19937 random(1);
  for (const Point p : mesh.points()) {
    mesh.position(p) =
        center + (std::uniform_real_distribution(0.97, 1.03)(random) * mesh.position(p));
  }
  return mesh;
}

void expect_same_surface(const Mesh& mesh, const Peer& peer) {
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), peer.number_of_vertices());
  EXPECT_EQ(mesh.face_count(), peer.number_of_faces());
  EXPECT_NEAR(area(mesh), pmp::area(peer), 1e-9);
  EXPECT_NEAR(volume(mesh), pmp::volume(peer), 1e-9);
}

template <class Graph, class Weights>
std::vector<double> distances_from_first(const Graph& graph, const Weights& weights) {
  std::vector<double> distances(num_vertices(graph));
  boost::dijkstra_shortest_paths(
      graph, *vertices(graph).begin(),
      boost::weight_map(weights).distance_map(
          boost::make_iterator_property_map(distances.data(), get(boost::vertex_index, graph))));
  return distances;
}

template <class Graph>
std::vector<int> component_numbers(const Graph& graph) {
  std::vector<int> numbers(num_vertices(graph));
  boost::connected_components(
      graph, boost::make_iterator_property_map(numbers.data(), get(boost::vertex_index, graph)));
  return numbers;
}

template <class Graph>
void simplify_to(Graph& graph, std::size_t edge_count) {
  CGAL::Surface_mesh_simplification::edge_collapse(
      graph, [=](auto /*cost*/, const auto& /*profile*/, auto /*at_first*/, std::size_t now) {
        return now <= edge_count;
      });
}

double area_by_cgal(const Mesh& mesh) { return pmp::area(CgalView<Point3>(mesh)); }

absl::Status remesh_by_cgal(Mesh& mesh, double edge_length) {
  CgalEditor<Point3> editor(mesh);
  pmp::isotropic_remeshing(faces(editor), edge_length, editor);
  return editor.commit();
}

TEST(Boost, DijkstraAndComponentsAgreeWithSurfaceMesh) {
  Mesh mesh = potato();
  ASSERT_OK(append(mesh, triangle_grid(3)));
  const Peer peer = peer_of(mesh);
  EXPECT_THAT(distances_from_first(mesh, get(boost::edge_weight, mesh)),
              ::testing::Pointwise(::testing::DoubleEq(),
                                   distances_from_first(peer, get(boost::edge_weight, peer))));
  EXPECT_EQ(component_numbers(mesh), component_numbers(peer));
  EXPECT_EQ(component_numbers(mesh).back(), 1);
}

TEST(Cgal, FindsEveryFixtureAValidGraph) {
  for (auto& [name, mesh] : all_fixtures()) {
    EXPECT_TRUE(CGAL::is_valid_polygon_mesh(mesh)) << name;
    EXPECT_TRUE(CGAL::is_valid_polygon_mesh(Editor(mesh))) << name;
  }
}

TEST(Cgal, MeasuresAsOnSurfaceMesh) {
  const Mesh mesh = potato();
  const CgalView<Point3> view(mesh);
  EXPECT_EQ(area_by_cgal(mesh), pmp::area(peer_of(mesh)));
  EXPECT_EQ(pmp::volume(view), pmp::volume(peer_of(mesh)));
  EXPECT_NEAR(pmp::volume(view), volume(mesh), 1e-12);
}

TEST(Cgal, RemeshesAsOnSurfaceMesh) {
  Mesh mesh = potato();
  Peer peer = peer_of(mesh);
  ASSERT_OK(remesh_by_cgal(mesh, 0.12));
  pmp::isotropic_remeshing(faces(peer), 0.12, peer);
  EXPECT_GT(mesh.face_count(), 1500);
  expect_same_surface(mesh, peer);
}

TEST(Cgal, SimplifiesAsOnSurfaceMesh) {
  Mesh mesh = potato();
  Peer peer = peer_of(mesh);
  Editor editor(mesh);
  simplify_to(editor, 150);
  simplify_to(peer, 150);
  ASSERT_OK(editor.commit());
  EXPECT_EQ(mesh.face_count(), 100);
  expect_same_surface(mesh, peer);
}

TEST(Cgal, UnitesAsOnSurfaceMesh) {
  Mesh a = potato();
  Mesh b = potato({0.7, 0.2, 0.1});
  Peer peer_a = peer_of(a);
  Peer peer_b = peer_of(b);
  Peer peer;
  ASSERT_TRUE(pmp::corefine_and_compute_union(peer_a, peer_b, peer));
  Mesh united;
  Editor editor_a(a);
  Editor editor_b(b);
  Editor editor(united);
  ASSERT_TRUE(pmp::corefine_and_compute_union(editor_a, editor_b, editor));
  ASSERT_OK(editor.commit());
  EXPECT_GT(volume(united), 1.4 * volume(a));
  expect_same_surface(united, peer);
}

TEST(Cgal, AUnionInPlaceKeepsBothOperandsMaterialsAndUvs) {
  Mesh a = seamed_cube();
  ASSERT_OK(triangulate(a));
  Mesh b = a;
  apply_transform(b, Transform::translate({1, 1, 1}));
  Mesh both = a;
  ASSERT_OK(append(both, b));
  Editor editor_a(a);
  Editor editor_b(b);
  ASSERT_TRUE(pmp::corefine_and_compute_union(editor_a, editor_b, editor_a));
  ASSERT_OK(editor_a.commit(both));
  EXPECT_NEAR(volume(a), 8 + 8 - 1, 1e-12);
  const auto uvs = a.raw_values(attributes::kUv);
  for (const Face face : a.faces()) {
    const Vec3 normal = face_normal(a, face);
    const int material = a.raw_values(attributes::kMaterial)[face.index()];
    EXPECT_NEAR(normal[2 - (material / 2)], material % 2 == 0 ? -1 : 1, 1e-12);
    for (const HalfEdge h : a.half_edges(face)) {
      const Vec2f step = uvs[a.next(h).index()] - uvs[h.index()];
      EXPECT_NEAR(std::hypot(step.x, step.y), edge_length(a, a.edge(h)) / 2, 1e-6);
    }
  }
}

TEST(Cgal, JoinsTwoLoops) {
  Mesh mesh = tetrahedron();
  Mesh other = tetrahedron();
  apply_transform(other, Transform::scale({1, 1, -1}));
  ASSERT_OK(append(mesh, other));
  Editor editor(mesh);
  const HalfEdgeIndex first = halfedge(FaceIndex{0}, editor);
  HalfEdgeIndex second = halfedge(FaceIndex{4}, editor);
  while (editor.point(target(second, editor)) != editor.point(source(first, editor))) {
    second = next(second, editor);
  }
  CGAL::Euler::join_loop(first, second, editor);
  ASSERT_OK(editor.commit());
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.face_count(), 6);
  EXPECT_NEAR(volume(mesh), 2.0 / 6, 1e-15);
}

/// CGAL's reader joins an STL's equal positions, and nothing else.
bool is_closed_to_cgal(const std::filesystem::path& file) {
  std::vector<Point3> points;
  std::vector<std::vector<std::size_t>> polygons;
  EXPECT_TRUE(CGAL::IO::read_polygon_soup(file.string(), points, polygons));
  EXPECT_FALSE(polygons.empty());
  if (!pmp::is_polygon_soup_a_polygon_mesh(polygons)) {
    return false;
  }
  Peer peer;
  pmp::polygon_soup_to_polygon_mesh(points, polygons, peer);
  return CGAL::is_closed(peer);
}

TEST(Cgal, ReadsTheCadPartsAsClosedAfterTheMainJob) {
  SKIP_WITHOUT_MESHES();
  const ScratchDir scratch;
  for (const char* name : {"featuretype.STL", "angle_block.STL"}) {
    SCOPED_TRACE(name);
    const std::string input = (meshes_dir() / name).string();
    std::filesystem::copy_file(input, scratch / "before.stl",
                               std::filesystem::copy_options::overwrite_existing);
    EXPECT_FALSE(is_closed_to_cgal(scratch / "before.stl"));
    const Outcome outcome =
        run_program(scratch, {"run", input, "-o", "rough.stl", "weld", "mark-sharp", "normals",
                              "subdivide:max-edge=1%", "displace:noise=fbm:amount=1%", "split-fans",
                              "split-seams", "tangents"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(is_closed_to_cgal(scratch / "rough.stl"));
  }
}

}  // namespace
}  // namespace arris::testing
