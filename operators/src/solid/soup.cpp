#include "solid/soup.h"

#include <arris/parallel.h>

#include <algorithm>
#include <numeric>

namespace arris::solid {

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

SideRings rings_of_sides(const Soup& soup, const Context& context) {
  // Each side is filed under its lower point, as its higher point above its own number. A lane
  // files a range of the points, so that no two write to one place.
  const auto points = static_cast<std::uint32_t>(soup.positions.size());
  const auto each_side = [&](std::size_t begin, std::size_t end, const auto& visit) {
    for (std::uint32_t side = 0; const auto [a, b, c] : soup.triangles) {
      for (const auto [from, to] : {std::array{a, b}, std::array{b, c}, std::array{c, a}}) {
        if (const std::uint32_t low = std::min(from, to); low - begin < end - begin) {
          visit(low - begin, (std::uint64_t{std::max(from, to)} << 32U) | side);
        }
        ++side;
      }
    }
  };
  SideRings rings(3 * soup.triangles.size());
  const auto link = [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> ends(end - begin + 1);
    each_side(begin, end, [&](std::size_t low, std::uint64_t /*entry*/) { ++ends[low]; });
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    Array<std::uint64_t> filed(ends.back());
    each_side(begin, end,
              [&](std::size_t low, std::uint64_t entry) { filed[ends[low]++] = entry; });
    for (std::uint32_t start = 0; const std::uint32_t stop : ends) {
      std::sort(filed.begin() + start, filed.begin() + stop);
      for (std::uint32_t first = start; start < stop; ++start) {
        const bool goes_on = start + 1 < stop && filed[start + 1] >> 32U == filed[start] >> 32U;
        rings[static_cast<std::uint32_t>(filed[start])] =
            static_cast<std::uint32_t>(filed[goes_on ? start + 1 : first]);
        first = goes_on ? first : start + 1;
      }
    }
  };
  const std::size_t lanes = context.threads == 1 ? 1 : 2;
  parallel_for(context, points, link, std::max(kDefaultBlockSize, (points / lanes) + 1));
  return rings;
}

std::vector<std::uint32_t> mark_open_parts(Soup& soup, const SideRings& rings) {
  const auto operand_of = [&](std::uint32_t side) { return soup.origins[side / 3].operand; };
  // The next side of the same operand, in a ring of their own.
  const auto next_own = [&](std::uint32_t side) {
    std::uint32_t other = rings[side];
    while (operand_of(other) != operand_of(side)) {
      other = rings[other];
    }
    return other;
  };
  std::vector<std::uint32_t> border;
  std::array<std::vector<std::uint32_t>, 2> by_way;
  for (std::uint32_t last = 0; last < rings.size(); ++last) {
    if (rings[last] > last && rings[rings[last]] == last &&
        operand_of(rings[last]) == operand_of(last)) {
      continue;
    }
    if (only_twin(soup, rings, last) != kNone || next_own(last) > last) {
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
