#include "solid/touching.h"

#include <arris/predicates.h>
#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>

namespace arris::solid {
namespace {

/// Counter-clockwise about the way from the lower point to the higher. Fails on a triangle with no
/// area.
bool sort_round_edge(const Soup& soup, std::vector<std::uint32_t>& sides) {
  const Vec3 a = soup.positions[std::min(soup.tail(sides[0]), soup.head(sides[0]))];
  const Vec3 b = soup.positions[std::max(soup.tail(sides[0]), soup.head(sides[0]))];
  const auto wing = [&](std::uint32_t side) { return soup.positions[soup.apex(side)]; };
  const auto shadows = [&](Vec3 p) {
    return std::array{side_of_line(a, b, p, 0), side_of_line(a, b, p, 1), side_of_line(a, b, p, 2)};
  };
  if (std::ranges::any_of(
          sides, [&](std::uint32_t side) { return shadows(wing(side)) == std::array{0, 0, 0}; })) {
    return false;
  }
  const Vec3 first = wing(sides[0]);
  const auto is_in_first_half = [&](Vec3 p) {
    const int height = side_of_plane(a, b, first, p);
    return height > 0 || (height == 0 && shadows(p) == shadows(first));
  };
  std::ranges::sort(sides, [&](std::uint32_t x, std::uint32_t y) {
    const bool is_early = is_in_first_half(wing(x));
    return is_early != is_in_first_half(wing(y)) ? is_early
                                                 : side_of_plane(a, b, wing(x), wing(y)) > 0;
  });
  return true;
}

/// The corners round a point that hang together.
struct Fan {
  std::vector<std::uint32_t> corners;
  /// The mean direction that it leaves the point in: short for a flat fan.
  Vec3 lean;
  double shortest_side = Bounds::kInfinity;

  void measure(const Soup& soup) {
    double angles = 0;
    for (const std::uint32_t corner : corners) {
      const Vec3 u = soup.positions[soup.head(corner)] - soup.positions[soup.tail(corner)];
      const Vec3 v = soup.positions[soup.apex(corner)] - soup.positions[soup.tail(corner)];
      const double angle = angle_between(u, v);
      lean += 2 * std::sin(angle / 2) * normalized(normalized(u) + normalized(v));
      angles += angle;
      shortest_side = std::min(shortest_side, length(u));
    }
    lean /= angles;
  }
};

bool part_at_points(Soup& soup, const SideRings& rings, std::span<const SidePair> pairs,
                    double distance) {
  boost::disjoint_sets_with_storage<> fan_of(rings.next.size());
  const auto join = [&](std::uint32_t a, std::uint32_t b) { fan_of.union_set(a, next_side(b)); };
  for (std::uint32_t side = 0; side < rings.next.size(); ++side) {
    if (const std::uint32_t twin = rings.twins[side]; twin != kNone) {
      join(side, twin);
    }
  }
  for (const auto [a, b] : pairs) {
    join(a, b);
    join(b, a);
  }
  std::vector<std::uint32_t> counts(soup.positions.size());
  for (std::uint32_t corner = 0; corner < rings.next.size(); ++corner) {
    counts[soup.tail(corner)] += fan_of.find_set(corner) == corner ? 1 : 0;
  }
  std::map<std::uint32_t, std::map<std::size_t, Fan>> shared;
  for (std::uint32_t corner = 0; corner < rings.next.size(); ++corner) {
    if (counts[soup.tail(corner)] > 1 && !soup.origins[corner / 3].is_open) {
      shared[soup.tail(corner)][fan_of.find_set(corner)].corners.push_back(corner);
    }
  }
  const std::size_t points = soup.positions.size();
  for (auto& [point, fans] : shared) {
    for (auto& [number, fan] : fans) {
      fan.measure(soup);
    }
    fans.erase(std::ranges::min_element(fans, {},
                                        [](const auto& each) { return length(each.second.lean); }));
    for (const auto& [number, fan] : fans) {
      const double step = std::clamp(fan.shortest_side / 3, distance / 4, distance);
      const std::uint32_t own =
          soup.add(soup.positions[point] + (step * normalized(fan.lean, {1, 0, 0})));
      for (const std::uint32_t corner : fan.corners) {
        soup.triangles[corner / 3][corner % 3] = own;
      }
    }
  }
  return soup.positions.size() > points;
}

/// For edges whose ends each have one fan.
bool part_at_middles(Soup& soup, std::span<const SidePair> pairs, double distance) {
  std::vector<bool> is_split(soup.size());
  std::vector<std::pair<SidePair, Vec3>> splits;
  for (std::size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
    const Vec3 a = soup.positions[soup.tail(pairs[begin][0])];
    const Vec3 b = soup.positions[soup.head(pairs[begin][0])];
    std::vector<std::pair<SidePair, Vec3>> wedges;
    for (; end < pairs.size() && soup.tail(pairs[end][0]) == soup.tail(pairs[begin][0]) &&
           soup.head(pairs[end][0]) == soup.head(pairs[begin][0]);
         ++end) {
      const auto wing = [&](std::uint32_t side) {
        return normalized(cross(cross(b - a, soup.positions[soup.apex(side)] - a), b - a));
      };
      wedges.emplace_back(pairs[end], wing(pairs[end][0]) + wing(pairs[end][1]));
    }
    wedges.erase(
        std::ranges::min_element(wedges, {}, [](const auto& each) { return length(each.second); }));
    for (const auto& [pair, lean] : wedges) {
      if (!is_split[pair[0] / 3] && !is_split[pair[1] / 3]) {
        is_split[pair[0] / 3] = is_split[pair[1] / 3] = true;
        const double width =
            std::min(length(soup.normal(pair[0] / 3)), length(soup.normal(pair[1] / 3))) /
            length(b - a);
        splits.emplace_back(pair, ((a + b) / 2) + (std::clamp(width / 3, distance / 4, distance) *
                                                   normalized(lean)));
      }
    }
  }
  for (const auto& [pair, position] : splits) {
    const std::uint32_t middle = soup.add(position);
    soup.split(pair[0], middle);
    soup.split(pair[1], middle);
  }
  return !splits.empty();
}

}  // namespace

std::vector<SidePair> pair_round_edges(const Soup& soup, const SideRings& rings) {
  std::vector<SidePair> pairs;
  std::vector<std::uint32_t> sides;
  const auto is_rising = [&](std::uint32_t side) { return soup.tail(side) < soup.head(side); };
  for (std::uint32_t last = 0; last < rings.next.size(); ++last) {
    if (rings.twins[last] != kNone || rings.next[last] > last) {
      continue;
    }
    sides.clear();
    std::uint32_t side = last;
    do {
      side = rings.next[side];
      if (const Origin& origin = soup.origins[side / 3]; !origin.is_open && !origin.is_backed) {
        sides.push_back(side);
      }
    } while (side != last);
    if (sides.empty() || !sort_round_edge(soup, sides)) {
      continue;
    }
    // A falling side has its solid counter-clockwise from it.
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (const std::uint32_t after = sides[(i + 1) % sides.size()];
          !is_rising(sides[i]) && is_rising(after)) {
        pairs.push_back({sides[i], after});
      }
    }
  }
  return pairs;
}

bool part_touching_sheets(Soup& soup, const SideRings& rings, double distance) {
  const std::vector<SidePair> pairs = pair_round_edges(soup, rings);
  return part_at_points(soup, rings, pairs, distance) || part_at_middles(soup, pairs, distance);
}

}  // namespace arris::solid
