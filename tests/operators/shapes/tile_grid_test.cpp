#include <arris/shapes/tile_graph.h>
#include <arris/shapes/tile_path.h>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <limits>
#include <random>

#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

using ::testing::UnorderedElementsAreArray;

constexpr double kWall = std::numeric_limits<double>::infinity();

TileGrid grid_of(int n) { return made(TileGrid::create({n})); }

std::vector<Walker> all_walkers(const TileGrid& grid) {
  std::vector<Walker> walkers;
  walkers.reserve(4 * grid.tile_count());
  for (std::size_t k = 0; k < 4 * grid.tile_count(); ++k) {
    walkers.push_back({grid.tile(k / 4), static_cast<Heading>(k % 4)});
  }
  return walkers;
}

std::vector<int> steps_from(const TileGrid& grid, std::size_t start) {
  std::vector<int> steps(grid.tile_count());
  boost::breadth_first_search(TileGraph{grid}, start,
                              boost::visitor(boost::make_bfs_visitor(
                                  boost::record_distances(steps.data(), boost::on_tree_edge()))));
  return steps;
}

TEST(TileGrid, SteppingPermutesTheStatesAndCanBeUndone) {
  for (int n = 1; n <= 8; ++n) {
    const TileGrid grid = grid_of(n);
    std::set<Walker> reached;
    for (const Walker walker : all_walkers(grid)) {
      const Walker next = grid.step(walker);
      ASSERT_TRUE(grid.contains(next.tile));
      ASSERT_EQ(turn_about(grid.step(turn_about(next))), walker);
      ASSERT_EQ(grid.step(next, -1), walker);
      reached.insert(next);
    }
    EXPECT_EQ(reached.size(), 24 * n * n);
  }
}

TEST(TileGrid, WalkingStraightFirstReturnsAfterFourSides) {
  for (int n = 1; n <= 8; ++n) {
    const TileGrid grid = grid_of(n);
    for (const Walker start : all_walkers(grid)) {
      Walker walker = start;
      for (int steps = 1; steps <= 4 * n; ++steps) {
        walker = grid.step(walker);
        ASSERT_EQ(walker.tile == start.tile, steps == 4 * n);
        ASSERT_EQ(grid.step(start, steps), walker);
      }
      ASSERT_EQ(walker, start);
    }
  }
  EXPECT_EQ(grid_of(8).step({}, std::numeric_limits<std::int64_t>::min()), Walker{});
}

TEST(TileGrid, ASquareWalkClosesAfterThreeSidesOnlyRoundTheCubesCorners) {
  for (int n = 1; n <= 8; ++n) {
    const TileGrid grid = grid_of(n);
    std::array<int, 6> closing_after = {};
    for (const Walker start : all_walkers(grid)) {
      Walker walker = start;
      int rounds = 0;
      do {
        walker = turn_left(grid.step(walker));
      } while (++rounds < 5 && walker != start);
      ++closing_after[rounds];
    }
    EXPECT_EQ(closing_after, (std::array{0, 0, 0, 24, (24 * n * n) - 24, 0}));
  }
}

TEST(TileGrid, NeighboursAreTheFacesThatTouchInTheMesh) {
  for (int n = 1; n <= 8; ++n) {
    const TileGrid grid = grid_of(n);
    const Mesh mesh = made(cube_sphere({n}));
    std::array<int, 9> ring_sizes = {};
    for (const Face face : mesh.faces()) {
      const Tile tile = grid.tile(mesh, face);
      std::set<Tile> by_edge;
      std::set<Tile> by_corner;
      for (const HalfEdge h : mesh.half_edges(face)) {
        by_edge.insert(grid.tile(mesh, mesh.face(mesh.twin(h))));
        for (const Face other : mesh.faces(mesh.origin(h))) {
          by_corner.insert(grid.tile(mesh, other));
        }
      }
      by_corner.erase(tile);
      const auto listed = [](const TileRing& ring) {
        return std::vector(ring.begin(), ring.end());
      };
      ASSERT_EQ(grid.face(mesh, tile), face);
      ASSERT_THAT(listed(grid.neighbors(tile)), UnorderedElementsAreArray(by_edge));
      ASSERT_THAT(listed(grid.neighbors(tile, Adjacency::eight)),
                  UnorderedElementsAreArray(by_corner));
      ++ring_sizes[grid.neighbors(tile, Adjacency::eight).size()];
    }
    if (n >= 2) {
      EXPECT_EQ(ring_sizes[7], 24);
      EXPECT_EQ(ring_sizes[8], (6 * n * n) - 24);
    }
  }
}

TEST(TileGrid, TheGreatestDistanceIsOneStepShortOfThreeSides) {
  for (int n = 1; n <= 8; ++n) {
    const TileGrid grid = grid_of(n);
    int greatest = 0;
    for (std::size_t start = 0; start < grid.tile_count(); ++start) {
      greatest = std::max(greatest, std::ranges::max(steps_from(grid, start)));
    }
    EXPECT_EQ(greatest, (3 * n) - 1);
  }
}

TEST(TileGrid, DirectionsAgreeWithTheMeshUnderEveryMappingAndLayout) {
  for (int k = 0; k < 30; ++k) {
    const CubeSphereOptions options = {5, static_cast<CubeMapping>(k / 3),
                                       static_cast<CubeLayout>(k % 3)};
    const TileGrid grid = made(TileGrid::create(options));
    const Mesh mesh = made(cube_sphere(options));
    for (const Face face : mesh.faces()) {
      const Tile tile = grid.tile(mesh, face);
      ASSERT_EQ(grid.tile_toward(grid.direction(tile)), tile);
      ASSERT_EQ(grid.tile_toward(face_center(mesh, face)), tile);
      ASSERT_THAT(grid.direction(Pose{tile.face, 1.0 * tile.i, 1.0 * tile.j}),
                  IsWithin(1e-14, mesh.position(*mesh.corners(face).begin())));
    }
  }
}

TEST(TileGrid, LeftIsLeftSeenFromOutside) {
  const TileGrid grid = grid_of(3);
  for (const Walker walker : all_walkers(grid)) {
    const Vec3 up = grid.direction(walker.tile);
    const Vec3 ahead = grid.direction(grid.step(walker).tile) - up;
    ASSERT_GT(dot(cross(up, ahead), grid.direction(grid.step(turn_left(walker)).tile)), 0.1);
    ASSERT_GT(dot(grid.forward(pose_of(walker)), normalized(ahead)), 0.9);
  }
}

TEST(TileGrid, AdvancingByWholeTilesIsStepping) {
  for (int n = 1; n <= 4; ++n) {
    const TileGrid grid = grid_of(n);
    for (const Walker walker : all_walkers(grid)) {
      for (const int steps : {0, 1, -3, (2 * n) + 1, 40 * n}) {
        const Pose pose = grid.advance(pose_of(walker), steps);
        const Pose expected = pose_of(grid.step(walker, steps));
        ASSERT_EQ(std::tie(pose.face, pose.x, pose.y, pose.heading),
                  std::tie(expected.face, expected.x, expected.y, expected.heading));
        ASSERT_EQ(grid.walker_at(pose), grid.step(walker, steps));
      }
    }
  }
}

TEST(TileGrid, AdvancingIsContinuousAndReversible) {
  const TileGrid grid = made(TileGrid::create({6, CubeMapping::tangent, CubeLayout::polar}));
  std::mt19937 random(11);
  std::uniform_real_distribution<double> share;
  for (int trial = 0; trial < 60; ++trial) {
    const Pose start = {static_cast<CubeFace>(trial % 6), 6 * share(random), 6 * share(random),
                        degrees((1440 * share(random)) - 720)};
    Pose pose = start;
    for (int k = 0; k < 300; ++k) {
      const Pose next = grid.advance(pose, 0.1);
      const Vec3 moved = grid.direction(next) - grid.direction(pose);
      // A tile is 15 degrees wide on the axes, and from 2/3 to 1.16 times that at the corners.
      ASSERT_NEAR(length(moved) / (0.1 * pi / 12), 0.9, 0.3);
      if (next.face == pose.face) {
        ASSERT_GT(dot(normalized(moved), grid.forward(pose)), 0.999);
      }
      pose = next;
    }
    EXPECT_THAT(grid.direction(grid.advance(start, 30)), IsWithin(1e-11, grid.direction(pose)));
    EXPECT_THAT(grid.direction(grid.advance(pose, -30)), IsWithin(1e-11, grid.direction(start)));
    EXPECT_THAT(grid.forward(grid.advance(pose, -30)), IsWithin(1e-6, grid.forward(start)));
  }
}

TEST(TileGrid, AdvancesThroughAPoleAndAlongABorder) {
  const TileGrid grid = made(TileGrid::create({4, CubeMapping::nowell, CubeLayout::polar}));
  const Pose middle = {CubeFace::plus_z, 2, 2, degrees(45)};
  EXPECT_THAT(grid.direction(grid.advance(middle, std::sqrt(8.0))), IsWithin(1e-14, Vec3{0, 1, 0}));
  for (int angle = 0; angle < 360; angle += 45) {
    const Pose away = grid.advance({CubeFace::plus_z, 4, 4, degrees(angle)}, 1);
    EXPECT_NEAR(angle_between(grid.direction(away), {0, 1, 0}), 0.33, 0.09) << angle;
  }
  const Pose on_border = {CubeFace::plus_z, 4, 1, degrees(90)};
  EXPECT_THAT(grid.direction(grid.advance(on_border, 16)),
              IsWithin(1e-14, grid.direction(on_border)));
}

TEST(TileGrid, AWindowIsAFlatMapOutsideItsGaps) {
  for (int n = 1; n <= 5; ++n) {
    const TileGrid grid = grid_of(n);
    const int width = (2 * n) + 1;
    for (const Walker center : all_walkers(grid)) {
      const std::vector<WindowCell> cells = grid.window(center, n, 1);
      const auto walker = [&](int k) { return Walker{cells[k].tile, cells[k].up}; };
      ASSERT_EQ(cells.size(), 3 * width);
      ASSERT_EQ(walker(width + n), center);
      std::set<Tile> seen;
      for (int k = 0; k < 3 * width; ++k) {
        if (cells[k].in_gap) {
          continue;
        }
        ASSERT_TRUE(seen.insert(cells[k].tile).second);
        if (k >= width && !cells[k - width].in_gap) {
          ASSERT_EQ(grid.step(walker(k)), walker(k - width));
        }
        if (k % width > 0 && !cells[k - 1].in_gap) {
          ASSERT_EQ(turn_right(grid.step(turn_left(walker(k)))), walker(k - 1));
        }
      }
    }
  }
}

TEST(TileGrid, AWindowsGapRepeatsTheNearerSide) {
  const auto cells = grid_of(8).window({{CubeFace::plus_z, 7, 7}, Heading::plus_j}, 2, 2);
  std::string map;
  for (const WindowCell& cell : cells) {
    map += (cell.in_gap ? "x?y?z?" : "X?Y?Z?")[static_cast<int>(cell.tile.face)];
  }
  // Going on from the top side to the right leads to +x, and going up from +x leads to the top.
  EXPECT_EQ(map,
            "YYYxx"
            "YYYxy"
            "ZZZXX"
            "ZZZXX"
            "ZZZXX");
}

TEST(TileGrid, RefusesWhatIsOffTheGrid) {
  for (const int n : {0, -4, TileGrid::kMaxResolution + 1}) {
    EXPECT_THAT(TileGrid::create({n}), HasError("resolution must be from 1 to"));
  }
  const TileGrid grid = grid_of(4);
  const Tile off = {CubeFace::plus_x, 4, 0};
  EXPECT_THROW(std::ignore = grid.step({off}), std::out_of_range);
  EXPECT_THROW(std::ignore = grid.direction(off), std::out_of_range);
  EXPECT_THROW(std::ignore = grid.tile(96), std::out_of_range);
  EXPECT_THROW(std::ignore = grid.advance({}, NAN), std::out_of_range);
  EXPECT_THROW(std::ignore = grid.advance({.x = -1}, 1), std::out_of_range);
  EXPECT_THROW(std::ignore = grid.window({}, -1, 1), std::out_of_range);
  EXPECT_THROW(std::ignore = grid.tile_toward({}), std::invalid_argument);
  EXPECT_THROW(std::ignore = grid.face(made(cube_sphere({3})), {}), std::invalid_argument);
  EXPECT_THAT(shortest_path(grid, {}, off), HasError("off a grid"));
}

TEST(TilePath, CostsWhatRelaxingEveryStepFinds) {
  const TileGrid grid = grid_of(4);
  std::mt19937 random(4);
  std::vector<double> costs(grid.tile_count());
  std::ranges::generate(costs,
                        [&] { return random() % 4 == 0 ? kWall : 1.0 + (random() % 5 == 0); });
  const auto cost = [&](Tile tile) { return costs[grid.index(tile)]; };
  for (const Adjacency adjacency : {Adjacency::four, Adjacency::eight}) {
    std::vector<double> best(costs.size(), kWall);
    best[0] = 0;
    for (int round = 0; round < 40; ++round) {
      for (const Walker walker : all_walkers(grid)) {
        const auto relax = [&](Tile to, double length) {
          double& total = best[grid.index(to)];
          total = std::min(total, best[grid.index(walker.tile)] + (length * cost(to)));
        };
        const Walker ahead = grid.step(walker);
        const Tile left = grid.step(turn_left(walker)).tile;
        const Tile diagonal = grid.step(turn_left(ahead)).tile;
        relax(ahead.tile, 1);
        if (adjacency == Adjacency::eight && cost(ahead.tile) + cost(left) < kWall) {
          relax(diagonal, std::sqrt(2.0));
        }
      }
    }
    EXPECT_GT(std::ranges::count_if(best, [](double total) { return total < kWall; }), 40);
    for (std::size_t goal = 0; goal < costs.size(); ++goal) {
      const auto path = shortest_path(grid, grid.tile(0), grid.tile(goal), {cost, adjacency, 1});
      if (best[goal] == kWall) {
        ASSERT_TRUE(absl::IsNotFound(path.status()));
        continue;
      }
      ASSERT_OK(path);
      ASSERT_NEAR(path->cost, best[goal], 1e-12);
      ASSERT_EQ(path->tiles.front(), grid.tile(0));
      ASSERT_EQ(path->tiles.back(), grid.tile(goal));
      for (std::size_t k = 1; k < path->tiles.size(); ++k) {
        ASSERT_EQ(std::ranges::count(grid.neighbors(path->tiles[k - 1], adjacency), path->tiles[k]),
                  1);
      }
    }
  }
}

TEST(TilePath, SearchesOnlyNearItsEndsOnAHugeGrid) {
  const TileGrid grid = grid_of(TileGrid::kMaxResolution);
  const Walker start = {{CubeFace::minus_z, 20, grid.resolution() - 30}};
  const Tile goal = grid.step(turn_left(grid.step(start, 50)), 5).tile;
  EXPECT_EQ(grid.tile_toward(grid.direction(goal)), goal);
  EXPECT_EQ(made(shortest_path(grid, start.tile, goal, {.max_tiles = 2000})).cost, 55);
}

TEST(TilePath, SaysWhyItFailed) {
  const TileGrid grid = grid_of(8);
  const Tile far = {CubeFace::minus_z, 3, 3};
  const auto moat = [](Tile tile) {
    return tile.face == CubeFace::plus_z || tile.face == CubeFace::minus_z ? 1 : kWall;
  };
  EXPECT_THAT(shortest_path(grid, {}, far, {moat}), HasError("no path joins"));
  EXPECT_THAT(shortest_path(grid, {}, far, {[](Tile) { return -1.0; }}), HasError("costs -1"));
  EXPECT_THAT(shortest_path(grid, {}, far, {[](Tile) { return NAN; }}), HasError("costs nan"));
  EXPECT_THAT(shortest_path(grid, {}, far, {.max_tiles = 10}), HasError("max_tiles"));
  const std::atomic<bool> cancel = true;
  EXPECT_TRUE(absl::IsCancelled(shortest_path(grid, {}, far, {}, {.cancel = &cancel}).status()));
}

}  // namespace
}  // namespace arris::testing
