#include <absl/strings/str_cat.h>
#include <arris/shapes/tile_grid.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace arris {
namespace {

/// A position or a direction on one side, in tiles.
struct Flat {
  double x;
  double y;

  [[nodiscard]] constexpr Flat turned_left(int quarters) const {
    return quarters == 0 ? *this : Flat{-y, x}.turned_left(quarters - 1);
  }
};

constexpr Flat unit(int heading) { return Flat{1, 0}.turned_left(heading); }

Flat unit(Angle heading) {
  const double quarters = std::round(heading.degrees() / 90);
  const double rest = degrees(std::remainder(heading.degrees() - (90 * quarters), 360)).radians();
  return Flat{std::cos(rest), std::sin(rest)}.turned_left(static_cast<int>(std::fmod(quarters, 4)) &
                                                          3);
}

/// What lies over a border: a side, and the left turns that take a heading into its axes.
struct Crossing {
  CubeFace face;
  int turns;
};

/// Going over an edge of the cube, the old heading becomes up and the old down becomes the heading.
constexpr auto kCrossings = [] {
  std::array<std::array<Crossing, 4>, 6> crossings = {};
  const auto along = [](CubeFrame frame, int heading) {
    return unit(heading).x * frame.a + unit(heading).y * frame.b;
  };
  for (int from = 0; from < 24; ++from) {
    for (int to = 0; to < 24; ++to) {
      const CubeFrame before = frame_of(static_cast<CubeFace>(from / 4));
      const CubeFrame after = frame_of(static_cast<CubeFace>(to / 4));
      if (after.normal == along(before, from % 4) && along(after, to % 4) == -before.normal) {
        crossings[from / 4][from % 4] = {static_cast<CubeFace>(to / 4), (to - from) & 3};
      }
    }
  }
  return crossings;
}();

/// Unfolds the side that lies toward `heading`, and moves `face` and `place` into its terms.
/// Returns the left turns that do the same for a direction.
int cross_border(CubeFace& face, Flat& place, int heading, double n) {
  const Crossing crossing = kCrossings[static_cast<std::size_t>(face)][heading];
  const Flat from_middle = {place.x - (n / 2) - (n * unit(heading).x),
                            place.y - (n / 2) - (n * unit(heading).y)};
  const Flat turned = from_middle.turned_left(crossing.turns);
  face = crossing.face;
  place = {turned.x + (n / 2), turned.y + (n / 2)};
  return crossing.turns;
}

/// How far a coordinate can go at this rate before it leaves [0, n].
double room(double coordinate, double rate, double n) {
  return rate == 0 ? std::numeric_limits<double>::infinity()
                   : ((rate > 0 ? n : 0) - coordinate) / rate;
}

/// The steps that a walker can take without leaving its side.
int steps_left(Walker walker, int n) {
  const auto heading = static_cast<int>(walker.heading);
  const int coordinate = heading % 2 == 0 ? walker.tile.i : walker.tile.j;
  return heading < 2 ? n - 1 - coordinate : coordinate;
}

Angle within_one_turn(double angle) {
  const double rest = std::fmod(angle, 360);
  return degrees(rest < 0 ? std::fmod(rest + 360, 360) : rest);
}

}  // namespace

TileGrid::TileGrid(const CubeSphereOptions& options)
    : n_(options.resolution),
      mapping_(options.mapping),
      orientation_(orientation_of(options.layout)) {}

absl::StatusOr<TileGrid> TileGrid::create(const CubeSphereOptions& options) {
  if (options.resolution < 1 || options.resolution > kMaxResolution) {
    return absl::InvalidArgumentError(absl::StrCat("resolution must be from 1 to ", kMaxResolution,
                                                   ", not ", options.resolution));
  }
  return TileGrid(options);
}

bool TileGrid::contains(Tile tile) const {
  return tile.face <= CubeFace::minus_z && tile.i >= 0 && tile.i < n_ && tile.j >= 0 && tile.j < n_;
}

void TileGrid::check(Tile tile) const {
  if (!contains(tile)) {
    throw std::out_of_range(absl::StrCat("tile (", static_cast<int>(tile.face), ", ", tile.i, ", ",
                                         tile.j, ") is off a grid of resolution ", n_));
  }
}

void TileGrid::check(Pose pose) const {
  if (!(pose.face <= CubeFace::minus_z && pose.x >= 0 && pose.x <= n_ && pose.y >= 0 &&
        pose.y <= n_ && std::isfinite(pose.heading.degrees()))) {
    throw std::out_of_range(absl::StrCat("pose (", static_cast<int>(pose.face), ", ", pose.x, ", ",
                                         pose.y, ", ", pose.heading.degrees(),
                                         " degrees) is off a grid of resolution ", n_));
  }
}

void TileGrid::check(const Mesh& mesh) const {
  if (mesh.face_count() != tile_count() || mesh.raw().face_slots() != tile_count()) {
    throw std::invalid_argument(absl::StrCat("a mesh of ", mesh.face_count(),
                                             " faces is not the cube sphere of resolution ", n_));
  }
}

std::size_t TileGrid::index(Tile tile) const {
  check(tile);
  return (((static_cast<std::size_t>(tile.face) * n_) + tile.j) * n_) + tile.i;
}

Tile TileGrid::tile(std::size_t index) const {
  if (index >= tile_count()) {
    throw std::out_of_range(absl::StrCat("there is no tile ", index, " among ", tile_count()));
  }
  const std::size_t row = index / n_;
  return {static_cast<CubeFace>(row / n_), static_cast<int>(index % n_),
          static_cast<int>(row % n_)};
}

Face TileGrid::face(const Mesh& mesh, Tile tile) const {
  check(mesh);
  return mesh.handle(FaceIndex{static_cast<std::uint32_t>(index(tile))});
}

Tile TileGrid::tile(const Mesh& mesh, Face face) const {
  check(mesh);
  return tile(mesh.index(face).value);
}

Walker TileGrid::step(Walker walker, std::int64_t count) const {
  check(walker.tile);
  if (count < 0) {
    return turn_about(step(turn_about(walker), -(count % (4 * n_))));
  }
  const auto steps = static_cast<int>(count < n_ ? count : count % (4 * n_));
  auto heading = static_cast<int>(walker.heading);
  CubeFace face = walker.tile.face;
  Flat place = {walker.tile.i + 0.5 + (steps * unit(heading).x),
                walker.tile.j + 0.5 + (steps * unit(heading).y)};
  for (int beyond = steps - steps_left(walker, n_); beyond > 0; beyond -= n_) {
    heading = (heading + cross_border(face, place, heading, n_)) % 4;
  }
  return {{face, static_cast<int>(place.x), static_cast<int>(place.y)},
          static_cast<Heading>(heading)};
}

Pose TileGrid::advance(Pose pose, double distance) const {
  check(pose);
  const double n = n_;
  if (!(std::abs(distance) <= 1e6 * n)) {
    throw std::out_of_range(absl::StrCat("cannot advance by ", distance, " tiles at once"));
  }
  Flat place = {pose.x, pose.y};
  Flat way = unit(pose.heading).turned_left(distance < 0 ? 2 : 0);
  int turns = 0;
  for (double left = std::abs(distance);;) {
    const Flat to_border = {room(place.x, way.x, n), room(place.y, way.y, n)};
    const double stretch = std::min({left, to_border.x, to_border.y});
    place = {std::clamp(place.x + (stretch * way.x), 0.0, n),
             std::clamp(place.y + (stretch * way.y), 0.0, n)};
    if (stretch == left) {
      return {pose.face, place.x, place.y, within_one_turn(pose.heading.degrees() + (90 * turns))};
    }
    left -= stretch;
    const int border = stretch == to_border.x ? (way.x > 0 ? 0 : 2) : (way.y > 0 ? 1 : 3);
    (border % 2 == 0 ? place.x : place.y) = border < 2 ? n : 0;
    const int turned = cross_border(pose.face, place, border, n);
    way = way.turned_left(turned);
    turns = (turns + turned) % 4;
  }
}

WindowCell TileGrid::cell(Walker center, int right, int ahead) const {
  const int over_sideways = std::abs(right) - steps_left(turn_left(center, right > 0 ? 3 : 1), n_);
  const int over_ahead = std::abs(ahead) - steps_left(turn_left(center, ahead > 0 ? 0 : 2), n_);
  const auto sidestep = [&](Walker walker) { return turn_left(step(turn_right(walker), right)); };
  // The order matters only in a gap, where the first leg picks the side that is continued into it.
  const Walker end =
      over_sideways > over_ahead ? step(sidestep(center), ahead) : sidestep(step(center, ahead));
  return {end.tile, end.heading, over_sideways > 0 && over_ahead > 0};
}

TileRing TileGrid::neighbors(Tile tile, Adjacency adjacency) const {
  TileRing ring;
  for (int quarters = 0; quarters < 4; ++quarters) {
    const Walker walker = {tile, static_cast<Heading>(quarters)};
    const Walker ahead = step(walker);
    ring.tiles[ring.count++] = ahead.tile;
    if (adjacency == Adjacency::eight &&
        steps_left(walker, n_) + steps_left(turn_left(walker), n_) > 0) {
      ring.tiles[ring.count++] = step(turn_left(ahead)).tile;
    }
  }
  return ring;
}

std::vector<WindowCell> TileGrid::window(Walker center, int half_width, int half_height) const {
  check(center.tile);
  const double count = ((2.0 * half_width) + 1) * ((2.0 * half_height) + 1);
  if (half_width < 0 || half_height < 0 || count > 1e8) {
    throw std::out_of_range(
        absl::StrCat("a window cannot reach ", half_width, " by ", half_height, " tiles out"));
  }
  std::vector<WindowCell> cells;
  cells.reserve(static_cast<std::size_t>(count));
  for (int ahead = half_height; ahead >= -half_height; --ahead) {
    for (int right = -half_width; right <= half_width; ++right) {
      cells.push_back(cell(center, right, ahead));
    }
  }
  return cells;
}

Vec3 TileGrid::direction(Tile tile) const {
  check(tile);
  return direction(pose_of({tile}));
}

Vec3 TileGrid::direction(Pose pose) const {
  check(pose);
  return orientation_.map_offset(
      cube_to_sphere(mapping_, {pose.face, (2 * pose.x - n_) / n_, (2 * pose.y - n_) / n_}));
}

Vec3 TileGrid::forward(Pose pose) const {
  const Vec3 up = direction(pose);
  // Each axis by itself, since a step along the heading could leave the side.
  const auto slope = [&](double Pose::* coordinate) {
    Pose before = pose;
    Pose after = pose;
    before.*coordinate = std::max(pose.*coordinate - (1e-7 * n_), 0.0);
    after.*coordinate = std::min<double>(pose.*coordinate + (1e-7 * n_), n_);
    return (direction(after) - direction(before)) / (after.*coordinate - before.*coordinate);
  };
  const Flat way = unit(pose.heading);
  const Vec3 along = way.x * slope(&Pose::x) + way.y * slope(&Pose::y);
  return normalized(along - dot(along, up) * up);
}

Pose TileGrid::pose_toward(Vec3 direction) const {
  const CubePosition position =
      sphere_to_cube(mapping_, {dot(direction, orientation_.x), dot(direction, orientation_.y),
                                dot(direction, orientation_.z)});
  return {position.face, (position.a + 1) / 2 * n_, (position.b + 1) / 2 * n_};
}

Tile TileGrid::tile_toward(Vec3 direction) const { return walker_at(pose_toward(direction)).tile; }

Walker TileGrid::walker_at(Pose pose) const {
  check(pose);
  const auto whole = [&](double at) { return std::min(static_cast<int>(at), n_ - 1); };
  return turn_left(
      {{pose.face, whole(pose.x), whole(pose.y)}, Heading::plus_i},
      static_cast<int>(std::lround(within_one_turn(pose.heading.degrees()).degrees() / 90)));
}

}  // namespace arris
