#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/dual_graph.h>
#include <arris/measure.h>
#include <arris/mesh.h>

#include <boost/graph/adjacency_iterator.hpp>
#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

/// @file
/// Three undirected Boost graphs, whose nodes are checked handles:
///
/// | Graph        | Node     | Edge           | At a cut |
/// | ------------ | -------- | -------------- | -------- |
/// | `Mesh`       | `Vertex` | `DirectedEdge` | stops    |
/// | `PointGraph` | `Point`  | `DirectedEdge` | crosses  |
/// | `DualGraph`  | `Face`   | `DualEdge`     | crosses  |
///
/// Each is a vertex-list, edge-list, bidirectional and adjacency graph, with `vertex_index`,
/// `edge_index` and `edge_weight` maps. An index is a slot, so `num_vertices` and `num_edges` count
/// free slots too: they are the sizes to give arrays. This header needs Boost's.

namespace arris {

/// An edge, walked along one of its sides. The way back compares equal to it.
struct DirectedEdge {
  HalfEdge half_edge = {};

  /// The edge itself, so that this is a key of edge attributes.
  constexpr operator Edge() const {
    return half_edge ? Edge{edge_of(half_edge.index()), half_edge.generation()} : Edge{};
  }
  friend constexpr bool operator==(DirectedEdge a, DirectedEdge b) { return Edge(a) == Edge(b); }
  friend constexpr auto operator<=>(DirectedEdge a, DirectedEdge b) { return Edge(a) <=> Edge(b); }
};

/// A mesh's points and edges; mates are parallel edges. The mesh must outlive it.
class PointGraph {
 public:
  explicit PointGraph(const Mesh& mesh) : mesh_(&mesh) {}
  explicit PointGraph(Mesh&& temporary) = delete;

  [[nodiscard]] const Mesh& mesh() const { return *mesh_; }

 private:
  const Mesh* mesh_;
};

/// The pair of iterators that Boost expects, which a `for` loop takes too.
template <class Iterator>
struct GraphRange : std::pair<Iterator, Iterator> {
  using iterator = Iterator;
  using const_iterator = Iterator;
  using value_type = typename std::iterator_traits<Iterator>::value_type;

  GraphRange(const Iterator& from, const Iterator& to) : std::pair<Iterator, Iterator>(from, to) {}

  [[nodiscard]] Iterator begin() const { return this->first; }
  [[nodiscard]] Iterator end() const { return this->second; }
  [[nodiscard]] bool empty() const { return begin() == end(); }
  /// Counts by walking.
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(std::distance(begin(), end()));
  }
};

namespace detail {

/// The mesh, or something that converts to it.
template <class Graph>
concept SheetGraph = std::same_as<const Graph, const Mesh> || Graph::kIsMeshView;
template <class Graph>
concept EdgeGraph = SheetGraph<Graph> || std::same_as<const Graph, const PointGraph>;
template <class Graph>
concept MeshGraph = EdgeGraph<Graph> || std::same_as<const Graph, const DualGraph>;

template <SheetGraph Graph>
const Mesh& mesh_under(const Graph& graph) {
  return static_cast<const Mesh&>(graph);
}
inline const Mesh& mesh_under(const PointGraph& graph) { return graph.mesh(); }
inline const Mesh& mesh_under(const DualGraph& graph) { return graph.mesh(); }

inline auto nodes_of(const Mesh& mesh) { return mesh.vertices(); }
inline auto nodes_of(const PointGraph& graph) { return graph.mesh().points(); }
inline auto nodes_of(const DualGraph& graph) { return graph.faces(); }

template <class Graph>
using NodeOf = decltype(*nodes_of(std::declval<const Graph&>()).begin());
template <class Graph>
using EdgeOf = std::conditional_t<EdgeGraph<Graph>, DirectedEdge, DualEdge>;

struct Reverse {
  DirectedEdge operator()(DirectedEdge e) const {
    return {{twin(e.half_edge.index()), e.half_edge.generation()}};
  }
  DualEdge operator()(DualEdge e) const { return {e.to, e.from, e.index, e.branches}; }
};

struct Direct {
  DirectedEdge operator()(HalfEdge h) const { return {h}; }
  DirectedEdge operator()(Edge e) const { return {{half_edge_of(e.index()), e.generation()}}; }
};

struct StepOfNumber {
  const DualGraph* graph = nullptr;
  std::uint32_t factor = 1;
  DualEdge operator()(std::uint32_t number) const { return graph->step(factor * number); }
};

template <class Range, class Function>
auto transformed(const Range& range, Function function) {
  return GraphRange(boost::make_transform_iterator(range.begin(), function),
                    boost::make_transform_iterator(range.end(), function));
}

}  // namespace detail

/// @name Boost.Graph's functions
/// @{
template <detail::MeshGraph Graph>
auto vertices(const Graph& graph) {
  const auto nodes = detail::nodes_of(graph);
  return GraphRange(nodes.begin(), nodes.end());
}
template <detail::MeshGraph Graph>
std::size_t num_vertices(const Graph& graph) {
  return detail::mesh_under(graph)
      .raw()
      .template slots<typename detail::NodeOf<Graph>::IndexType>();
}

template <detail::EdgeGraph Graph>
auto edges(const Graph& graph) {
  return detail::transformed(detail::mesh_under(graph).edges(), detail::Direct{});
}
inline auto edges(const DualGraph& graph) {
  const GraphRange<boost::counting_iterator<std::uint32_t>> numbers(
      0, static_cast<std::uint32_t>(graph.edge_count()));
  return detail::transformed(numbers, detail::StepOfNumber{&graph, 2});
}
template <detail::EdgeGraph Graph>
std::size_t num_edges(const Graph& graph) {
  return detail::mesh_under(graph).raw().edge_slots();
}
inline std::size_t num_edges(const DualGraph& graph) { return graph.edge_count(); }

inline Vertex source(DirectedEdge e, const Mesh& mesh) { return mesh.origin(e.half_edge); }
inline Point source(DirectedEdge e, const PointGraph& graph) {
  return graph.mesh().point(source(e, graph.mesh()));
}
inline Face source(DualEdge e, const DualGraph& graph) { return graph.mesh().face(e.from); }
template <detail::MeshGraph Graph>
detail::NodeOf<Graph> target(detail::EdgeOf<Graph> e, const Graph& graph) {
  return source(detail::Reverse{}(e), graph);
}

template <detail::EdgeGraph Graph>
auto out_edges(detail::NodeOf<Graph> node, const Graph& graph) {
  return detail::transformed(detail::mesh_under(graph).outgoing(node), detail::Direct{});
}
inline auto out_edges(Face face, const DualGraph& graph) {
  const auto steps = graph.steps_from(face);
  return detail::transformed(GraphRange(steps.data(), steps.data() + steps.size()),
                             detail::StepOfNumber{&graph});
}
template <detail::MeshGraph Graph>
auto in_edges(detail::NodeOf<Graph> node, const Graph& graph) {
  return detail::transformed(out_edges(node, graph), detail::Reverse{});
}
template <detail::MeshGraph Graph>
auto adjacent_vertices(detail::NodeOf<Graph> node, const Graph& graph) {
  const auto out = out_edges(node, graph);
  using Iterator = typename boost::adjacency_iterator_generator<Graph, detail::NodeOf<Graph>,
                                                                decltype(out.begin())>::type;
  return GraphRange(Iterator(out.begin(), &graph), Iterator(out.end(), &graph));
}

template <detail::MeshGraph Graph>
std::size_t out_degree(detail::NodeOf<Graph> node, const Graph& graph) {
  return out_edges(node, graph).size();
}
template <detail::MeshGraph Graph>
std::size_t in_degree(detail::NodeOf<Graph> node, const Graph& graph) {
  return out_degree(node, graph);
}
template <detail::MeshGraph Graph>
std::size_t degree(detail::NodeOf<Graph> node, const Graph& graph) {
  return out_degree(node, graph);
}

/// An edge from one node to another, and whether there is one.
template <detail::MeshGraph Graph>
std::pair<detail::EdgeOf<Graph>, bool> edge(detail::NodeOf<Graph> from, detail::NodeOf<Graph> to,
                                            const Graph& graph) {
  static_cast<void>(detail::mesh_under(graph).index(to));
  for (const auto e : out_edges(from, graph)) {
    if (target(e, graph) == to) {
      return {e, true};
    }
  }
  return {{}, false};
}
/// @}

/// A readable property map from any node or edge to its index.
template <class Key>
struct IndexMap {
  using key_type = Key;
  using value_type = std::size_t;
  using reference = std::size_t;
  using category = boost::readable_property_map_tag;

  const Mesh* mesh = nullptr;

  std::size_t operator[](Key key) const {
    if constexpr (std::same_as<Key, DualEdge>) {
      return key.index;
    } else if constexpr (std::same_as<Key, DirectedEdge>) {
      return mesh->index(Edge(key)).value;
    } else {
      return mesh->index(key).value;
    }
  }
  friend std::size_t get(IndexMap map, Key key) { return map[key]; }
};

/// A readable property map from an edge to its length; in the dual, from centre to centre.
template <class Key>
struct LengthMap {
  using key_type = Key;
  using value_type = double;
  using reference = double;
  using category = boost::readable_property_map_tag;

  const Mesh* mesh = nullptr;

  double operator[](Key key) const {
    if constexpr (std::same_as<Key, DualEdge>) {
      return length(face_center(*mesh, mesh->face(key.to)) -
                    face_center(*mesh, mesh->face(key.from)));
    } else {
      return edge_length(*mesh, key);
    }
  }
  friend double get(LengthMap map, Key key) { return map[key]; }
};

/// A property map over an attribute, which is writable unless `MeshType` is const. A graph's edges
/// are keys of edge attributes. It is valid for as long as the attribute's handle is.
template <class MeshType, class On, class T>
struct AttributeMap {
  using key_type = On;
  using value_type = T;
  using reference = std::conditional_t<std::is_const_v<MeshType>, const T&, T&>;
  using category = boost::lvalue_property_map_tag;

  MeshType* mesh = nullptr;
  Attribute<On, T> attribute = {};

  reference operator[](On element) const { return mesh->value(attribute, element); }
  friend reference get(AttributeMap map, On element) { return map[element]; }
  friend void put(AttributeMap map, On element, const T& value)
    requires(!std::is_const_v<MeshType>)
  {
    map[element] = value;
  }
};

/// The property map over one of a mesh's attributes.
template <class MeshType, class On, class T>
AttributeMap<MeshType, On, T> attribute_map(MeshType& mesh, Attribute<On, T> attribute) {
  return {&mesh, attribute};
}

/// @name The graphs' own property maps
/// @{
template <detail::MeshGraph Graph>
IndexMap<detail::NodeOf<Graph>> get(boost::vertex_index_t /*tag*/, const Graph& graph) {
  return {&detail::mesh_under(graph)};
}
template <detail::MeshGraph Graph>
IndexMap<detail::EdgeOf<Graph>> get(boost::edge_index_t /*tag*/, const Graph& graph) {
  return {&detail::mesh_under(graph)};
}
template <detail::MeshGraph Graph>
LengthMap<detail::EdgeOf<Graph>> get(boost::edge_weight_t /*tag*/, const Graph& graph) {
  return {&detail::mesh_under(graph)};
}
template <class Tag, detail::MeshGraph Graph, class Key>
auto get(Tag tag, const Graph& graph, Key key) {
  return get(get(tag, graph), key);
}
/// @}

/// For `boost::hash`.
template <Element Kind>
std::size_t hash_value(Handle<Kind> handle) {
  return handle.index().value;
}
/// For `boost::hash`.
inline std::size_t hash_value(DirectedEdge e) { return hash_value(Edge(e)); }
/// For `boost::hash`.
inline std::size_t hash_value(DualEdge e) { return e.index; }

namespace detail {

struct GraphTraversal : virtual boost::vertex_list_graph_tag,
                        virtual boost::edge_list_graph_tag,
                        virtual boost::bidirectional_graph_tag,
                        virtual boost::adjacency_graph_tag {};

template <class Graph>
struct GraphTraits {
  using vertex_descriptor = NodeOf<Graph>;
  using edge_descriptor = EdgeOf<Graph>;
  using directed_category = boost::undirected_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  using traversal_category = GraphTraversal;
  using vertices_size_type = std::size_t;
  using edges_size_type = std::size_t;
  using degree_size_type = std::size_t;

  using vertex_iterator = decltype(vertices(std::declval<const Graph&>()).begin());
  using edge_iterator = decltype(edges(std::declval<const Graph&>()).begin());
  using out_edge_iterator =
      decltype(out_edges(vertex_descriptor{}, std::declval<const Graph&>()).begin());
  using in_edge_iterator =
      decltype(in_edges(vertex_descriptor{}, std::declval<const Graph&>()).begin());
  using adjacency_iterator = typename boost::adjacency_iterator_generator<Graph, vertex_descriptor,
                                                                          out_edge_iterator>::type;

  static vertex_descriptor null_vertex() { return {}; }
};

/// What `<arris/cgal.h>` needs of the mesh's traits, which cannot be added to later.
struct HalfEdgeTraits {
  using halfedge_descriptor = HalfEdge;
  using face_descriptor = Face;
  using halfedge_iterator = decltype(std::declval<const Mesh&>().half_edges().begin());
  using face_iterator = decltype(std::declval<const Mesh&>().faces().begin());
  using halfedges_size_type = std::size_t;
  using faces_size_type = std::size_t;

  static HalfEdge null_halfedge() { return {}; }
  static Face null_face() { return {}; }
};

template <class Map>
struct MapTraits {
  using type = Map;
  using const_type = Map;
};

}  // namespace detail
}  // namespace arris

/// @cond
template <arris::detail::MeshGraph Graph>
struct boost::graph_traits<Graph> : arris::detail::GraphTraits<std::remove_const_t<Graph>> {};
template <arris::detail::SheetGraph Graph>
struct boost::graph_traits<Graph> : arris::detail::GraphTraits<std::remove_const_t<Graph>>,
                                    arris::detail::HalfEdgeTraits {};

template <arris::detail::MeshGraph Graph>
struct boost::property_map<Graph, boost::vertex_index_t>
    : arris::detail::MapTraits<arris::IndexMap<arris::detail::NodeOf<Graph>>> {};
template <arris::detail::MeshGraph Graph>
struct boost::property_map<Graph, boost::edge_index_t>
    : arris::detail::MapTraits<arris::IndexMap<arris::detail::EdgeOf<Graph>>> {};
template <arris::detail::MeshGraph Graph>
struct boost::property_map<Graph, boost::edge_weight_t>
    : arris::detail::MapTraits<arris::LengthMap<arris::detail::EdgeOf<Graph>>> {};

template <>
struct std::hash<arris::DirectedEdge> {
  std::size_t operator()(arris::DirectedEdge e) const noexcept { return hash_value(e); }
};
template <>
struct std::hash<arris::DualEdge> {
  std::size_t operator()(arris::DualEdge e) const noexcept { return hash_value(e); }
};
/// @endcond

#include <arris/detail/restore_macros.h>
