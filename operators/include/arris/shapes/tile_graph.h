#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/shapes/tile_grid.h>

#include <boost/graph/adjacency_iterator.hpp>
#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/property_map/property_map.hpp>
#include <cstddef>
#include <utility>

namespace arris {

/// A tile grid as a Boost.Graph vertex-list, incidence and adjacency graph. A vertex is a tile's
/// `TileGrid::index`, and there is an edge each way between neighbours. Nothing is stored.
struct TileGraph {
  TileGrid grid;
  Adjacency adjacency = Adjacency::four;

  /// @cond
  using vertex_descriptor = std::size_t;
  struct edge_descriptor {
    std::size_t source = 0;
    std::size_t target = 0;
    friend bool operator==(const edge_descriptor&, const edge_descriptor&) = default;
  };

  class out_edge_iterator
      : public boost::iterator_facade<out_edge_iterator, edge_descriptor,
                                      boost::forward_traversal_tag, edge_descriptor> {
   public:
    out_edge_iterator() = default;
    out_edge_iterator(std::size_t source, const std::array<std::size_t, 8>& targets,
                      std::size_t position)
        : source_(source), targets_(targets), position_(position) {}

   private:
    friend class boost::iterator_core_access;
    [[nodiscard]] edge_descriptor dereference() const { return {source_, targets_[position_]}; }
    [[nodiscard]] bool equal(const out_edge_iterator& other) const {
      return position_ == other.position_;
    }
    void increment() { ++position_; }

    std::size_t source_ = 0;
    std::array<std::size_t, 8> targets_ = {};
    std::size_t position_ = 0;
  };

  using vertex_iterator = boost::counting_iterator<std::size_t, boost::use_default, std::ptrdiff_t>;
  using adjacency_iterator =
      boost::adjacency_iterator<TileGraph, std::size_t, out_edge_iterator, std::ptrdiff_t>;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  struct traversal_category : virtual boost::vertex_list_graph_tag,
                              virtual boost::incidence_graph_tag,
                              virtual boost::adjacency_graph_tag {};
  using vertices_size_type = std::size_t;
  using degree_size_type = std::size_t;

  static std::size_t null_vertex() { return static_cast<std::size_t>(-1); }

  friend std::size_t num_vertices(const TileGraph& graph) { return graph.grid.tile_count(); }
  friend std::pair<vertex_iterator, vertex_iterator> vertices(const TileGraph& graph) {
    return {vertex_iterator(0), vertex_iterator(graph.grid.tile_count())};
  }
  friend std::size_t source(edge_descriptor edge, const TileGraph& /*graph*/) {
    return edge.source;
  }
  friend std::size_t target(edge_descriptor edge, const TileGraph& /*graph*/) {
    return edge.target;
  }
  friend std::size_t out_degree(std::size_t vertex, const TileGraph& graph) {
    return graph.grid.neighbors(graph.grid.tile(vertex), graph.adjacency).size();
  }
  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(std::size_t vertex,
                                                                   const TileGraph& graph) {
    std::array<std::size_t, 8> targets = {};
    std::size_t count = 0;
    for (const Tile tile : graph.grid.neighbors(graph.grid.tile(vertex), graph.adjacency)) {
      targets[count++] = graph.grid.index(tile);
    }
    return {{vertex, targets, 0}, {vertex, targets, count}};
  }
  friend std::pair<adjacency_iterator, adjacency_iterator> adjacent_vertices(
      std::size_t vertex, const TileGraph& graph) {
    const auto [begin, end] = out_edges(vertex, graph);
    return {{begin, &graph}, {end, &graph}};
  }
  friend boost::identity_property_map get(boost::vertex_index_t /*tag*/,
                                          const TileGraph& /*graph*/) {
    return {};
  }
  friend std::size_t get(boost::vertex_index_t /*tag*/, const TileGraph& /*graph*/,
                         std::size_t vertex) {
    return vertex;
  }
  /// @endcond
};

}  // namespace arris

/// @cond
template <>
struct boost::property_map<arris::TileGraph, boost::vertex_index_t> {
  using type = boost::identity_property_map;
  using const_type = type;
};
/// @endcond

#include <arris/detail/restore_macros.h>
