#pragma once

#include <arris/array.h>

#include <arris/measure.h>
#include <arris/polygon.h>

#include <cstdint>
#include <span>
#include <vector>

/// @file
/// The plain triangles that the solid operators work on. Points are only ever added, so a number
/// keeps its meaning. Side `3 t + i` runs from corner i of triangle t to its next corner.

namespace arris::solid {

inline constexpr std::uint32_t kNone = 0xFFFF'FFFF;

/// The side that follows in the same triangle.
constexpr std::uint32_t next_side(std::uint32_t side) {
  return side % 3 == 2 ? side - 2 : side + 1;
}

/// Where a triangle came from, and what it bounds.
struct Origin {
  /// The input triangle that it is part of.
  std::uint32_t source = 0;
  std::uint32_t operand = 0;
  bool is_reversed = false;
  /// It is in a part whose directed edges do not cancel.
  bool is_open = false;
  /// It lies back to back with another, with no solid of their own on either side.
  bool is_backed = false;
};

struct Soup {
  Array<Vec3> positions;
  Array<CornerTriple> triangles;
  Array<Origin> origins;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(triangles.size()); }
  [[nodiscard]] std::uint32_t tail(std::uint32_t side) const {
    return triangles[side / 3][side % 3];
  }
  [[nodiscard]] std::uint32_t head(std::uint32_t side) const {
    return triangles[side / 3][(side + 1) % 3];
  }
  [[nodiscard]] std::uint32_t apex(std::uint32_t side) const {
    return triangles[side / 3][(side + 2) % 3];
  }
  [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {positions[a], positions[b], positions[c]};
  }
  /// Twice as long as the triangle's area.
  [[nodiscard]] Vec3 normal(std::uint32_t triangle) const {
    const auto [a, b, c] = corners(triangle);
    return cross(b - a, c - a);
  }

  void add(const CornerTriple& triangle, const Origin& origin) {
    triangles.push_back(triangle);
    origins.push_back(origin);
  }
  std::uint32_t add(Vec3 position) {
    positions.push_back(position);
    return static_cast<std::uint32_t>(positions.size() - 1);
  }
  /// Divides a side's triangle at a point that is on the side, or near it.
  void split(std::uint32_t side, std::uint32_t point) {
    add({point, head(side), apex(side)}, Origin(origins[side / 3]));
    triangles[side / 3][(side + 1) % 3] = point;
  }

  /// Keeps the triangles that `stays(number)` is true for, in order.
  template <class Stays>
  void keep(const Stays& stays) {
    std::uint32_t count = 0;
    for (std::uint32_t t = 0; t < size(); ++t) {
      if (stays(t)) {
        triangles[count] = triangles[t];
        origins[count++] = origins[t];
      }
    }
    triangles.resize(count);
    origins.resize(count);
  }
};

/// One for each point.
using PointFlags = std::vector<std::uint8_t>;

inline bool has_any(const CornerTriple& triangle, const PointFlags& flags) {
  return (flags[triangle[0]] | flags[triangle[1]] | flags[triangle[2]]) != 0;
}

inline void flag_all(const CornerTriple& triangle, PointFlags& flags) {
  flags[triangle[0]] = flags[triangle[1]] = flags[triangle[2]] = 1;
}

/// Round the points that triangles use.
[[nodiscard]] Bounds bounds_of(const Soup& soup);

/// Puts each point's stand-in in its place, and drops the triangles that repeat a point.
void replace_points(Soup& soup, std::span<const std::uint32_t> stand_ins);

/// Which sides lie on the same two points.
struct SideRings {
  /// Per side, the next such: a ring that rises, and then returns to its first.
  Array<std::uint32_t> next;
  /// Per side, the only other such if that runs the other way in the same operand, or else `kNone`.
  Array<std::uint32_t> twins;
};

/// It reads no position.
[[nodiscard]] SideRings rings_of_sides(const Soup& soup);

/// Triangles in groups that hang together, each group in a row.
struct Groups {
  Array<std::uint32_t> triangles;
  /// Where each starts, and then where the last ends.
  std::vector<std::uint32_t> starts = {0};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t n) const {
    return std::span(triangles).subspan(starts[n], starts[n + 1] - starts[n]);
  }
};

/// `across(side)` is a side of a triangle in the same group, or `kNone`.
template <class Across>
Groups flood(std::uint32_t triangles, const Across& across) {
  Groups groups;
  groups.triangles.reserve(triangles);
  std::vector<std::uint8_t> is_taken(triangles);
  const auto take = [&](std::uint32_t triangle) {
    if (is_taken[triangle] == 0) {
      is_taken[triangle] = 1;
      groups.triangles.push_back(triangle);
    }
  };
  for (std::uint32_t seed = 0; seed < triangles; ++seed) {
    take(seed);
    for (std::size_t i = groups.starts.back(); i < groups.triangles.size(); ++i) {
      for (std::uint32_t corner = 0; corner < 3; ++corner) {
        if (const std::uint32_t other = across((3 * groups.triangles[i]) + corner);
            other != kNone) {
          take(other / 3);
        }
      }
    }
    if (groups.triangles.size() > groups.starts.back()) {
      groups.starts.push_back(static_cast<std::uint32_t>(groups.triangles.size()));
    }
  }
  return groups;
}

/// Sets `Origin::is_open`. Returns the sides that no side of their operand cancels. The triangles
/// must be in the order of their operands.
std::vector<std::uint32_t> mark_open_parts(Soup& soup, const SideRings& rings);

}  // namespace arris::solid
