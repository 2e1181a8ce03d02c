#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/shapes/cube_sphere.h>

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

/// @file
/// A square-tiled map with no edge: the quads of a cube sphere. Left and right are as seen from
/// outside.

namespace arris {

/// i counts along the side's `a` axis and j along its `b`, from 0.
struct Tile {
  CubeFace face = CubeFace::plus_z;
  int i = 0;
  int j = 0;

  friend constexpr auto operator<=>(const Tile&, const Tile&) = default;
};

/// A way to face on one side. Each is a left turn from the one before.
enum class Heading : std::uint8_t { plus_i, plus_j, minus_i, minus_j };

/// Something that moves from tile to tile.
struct Walker {
  Tile tile = {};
  Heading heading = Heading::plus_j;

  friend constexpr auto operator<=>(const Walker&, const Walker&) = default;
};

/// Turns on the spot, by quarter turns; a negative number turns the other way.
[[nodiscard]] constexpr Walker turn_left(Walker walker, int quarters = 1) {
  return {walker.tile,
          static_cast<Heading>((static_cast<int>(walker.heading) + (quarters & 3)) & 3)};
}
/// A quarter turn to the right.
[[nodiscard]] constexpr Walker turn_right(Walker walker) { return turn_left(walker, 3); }
/// Half a turn.
[[nodiscard]] constexpr Walker turn_about(Walker walker) { return turn_left(walker, 2); }

/// Something that moves freely.
struct Pose {
  CubeFace face = CubeFace::plus_z;
  /// In tiles, from 0 to the resolution: the middle of tile (i, j) is (i + 0.5, j + 0.5).
  double x = 0;
  double y = 0;
  /// To the left of `Heading::plus_i`.
  Angle heading = {};
};

/// In the middle of the walker's tile, and facing its way.
[[nodiscard]] constexpr Pose pose_of(Walker walker) {
  return {walker.tile.face, walker.tile.i + 0.5, walker.tile.j + 0.5,
          degrees(90 * static_cast<int>(walker.heading))};
}

/// Whether tiles that share only a corner are neighbours.
enum class Adjacency : std::uint8_t { four, eight };

/// A range of up to eight tiles.
struct TileRing {
  std::array<Tile, 8> tiles = {};
  std::size_t count = 0;

  [[nodiscard]] const Tile* begin() const { return tiles.data(); }
  [[nodiscard]] const Tile* end() const { return tiles.data() + count; }
  [[nodiscard]] std::size_t size() const { return count; }
};

/// One square of a flat map.
struct WindowCell {
  Tile tile = {};
  /// The tile's heading that points up the map: turn its picture to match.
  Heading up = Heading::plus_j;
  /// Three sides meet at a corner of the cube, where a flat map has room for four. A cell in that
  /// gap repeats a tile from the nearer side; leave it blank for a true map.
  bool in_gap = false;
};

/// The tiles of a cube sphere. It holds no mesh and no data per tile: keep those by `index`. Calls
/// take constant time unless they say otherwise. One that is given a tile or a pose that is off the
/// grid throws `std::out_of_range`.
class TileGrid {
 public:
  /// The most tiles along an edge of the cube.
  static constexpr int kMaxResolution = 1 << 24;

  /// The grid of the mesh that `cube_sphere` makes from the same options. It reads the resolution,
  /// the mapping and the layout.
  ARRIS_API static absl::StatusOr<TileGrid> create(const CubeSphereOptions& options);

  /// @name Tiles by number
  /// @{
  [[nodiscard]] int resolution() const { return n_; }
  [[nodiscard]] std::size_t tile_count() const { return std::size_t{6} * n_ * n_; }
  [[nodiscard]] ARRIS_API bool contains(Tile tile) const;
  /// From 0 to `tile_count`, and the same as the index of the tile's face in the mesh.
  [[nodiscard]] ARRIS_API std::size_t index(Tile tile) const;
  [[nodiscard]] ARRIS_API Tile tile(std::size_t index) const;
  /// The tile's quad in a mesh from `cube_sphere`, whose points may since have moved. These two
  /// throw `std::invalid_argument` if the mesh has another number of faces.
  [[nodiscard]] ARRIS_API Face face(const Mesh& mesh, Tile tile) const;
  [[nodiscard]] ARRIS_API Tile tile(const Mesh& mesh, Face face) const;
  /// @}

  /// @name Moving
  /// @{

  /// Walks straight on, or backward if `count` is negative. 4 n steps go round the planet.
  [[nodiscard]] ARRIS_API Walker step(Walker walker, std::int64_t count = 1) const;
  /// Moves a distance in tiles, along a line that is straight on the unfolded cube. The heading
  /// comes back from 0 to 360 degrees. It takes time in proportion to the borders crossed, and
  /// throws `std::out_of_range` for a distance beyond a million sides.
  [[nodiscard]] ARRIS_API Pose advance(Pose pose, double distance) const;
  /// Counter-clockwise from `Heading::plus_i`. No tile lies across a corner of the cube, so there
  /// `Adjacency::eight` gives seven.
  [[nodiscard]] ARRIS_API TileRing neighbors(Tile tile,
                                             Adjacency adjacency = Adjacency::four) const;
  /// The map round a walker, who stands in its middle and faces up it: 2 `half_height` + 1 rows
  /// from the top, each of 2 `half_width` + 1 cells from the left. Throws `std::out_of_range` if
  /// either is negative, or there would be over 100 million cells.
  [[nodiscard]] ARRIS_API std::vector<WindowCell> window(Walker center, int half_width,
                                                         int half_height) const;
  /// @}

  /// @name On the sphere
  /// Directions are in the mesh's axes. Those returned have unit length; a zero one throws
  /// `std::invalid_argument`.
  /// @{

  /// Toward the middle of the tile.
  [[nodiscard]] ARRIS_API Vec3 direction(Tile tile) const;
  [[nodiscard]] ARRIS_API Vec3 direction(Pose pose) const;
  /// The way along the ground that the pose faces, for a camera or a model.
  [[nodiscard]] ARRIS_API Vec3 forward(Pose pose) const;
  [[nodiscard]] ARRIS_API Tile tile_toward(Vec3 direction) const;
  /// Its heading is 0.
  [[nodiscard]] ARRIS_API Pose pose_toward(Vec3 direction) const;
  /// The pose's tile, and the heading nearest to its own.
  [[nodiscard]] ARRIS_API Walker walker_at(Pose pose) const;
  /// @}

 private:
  ARRIS_API explicit TileGrid(const CubeSphereOptions& options);

  ARRIS_API void check(Tile tile) const;
  ARRIS_API void check(Pose pose) const;
  ARRIS_API void check(const Mesh& mesh) const;
  [[nodiscard]] ARRIS_API WindowCell cell(Walker center, int right, int ahead) const;

  int n_;
  CubeMapping mapping_;
  Transform orientation_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
