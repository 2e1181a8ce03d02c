// A k-d tree is slow beside a hash, so it is asked only where it must be. A coarse grid first
// groups each position with the first in its cell. A group with no other near it is already the
// answer; only the rest go through the rule one by one.

#include "repair/weld_targets.h"

#include <absl/container/flat_hash_map.h>
#include <arris/equal_positions.h>
#include <arris/parallel.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <nanoflann.hpp>
#include <numeric>

namespace arris::detail {
namespace {

using Numbers = Array<std::uint32_t>;
using Positions = std::span<const Vec3>;

/// A k-d tree over some of the positions.
class PointTree {
 public:
  PointTree(Positions positions, std::span<const std::uint32_t> members)
      : cloud_(positions, members), tree_(3, cloud_, {kLeafSize}) {}

  /// Calls `visitor(n)` for each n-th member within the radius, inclusive, while it returns true.
  template <class Visitor>
  void near(Vec3 center, double radius, const Visitor& visitor) const {
    Search<Visitor> search{radius * radius, visitor};
    const std::array query = {center.x, center.y, center.z};
    tree_.findNeighbors(search, query.data(), {});
  }

 private:
  static constexpr std::size_t kLeafSize = 16;

  struct Cloud {
    Cloud(Positions positions, std::span<const std::uint32_t> members) : points(members.size()) {
      std::ranges::transform(members, points.begin(), [&](std::uint32_t i) {
        return std::array{positions[i].x, positions[i].y, positions[i].z};
      });
    }
    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] double kdtree_get_pt(std::size_t i, std::size_t axis) const {
      return points[i][axis];
    }
    template <class Box>
    bool kdtree_get_bbox(Box& /*unknown*/) const {
      return false;
    }

    Array<std::array<double, 3>> points;
  };

  template <class Visitor>
  struct Search {
    using DistanceType = double;

    // nanoflann's own test is strict, so it gets a wider radius.
    [[nodiscard]] double worstDist() const {
      return (limit * (1 + 1e-9)) + std::numeric_limits<double>::min();
    }
    [[nodiscard]] bool addPoint(double squared_distance, std::uint32_t member) const {
      return squared_distance > limit || visitor(member);
    }
    [[nodiscard]] bool full() const { return true; }
    void sort() const {}

    double limit;
    const Visitor& visitor;
  };

  Cloud cloud_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3> tree_;
};

/// The rule itself, on some positions in rising order. Only kept ones search, and as those are
/// spaced apart, each position is found a bounded number of times. Returns how many are kept.
std::size_t weld_one_by_one(Positions positions, std::span<const std::uint32_t> members,
                            double distance, Numbers& into) {
  constexpr std::uint32_t kUndecided = std::numeric_limits<std::uint32_t>::max();
  if (members.size() < 2) {
    std::ranges::for_each(members, [&](std::uint32_t i) { into[i] = i; });
    return members.size();
  }
  std::ranges::for_each(members, [&](std::uint32_t i) { into[i] = kUndecided; });
  const PointTree tree(positions, members);
  std::size_t kept = 0;
  for (const std::uint32_t i : members) {
    if (into[i] == kUndecided) {
      ++kept;
      into[i] = i;
      tree.near(positions[i], distance, [&](std::uint32_t n) {
        into[members[n]] = std::min(into[members[n]], i);
        return true;
      });
    }
  }
  return kept;
}

void part_classes(WeldTargets& targets, std::span<const std::uint32_t> classes) {
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> others;
  for (std::uint32_t i = 0; i < classes.size(); ++i) {
    if (std::uint32_t& first = targets.into[i]; classes[i] != classes[first]) {
      first = others.try_emplace({first, classes[i]}, i).first->second;
    }
  }
  targets.kept_apart = others.size();
}

/// Adding this leaves a double no bits for a fraction.
constexpr double kRound = 0x1.8p52;

/// Each position's first in a grid whose cells are centred on whole numbers. Two cells may, very
/// rarely, count as one, which only makes their groups doubtful.
Numbers first_in_hashed_cell(Positions positions, double cells_per_unit) {
  const auto cell = [=](double x) {
    return std::bit_cast<std::uint64_t>((cells_per_unit * x) + kRound);
  };
  Array<std::uint64_t> keys(positions.size());
  std::ranges::transform(positions, keys.begin(), [&](const Vec3& p) {
    return (cell(p.x) * 0xD6E8'FEB8'6659'FD93U) + (cell(p.y) * 0xA076'1D64'78BD'642FU) + cell(p.z);
  });
  return first_equal_keys(keys);
}

class NearWeld {
 public:
  NearWeld(Positions positions, double distance, std::span<const std::uint32_t> classes)
      : positions_(positions),
        distance_(distance),
        classes_(classes),
        into_(first_in_hashed_cell(positions, cells_per_unit(kCellSize))),
        doubtful_(positions.size(), 0) {}

  /// Leaves each position within the distance of its group's leader. Doubts the groups that share
  /// a cell or may come within the distance of its wall, and returns their leaders.
  Numbers form_groups() {
    const Positions positions = positions_;
    const std::span<std::uint32_t> into = into_;
    Numbers leaders(into.size());
    std::size_t count = 0;
    double furthest = 0;
    for (std::uint32_t i = 0; i < into.size(); ++i) {
      ARRIS_PREFETCH(&positions[into[std::min(i + kAhead, into.size() - 1)]]);
      const double apart = squared_length(positions[i] - positions[into[i]]);
      if (apart > distance_ * distance_ || (!classes_.empty() && classes_[i] != classes_[into[i]]))
          [[unlikely]] {
        doubtful_[i] = doubtful_[std::exchange(into[i], i)] = 1;
      }
      furthest = std::max(furthest, apart);
      leaders[count] = i;
      count += into[i] == i ? 1 : 0;
    }
    may_move_ = furthest > 0;
    const double cells = cells_per_unit(kCellSize);
    std::size_t doubted = 0;
    for (const std::uint32_t leader : std::span(leaders).first(count)) {
      leaders[doubted] = leader;
      const bool is_near = is_near_wall(cells * positions[leader], kWallReach / kCellSize);
      doubted += doubtful_[leader] |= static_cast<std::uint8_t>(is_near);
    }
    leaders.resize(doubted);
    return leaders;
  }

  /// Says whether any are still doubted.
  bool clear_lone_groups(Numbers leaders, const Context& context) {
    Array<Vec3> places(leaders.size());
    const double cells = cells_per_unit(kFineCellSize);
    for (std::size_t n = 0; n < leaders.size(); ++n) {
      ARRIS_PREFETCH(&positions_[leaders[std::min(n + (kAhead / 4), leaders.size() - 1)]]);
      places[n] = cells * positions_[leaders[n]];
    }
    // A coordinate is near a wall in at most one of these grids, so one of them has each leader
    // well inside a cell. Where one clears few, the leaders are crowded and a tree must decide.
    for (int grid = 0; grid < kFineGrids && leaders.size() > kFewLeaders; ++grid) {
      if (const std::size_t cleared = clear_in_fine_grid(leaders, places);
          cleared <= leaders.size() / 8) {
        break;
      }
    }
    places = Array<Vec3>();
    clear_by_tree(leaders, context);
    return std::ranges::any_of(leaders, [&](std::uint32_t i) { return doubtful_[i] != 0; });
  }

  WeldTargets take_groups() { return {.into = std::move(into_), .may_move = may_move_}; }

  WeldTargets settle_the_rest() {
    Numbers rest(into_.size());
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < into_.size(); ++i) {
      rest[count] = i;
      count += doubtful_[into_[i]];
    }
    rest.resize(count);
    const std::size_t kept_as_one = weld_one_by_one(positions_, rest, distance_, into_);
    std::size_t kept = 0;
    if (!classes_.empty()) {
      const auto class_of = [&](std::uint32_t i) { return classes_[i]; };
      std::ranges::sort(rest, {}, [&](std::uint32_t i) { return std::pair(class_of(i), i); });
      for (auto run = rest.begin(); run != rest.end();) {
        const auto end = std::ranges::upper_bound(run, rest.end(), class_of(*run), {}, class_of);
        kept += weld_one_by_one(positions_, {std::exchange(run, end), end}, distance_, into_);
      }
    }
    return {std::move(into_), std::max(kept, kept_as_one) - kept_as_one};
  }

 private:
  static constexpr std::size_t kAhead = 128;
  static constexpr int kFineGrids = 4;
  static constexpr std::size_t kFewLeaders = 16;
  // These are multiples of the distance. Groups whose leaders are three apart cannot touch, and
  // nor can those in two cells if either leader is two from the walls.
  static constexpr double kCellSize = 96;
  static constexpr double kFineCellSize = 25;
  static constexpr double kReach = 3.001;
  static constexpr double kWallReach = 2.001;

  [[nodiscard]] double cells_per_unit(double cell_size) const {
    return std::min(1 / (cell_size * distance_), std::numeric_limits<double>::max());
  }

  /// The place and the reach are in cells. Far out, too few digits are left to tell.
  static bool is_near_wall(Vec3 place, double reach) {
    const auto off_center = [](double cells) {
      return std::abs(cells - ((cells + kRound) - kRound));
    };
    const double furthest =
        std::max({off_center(place.x), off_center(place.y), off_center(place.z)});
    return !(squared_length(place) < 0x1p64) || furthest >= 0.5 - (1.01 * reach);
  }

  /// Clears, and takes off both lists, each leader whose place is alone in its cell and far from
  /// the walls. The other places move on, for the next grid. Returns how many go.
  std::size_t clear_in_fine_grid(Numbers& leaders, Array<Vec3>& places) {
    const Numbers first = first_in_hashed_cell(places, 1);
    Array<std::uint8_t> stays(leaders.size());
    for (std::uint32_t n = 0; n < leaders.size(); ++n) {
      stays[first[n]] = stays[n] =
          first[n] != n || is_near_wall(places[n], kReach / kFineCellSize) ? 1 : 0;
    }
    std::size_t left = 0;
    for (std::size_t n = 0; n < stays.size(); ++n) {
      doubtful_[leaders[n]] = stays[n];
      leaders[left] = leaders[n];
      places[left] = places[n] + Vec3{1, 1, 1} / kFineGrids;
      left += stays[n];
    }
    leaders.resize(left);
    places.resize(left);
    return stays.size() - left;
  }

  void clear_by_tree(std::span<const std::uint32_t> leaders, const Context& context) {
    // So few would be one leaf of a tree.
    if (leaders.size() <= kFewLeaders) {
      const double reach = kReach * distance_;
      for (const std::uint32_t leader : leaders) {
        const auto is_near = [&](std::uint32_t other) {
          return squared_length(positions_[other] - positions_[leader]) <= reach * reach;
        };
        doubtful_[leader] = std::ranges::count_if(leaders, is_near) < 2 ? 0 : 1;
      }
      return;
    }
    const PointTree tree(positions_, leaders);
    parallel_for(context, leaders.size(), [&](std::size_t begin, std::size_t end) {
      for (const std::uint32_t leader : leaders.subspan(begin, end - begin)) {
        int found = 0;
        tree.near(positions_[leader], kReach * distance_,
                  [&](std::uint32_t /*member*/) { return ++found < 2; });
        doubtful_[leader] = found < 2 ? 0 : 1;
      }
    });
  }

  Positions positions_;
  double distance_;
  std::span<const std::uint32_t> classes_;
  Numbers into_;
  Array<std::uint8_t> doubtful_;
  bool may_move_ = false;
};

}  // namespace

absl::StatusOr<WeldTargets> weld_targets(Positions positions, double distance,
                                         std::span<const std::uint32_t> classes,
                                         const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (distance == 0) {
    WeldTargets targets{.into = first_equal_positions(positions), .may_move = false};
    part_classes(targets, classes);
    return targets;
  }
  NearWeld weld(positions, distance, classes);
  Numbers doubted = weld.form_groups();
  ARRIS_TRY(context.checkpoint(0.2));
  const bool has_doubts = weld.clear_lone_groups(std::move(doubted), context);
  ARRIS_TRY(context.checkpoint(0.4));
  return has_doubts ? weld.settle_the_rest() : weld.take_groups();
}

}  // namespace arris::detail
