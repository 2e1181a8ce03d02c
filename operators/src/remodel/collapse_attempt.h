#pragma once

#include <arris/nearest.h>
#include <algorithm>
#include <cmath>
#include "remodel/collapser.h"

namespace arris::remodel {

/// Tries collapses on one thread, within one block or anywhere.
class Collapser::Attempt {
 public:
  Attempt(Collapser& owner, std::size_t block, bool is_confined, float threshold)
      : owner_(owner),
        table_(owner.table_),
        block_(owner.blocks_[block]),
        lane_(block),
        threshold_(threshold),
        first_node_(is_confined ? static_cast<std::uint32_t>(block) * TriangleTable::kBlockNodes
                                : 0),
        node_count_(is_confined ? TriangleTable::kBlockNodes : kNothing) {}

  void make(Offer offer) {
    const std::uint32_t side = offer.side;
    const std::array ends = {table_.node(side), table_.node(next_corner(side))};
    if (table_.triangles[side / 4].weight == 0) {
      return;
    }

    if (((owner_.states_[ends[0]] | owner_.states_[ends[1]]) & kMoved) != 0) {
      return;
    }
    const bool is_gathered = gather(side);
    if (is_foreign_) {
      block_.deferred.push_back(offer);
      return;
    }
    const float later =
        is_gathered && keeps_topology(side) ? follow_a_plan(side) : CollapseCosts::kNever;
    if (later >= 0) {
      owner_.prices_[side] = later;
      owner_.states_[ends[0]] |= kRefused;
      owner_.states_[ends[1]] |= kRefused;
    }
  }

  /// While what lies round them is still in the cache.
  void price_what_moved() {
    const std::span moved =
        std::span(block_.moved).subspan(std::exchange(priced_, block_.moved.size()));
    std::ranges::for_each(moved, [&](std::uint32_t node) { owner_.price_round(node, kJustMoved); });
    std::ranges::for_each(moved, [&](std::uint32_t node) { owner_.states_[node] = kMoved; });
  }

 private:
  /// Judging each edge of a busier node would take quadratic time, and it grows quieter as its
  /// neighbours merge.
  static constexpr std::size_t kMostCorners = 256;

  [[nodiscard]] bool is_own(std::uint32_t node) const { return node - first_node_ < node_count_; }

  /// Lists the corners round both ends, and the nodes next to each.
  bool gather(std::uint32_t side) {
    corner_count_ = near_count_ = 0;
    is_foreign_ = false;
    const auto add_near = [&](std::uint32_t node) {
      is_foreign_ |= !is_own(node);
      near_[near_count_++] = node;
    };
    const auto add = [&](std::uint32_t c) {
      corners_[corner_count_++] = c;
      add_near(table_.node(next_corner(c)));
      if (table_.opposite(prev_corner(c)) == kNothing) {
        add_near(table_.node(prev_corner(c)));
      }
      return corner_count_ < kMostCorners;
    };
    if (!table_.walk_fan(side, add)) {
      return false;
    }
    near_start_ = near_count_;
    const bool is_whole = table_.walk_fan(next_corner(side), add);
    is_foreign_ |= node_count_ != kNothing &&
                   (is_shared(table_.node(side)) || is_shared(table_.node(next_corner(side))));
    return is_whole;
  }

  [[nodiscard]] bool is_shared(std::uint32_t node) const {
    return table_.freedoms[node] == TriangleTable::Freedom::shared;
  }

  /// The link condition (Dey and others, 1999), by points, so that no sheets come to share an edge.
  [[nodiscard]] bool keeps_topology(std::uint32_t side) {
    const std::uint32_t other = table_.opposite(side);
    const auto is_loose = [&](std::uint32_t c) {
      return c != kNothing &&
             (table_.opposite(next_corner(c)) & table_.opposite(prev_corner(c))) == kNothing;
    };
    const std::size_t borders = near_count_ - corner_count_;
    if (is_loose(side) || is_loose(other) ||
        (other != kNothing && (borders > 1 || (borders == 0 && corner_count_ <= 6)))) {
      return false;
    }
    for (std::size_t n = 0; n < near_count_; ++n) {
      points_[n] = table_.nodes[near_[n]].point;
    }
    const std::array sides = {std::span(points_).first(near_start_),
                              std::span(points_).subspan(near_start_, near_count_ - near_start_)};
    const std::array ends = {table_.node(side), table_.node(next_corner(side))};
    std::size_t common = 0;
    for (const PointIndex point : sides[0]) {
      common += std::ranges::count(sides[1], point);
    }
    for (std::size_t n = 0; n < 2; ++n) {
      if (std::ranges::count(sides[1 - n], table_.nodes[ends[n]].point) != 1 ||
          (is_shared(ends[n]) && siblings_touch(ends[n], sides[1 - n]))) {
        return false;
      }
    }
    return common == (other != kNothing ? 2 : 1) &&
           (other == kNothing || table_.nodes[table_.node(prev_corner(side))].point !=
                                     table_.nodes[table_.node(prev_corner(other))].point);
  }

  [[nodiscard]] bool siblings_touch(std::uint32_t node, std::span<const PointIndex> points) const {
    std::size_t steps = 0;
    const auto is_clear = [&](std::uint32_t c) {
      return ++steps < kMostCorners &&
             std::ranges::none_of(
                 points,
                 [&](PointIndex point) {
                   return point == table_.nodes[table_.node(next_corner(c))].point ||
                          point == table_.nodes[table_.node(prev_corner(c))].point;
                 });
    };
    for (std::uint32_t each = table_.siblings.at(node); each != node;
         each = table_.siblings.at(each)) {
      if (!table_.walk_fan(table_.nodes[each].corner, is_clear)) {
        return true;
      }
    }
    return false;
  }

  /// Returns the cost at which to try again, or -1 once it has collapsed.
  float follow_a_plan(std::uint32_t side) {
    CollapsePlans plans = owner_.costs_.plans_for(side);
    const std::uint32_t other = table_.opposite(side);
    ring_.clear();
    for (const std::uint32_t c : std::span(corners_).first(corner_count_)) {
      if (c / 4 != side / 4 && c / 4 != other / 4) {
        ring_.push_back({c / 4, table_.position(c), table_.position(next_corner(c)),
                         table_.position(prev_corner(c))});
      }
    }
    float later = CollapseCosts::kNever;
    for (std::span left = std::span(plans.list).first(plans.count); !left.empty();
         left = left.subspan(1)) {
      std::swap(left.front(), *std::ranges::min_element(left, {}, &CollapsePlan::cost));
      const CollapsePlan& plan = left.front();
      if (plan.cost > threshold_) {
        return std::min(later, plan.cost);
      }
      const Vec3 position = owner_.costs_.position_of(side, plan);
      if (!is_finite(position) || !stays_sound(position)) {
        continue;
      }
      const float cost =
          is_pointed_ ? std::max(plan.cost, cost_of_retreat(side, position)) : plan.cost;
      if (cost > threshold_) {
        later = std::min(later, cost);
      } else if (!owner_.bound_ || owner_.bound_->hand_on(ring_, {side, other}, position,
                                                          !plan.is_slight, scratch_)) {
        collapse(side, plan, position, cost - plan.cost);
        return -1;
      }
    }
    return later;
  }

  /// Whether no triangle would turn far, face away from where it first did, or become a sliver.
  bool stays_sound(Vec3 tip) {
    constexpr double kLeastCosine = 0.25;
    // The squares of a triangle's height over its longest side.
    constexpr double kSliver = 1e-4;
    constexpr double kNoArea = 1e-20;
    const auto longest = [](Vec3 u, Vec3 v) {
      return std::max({squared_length(u), squared_length(v), squared_length(u - v)});
    };
    Vec3 first;
    is_pointed_ = near_count_ != corner_count_;
    for (const RingTriangle& triangle : ring_) {
      const Vec3 before = cross(triangle.left - triangle.tip, triangle.right - triangle.tip);
      first = &triangle == ring_.data() ? before : first;
      is_pointed_ |= dot(first, before) < 0;
      if (triangle.tip == tip) {
        continue;
      }
      const Vec3 after = cross(triangle.left - tip, triangle.right - tip);
      const auto [x, y, z] = table_.triangles[triangle.number].facing;
      if ((x * after.x) + (y * after.y) + (z * after.z) < 0) {
        return false;
      }
      const double agreement = dot(before, after);
      const bool faces_on =
          agreement * std::abs(agreement) >
          kLeastCosine * kLeastCosine * squared_length(before) * squared_length(after);
      const double span = longest(triangle.left - tip, triangle.right - tip);
      if (faces_on && squared_length(after) > kSliver * span * span) {
        continue;
      }
      const double old_span = longest(triangle.left - triangle.tip, triangle.right - triangle.tip);
      const double old_fatness = squared_length(before) / (old_span * old_span);
      // A triangle with no area faces nowhere, so its neighbours speak for it.
      if (old_fatness > kNoArea
              ? !faces_on || 4 * squared_length(after) <= old_fatness * span * span
              : dot(ring_normal(), after) < 0) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] Vec3 ring_normal() const {
    Vec3 sum;
    for (const RingTriangle& triangle : ring_) {
      sum += cross(triangle.left - triangle.tip, triangle.right - triangle.tip);
    }
    return sum;
  }

  [[nodiscard]] float cost_of_retreat(std::uint32_t side, Vec3 position) const {
    double worst = 0;
    for (const Vec3 end : {table_.position(side), table_.position(next_corner(side))}) {
      double nearest = squared_length(end - position);
      for (std::size_t n = 0; n < ring_.size() && nearest > worst; ++n) {
        nearest = std::min(
            nearest,
            nearest_on_triangle(end, {position, ring_[n].left, ring_[n].right}).squared_distance);
      }
      worst = std::max(worst, nearest);
    }
    return owner_.costs_.of_retreat(side, worst);
  }

  void collapse(std::uint32_t side, const CollapsePlan& plan, Vec3 position, float surcharge) {
    const std::span corners = std::span(corners_).first(corner_count_);
    const std::uint32_t from = table_.node(plan.keeps_start ? next_corner(side) : side);
    const CollapseLog::Entry entry{table_.node(plan.keeps_start ? side : next_corner(side)),
                                   plan.keeps_start ? 1 : static_cast<float>(plan.t)};
    CollapseLog::Wedges wedges = owner_.costs_.wedges_along(side);
    if (plan.keeps_start) {
      std::ranges::for_each(wedges, std::ranges::reverse);
    }
    for (const std::uint32_t gone : {side, table_.opposite(side)}) {
      if (gone != kNothing) {
        block_.faces_removed += table_.triangles[gone / 4].weight;
        std::ranges::fill(owner_.prices_.of_triangle(gone / 4), -1.0F);
      }
    }
    owner_.costs_.merge(side, plan, surcharge, corners);
    owner_.log_.collapse(side, from, entry, wedges, position, corners, lane_);
    owner_.states_[from] = kMoved;
    owner_.states_[entry.to] = kMoved | kJustMoved;
    block_.moved.push_back(entry.to);
    for (const std::uint32_t node : std::span(near_).first(near_count_)) {
      owner_.costs_.fetch(node);
      if (owner_.states_[node] == kRefused) {
        owner_.states_[node] |= kStale;
        block_.stale.push_back(node);
      }
    }
  }

  Collapser& owner_;
  TriangleTable& table_;
  Block& block_;
  std::size_t lane_;
  float threshold_;
  std::uint32_t first_node_;
  std::uint32_t node_count_;
  std::size_t priced_ = block_.moved.size();

  std::array<std::uint32_t, kMostCorners> corners_{};
  std::size_t corner_count_ = 0;
  /// Those next to the side's start, and from `near_start_` on those next to its end.
  std::array<std::uint32_t, kMostCorners + 2> near_{};
  std::array<PointIndex, kMostCorners + 2> points_{};
  std::size_t near_start_ = 0;
  std::size_t near_count_ = 0;
  bool is_foreign_ = false;
  /// Whether the ring is open, or some of its triangles face away from each other.
  bool is_pointed_ = false;
  std::vector<RingTriangle> ring_;
  ErrorBound::Scratch scratch_;
};

}  // namespace arris::remodel
