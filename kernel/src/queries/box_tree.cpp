// Divides top down by the surface area heuristic, over a few bins (Wald, 2007).

#include "queries/box_tree.h"

#include <tuple>
#include <utility>

namespace arris::detail {

struct BoxTree::Run {
  static constexpr std::size_t kLeafSize = 4;
  static constexpr std::size_t kBins = 16;

  std::size_t begin = 0;
  std::size_t end = 0;
  Bounds box = {};

  static Run of(std::span<const Item> items, std::size_t begin, std::size_t end) {
    Run run{begin, end};
    for (const Item& item : items.subspan(begin, end - begin)) {
      run.box = joined(run.box, item.box);
    }
    return run;
  }

  static double half_area(const Bounds& box) {
    const Vec3 size = box.size();
    return (size.x * size.y) + (size.y * size.z) + (size.z * size.x);
  }

  [[nodiscard]] std::size_t size() const { return end - begin; }

  [[nodiscard]] std::pair<Run, Run> divide(std::span<Item> items, bool in_halves) const {
    const std::span<Item> own = items.subspan(begin, size());
    // A sample of the centres finds the way that they spread.
    Bounds centers;
    for (std::size_t i = 0; i < own.size(); i += 1 + (own.size() / 32)) {
      centers.add(own[i].box.min + own[i].box.max);
    }
    const Vec3 spread = centers.size();
    double Vec3::* const axis = spread.x >= std::max(spread.y, spread.z)
                                    ? &Vec3::x
                                    : (spread.y >= spread.z ? &Vec3::y : &Vec3::z);
    const auto center = [axis](const Item& item) {
      return item.box.min.*axis + item.box.max.*axis;
    };
    const double scale = kBins / spread.*axis;
    const auto place = [=, low = centers.min.*axis](const Item& item) {
      return (center(item) - low) * scale;
    };
    if (!in_halves && size() > 4 * kLeafSize) {
      // Each bin's `end` is its count, in another sample.
      std::array<Run, kBins> bins;
      for (std::size_t i = 0; i < own.size(); i += 1 + (own.size() / 64)) {
        Run& bin = bins[static_cast<int>(std::min(std::max(0.0, place(own[i])), kBins - 1.0))];
        bin = {0, bin.end + 1, joined(bin.box, own[i].box)};
      }
      if (const int last = cheapest_cut(bins); last >= 0) {
        return partition(items,
                         [=, cut = last + 1.0](const Item& item) { return !(place(item) >= cut); });
      }
    }
    // Whole leaves go to the first half, so that few are left short.
    const std::size_t half = (size() + (2 * kLeafSize) - 1) / (2 * kLeafSize) * kLeafSize;
    std::ranges::nth_element(own, own.begin() + static_cast<std::ptrdiff_t>(half), {}, center);
    return {of(items, begin, begin + half), of(items, begin + half, end)};
  }

  /// It finds both boxes on the way, so that the items pass through the cache once.
  template <class IsLow>
  [[nodiscard]] ARRIS_NEVER_INLINE std::pair<Run, Run> partition(std::span<Item> items,
                                                                 IsLow is_low) const {
    Bounds low;
    Bounds high;
    std::size_t first = begin;
    for (std::size_t last = end;; std::swap(items[first], items[last - 1])) {
      for (; first < last && is_low(items[first]); ++first) {
        low = joined(low, items[first].box);
      }
      for (; first < last && !is_low(items[last - 1]); --last) {
        high = joined(high, items[last - 1].box);
      }
      if (first == last) {
        return {{begin, first, {low.min, low.max}}, {first, end, {high.min, high.max}}};
      }
    }
  }

  /// The last bin of the first part, or -1 if no cut leaves two.
  static int cheapest_cut(const std::array<Run, kBins>& bins) {
    const auto sum = [](const Run& a, const Run& b) {
      return Run{0, a.end + b.end, joined(a.box, b.box)};
    };
    const auto cost = [](const Run& run) {
      return half_area(run.box) * static_cast<double>(run.end);
    };
    std::array<Run, kBins> from = bins;
    for (std::size_t i = kBins - 1; i-- > 0;) {
      from[i] = sum(from[i], from[i + 1]);
    }
    int best = -1;
    double least = Bounds::kInfinity;
    Run low;
    for (std::size_t i = 0; i + 1 < kBins; ++i) {
      low = sum(low, bins[i]);
      if (const double own = cost(low) + cost(from[i + 1]);
          low.end > 0 && from[i + 1].end > 0 && own < least) {
        least = own;
        best = static_cast<int>(i);
      }
    }
    return best;
  }
};

BoxTree::BoxTree(std::span<Item> items) {
  if (!items.empty()) {
    nodes_.reserve((items.size() / 8) + 1);
    add_node(items, Run::of(items, 0, items.size()), 0);
  }
}

std::uint32_t BoxTree::add_node(std::span<Item> items, const Run& run, std::size_t level) {
  std::array<Run, 4> parts = {run};
  for (std::size_t count = 1; count < parts.size(); ++count) {
    Run& largest = *std::ranges::max_element(parts, {}, &Run::size);
    if (largest.size() > Run::kLeafSize) {
      // Halves from some level on keep any input within `kMostLevels`.
      std::tie(largest, parts[count]) = largest.divide(items, level >= kMostLevels / 2);
    }
  }
  const auto number = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({});
  for (std::size_t lane = 0; const Run& part : parts) {
    const Branch branch = part.size() > Run::kLeafSize
                              ? Branch{add_node(items, part, level + 1), 0}
                              : Branch{static_cast<std::uint32_t>(part.begin),
                                       static_cast<std::uint32_t>(part.size())};
    nodes_[number].branches[lane] = branch;
    nodes_[number].set_box(lane++, part.box);
  }
  return number;
}

}  // namespace arris::detail
