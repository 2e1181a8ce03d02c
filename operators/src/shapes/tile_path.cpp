#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <arris/shapes/tile_graph.h>
#include <arris/shapes/tile_path.h>

#include <algorithm>
#include <boost/graph/astar_search.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <cmath>
#include <limits>
#include <numbers>

namespace arris {
namespace {

constexpr double kWall = std::numeric_limits<double>::infinity();

/// Boost.Graph's searches end early only by an exception.
struct Stop {
  absl::Status status;
};

/// The middle of a tile on a cube whose tiles are 1 wide.
Vec3 place_on_cube(const TileGrid& grid, Tile tile) {
  const CubeFrame frame = frame_of(tile.face);
  const double half = grid.resolution() / 2.0;
  return (tile.i + 0.5 - half) * frame.a + (tile.j + 0.5 - half) * frame.b + half * frame.normal;
}

/// A straight step covers 1 of this, over a border too, and a diagonal one covers 2.
double taxicab(Vec3 v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

class Search {
 public:
  Search(const TileGrid& grid, Tile goal, const TilePathOptions& options, const Context& context)
      : grid_(grid), goal_(goal), options_(options), context_(context) {}

  absl::StatusOr<TilePath> run(std::size_t start) {
    const auto field = [this](auto Reached::* member) {
      return boost::make_function_property_map<std::size_t>(
          [this, member](std::size_t tile) -> auto& { return reached_[tile].*member; });
    };
    const TileGraph graph = {grid_, options_.adjacency};
    reached_[start].cost = 0;
    try {
      boost::astar_search_no_init_tree(
          graph, start, [this](std::size_t tile) { return estimate(grid_.tile(tile)); },
          Visitor{{}, this}, field(&Reached::from), field(&Reached::rank), field(&Reached::cost),
          boost::make_function_property_map<TileGraph::edge_descriptor>(
              [this](TileGraph::edge_descriptor edge) {
                return step_cost(grid_.tile(edge.source), grid_.tile(edge.target));
              }),
          std::less<>(), std::plus<>(), kWall, 0.0);
    } catch (const Stop& stop) {
      ARRIS_TRY(stop.status);
      return trace_back(start);
    }
    return absl::NotFoundError("no path joins the two tiles");
  }

 private:
  struct Reached {
    double cost = kWall;
    double rank = 0;
    std::size_t from = 0;
  };

  struct Visitor : boost::default_astar_visitor {
    void examine_vertex(std::size_t tile, const TileGraph& /*graph*/) const { search->visit(tile); }
    Search* search;
  };

  void visit(std::size_t tile) const {
    if (context_.cancelled()) {
      throw Stop{context_.checkpoint(0)};
    }
    if (tile == grid_.index(goal_)) {
      throw Stop{};
    }
    if (reached_.size() > options_.max_tiles) {
      throw Stop{absl::ResourceExhaustedError(
          absl::StrCat("found no path among max_tiles = ", options_.max_tiles, " tiles"))};
    }
  }

  /// Never more than the true cost to the goal.
  [[nodiscard]] double estimate(Tile tile) const {
    const double steps = taxicab(place_on_cube(grid_, goal_) - place_on_cube(grid_, tile));
    return (options_.cost ? options_.least_cost : 1) *
           (options_.adjacency == Adjacency::four ? steps : steps / std::numbers::sqrt2);
  }

  [[nodiscard]] double tile_cost(Tile tile) const {
    if (!options_.cost) {
      return 1;
    }
    const double cost = options_.cost(tile);
    if (!(cost >= options_.least_cost)) {
      throw Stop{absl::InvalidArgumentError(absl::StrCat("tile ", grid_.index(tile), " costs ",
                                                         cost, ", and none may cost less than ",
                                                         options_.least_cost))};
    }
    return cost;
  }

  [[nodiscard]] double step_cost(Tile from, Tile to) const {
    const auto shares_edge = [&](Tile tile) {
      return taxicab(place_on_cube(grid_, to) - place_on_cube(grid_, tile)) == 1;
    };
    if (options_.adjacency == Adjacency::four || shares_edge(from)) {
      return tile_cost(to);
    }
    const bool brushes_wall = std::ranges::any_of(grid_.neighbors(from), [&](Tile beside) {
      return shares_edge(beside) && tile_cost(beside) == kWall;
    });
    return brushes_wall ? kWall : std::numbers::sqrt2 * tile_cost(to);
  }

  [[nodiscard]] TilePath trace_back(std::size_t start) const {
    TilePath path = {{goal_}, reached_.at(grid_.index(goal_)).cost};
    for (std::size_t tile = grid_.index(goal_); tile != start;) {
      tile = reached_.at(tile).from;
      path.tiles.push_back(grid_.tile(tile));
    }
    std::ranges::reverse(path.tiles);
    return path;
  }

  const TileGrid& grid_;
  Tile goal_;
  const TilePathOptions& options_;
  const Context& context_;
  absl::flat_hash_map<std::size_t, Reached> reached_;
};

}  // namespace

absl::StatusOr<TilePath> shortest_path(const TileGrid& grid, Tile from, Tile to,
                                       const TilePathOptions& options, const Context& context) {
  if (!grid.contains(from) || !grid.contains(to)) {
    return absl::InvalidArgumentError(
        absl::StrCat("an end of the path is off a grid of resolution ", grid.resolution()));
  }
  if (!(options.least_cost >= 0 && std::isfinite(options.least_cost))) {
    return absl::InvalidArgumentError(
        absl::StrCat("least_cost must be a number from 0 up, not ", options.least_cost));
  }
  if (from != to && options.cost && options.cost(to) == kWall) {
    return absl::NotFoundError("the path would end in a wall");
  }
  return Search(grid, to, options, context).run(grid.index(from));
}

}  // namespace arris
