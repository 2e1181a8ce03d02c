#include "solid/soup.h"

#include <algorithm>
#include <numeric>

namespace arris::solid {

namespace {

/// Most lists have about six keys, which counting sorts with no branch to mispredict.
void sort_few(std::span<std::uint64_t> keys) {
  std::array<std::uint64_t, 16> copy;
  if (keys.size() > copy.size()) {
    std::ranges::sort(keys);
    return;
  }
  const auto end = std::ranges::copy(keys, copy.begin()).out;
  for (const std::uint64_t key : std::span(copy.begin(), end)) {
    std::size_t rank = 0;
    for (const std::uint64_t other : std::span(copy.begin(), end)) {
      rank += static_cast<std::size_t>(other < key);
    }
    keys[rank] = key;
  }
}

}  // namespace

Bounds bounds_of(const Soup& soup) {
  Bounds box;
  for (const CornerTriple& triangle : soup.triangles) {
    for (const std::uint32_t point : triangle) {
      box.add(soup.positions[point]);
    }
  }
  return box;
}

void replace_points(Soup& soup, std::span<const std::uint32_t> stand_ins) {
  soup.keep([&](std::uint32_t t) {
    auto& [a, b, c] = soup.triangles[t];
    soup.triangles[t] = {stand_ins[a], stand_ins[b], stand_ins[c]};
    return a != b && b != c && c != a;
  });
}

SideRings rings_of_sides(const Soup& soup) {
  // Each side is filed under its lower point, as its higher point, its own number and its way.
  std::uint32_t points = 0;
  for (const CornerTriple& triangle : soup.triangles) {
    points = std::max({points, triangle[0], triangle[1], triangle[2]});
  }
  const auto each_side = [&](const auto& visit) {
    for (std::uint64_t side = 0; const auto [a, b, c] : soup.triangles) {
      const auto file = [&](std::uint64_t from, std::uint64_t to) {
        visit(std::min(from, to),
              (std::max(from, to) << 33U) | (side++ << 1U) | (from < to ? 1U : 0U));
      };
      file(a, b);
      file(b, c);
      file(c, a);
    }
  };
  Array<std::uint32_t> ends(points + 1, 0);
  each_side([&](std::size_t low, std::uint64_t /*entry*/) { ++ends[low]; });
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  Array<std::uint64_t> filed(3 * soup.triangles.size());
  each_side([&](std::size_t low, std::uint64_t entry) { filed[ends[low]++] = entry; });

  SideRings rings{Array<std::uint32_t>(filed.size()), Array<std::uint32_t>(filed.size())};
  const auto side_at = [&](std::size_t n) { return static_cast<std::uint32_t>(filed[n] >> 1U); };
  for (std::uint32_t first = 0; const std::uint32_t stop : ends) {
    sort_few(std::span(filed).subspan(first, stop - first));
    for (std::uint32_t end = first; first < stop; first = end) {
      while (end < stop && filed[end] >> 33U == filed[first] >> 33U) {
        ++end;
      }
      const bool are_twins =
          end - first == 2 && (filed[first] ^ filed[first + 1]) % 2 != 0 &&
          soup.origins[side_at(first) / 3].operand == soup.origins[side_at(first + 1) / 3].operand;
      for (std::uint32_t n = first; n < end; ++n) {
        const std::uint32_t next = side_at(n + 1 < end ? n + 1 : first);
        rings.next[side_at(n)] = next;
        rings.twins[side_at(n)] = are_twins ? next : kNone;
      }
    }
  }
  return rings;
}

std::vector<std::uint32_t> mark_open_parts(Soup& soup, const SideRings& rings) {
  const auto operand_of = [&](std::uint32_t side) { return soup.origins[side / 3].operand; };
  // The next side of the same operand, in a ring of their own.
  const auto next_own = [&](std::uint32_t side) {
    std::uint32_t other = rings.next[side];
    while (operand_of(other) != operand_of(side)) {
      other = rings.next[other];
    }
    return other;
  };
  std::vector<std::uint32_t> border;
  std::array<std::vector<std::uint32_t>, 2> by_way;
  for (std::uint32_t last = 0; last < rings.next.size(); ++last) {
    if (rings.twins[last] != kNone || next_own(last) > last) {
      continue;
    }
    by_way[0].clear();
    by_way[1].clear();
    std::uint32_t side = last;
    do {
      side = next_own(side);
      by_way[soup.tail(side) < soup.head(side) ? 1 : 0].push_back(side);
    } while (side != last);
    const std::vector<std::uint32_t>& more = by_way[by_way[1].size() > by_way[0].size() ? 1 : 0];
    border.insert(border.end(),
                  more.begin() + std::min(std::ssize(by_way[0]), std::ssize(by_way[1])),
                  more.end());
  }
  for (Origin& origin : soup.origins) {
    origin.is_open = false;
  }
  for (std::vector<std::uint32_t> waiting = border; !waiting.empty();) {
    const std::uint32_t triangle = waiting.back() / 3;
    waiting.pop_back();
    if (!std::exchange(soup.origins[triangle].is_open, true)) {
      for (std::uint32_t corner = 0; corner < 3; ++corner) {
        waiting.push_back(next_own((3 * triangle) + corner));
      }
    }
  }
  return border;
}

}  // namespace arris::solid
