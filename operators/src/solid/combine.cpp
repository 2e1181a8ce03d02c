// Cuts and classifies exactly, and then rounds. That can make faces cross anew, so the result is
// searched again. Round after round, what is at fault is swollen a little, rid of its slivers, and
// cut again. Snapping to a grid instead makes new faces that touch, and takes more rounds in
// floats.

#include "solid/combine.h"

#include <arris/equal_positions.h>
#include <arris/tiny_faces.h>

#include <algorithm>

#include "solid/classify.h"
#include "solid/debris.h"
#include "solid/slivers.h"
#include "solid/swell.h"
#include "solid/touching.h"

namespace arris::solid {
namespace {

void sort_by_source(Soup& soup) {
  if (std::ranges::is_sorted(soup.origins, {}, &Origin::source)) {
    return;
  }
  std::vector<std::pair<std::uint32_t, std::uint32_t>> order(soup.size());
  for (std::uint32_t t = 0; t < soup.size(); ++t) {
    order[t] = {soup.origins[t].source, t};
  }
  std::ranges::sort(order);
  Soup sorted{std::move(soup.positions), {}, {}};
  for (const auto& [source, t] : order) {
    sorted.add(soup.triangles[t], soup.origins[t]);
  }
  soup = std::move(sorted);
}

double size_of(const std::array<Vec3, 3>& corners) {
  Bounds box;
  for (const Vec3 corner : corners) {
    box.add(corner);
  }
  return box.diagonal();
}

class Combiner {
 public:
  Combiner(Soup& soup, const CombineOptions& options, const Context& context)
      : soup_(soup), options_(options), context_(context), changed_(soup.positions.size()) {
    int exponent = 0;
    std::frexp(reach_of(bounds_of(soup)), &exponent);
    last_place_ = std::ldexp(1, exponent - (options.in_floats ? 24 : 53));
  }

  absl::StatusOr<Outcome> run() && {
    ARRIS_TRY(cut_input());
    for (bool is_done = false; !is_done; ++round_) {
      const double share = 1 - (0.3 / (round_ + 1));
      ARRIS_ASSIGN(is_done, mend(context_.part(share, share)));
    }
    sort_by_source(soup_);
    return outcome_;
  }

 private:
  static constexpr int kMostRounds = 60;

  struct State {
    Soup soup;
    PointFlags is_at_fault;
    std::size_t faults = SIZE_MAX / 4;
  };

  absl::Status cut_input() {
    Array<std::uint32_t> groups(options_.is_clean ? soup_.size() : 0);
    std::ranges::transform(std::span(soup_.origins).first(groups.size()), groups.begin(),
                           &Origin::operand);
    ARRIS_ASSIGN(const Survey input, survey(soup_, options_.rule, std::move(groups),
                                            options_.max_faces, context_.part(0, 0.4)));
    outcome_.crossings = input.meetings.size();
    outcome_.has_open_other = std::ranges::any_of(
        input.border, [&](std::uint32_t side) { return soup_.origins[side / 3].operand > 0; });
    ARRIS_ASSIGN(outcome_.inverted_share, cut(input, options_.rule, context_.part(0.4, 0.7)));
    for (Origin& origin : soup_.origins) {
      origin.operand = 0;
    }
    if (options_.is_strict) {
      measure_tiny_size();
    }
    return absl::OkStatus();
  }

  /// Returns the inverted share.
  absl::StatusOr<double> cut(const Survey& found, const Rule& rule, const Context& context) {
    ARRIS_ASSIGN(Arrangement arrangement,
                 arrange(soup_, found, options_.max_faces, context.part(0, 0.6)));
    ARRIS_ASSIGN(Kept kept,
                 classify(soup_, found, std::move(arrangement), rule, context.part(0.6, 1)));
    soup_ = std::move(kept.soup);
    take_new_points();
    return kept.inverted_share;
  }

  void take_new_points() {
    const std::size_t first = changed_.size();
    if (first < soup_.positions.size()) {
      changed_.resize(soup_.positions.size(), 1);
      round_and_join();
      remove_slivers(
          soup_,
          [&](std::uint32_t t) {
            return std::ranges::max(soup_.triangles[t]) >= first ? last_place_ : -1;
          },
          changed_);
    }
  }

  void round_and_join() {
    for (std::size_t point = 0; point < changed_.size() && options_.in_floats; ++point) {
      soup_.positions[point] = soup_.positions[point].rounded_to_floats();
    }
    const Array<std::uint32_t> first =
        first_equal_positions(std::span<const Vec3>(soup_.positions));
    for (std::size_t point = 0; point < first.size(); ++point) {
      changed_[first[point]] |= changed_[point];
    }
    replace_points(soup_, first);
  }

  void measure_tiny_size() {
    tiny_size_ = 1.01 * kTinyFaceSize * bounds_of(soup_).diagonal();
    std::size_t small = 0;
    for (std::uint32_t t = 0; t < soup_.size(); ++t) {
      small +=
          !has_any(soup_.triangles[t], changed_) && size_of(soup_.corners(t)) < tiny_size_ ? 1 : 0;
    }
    tiny_size_ = is_spread_out(small, soup_.size()) ? 0 : tiny_size_;
  }

  /// How far a triangle that `is_strict` forbids may be moved to remove it; negative for any other.
  [[nodiscard]] double strict_tolerance(std::uint32_t t) const {
    if (!options_.is_strict) {
      return -1;
    }
    const std::array<Vec3, 3> corners = soup_.corners(t);
    if (size_of(corners) < tiny_size_) {
      return tiny_size_;
    }
    return is_flat(corners) ? std::max(last_place_, width_of(corners)) : -1;
  }

  /// Says whether this is the end: nothing was left to mend, or the rounds have run out.
  absl::StatusOr<bool> mend(const Context& context) {
    if (options_.is_strict &&
        remove_slivers(soup_, [&](std::uint32_t t) { return strict_tolerance(t); }, changed_)) {
      has_moved_ = true;
    }
    Array<std::uint32_t> groups(soup_.size());
    std::ranges::transform(soup_.triangles, groups.begin(), [&](const CornerTriple& triangle) {
      return has_any(triangle, changed_) ? TriangleTree::kNoGroup : 0;
    });
    Debris debris;
    ARRIS_ASSIGN(const Survey found, survey(soup_, {}, std::move(groups), options_.max_faces,
                                            context, [&](const SideRings& rings) {
                                              debris = find_debris(soup_, rings, debris_limits());
                                            }));
    flag_only_faults(found);
    if (round_ == kMostRounds) {
      // Sheets may still touch.
      outcome_.faults = std::max<std::size_t>(outcome_.faults, options_.is_strict ? 1 : 0);
      return true;
    }
    const bool was_loosened = std::exchange(is_loosened_, false);
    if (outcome_.faults > 0 && !was_loosened) {
      loosen();
    } else if (std::exchange(has_moved_, false) || outcome_.faults > 0) {
      // Even with no crossing, a small part may have turned inside out.
      ARRIS_TRY(cut(found, {}, context));
    } else if (options_.is_strict && part_touching_sheets(soup_, found.rings, parting_distance())) {
      outcome_.slack = std::max(outcome_.slack, parting_distance());
      take_new_points();
      is_loosened_ = has_moved_ = true;
      best_ = {};
    } else {
      outcome_.parts_dropped = debris.parts;
      soup_.keep([&](std::uint32_t t) { return !debris.has_triangle[t]; });
      return true;
    }
    return false;
  }

  [[nodiscard]] DebrisLimits debris_limits() const {
    constexpr double kSpeck = 1e-3;
    return options_.is_strict ? DebrisLimits{2 * last_place_, kTinyFaceSize, kSpeck}
                              : DebrisLimits{std::max(16 * last_place_, outcome_.slack)};
  }

  [[nodiscard]] double parting_distance() const {
    return last_place_ * (options_.in_floats ? 64 : 0x1p24);
  }

  void flag_only_faults(const Survey& found) {
    std::vector<bool> crosses(soup_.size());
    for (const TriangleTree::Meeting& meeting : found.meetings) {
      crosses[meeting.triangles[0]] = crosses[meeting.triangles[1]] = true;
    }
    std::ranges::fill(changed_, 0);
    outcome_.faults = 0;
    for (std::uint32_t t = 0; t < soup_.size(); ++t) {
      if ((crosses[t] || found.tree.facing(t).sign == 0 || strict_tolerance(t) >= 0) &&
          !Rule().is_sheet(soup_.origins[t])) {
        flag_all(soup_.triangles[t], changed_);
        ++outcome_.faults;
      }
    }
  }

  /// Faults can breed, so a try that went badly is taken back.
  void loosen() {
    if (outcome_.faults > (2 * best_.faults) + 10) {
      soup_ = best_.soup;
      changed_ = best_.is_at_fault;
    } else if (outcome_.faults < best_.faults) {
      best_ = {soup_, changed_, outcome_.faults};
    }
    // Floats have no room for it to grow: a tiny face is only some hundred last places across.
    const double tolerance = std::ldexp(
        last_place_, options_.in_floats ? 4 + (tries_ % 3) : std::min(6 + (2 * tries_), 28));
    outcome_.slack = std::max(outcome_.slack, tolerance);
    swell(soup_, changed_, 3 * last_place_, tolerance / 2, static_cast<std::uint32_t>(tries_++));
    round_and_join();
    const PointFlags is_at_fault = changed_;
    const auto if_beside_fault = [&](std::uint32_t t) {
      const auto [a, b, c] = soup_.triangles[t];
      return is_at_fault[a] + is_at_fault[b] + is_at_fault[c] >= 2 ? tolerance : -1;
    };
    remove_slivers(soup_, if_beside_fault, changed_);
    is_loosened_ = has_moved_ = true;
  }

  Soup& soup_;
  const CombineOptions& options_;
  const Context& context_;
  Outcome outcome_;
  /// The points whose triangles may cross others.
  PointFlags changed_;
  /// The spacing of the numbers at the largest coordinate.
  double last_place_ = 0;
  double tiny_size_ = 0;
  State best_;
  int round_ = 0;
  int tries_ = 0;
  /// Since the last search for faults, and since the last cut.
  bool is_loosened_ = false;
  bool has_moved_ = false;
};

}  // namespace

bool is_flat(const std::array<Vec3, 3>& corners) {
  const auto& [a, b, c] = corners;
  // The margin covers another order of sums.
  return has_no_area(length(cross(b - a, c - a)) / 2.1, size_of(corners));
}

absl::StatusOr<Outcome> combine(Soup& soup, const CombineOptions& options, const Context& context) {
  return Combiner(soup, options, context).run();
}

}  // namespace arris::solid
