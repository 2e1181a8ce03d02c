#include "uv/charts/merge.h"

#include <absl/container/flat_hash_set.h>

#include <map>
#include <queue>

#include "uv/charts/joint.h"

namespace arris::uv {
namespace {

/// Tries pairs in rounds, those with the longest seam for their size first. A round depends only on
/// the ones before it, so the threads change nothing.
class Merger {
 public:
  Merger(const Surface& surface, std::vector<Chart> charts, const Limits& limits)
      : work_{.surface = surface, .limits = limits, .charts = std::move(charts)},
        areas_(work_.charts.size()),
        versions_(work_.charts.size()) {
    // The stretch round a cone grows with the square of its defect. At 1.03, a cube's corner is
    // one.
    work_.widest_defect = kFlat + (8 * std::sqrt(limits.stretch - 1));
    work_.homes.resize(surface.triangles.size());
    work_.is_refused.resize(3 * surface.triangles.size());
    for (std::uint32_t chart = 0; chart < work_.charts.size(); ++chart) {
      settle(chart, 0);
    }
    for (std::uint32_t chart = 0; chart < work_.charts.size(); ++chart) {
      queue_pairs(chart, [&](std::uint32_t other) { return other <= chart; });
    }
  }

  absl::StatusOr<std::vector<Chart>> run(const Context& context) && {
    // Scores fall from about 1 toward 0, and trials grow dearer as they do.
    double done = 0;
    while (!queue_.empty()) {
      const std::vector<Pair> round = take_round();
      std::vector<std::size_t> sizes;
      sizes.reserve(round.size());
      for (const Pair& pair : round) {
        sizes.push_back(work_.charts[pair.charts[0]].size() + work_.charts[pair.charts[1]].size());
        done = std::max(done, 1 - std::sqrt(round[0].score));
      }
      std::vector<JoinOutcome> outcomes(round.size());
      for_each_job(context, sizes, [&](std::size_t n) {
        outcomes[n] = try_join(work_, round[n].charts[0], round[n].charts[1]);
      });
      ARRIS_TRY(context.checkpoint(done));
      for (std::size_t n = 0; n < round.size(); ++n) {
        commit(round[n], std::move(outcomes[n]));
      }
    }
    std::erase_if(work_.charts, [](const Chart& chart) { return chart.size() == 0; });
    return std::move(work_.charts);
  }

 private:
  struct Pair {
    double score;
    /// The larger first.
    std::array<std::uint32_t, 2> charts;
    std::array<std::uint32_t, 2> versions;

    friend auto operator<=>(const Pair&, const Pair&) = default;
  };

  /// Notes where a chart's triangles are, from a position on.
  void settle(std::uint32_t chart, std::uint32_t from) {
    const std::vector<std::uint32_t>& triangles = work_.charts[chart].triangles;
    for (std::uint32_t n = from; n < triangles.size(); ++n) {
      work_.homes[triangles[n]] = {chart, n};
      areas_[chart] += work_.surface.shapes[triangles[n]].area;
    }
  }

  template <class IsWanted>
  void queue_pairs(std::uint32_t chart, const IsWanted& is_wanted) {
    std::map<std::uint32_t, double> shared;
    for (const std::uint32_t own : work_.charts[chart].border) {
      const std::uint32_t side = work_.charts[chart].surface_side(own);
      const std::uint32_t other = work_.surface.across(side);
      if (other != kNone && !work_.is_refused[side] && is_wanted(work_.homes[other / 3].chart)) {
        shared[work_.homes[other / 3].chart] += work_.surface.side_length(side);
      }
    }
    for (const auto& [other, seam] : shared) {
      const bool is_larger = work_.charts[chart].size() >= work_.charts[other].size();
      const std::uint32_t a = is_larger ? chart : other;
      const std::uint32_t b = is_larger ? other : chart;
      queue_.push({seam / std::sqrt(areas_[a] + areas_[b]), {a, b}, {versions_[a], versions_[b]}});
    }
  }

  [[nodiscard]] bool is_current(const Pair& pair) const {
    return pair.versions == std::array{versions_[pair.charts[0]], versions_[pair.charts[1]]};
  }

  /// The best pairs that have no chart in common.
  std::vector<Pair> take_round() {
    constexpr double kWorstShare = 0.7;
    constexpr std::size_t kFewestPairs = 8;
    std::vector<Pair> round;
    std::vector<Pair> put_off;
    absl::flat_hash_set<std::uint32_t> busy;
    for (; !queue_.empty() && put_off.size() < 4 * (round.size() + kFewestPairs); queue_.pop()) {
      const Pair& pair = queue_.top();
      if (round.size() >= kFewestPairs && pair.score < kWorstShare * round[0].score) {
        break;
      }
      if (!is_current(pair)) {
        continue;
      }
      if (busy.contains(pair.charts[0]) || busy.contains(pair.charts[1])) {
        put_off.push_back(pair);
      } else {
        round.push_back(pair);
        busy.insert(pair.charts.begin(), pair.charts.end());
      }
    }
    std::ranges::for_each(put_off, [&](const Pair& pair) { queue_.push(pair); });
    return round;
  }

  void commit(const Pair& pair, JoinOutcome outcome) {
    const std::uint32_t larger = pair.charts[0];
    const std::uint32_t smaller = pair.charts[1];
    if (!outcome.joined) {
      for (const std::uint32_t side : outcome.sides) {
        work_.is_refused[side] = true;
        work_.is_refused[work_.surface.across(side)] = true;
      }
      queue_pairs(smaller, [&](std::uint32_t other) { return other == larger; });
      return;
    }
    const std::uint32_t old_size = work_.charts[larger].size();
    work_.charts[smaller] = {};
    work_.charts[larger] = *std::move(outcome.joined);
    ++versions_[larger];
    ++versions_[smaller];
    settle(larger, old_size);
    queue_pairs(larger, [](std::uint32_t /*other*/) { return true; });
  }

  Patchwork work_;
  std::vector<double> areas_;
  std::vector<std::uint32_t> versions_;
  std::priority_queue<Pair> queue_;
};

}  // namespace

absl::StatusOr<std::vector<Chart>> merge_charts(const Surface& surface, std::vector<Chart> charts,
                                                const Limits& limits, const Context& context) {
  return Merger(surface, std::move(charts), limits).run(context);
}

}  // namespace arris::uv
