// compat_program PLUGIN STEPS

#include <arris/array.h>
#include <arris/attribute.h>
#include <arris/attribute_table.h>
#include <arris/buffers.h>
#include <arris/cgal.h>
#include <arris/cgal_editor.h>
#include <arris/components.h>
#include <arris/context.h>
#include <arris/copy_attributes.h>
#include <arris/declaration.h>
#include <arris/descriptor.h>
#include <arris/dual_graph.h>
#include <arris/edit.h>
#include <arris/equal_positions.h>
#include <arris/graph.h>
#include <arris/handle.h>
#include <arris/image.h>
#include <arris/interleaved.h>
#include <arris/io/asset.h>
#include <arris/io/files.h>
#include <arris/io/flatten.h>
#include <arris/loader.h>
#include <arris/log.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/mesh.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/displace.h>
#include <arris/operators/double_side.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/flip.h>
#include <arris/operators/loop.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/noise.h>
#include <arris/operators/normals.h>
#include <arris/operators/orient.h>
#include <arris/operators/project_uv.h>
#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/operators/smooth.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/weld.h>
#include <arris/parallel.h>
#include <arris/pipeline.h>
#include <arris/plugin.h>
#include <arris/polygon.h>
#include <arris/raw_edit.h>
#include <arris/raw_mesh.h>
#include <arris/registry.h>
#include <arris/remap.h>
#include <arris/report.h>
#include <arris/shapes/cube_mapping.h>
#include <arris/shapes/cube_sphere.h>
#include <arris/shapes/parametric.h>
#include <arris/shapes/primitives.h>
#include <arris/shapes/tile_graph.h>
#include <arris/shapes/tile_grid.h>
#include <arris/shapes/tile_path.h>
#include <arris/standard_attributes.h>
#include <arris/status.h>
#include <arris/steps.h>
#include <arris/surface_search.h>
#include <arris/testing/conformance.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>
#include <arris/units.h>
#include <arris/validate.h>
#include <arris/vec.h>
#include <arris/version.h>
#include <arris/view/defects.h>
#include <arris/view/graphviz.h>
#include <arris/view/marks.h>
#include <arris/view/overlay.h>
#include <arris/view/panel.h>
#include <arris/view/picture.h>
#include <unistd.h>

#include <boost/graph/connected_components.hpp>
#include <cstdio>

#include "promise.h"

using namespace arris;
namespace kit = arris::testing;
namespace fs = std::filesystem;

ARRIS_DECLARE_MODULE(compat_linked);

namespace compat {
namespace {

template <class Graph>
void use_graph(const Graph& graph, std::size_t nodes, std::size_t valence) {
  using Traits = boost::graph_traits<Graph>;
  const typename Traits::vertex_descriptor node = *vertices(graph).first;
  const typename Traits::edge_descriptor step = *out_edges(node, graph).begin();
  PROMISE(num_vertices(graph) == nodes && num_edges(graph) == edges(graph).size());
  PROMISE(source(step, graph) == node && edge(node, target(step, graph), graph).second);
  PROMISE(in_edges(node, graph).size() == valence &&
          adjacent_vertices(node, graph).size() == valence);
  PROMISE(degree(node, graph) == valence && in_degree(node, graph) == out_degree(node, graph));
  PROMISE(get(boost::vertex_index, graph, node) == 0 && get(boost::edge_index, graph)[step] < 12);
  PROMISE(get(get(boost::edge_weight, graph), step) > 1 && node != Traits::null_vertex());
  PROMISE(std::hash<decltype(Edge(step))>{}(step) == hash_value(Edge(step)));
}

// These stand in for CGAL's own tags and points.
enum class PointTag : std::uint8_t { vertex_point };
enum class FaceTag : std::uint8_t { face_index };

struct OuterPoint {
  OuterPoint() = default;
  OuterPoint(double x, double y, double z) : at{x, y, z} {}
  [[nodiscard]] double x() const { return at.x; }
  [[nodiscard]] double y() const { return at.y; }
  [[nodiscard]] double z() const { return at.z; }
  double operator[](int axis) const { return at[axis]; }
  Vec3 at;
};

template <class Graph>
void use_face_graph(const Graph& graph) {
  const auto f = *faces(graph).begin();
  const auto h = halfedge(f, graph);
  const auto v = target(h, graph);
  PROMISE(num_faces(graph) == 6 && num_halfedges(graph) == halfedges(graph).size());
  PROMISE(prev(next(h, graph), graph) == h && source(opposite(h, graph), graph) == v);
  PROMISE(face(h, graph) == f && halfedge(edge(h, graph), graph) == h && degree(f, graph) == 4);
  PROMISE(target(halfedge(v, graph), graph) == v &&
          halfedge(source(h, graph), v, graph).first == h);
  PROMISE(get(get(FaceTag::face_index, graph), f) == 0);
  PROMISE(squared_length(get(get(PointTag::vertex_point, graph), v).at) == 3);
}

void use_graphs() {
  Mesh mesh = box_of_quads();
  const PointGraph points(mesh);
  const DualGraph dual(mesh);
  use_graph(mesh, 8, 3);
  use_graph(points, 8, 3);
  use_graph(dual, 6, 4);
  const DualEdge step = dual.step(dual.steps_from(*dual.faces().begin())[0]);
  PROMISE(dual.mesh().twin(step.from) == step.to && step.index < dual.edge_count() &&
          !step.branches);
  PROMISE(Edge(DirectedEdge{.half_edge = step.from}) == points.mesh().edge(step.from));
  const auto part = mesh.add_attribute(AttributeKey<Face, std::int32_t>{"part"});
  PROMISE(boost::connected_components(dual, attribute_map(mesh, part)) == 1);

  const TileGraph tiles{.grid = TileGrid::create({.resolution = 2}).value(),
                        .adjacency = Adjacency::eight};
  PROMISE(num_vertices(tiles) == 24 && out_degree(0, tiles) == 7 &&
          get(boost::vertex_index, tiles, 3) == 3);
  PROMISE(target(*out_edges(*vertices(tiles).first, tiles).first, tiles) ==
          *adjacent_vertices(0, tiles).first);

  use_face_graph(CgalView<OuterPoint>(mesh));
  CgalEditor<OuterPoint> editor(mesh);
  use_face_graph(editor);
  for (const VertexIndex v : vertices(editor)) {
    editor.point(v).at *= 2;
  }
  PROMISE(!editor.is_cut(*edges(editor).begin()) && editor.commit().ok() &&
          about(volume(mesh), 64));
  PROMISE(editor.commit(Mesh(mesh)).ok());
}

void use_descriptors(const Registry& registry) {
  const Descriptor& lift = *registry.find("compat-lift").value();
  PROMISE(lift.name == "compat-lift" && !lift.summary.empty() && !lift.details.empty());
  PROMISE(lift.kind == OperatorKind::mesh && lift.manages_shading && !lift.origin.empty());
  PROMISE(lift.old_normals == OldNormals::ignored && Descriptor{}.old_normals == OldNormals::used &&
          lift.old_normals != OldNormals::replaced);
  PROMISE(lift.needs == Need::none && has(lift.changes, Change::positions | Change::none));
  PROMISE(lift.alternatives.size() == 1 && lift.examples.at(0) == "compat-lift:height=1:way=down");
  std::vector<ParameterType> types;
  types.reserve(lift.parameters.size());
  for (const Parameter& parameter : lift.parameters) {
    PROMISE(!parameter.name.empty() && !parameter.help.empty() &&
            !accepted_values(parameter).empty());
    types.push_back(parameter.type);
  }
  using Type = ParameterType;
  PROMISE(types == std::vector{Type::length, Type::choice, Type::flag, Type::integer, Type::number,
                               Type::angle, Type::vector, Type::list, Type::list, Type::text,
                               Type::image});
  const std::vector<Parameter>& p = lift.parameters;
  PROMISE(p[0].default_value == "10%" && !p[0].required && p[1].choices.size() == 2);
  PROMISE(p[3].low == 1 && p[3].high == 9 && p[4].low_is_excluded && p[8].list_size == 2);
  PROMISE(registry.find("compat-shard").value()->kind == OperatorKind::shape);
  PROMISE(registry.find("compat-paint").value()->kind == OperatorKind::asset);
}

void use_pipelines(const fs::path& plugin, const fs::path& steps_file) {
  static_assert(ARRIS_VERSION_MAJOR + ARRIS_VERSION_MINOR + ARRIS_VERSION_PATCH > 0);
  static_assert(sizeof ARRIS_VERSION > 5);
  Registry linked;
  const Module module = arris_module_compat_linked;
  PROMISE(linked.install(module, "linked").ok() && linked.descriptors().size() == 3);
  Registry registry = builtin_registry();
  PROMISE(load_plugin(registry, plugin).ok() && load_plugin_path(registry).warnings.empty());
  use_descriptors(linked);
  use_descriptors(registry);

  const Step lift{.name = "compat-lift",
                  .arguments = {Argument{.key = "height", .value = "2"}},
                  .folder = {},
                  .origin = "here"};
  PROMISE(parse_step(to_string(lift)).value().arguments == lift.arguments);
  PROMISE(parse_steps("weld\nflip # turn", "a/b.steps").value().at(1).folder == "a");
  std::vector<Step> steps = read_steps(steps_file).value();
  steps.push_back(lift);
  const Pipeline pipeline = Pipeline::create(registry, steps).value();
  Mesh mesh = cube().value();
  std::size_t started = 0;
  const RunOptions options{.atomic = true,
                           .keep_normals = false,
                           .on_step = [&](std::size_t, std::string_view) { ++started; }};
  const StepReport last = pipeline.run(mesh, options, Context{}).value().back();
  PROMISE(started == pipeline.size() && is_closed(mesh) && bounds(mesh).min.y > 0.9);
  PROMISE(last.step == "compat-lift:height=2" && last.seconds >= 0);
  PROMISE(last.count("lifted") == last.points && last.faces == mesh.face_count());

  Asset asset;
  PROMISE(Pipeline::create(registry, {"cube", "compat-paint"})->run(asset).ok());
  PROMISE(!Pipeline::create(registry, {"compat-shard:size=2", "compat-paint"})->run(asset).ok());
  PROMISE(asset.meshes.size() == 1 && asset.materials.size() == 1);
  PROMISE(absl::IsInvalidArgument(Pipeline::create(registry, {"compat-shard"}).status()));
}

void use_test_kit(const fs::path& plugin) {
  using ::testing::Value;
  for (const Mesh& mesh :
       {kit::tetrahedron(), kit::bare_cube(), kit::seamed_cube(), kit::ball(1), kit::l_prism(),
        kit::pinched_tetrahedra(), kit::misoriented_cube(), kit::double_sided_square()}) {
    PROMISE(Value(mesh, kit::IsClosed()) && Value(Mesh(mesh), kit::IsIdenticalTo(mesh)));
  }
  for (const Mesh& mesh : {kit::loose_cube(), kit::quad_grid(2), kit::triangle_grid(2),
                           kit::three_fins(), kit::degenerate_square()}) {
    PROMISE(Value(mesh, kit::IsValid()) && !::testing::PrintToString(mesh).empty());
  }
  Mesh mesh = kit::mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  const Registry registry = kit::with_plugin(plugin);
  PROMISE(
      kit::succeeded(kit::run_step(registry, "compat-lift:offset=1:height=0", mesh, Context{})));
  PROMISE(Value(bounds(mesh).min, kit::IsWithin(1e-9, Vec3{1, 1, 1})));
  PROMISE(Value(kit::run_step(registry, "compat-lift:height=1:ends=1,0", mesh),
                kit::HasError("swapped")));
  [&]() { ASSERT_OK(validate(mesh)); }();
  EXPECT_OK(validate(mesh));

  using kit::Check;
  PROMISE(std::array{Check::runs, Check::valid, Check::closed, Check::declared, Check::attributes,
                     Check::cancellable}
              .size() < kit::all_fixtures().size());
  const kit::ConformanceOptions options{.meshes = {kit::Fixture{.name = "mine", .mesh = mesh}},
                                        .skip = {Check::deterministic},
                                        .failure_folder = {}};
  PROMISE(kit::conforms(kit::with_plugin(arris_module_compat_linked), "compat-lift", options));
}

}  // namespace
}  // namespace compat

int main(int count, char** words) try {
  PROMISE(count == 3);
  std::string scratch = fs::temp_directory_path() / "arris-compat-XXXXXX";
  PROMISE(mkdtemp(scratch.data()) != nullptr && chdir(scratch.c_str()) == 0);
  unsetenv("ARRIS_PLUGIN_PATH");
  compat::use_kernel();
  compat::use_libraries();
  compat::use_graphs();
  compat::use_pipelines(words[1], words[2]);
  compat::use_test_kit(words[1]);
  fs::remove_all(scratch);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
