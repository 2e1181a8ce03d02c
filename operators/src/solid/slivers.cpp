#include "solid/slivers.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <numeric>

namespace arris::solid {
namespace {

class SliverPass {
 public:
  SliverPass(Soup& soup, PointFlags& changed) : soup_(soup), changed_(changed) {}

  bool run(const std::function<double(std::uint32_t)>& tolerance) {
    for (std::uint32_t t = 0; t < soup_.size(); ++t) {
      if (const double most = tolerance(t); most >= 0 && width_of(soup_.corners(t)) <= most) {
        std::array sides = {3 * t, (3 * t) + 1, (3 * t) + 2};
        std::ranges::sort(sides, {},
                          [&](std::uint32_t side) { return std::pair(length_of(side), side); });
        const bool is_needle = length_of(sides[0]) <= 2 * most;
        (is_needle ? needles_ : caps_).push_back(sides[is_needle ? 0 : 2]);
      }
    }
    if (needles_.empty() && caps_.empty()) {
      return false;
    }
    const std::uint32_t count = soup_.size();
    flip_caps();
    const bool has_changed = soup_.size() > count || !needles_.empty();
    replace_points(soup_, merge_needles());
    return has_changed;
  }

 private:
  using Ends = std::pair<std::uint32_t, std::uint32_t>;

  [[nodiscard]] double length_of(std::uint32_t side) const {
    return length(soup_.positions[soup_.head(side)] - soup_.positions[soup_.tail(side)]);
  }
  [[nodiscard]] Ends ends_of(std::uint32_t side) const {
    return std::minmax({soup_.tail(side), soup_.head(side)});
  }

  /// Returns each point's stand-in.
  std::vector<std::uint32_t> merge_needles() {
    std::erase_if(needles_, [&](std::uint32_t side) { return is_flipped_[side / 3]; });
    std::ranges::sort(needles_, {},
                      [&](std::uint32_t side) { return std::pair(length_of(side), side); });
    std::vector<std::uint32_t> stand_ins(soup_.positions.size());
    std::iota(stand_ins.begin(), stand_ins.end(), 0);
    std::vector<bool> is_target(stand_ins.size());
    for (const std::uint32_t side : needles_) {
      const auto [older, newer] = ends_of(side);
      if (stand_ins[older] == older && stand_ins[newer] == newer && !is_target[newer]) {
        stand_ins[newer] = older;
        is_target[older] = true;
        changed_[older] = 1;
      }
    }
    return stand_ins;
  }

  /// Whether splitting a side at the tip shortens the edges or widens the triangles;
  /// otherwise two slivers would trade places for ever.
  [[nodiscard]] bool improves(std::uint32_t side, std::uint32_t cap) const {
    const Vec3 tip = soup_.positions[soup_.apex(cap)];
    const Vec3 a = soup_.positions[soup_.tail(side)];
    const Vec3 b = soup_.positions[soup_.head(side)];
    const Vec3 c = soup_.positions[soup_.apex(side)];
    return length(c - tip) < length(b - a) ||
           std::min(width_of({a, tip, c}), width_of({tip, b, c})) > width_of({a, b, tip});
  }

  /// A cap that is split at its own tip repeats a point, and so goes.
  void flip_caps() {
    is_flipped_.resize(soup_.size());
    absl::flat_hash_map<Ends, absl::InlinedVector<std::uint32_t, 2>> along;
    PointFlags is_end(soup_.positions.size());
    for (const std::uint32_t side : caps_) {
      along.try_emplace(ends_of(side));
      is_end[soup_.tail(side)] = is_end[soup_.head(side)] = 1;
    }
    for (std::uint32_t side = 0; side < 3 * soup_.size(); ++side) {
      if (is_end[soup_.tail(side)] != 0 && is_end[soup_.head(side)] != 0) {
        if (const auto found = along.find(ends_of(side)); found != along.end()) {
          found->second.push_back(side);
        }
      }
    }
    std::ranges::sort(caps_, {},
                      [&](std::uint32_t side) { return std::pair(-length_of(side), side); });
    for (const std::uint32_t cap : caps_) {
      const auto is_ready = [&](std::uint32_t side) {
        return !is_flipped_[side / 3] &&
               (soup_.apex(side) == soup_.apex(cap) || improves(side, cap));
      };
      if (is_flipped_[cap / 3] || !std::ranges::all_of(along.at(ends_of(cap)), is_ready)) {
        continue;
      }
      const std::uint32_t tip = soup_.apex(cap);
      for (const std::uint32_t side : along.at(ends_of(cap))) {
        flag_all(soup_.triangles[side / 3], changed_);
        is_flipped_[side / 3] = true;
        soup_.split(side, tip);
      }
    }
  }

  Soup& soup_;
  PointFlags& changed_;
  /// Their shortest sides, and their longest.
  std::vector<std::uint32_t> needles_;
  std::vector<std::uint32_t> caps_;
  std::vector<bool> is_flipped_;
};

}  // namespace

double width_of(const std::array<Vec3, 3>& corners) {
  const auto& [a, b, c] = corners;
  const double longest =
      std::max({squared_length(b - a), squared_length(c - b), squared_length(a - c)});
  return longest > 0 ? length(cross(b - a, c - a)) / std::sqrt(longest) : 0;
}

bool remove_slivers(Soup& soup, const std::function<double(std::uint32_t)>& tolerance,
                    PointFlags& changed) {
  constexpr int kMostPasses = 16;
  int passes = 0;
  while (passes < kMostPasses && SliverPass(soup, changed).run(tolerance)) {
    ++passes;
  }
  return passes > 0;
}

}  // namespace arris::solid
