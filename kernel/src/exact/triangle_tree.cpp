// A tree of boxes along a Morton curve (Lauterbach and others, 2009). It is searched once, against
// itself, so it is made to be quick to build, where `BoxTree` is made for many searches.

#include <arris/morton.h>
#include <arris/parallel.h>
#include <arris/predicates.h>
#include <arris/triangle_tree.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "exact/contacts.h"

namespace arris {
namespace {

template <class Box>
inline bool boxes_touch(const Box& a, const Box& b) {
  float gap = std::max(a.low[0] - b.high[0], b.low[0] - a.high[0]);
  for (std::size_t i = 1; i < 3; ++i) {
    gap = std::max({gap, a.low[i] - b.high[i], b.low[i] - a.high[i]});
  }
  return gap <= 0;
}

template <class Box>
inline void widen(Box& box, const Box& other) {
  for (std::size_t i = 0; i < 4; ++i) {
    box.low[i] = std::min(box.low[i], other.low[i]);
    box.high[i] = std::max(box.high[i], other.high[i]);
  }
}

TriangleTree::Facing facing_of(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 n = cross(b - a, c - a);
  const int best = std::abs(n.x) >= std::max(std::abs(n.y), std::abs(n.z))
                       ? 0
                       : (std::abs(n.y) >= std::abs(n.z) ? 1 : 2);
  for (int tried = 0; tried < 3; ++tried) {
    const int axis = (best + tried) % 3;
    if (const int sign = side_of_line(a, b, c, axis); sign != 0) {
      return {static_cast<std::uint8_t>(axis), static_cast<std::int8_t>(sign)};
    }
  }
  return {};
}

}  // namespace

class TriangleTree::Builder {
 public:
  static constexpr std::uint32_t kLeafSize = 8;

  Builder(TriangleTree& tree, const Context& context)
      : tree_(tree), context_(context), boxes_(tree.triangles_.size()) {}

  void build() {
    parallel_for(context_, boxes_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t t = begin; t < end; ++t) {
        Bounds box;
        const auto [a, b, c] = tree_.triangles_[t];
        for (const std::uint32_t point : {a, b, c}) {
          box.add(tree_.positions_[point]);
        }
        boxes_[t] = tree_.narrowed(box);
        tree_.facings_[t] =
            facing_of(tree_.positions_[a], tree_.positions_[b], tree_.positions_[c]);
      }
    });
    keys_.reserve(boxes_.size());
    for (std::uint32_t t = 0; t < boxes_.size(); ++t) {
      if (tree_.facings_[t].sign != 0) {
        keys_.push_back(t);
      }
    }
    if (keys_.empty()) {
      return;
    }
    tree_.nodes_.reserve(keys_.size() / 2);
    add_node(0, static_cast<std::uint32_t>(keys_.size()));
    fill_boxes();
  }

 private:
  /// A key is a code above a triangle's number.
  static std::uint32_t code_of(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32U); }
  static std::uint32_t triangle_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

  /// Sorts by codes of a grid over these triangles alone, so that a dense cluster gets its own.
  void sort_by_place(std::span<std::uint64_t> keys) const {
    const auto center_of = [&](std::uint64_t key) {
      const Box& box = boxes_[triangle_of(key)];
      Box center{};
      std::ranges::transform(box.low, box.high, center.low.begin(), std::plus{});
      center.high = center.low;
      return center;
    };
    Box all = center_of(keys.front());
    for (const std::uint64_t key : keys) {
      widen(all, center_of(key));
    }
    const float size = std::max(
        {all.high[0] - all.low[0], all.high[1] - all.low[1], all.high[2] - all.low[2], 1e-30F});
    const float scale = (kMortonSide - 1) / size;
    parallel_for(context_, keys.size(), [&](std::size_t begin, std::size_t end) {
      for (std::uint64_t& key : keys.subspan(begin, end - begin)) {
        const Box center = center_of(key);
        const auto cell = [&](std::size_t i) {
          return static_cast<std::uint32_t>((center.low[i] - all.low[i]) * scale);
        };
        key = (std::uint64_t{morton_code(cell(0), cell(1), cell(2))} << 32U) | triangle_of(key);
      }
    });
    if (keys.size() < kMortonSide) {
      std::ranges::sort(keys);
      return;
    }
    Array<std::uint64_t> spare(keys.size());
    std::span<std::uint64_t> from = keys;
    std::span<std::uint64_t> to = spare;
    for (const unsigned shift : {32U, 42U, 52U}) {
      std::array<std::uint32_t, kMortonSide> starts{};
      for (const std::uint64_t key : from) {
        ++starts[(key >> shift) % kMortonSide];
      }
      std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
      for (const std::uint64_t key : from) {
        to[starts[(key >> shift) % kMortonSide]++] = key;
      }
      std::swap(from, to);
    }
    std::ranges::copy(spare, keys.begin());
  }

  void add_node(std::uint32_t begin, std::uint32_t end) {
    const std::size_t node = tree_.nodes_.size();
    tree_.nodes_.push_back({{}, begin, end, 0});
    if (end - begin <= kLeafSize) {
      return;
    }
    const std::span<std::uint64_t> keys = std::span(keys_).subspan(begin, end - begin);
    if (code_of(keys.front()) == code_of(keys.back())) {
      sort_by_place(keys);
    }
    const std::uint32_t bit = std::bit_floor(code_of(keys.front()) ^ code_of(keys.back()));
    const auto is_low = [bit](std::uint64_t key) { return (code_of(key) & bit) == 0; };
    const auto middle =
        begin + static_cast<std::uint32_t>(bit == 0 ? std::ssize(keys) / 2
                                                    : std::ranges::partition_point(keys, is_low) -
                                                          keys.begin());
    add_node(begin, middle);
    tree_.nodes_[node].second = static_cast<std::uint32_t>(tree_.nodes_.size());
    add_node(middle, end);
  }

  void fill_boxes() {
    Array<Node>& nodes = tree_.nodes_;
    tree_.order_.resize(keys_.size());
    tree_.boxes_.resize(keys_.size());
    parallel_for(context_, nodes.size(), [&](std::size_t begin, std::size_t end) {
      for (Node& node : std::span(nodes).subspan(begin, end - begin)) {
        node.box = boxes_[triangle_of(keys_[node.begin])];
        for (std::uint32_t i = node.begin; node.second == 0 && i < node.end; ++i) {
          tree_.order_[i] = triangle_of(keys_[i]);
          tree_.boxes_[i] = boxes_[tree_.order_[i]];
          widen(node.box, tree_.boxes_[i]);
        }
      }
    });
    for (std::size_t n = nodes.size(); n-- > 0;) {
      if (nodes[n].second != 0) {
        widen(nodes[n].box, nodes[n + 1].box);
        widen(nodes[n].box, nodes[nodes[n].second].box);
      }
    }
  }

  TriangleTree& tree_;
  const Context& context_;
  Array<Box> boxes_;
  Array<std::uint64_t> keys_;
};

class TriangleTree::PairSearch {
 public:
  using Pair = std::array<std::uint32_t, 2>;

  PairSearch(const TriangleTree& tree, std::span<const std::uint32_t> groups, std::size_t most,
             const Context& context)
      : tree_(tree),
        nodes_(tree.nodes_),
        groups_(groups),
        most_(most),
        context_(context),
        node_groups_(nodes_.size()) {
    const auto common = [](std::uint32_t a, std::uint32_t b) { return a == b ? a : kNoGroup; };
    for (std::size_t n = nodes_.size(); n-- > 0;) {
      const Node& node = nodes_[n];
      std::uint32_t group = group_at(node.begin);
      for (std::uint32_t i = node.begin; node.second == 0 && i < node.end; ++i) {
        group = common(group, group_at(i));
      }
      node_groups_[n] =
          node.second == 0 ? group : common(node_groups_[n + 1], node_groups_[node.second]);
    }
  }

  absl::StatusOr<std::vector<Meeting>> run() {
    const std::size_t task_size = std::max<std::size_t>(tree_.order_.size() / 32, 256);
    std::vector<Pair> tasks;
    descend({0, 0}, task_size, [&](Pair pair) { tasks.push_back(pair); });
    std::vector<std::vector<Meeting>> found(tasks.size());
    const auto search = [&](std::size_t task, std::size_t /*end*/) {
      std::array<Near, 2> room;
      descend(tasks[task], 0, [&](Pair leaves) { test_leaves(leaves, room, found[task]); });
    };
    parallel_for(context_, tasks.size(), search, 1);
    ARRIS_TRY(context_.checkpoint(1));
    if (count_ > most_) {
      return absl::ResourceExhaustedError("more than " + std::to_string(most_) +
                                          " pairs of triangles cross");
    }
    std::vector<Meeting> all;
    all.reserve(count_);
    for (std::vector<Meeting>& some : found) {
      all.insert(all.end(), some.begin(), some.end());
      some = {};
    }
    return all;
  }

 private:
  [[nodiscard]] std::uint32_t group_at(std::uint32_t i) const {
    return groups_.empty() ? kNoGroup : groups_[tree_.order_[i]];
  }

  static bool are_trusted(std::uint32_t a, std::uint32_t b) { return a == b && a != kNoGroup; }

  /// Visits the pairs of nodes, below these, that may meet and are leaves or no larger than `size`.
  template <class Visit>
  void descend(Pair pair, std::size_t size, const Visit& visit) const {
    const auto [a, b] = pair;
    if (are_trusted(node_groups_[a], node_groups_[b]) ||
        !boxes_touch(nodes_[a].box, nodes_[b].box) ||
        count_.load(std::memory_order_relaxed) > most_ || context_.cancelled()) {
      return;
    }
    const auto size_of = [&](std::uint32_t n) { return nodes_[n].end - nodes_[n].begin; };
    const auto [large, small] = size_of(a) >= size_of(b) ? pair : Pair{b, a};
    const std::uint32_t second = nodes_[large].second;
    if (second == 0 || size_of(large) <= size) {
      visit(pair);
    } else if (a == b) {
      descend({a + 1, a + 1}, size, visit);
      descend({a + 1, second}, size, visit);
      descend({second, second}, size, visit);
    } else {
      descend({large + 1, small}, size, visit);
      descend({second, small}, size, visit);
    }
  }

  /// The triangles of a leaf that reach into a box.
  struct Near {
    std::uint32_t count = 0;
    std::array<std::uint32_t, Builder::kLeafSize> places;
    std::array<detail::PlacedTriangle, Builder::kLeafSize> triangles;
  };

  void find_near(const Node& leaf, const Box& box, Near& near) const {
    near.count = 0;
    for (std::uint32_t i = leaf.begin; i < leaf.end; ++i) {
      near.places[near.count] = i;
      near.count += boxes_touch(tree_.boxes_[i], box) ? 1 : 0;
    }
    for (std::uint32_t n = 0; n < near.count; ++n) {
      const std::uint32_t triangle = tree_.order_[near.places[n]];
      detail::PlacedTriangle& placed = near.triangles[n];
      placed.points = tree_.triangles_[triangle];
      placed.facing = tree_.facings_[triangle];
      for (std::size_t i = 0; i < 3; ++i) {
        placed.at[i] = tree_.positions_[placed.points[i]];
      }
    }
  }

  void test_leaves(Pair leaves, std::array<Near, 2>& room, std::vector<Meeting>& found) {
    const bool is_one = leaves[0] == leaves[1];
    for (std::size_t own = 0; own < (is_one ? 1 : 2); ++own) {
      find_near(nodes_[leaves[own]], nodes_[leaves[1 - own]].box, room[own]);
    }
    const Near& a = room[0];
    const Near& b = room[is_one ? 0 : 1];
    std::uint64_t pairs = 0;
    for (std::uint32_t i = 0; i < a.count; ++i) {
      for (std::uint32_t j = is_one ? i + 1 : 0; j < b.count; ++j) {
        const bool may_meet = boxes_touch(tree_.boxes_[a.places[i]], tree_.boxes_[b.places[j]]);
        pairs |= static_cast<std::uint64_t>(may_meet) << ((i * Builder::kLeafSize) + j);
      }
    }
    Meeting meeting;
    for (; pairs != 0; pairs &= pairs - 1) {
      const std::uint32_t i = std::countr_zero(pairs) / Builder::kLeafSize;
      const std::uint32_t j = std::countr_zero(pairs) % Builder::kLeafSize;
      if (!are_trusted(group_at(a.places[i]), group_at(b.places[j])) &&
          detail::find_contacts(a.triangles[i], b.triangles[j], meeting)) {
        meeting.triangles = {tree_.order_[a.places[i]], tree_.order_[b.places[j]]};
        found.push_back(meeting);
        ++count_;
      }
    }
  }

  const TriangleTree& tree_;
  const Array<Node>& nodes_;
  std::span<const std::uint32_t> groups_;
  std::size_t most_;
  const Context& context_;
  Array<std::uint32_t> node_groups_;
  std::atomic<std::size_t> count_ = 0;
};

TriangleTree::TriangleTree(std::span<const Vec3> positions, std::span<const CornerTriple> triangles,
                           const Context& context)
    : positions_(positions), triangles_(triangles), facings_(triangles.size()) {
  Bounds all;
  for (const CornerTriple& triangle : triangles) {
    all.add(positions[triangle[0]]);
  }
  if (!all.empty()) {
    center_ = (all.min / 2) + (all.max / 2);
    const Vec3 reach = all.max - center_;
    scale_ = 1 / std::max({reach.x, reach.y, reach.z, 1e-300});
  }
  Builder(*this, context).build();
}

// Each step keeps the order of numbers, so boxes that touch still do without being widened.
TriangleTree::Box TriangleTree::narrowed(const Bounds& box) const {
  const auto narrow = [&](Vec3 p) {
    const Vec3 q = scale_ * (p - center_);
    const auto one = [](double x) { return static_cast<float>(std::clamp(x, -1e30, 1e30)); };
    return std::array{one(q.x), one(q.y), one(q.z), 0.0F};
  };
  return {narrow(box.min), narrow(box.max)};
}

absl::StatusOr<std::vector<TriangleTree::Meeting>> TriangleTree::meetings(
    std::span<const std::uint32_t> groups, std::size_t most, const Context& context) const {
  if (nodes_.empty()) {
    return std::vector<Meeting>();
  }
  return PairSearch(*this, groups, most, context).run();
}

void TriangleTree::find_near(const Bounds& box, std::vector<std::uint32_t>& found) const {
  const Box wanted = narrowed(box);
  const auto search = [&](const auto& self, std::uint32_t n) -> void {
    const Node& node = nodes_[n];
    if (!boxes_touch(node.box, wanted)) {
      return;
    }
    if (node.second != 0) {
      self(self, n + 1);
      self(self, node.second);
      return;
    }
    for (std::uint32_t i = node.begin; i < node.end; ++i) {
      if (boxes_touch(boxes_[i], wanted)) {
        found.push_back(order_[i]);
      }
    }
  };
  if (!nodes_.empty()) {
    search(search, 0);
  }
}

}  // namespace arris
