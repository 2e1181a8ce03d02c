#include <arris/parallel.h>

#include <algorithm>
#include <numeric>

#include "remodel/error_bound.h"
#include "remodel/surface_cover.h"

namespace arris::remodel {

ErrorBound::ErrorBound(const TriangleTable& table, double limit)
    : table_(table),
      source_(static_cast<const LinkedTriangles&>(table)),
      limit_(limit),
      first_sample_(table.triangles.size(), kNothing),
      samples_(table.nodes.size()) {
  for (std::uint32_t node = 0; node < table.nodes.size(); ++node) {
    samples_[node] = {table.nodes[node].position,
                      std::exchange(first_sample_[table.nodes[node].corner / 4], node)};
  }
}

bool ErrorBound::hand_on(std::span<const RingTriangle> ring, std::array<std::uint32_t, 2> sides,
                         Vec3 tip, bool checks_tip, Scratch& scratch) {
  // What lies between the samples may be a little further, and undoing costs more than it gains.
  constexpr double kShare = 0.8;
  const double distance = kShare * limit_;
  auto& handed = scratch.handed;
  handed.clear();
  const auto take = [&](std::uint32_t triangle) {
    if (const std::uint32_t sample = first_sample_[triangle]; sample != kNothing) {
      ARRIS_PREFETCH(&samples_[handed.emplace_back(sample, triangle).first]);
    }
  };
  for (const std::uint32_t side : sides) {
    if (side != kNothing) {
      take(side / 4);
    }
  }
  for (const RingTriangle& triangle : ring) {
    if (triangle.tip != tip) {
      take(triangle.number);
    }
  }
  scratch.prisms.set(ring, tip, distance);
  // The lists are walked side by side, so that none waits for memory.
  for (std::size_t n = 0; n < handed.size(); ++n) {
    const auto [place, next] = samples_[handed[n].first];
    if (next != kNothing) {
      ARRIS_PREFETCH(&samples_[handed.emplace_back(next, 0).first]);
    }
    const auto holds = [&, at = place](const RingTriangle& triangle) {
      return Reach({tip, triangle.left, triangle.right}, distance).holds(at);
    };
    const std::optional<std::size_t> over = scratch.prisms.find(place);
    const std::size_t found = over ? *over : std::ranges::find_if(ring, holds) - ring.begin();
    if (found == ring.size()) {
      return false;
    }
    handed[n].second = ring[found].number;
  }
  if (!scratch.cover) {
    scratch.cover.emplace(distance);
  }
  if (checks_tip && !scratch.cover->covers(source_, tip, sides[0] / 4)) {
    return false;
  }
  for (const RingTriangle& triangle : ring) {
    first_sample_[triangle.number] =
        triangle.tip != tip ? kNothing : first_sample_[triangle.number];
  }
  for (const auto& [sample, triangle] : handed) {
    samples_[sample].next = std::exchange(first_sample_[triangle], sample);
  }
  return true;
}

namespace {

/// The triangles of both surfaces that are still to be checked, and what the checks have rested on.
class Audit {
 public:
  Audit(const LinkedTriangles& source, const TriangleTable& table, CollapseLog& log, double limit)
      : under_nodes(source.nodes.size()),
        under_triangles(source.triangles.size()),
        is_in_reach(source.nodes.size(), 0),
        source_(source),
        table_(table),
        log_(log),
        limit_(limit) {
    std::iota(under_triangles.begin(), under_triangles.end(), 0);
  }

  void run(const Context& context) {
    Array<std::uint32_t> old_ones(source_.triangles.size());
    std::iota(old_ones.begin(), old_ones.end(), 0);
    Array<std::uint32_t> new_ones = old_ones;
    while (!new_ones.empty()) {
      std::erase_if(old_ones, [&](std::uint32_t f) { return log_.last_change(f) == kNothing; });
      std::erase_if(new_ones, [&](std::uint32_t f) {
        return log_.last_change(f) == kNothing || table_.triangles[f].weight == 0;
      });
      const std::size_t first = findings_.size();
      check(old_ones, &Audit::check_old, 4096, context);
      check(new_ones, &Audit::check_new, 64, context);
      std::vector<std::uint32_t> changed;
      old_ones.clear();
      is_in_reach.clear();
      for (const Findings& found : std::span(findings_).subspan(first)) {
        std::ranges::for_each(found.culprits,
                              [&](std::uint32_t collapse) { log_.undo(collapse, changed); });
        old_ones.insert(old_ones.end(), found.failed.begin(), found.failed.end());
      }
      std::erase_if(findings_, [](const Findings& found) { return found.covers.empty(); });
      new_ones = list_once(changed);
      withdraw_covers(changed, old_ones);
      old_ones = list_once(old_ones);
    }
  }

  /// Where to start on the other surface: per old node a new triangle, and per new triangle an old.
  Array<std::uint32_t> under_nodes;
  Array<std::uint32_t> under_triangles;
  /// Per old node, whether that triangle is known to reach it. Empty once anything is undone.
  Array<std::uint8_t> is_in_reach;

 private:
  struct Findings {
    /// An old triangle, and a new one that covers some of it.
    std::vector<std::array<std::uint32_t, 2>> covers;
    std::vector<std::uint32_t> failed;
    std::vector<std::uint32_t> culprits;
  };

  static Array<std::uint32_t> list_once(std::span<const std::uint32_t> numbers) {
    Array<std::uint32_t> list(numbers.begin(), numbers.end());
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
    return list;
  }

  void check(std::span<const std::uint32_t> triangles,
             void (Audit::*one)(std::uint32_t, SurfaceCover&, Findings&) const, std::size_t block,
             const Context& context) {
    const std::size_t first = findings_.size();
    findings_.resize(first + (triangles.size() / block) + 1);
    parallel_for(
        context, triangles.size(),
        [&](std::size_t begin, std::size_t end) {
          SurfaceCover cover(limit_);
          for (const std::uint32_t f : triangles.subspan(begin, end - begin)) {
            (this->*one)(f, cover, findings_[first + (begin / block)]);
          }
        },
        block);
  }

  void check_old(std::uint32_t f, SurfaceCover& cover, Findings& found) const {
    const auto [a, b, c] = source_.triangles[f].nodes;
    const std::uint32_t start = under_nodes[under_nodes[b] == under_nodes[c] ? b : a];
    if (!is_in_reach.empty() && under_nodes[a] == under_nodes[b] &&
        under_nodes[b] == under_nodes[c] &&
        (is_in_reach[a] & is_in_reach[b] & is_in_reach[c]) != 0) {
      found.covers.push_back({f, start});
    } else if (cover.covers(table_, source_.corners_of(f), start) ||
               cover.covers(table_, source_.corners_of(f), log_.heir_of(f))) {
      std::ranges::for_each(cover.used(),
                            [&](std::uint32_t over) { found.covers.push_back({f, over}); });
    } else {
      const std::uint32_t there = log_.last_change(cover.last_tried());
      found.culprits.push_back(there != kNothing ? there : log_.last_change(f));
      found.failed.push_back(f);
    }
  }

  void check_new(std::uint32_t f, SurfaceCover& cover, Findings& found) const {
    if (!cover.covers(source_, table_.corners_of(f), under_triangles[f]) &&
        !cover.covers(source_, table_.corners_of(f), f)) {
      found.culprits.push_back(log_.last_change(f));
    }
  }

  void withdraw_covers(std::span<const std::uint32_t> changed, Array<std::uint32_t>& uncovered) {
    std::vector<bool> is_changed(table_.triangles.size());
    std::ranges::for_each(changed, [&](std::uint32_t f) { is_changed[f] = true; });
    for (Findings& found : findings_) {
      std::erase_if(found.covers, [&](const std::array<std::uint32_t, 2>& cover) {
        if (is_changed[cover[1]]) {
          uncovered.push_back(cover[0]);
        }
        return is_changed[cover[1]];
      });
    }
  }

  const LinkedTriangles& source_;
  const TriangleTable& table_;
  CollapseLog& log_;
  double limit_;
  std::vector<Findings> findings_;
};

}  // namespace

void ErrorBound::enforce(CollapseLog& log, const Context& context) const {
  Audit audit(source_, table_, log, limit_);
  parallel_for(context, table_.triangles.size(), [&](std::size_t begin, std::size_t end) {
    for (auto f = static_cast<std::uint32_t>(begin); f < end; ++f) {
      if (table_.triangles[f].weight == 0) {
        continue;
      }
      const auto [a, b, c] = table_.corners_of(f);
      const Reach reach({a, b, c}, limit_);
      double nearest = Bounds::kInfinity;
      for (std::uint32_t sample = first_sample_[f]; sample != kNothing;
           sample = samples_[sample].next) {
        audit.under_nodes[sample] = f;
        audit.is_in_reach[sample] = reach.holds(samples_[sample].position) ? 1 : 0;
        if (const double apart = squared_length(samples_[sample].position - ((a + b + c) / 3));
            apart < nearest) {
          nearest = apart;
          audit.under_triangles[f] = source_.nodes[sample].corner / 4;
        }
      }
    }
  });
  audit.run(context);
}

}  // namespace arris::remodel
