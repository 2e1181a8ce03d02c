#include "repair/rims.h"

#include <absl/container/flat_hash_map.h>
#include <arris/measure.h>
#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace arris::detail {
namespace {

/// Open borders that form closed runs.
class BorderGraph {
 public:
  explicit BorderGraph(RawMesh raw) : raw_(raw) {}

  void add_run(const std::vector<HalfEdge>& run) {
    const std::size_t first = ends_.size();
    for (const HalfEdge h : run) {
      arriving_[raw_.point(twin(h.index()))].push_back(ends_.size());
      ends_.push_back({raw_.point(h.index()), raw_.point(twin(h.index()))});
      along_fan_.push_back(ends_.size());
    }
    along_fan_.back() = first;
  }

  void add_rims(std::vector<Rim>& rims) const {
    std::vector<std::size_t> over_gap = along_fan_;
    boost::disjoint_sets_with_storage<> webs(ends_.size());
    for (const auto& [point, borders] : arriving_) {
      pair_over_gaps(borders, over_gap);
      for (const std::size_t border : borders) {
        webs.union_set(borders.front(), border);
        webs.union_set(border, along_fan_[border]);
      }
    }
    const std::array ways = {loops_by(along_fan_), loops_by(over_gap)};
    std::vector<std::array<double, 2>> areas(ends_.size());
    for (std::size_t way = 0; way < 2; ++way) {
      for (const auto& [border, rim] : ways[way]) {
        areas[webs.find_set(border)][way] += area_of(rim);
      }
    }
    for (std::size_t way = 0; way < 2; ++way) {
      for (const auto& [border, rim] : ways[way]) {
        if (const auto [own, other] = areas[webs.find_set(border)];
            (other < 0.999 * own) == (way == 1)) {
          rims.push_back(rim);
        }
      }
    }
  }

 private:
  /// Leads each border into that of another fan, over the narrowest gaps first.
  void pair_over_gaps(const std::vector<std::size_t>& borders,
                      std::vector<std::size_t>& next) const {
    constexpr std::size_t kMostFans = 64;
    if (borders.size() == 1 || borders.size() > kMostFans) {
      return;
    }
    const auto way_of = [&](std::size_t border) {
      return raw_.position(ends_[border][1]) - raw_.position(ends_[border][0]);
    };
    std::vector<std::tuple<bool, double, std::size_t, std::size_t>> gaps;
    for (std::size_t in = 0; in < borders.size(); ++in) {
      for (std::size_t out = 0; out < borders.size(); ++out) {
        gaps.emplace_back(in == out,
                          angle_between(-way_of(borders[in]), way_of(along_fan_[borders[out]])), in,
                          out);
      }
    }
    std::ranges::sort(gaps);
    std::array<std::array<bool, kMostFans>, 2> is_taken{};
    for (const auto& [is_own, angle, in, out] : gaps) {
      if (!is_taken[0][in] && !is_taken[1][out]) {
        is_taken[0][in] = is_taken[1][out] = true;
        next[borders[in]] = along_fan_[borders[out]];
      }
    }
  }

  /// Each with a border of its run.
  [[nodiscard]] std::vector<std::pair<std::size_t, Rim>> loops_by(
      const std::vector<std::size_t>& next) const {
    std::vector<std::pair<std::size_t, Rim>> loops;
    std::vector<bool> is_passed(ends_.size());
    for (std::size_t first = 0; first < ends_.size(); ++first) {
      if (is_passed[first]) {
        continue;
      }
      std::vector<PointIndex> path = {ends_[first][0]};
      for (std::size_t border = first; !is_passed[border]; border = next[border]) {
        is_passed[border] = true;
        path.push_back(ends_[border][1]);
      }
      std::vector<Rim> rims;
      add_loops(path, rims);
      for (Rim& rim : rims) {
        loops.emplace_back(first, std::move(rim));
      }
    }
    return loops;
  }

  [[nodiscard]] double area_of(const Rim& rim) const {
    const Vec3 first = raw_.position(rim[0]);
    Vec3 area;
    for (std::size_t i = 1; i + 1 < rim.size(); ++i) {
      area += cross(raw_.position(rim[i]) - first, raw_.position(rim[i + 1]) - first);
    }
    return length(area);
  }

  RawMesh raw_;
  std::vector<std::array<PointIndex, 2>> ends_;
  std::vector<std::size_t> along_fan_;
  std::map<PointIndex, std::vector<std::size_t>> arriving_;
};

}  // namespace

bool add_loops(const std::vector<PointIndex>& path, std::vector<Rim>& rims) {
  Rim open;
  absl::flat_hash_map<std::uint32_t, std::size_t> place;
  for (const PointIndex p : path) {
    const auto [found, is_new] = place.try_emplace(p.value, open.size());
    if (is_new) {
      open.push_back(p);
      continue;
    }
    const std::size_t first = found->second;
    rims.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(first), open.end());
    for (; open.size() > first + 1; open.pop_back()) {
      place.erase(open.back().value);
    }
  }
  return open.size() == 1;
}

Rims find_rims(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto held = mesh.raw_values(attributes::kHeld);
  const auto is_held = [&](HalfEdge h) {
    return !held.empty() && held[raw.point(h.index())] && held[raw.point(twin(h.index()))];
  };
  Rims rims;
  BorderGraph graph(raw);
  for (const std::vector<HalfEdge>& run : open_borders(mesh)) {
    std::vector<PointIndex> path = {raw.point(run.front().index())};
    for (const HalfEdge h : run) {
      path.push_back(raw.point(twin(h.index())));
    }
    if (std::ranges::any_of(run, is_held)) {
      ++rims.unclosed;
    } else if (path.front() == path.back()) {
      graph.add_run(run);
    } else {
      add_loops(path, rims.closed);
      ++rims.unclosed;
    }
  }
  graph.add_rims(rims.closed);
  return rims;
}

}  // namespace arris::detail
