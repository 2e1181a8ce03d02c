#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/shapes/tile_grid.h>

#include <cstddef>
#include <functional>
#include <vector>

namespace arris {

struct TilePathOptions {
  /// What it costs to step onto a tile; infinity is a wall. Unset, every tile costs 1. It is called
  /// on the caller's thread, and perhaps more than once for a tile.
  std::function<double(Tile)> cost = {};
  /// A diagonal step costs sqrt(2) times as much, and may not brush past a wall.
  Adjacency adjacency = Adjacency::four;
  /// A promise that `cost` is never less. The higher it is, the fewer tiles are searched.
  double least_cost = 0;
  /// The search gives up once it has reached this many tiles.
  std::size_t max_tiles = 30'000'000;
};

struct TilePath {
  /// With both ends.
  std::vector<Tile> tiles = {};
  double cost = 0;
};

/// A cheapest path, by Boost.Graph's A*. Time and memory grow with the tiles searched, not with the
/// grid. Fails with `kNotFound` if walls part the two tiles, with `kResourceExhausted` at
/// `max_tiles`, and with `kInvalidArgument` on a tile off the grid or a cost below `least_cost`.
ARRIS_API absl::StatusOr<TilePath> shortest_path(const TileGrid& grid, Tile from, Tile to,
                                                 const TilePathOptions& options = {},
                                                 const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
