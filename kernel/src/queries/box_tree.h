#pragma once

#include <arris/array.h>
#include <arris/measure.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace arris::detail {

/// A tree of boxes with four branches to a node, over items that the caller keeps.
class BoxTree {
 public:
  using Four = std::array<double, 4>;

  /// A node, or a leaf of `count` items. A node comes before all those below it.
  struct Branch {
    std::uint32_t first;
    std::uint32_t count;

    [[nodiscard]] bool is_leaf() const { return count > 0; }
    /// The root is no node's branch.
    [[nodiscard]] bool is_absent() const { return count == 0 && first == 0; }
  };

  struct Node {
    /// The low and the high sides, by axis and then by branch. An absent branch's box is empty.
    std::array<std::array<Four, 3>, 2> sides;
    std::array<Branch, 4> branches;

    [[nodiscard]] Bounds box(std::size_t lane) const {
      return {{sides[0][0][lane], sides[0][1][lane], sides[0][2][lane]},
              {sides[1][0][lane], sides[1][1][lane], sides[1][2][lane]}};
    }
    void set_box(std::size_t lane, const Bounds& box) {
      for (int axis = 0; axis < 3; ++axis) {
        sides[0][axis][lane] = box.min[axis];
        sides[1][axis][lane] = box.max[axis];
      }
    }
    [[nodiscard]] Bounds whole_box() const {
      return joined(joined(box(0), box(1)), joined(box(2), box(3)));
    }
    [[nodiscard]] Four squared_distances(Vec3 to) const {
      Four sums{};
      for (int axis = 0; axis < 3; ++axis) {
        const double at = to[axis];
        for (std::size_t lane = 0; lane < 4; ++lane) {
          const double outside =
              std::max(std::max(sides[0][axis][lane] - at, at - sides[1][axis][lane]), 0.0);
          sums[lane] += outside * outside;
        }
      }
      return sums;
    }
  };

  struct Item {
    Bounds box;
    std::uint32_t number;
  };

  BoxTree() = default;
  /// Puts the items in the order that the leaves count in.
  explicit BoxTree(std::span<Item> items);

  static Bounds joined(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
  }

  [[nodiscard]] const Array<Node>& nodes() const { return nodes_; }

  /// Takes each item's box anew, from `box_of(position)`, and keeps the branching.
  template <class BoxOf>
  void refit(const BoxOf& box_of) {
    for (std::size_t n = nodes_.size(); n-- > 0;) {
      for (std::size_t lane = 0; const Branch branch : nodes_[n].branches) {
        Bounds box =
            branch.is_leaf() || branch.is_absent() ? Bounds{} : nodes_[branch.first].whole_box();
        for (std::uint32_t i = 0; i < branch.count; ++i) {
          box = joined(box, box_of(branch.first + i));
        }
        nodes_[n].set_box(lane++, box);
      }
    }
  }

  /// Calls `visit(position)` on the items of each leaf whose cost is at most `reach`, cheap ones
  /// first. `costs(node)` gives those of four boxes, and `visit` may lower `reach`.
  /// What `items` has for a leaf is fetched ahead, if it is given.
  template <class Costs, class Visit, class Own = Item>
  void search(const double& reach, const Costs& costs, const Visit& visit,
              const Own* items = nullptr) const {
    struct Waiting {
      Branch branch;
      double cost;
    };
    std::array<Waiting, (3 * kMostLevels) + 1> stack;
    std::size_t size = 0;
    stack[size++] = {{0, 0}, -Bounds::kInfinity};
    while (size > 0 && !nodes_.empty()) {
      const auto [branch, cost] = stack[--size];
      if (cost > reach) {
        continue;
      }
      if (branch.is_leaf()) {
        for (std::uint32_t i = 0; i < branch.count; ++i) {
          visit(branch.first + i);
        }
        continue;
      }
      const Node& node = nodes_[branch.first];
      const Four own = costs(node);
      const std::size_t base = size;
      // One branch on how many are in reach costs less than one on each.
      unsigned in_reach = 0;
      ARRIS_UNROLL(4)
      for (unsigned lane = 0; lane < 4; ++lane) {
        in_reach |= unsigned{own[lane] <= reach} << lane;
      }
      for (; in_reach != 0; in_reach &= in_reach - 1) {
        if (const int lane = std::countr_zero(in_reach); !node.branches[lane].is_absent()) {
          if (const Branch next = node.branches[lane]; !next.is_leaf()) {
            prefetch(&nodes_[next.first], 1);
          } else if (items != nullptr) {
            prefetch(items + next.first, next.count);
          }
          std::size_t at = size++;
          for (; at > base && stack[at - 1].cost <= own[lane]; --at) {
            stack[at] = stack[at - 1];
          }
          stack[at] = {node.branches[lane], own[lane]};
        }
      }
    }
  }

 private:
  static constexpr std::size_t kMostLevels = 64;

  /// Takes no branch on the count, which is at most 4.
  template <class T>
  ARRIS_ALWAYS_INLINE static void prefetch(const T* first, std::size_t count) {
    const auto* const bytes = reinterpret_cast<const char*>(first);
    ARRIS_UNROLL(6)
    for (std::size_t n = 0; n < 6; ++n) {
      ARRIS_PREFETCH(bytes + std::min(64 * n, (count * sizeof(T)) - 1));
    }
  }

  struct Run;
  std::uint32_t add_node(std::span<Item> items, const Run& run, std::size_t level);

  Array<Node> nodes_;
};

}  // namespace arris::detail
