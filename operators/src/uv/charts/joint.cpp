#include "uv/charts/joint.h"

#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "uv/charts/relax.h"

namespace arris::uv {
namespace {

/// The two sides of an edge, as the union numbers them.
struct Seam {
  std::uint32_t own;
  std::uint32_t other;
};

/// Two vertices of the union that stand for one of the surface.
using Twins = std::array<std::uint32_t, 2>;

class Joint {
 public:
  Joint(const Patchwork& patchwork, std::uint32_t larger, std::uint32_t smaller)
      : patchwork_(patchwork), surface_(patchwork.surface), both_(patchwork.charts[larger]) {
    const Chart& added = patchwork.charts[smaller];
    if (larger != smaller) {
      append(added);
    }
    for (const std::uint32_t side : added.border) {
      const std::uint32_t other = surface_.across(added.surface_side(side));
      if (other != kNone && patchwork.homes[other / 3].chart == larger) {
        seams_.push_back(
            {(3 * first_added_) + side, (3 * patchwork.homes[other / 3].position) + (other % 3)});
      }
    }
    find_longest_run();
  }

  JoinOutcome attempt() && {
    JoinOutcome outcome;
    std::vector<Twins> twins;
    for (const Seam seam : run_) {
      outcome.sides.push_back(both_.surface_side(seam.own));
      std::ranges::copy(ends_of(seam), std::back_inserter(twins));
    }
    if (first_added_ > 0 ? fit_rigidly(twins) : is_narrow(twins)) {
      add_near_twins(twins);
      outcome.joined = weld(twins);
    }
    return outcome;
  }

 private:
  void append(const Chart& added) {
    first_added_ = both_.size();
    first_added_vertex_ = static_cast<std::uint32_t>(both_.uvs.size());
    first_added_border_ = both_.border.size();
    both_.triangles.insert(both_.triangles.end(), added.triangles.begin(), added.triangles.end());
    both_.uvs.insert(both_.uvs.end(), added.uvs.begin(), added.uvs.end());
    for (const auto [a, b, c] : added.corners) {
      both_.corners.push_back(
          {a + first_added_vertex_, b + first_added_vertex_, c + first_added_vertex_});
    }
    for (const std::uint32_t side : added.border) {
      both_.border.push_back((3 * first_added_) + side);
    }
  }

  [[nodiscard]] std::array<Twins, 2> ends_of(Seam seam) const {
    return {{{both_.vertex(seam.own), both_.vertex(next_side(seam.other))},
             {both_.vertex(next_side(seam.own)), both_.vertex(seam.other)}}};
  }
  [[nodiscard]] double gap(Twins twins) const {
    return length(both_.uvs[twins[0]] - both_.uvs[twins[1]]);
  }
  [[nodiscard]] std::uint32_t surface_vertex(std::uint32_t side) const {
    return surface_.triangles[both_.triangles[side / 3]].vertices[side % 3];
  }

  void find_longest_run() {
    std::vector<std::pair<Twins, std::size_t>> starts;
    starts.reserve(seams_.size());
    for (const Seam seam : seams_) {
      starts.emplace_back(ends_of(seam)[0], starts.size());
    }
    std::ranges::sort(starts);
    const auto is_refused = [&](std::size_t n) {
      return patchwork_.is_refused[both_.surface_side(seams_[n].own)];
    };
    boost::disjoint_sets_with_storage<> runs(seams_.size());
    for (std::size_t n = 0; n < seams_.size(); ++n) {
      const Twins end = ends_of(seams_[n])[1];
      const auto next = std::ranges::lower_bound(starts, std::pair(end, std::size_t{0}));
      if (next != starts.end() && next->first == end &&
          surface_.defects[surface_vertex(next_side(seams_[n].own))] <= patchwork_.widest_defect) {
        runs.union_set(n, next->second);
      }
    }
    std::vector<double> lengths(seams_.size());
    for (std::size_t n = 0; n < seams_.size(); ++n) {
      lengths[runs.find_set(n)] +=
          is_refused(n) ? 0 : surface_.side_length(both_.surface_side(seams_[n].own));
    }
    const std::size_t longest = std::ranges::max_element(lengths) - lengths.begin();
    for (std::size_t n = 0; n < seams_.size(); ++n) {
      if (runs.find_set(n) == longest) {
        run_.push_back(seams_[n]);
        run_length_ += surface_.side_length(both_.surface_side(seams_[n].own));
      }
    }
  }

  /// Moves the smaller chart into place, and says whether the two are then of a shape that packs.
  bool fit_rigidly(std::span<const Twins> twins) {
    std::array<Vec2, 2> centers;
    for (const auto [own, other] : twins) {
      centers[0] += (1.0 / static_cast<double>(twins.size())) * both_.uvs[own];
      centers[1] += (1.0 / static_cast<double>(twins.size())) * both_.uvs[other];
    }
    Vec2 turn;
    for (const auto [own, other] : twins) {
      const Vec2 a = both_.uvs[own] - centers[0];
      const Vec2 b = both_.uvs[other] - centers[1];
      turn += {dot(a, b), cross(a, b)};
    }
    turn = direction_of(turn);
    for (Vec2& uv : std::span(both_.uvs).subspan(first_added_vertex_)) {
      uv = centers[1] + turned(uv - centers[0], turn);
    }
    const std::span<const std::uint32_t> border = both_.border;
    const std::array parts = {extent_of(both_, border.first(first_added_border_)),
                              extent_of(both_, border.subspan(first_added_border_))};
    const Extent whole = extent_of(both_, border);
    double area = 0;
    for (const std::uint32_t t : both_.triangles) {
      area += surface_.shapes[t].area;
    }
    // Small charts go into the holes, so the larger one is, the more it must fill its own box.
    const double least_fill = std::min(0.45 + (2 * area), 0.7);
    constexpr double kFreeBox = 0.03;
    return std::isinf(patchwork_.limits.longest) ||
           (whole.longest <=
                std::max({patchwork_.limits.longest, parts[0].longest, parts[1].longest}) &&
            whole.box_area <=
                std::max(kFreeBox + (area / least_fill), parts[0].box_area + parts[1].box_area));
  }

  /// Whether a slit is narrow enough to be worth a solve.
  [[nodiscard]] bool is_narrow(std::span<const Twins> twins) const {
    return std::ranges::all_of(twins, [&](Twins each) { return gap(each) < run_length_; });
  }

  /// Elsewhere the two may all but meet, as round a hole in a plate. Left apart, they would clash.
  void add_near_twins(std::vector<Twins>& twins) const {
    constexpr double kNear = 0.2;
    constexpr std::size_t kProbes = 16;
    const std::size_t in_run = twins.size();
    const auto distance_from_run = [&](Vec2 uv) {
      double least = Bounds::kInfinity;
      for (std::size_t n = 0; n < in_run; n += 1 + (in_run / kProbes)) {
        least = std::min(least, length(both_.uvs[twins[n][0]] - uv));
      }
      return least;
    };

    std::vector<Twins> added;
    for (const std::uint32_t side : std::span(both_.border).subspan(first_added_border_)) {
      added.push_back({surface_vertex(side), both_.vertex(side)});
    }
    std::ranges::sort(added);
    for (const std::uint32_t side : std::span(both_.border).first(first_added_border_)) {
      const auto match = std::ranges::lower_bound(added, Twins{surface_vertex(side), 0});
      if (match != added.end() && (*match)[0] == surface_vertex(side) &&
          gap({(*match)[1], both_.vertex(side)}) < kNear * distance_from_run(both_.uv(side))) {
        twins.push_back({(*match)[1], both_.vertex(side)});
      }
    }
  }

  /// All of the smaller chart, and what lies as near to the joint as that is long.
  [[nodiscard]] std::vector<std::uint32_t> triangles_to_move(std::span<const Twins> twins) const {
    Box2 box;
    for (const auto [own, other] : twins) {
      box.add(both_.uvs[own]);
      box.add(both_.uvs[other]);
    }
    box = box.grown(length(box.size()));
    std::vector<std::uint32_t> moving;
    for (std::uint32_t n = 0; n < both_.size(); ++n) {
      if ((first_added_ > 0 && n >= first_added_) ||
          std::ranges::any_of(both_.corners[n], [&](std::uint32_t v) {
            return box.touches({both_.uvs[v], both_.uvs[v]});
          })) {
        moving.push_back(n);
      }
    }
    return moving;
  }

  /// Makes one vertex of each pair, and drops the sides that have met from the border.
  void identify(std::span<const Twins> twins) {
    std::vector<std::uint32_t> numbers(both_.uvs.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto root_of = [&](std::uint32_t v) {
      while (numbers[v] != v) {
        v = numbers[v];
      }
      return v;
    };
    for (const auto [own, other] : twins) {
      const auto [first, second] = std::minmax({root_of(own), root_of(other)});
      numbers[second] = first;
    }
    std::uint32_t count = 0;
    for (std::uint32_t v = 0; v < numbers.size(); ++v) {
      if (numbers[v] == v) {
        both_.uvs[count] = both_.uvs[v];
      }
      numbers[v] = numbers[v] == v ? count++ : numbers[numbers[v]];
    }
    both_.uvs.resize(count);
    for (std::array<std::uint32_t, 3>& corners : both_.corners) {
      corners = {numbers[corners[0]], numbers[corners[1]], numbers[corners[2]]};
    }
    std::vector<std::uint32_t> closed;
    for (const Seam seam : seams_) {
      if (const auto [a, b] = ends_of(seam); a[0] == a[1] && b[0] == b[1]) {
        closed.insert(closed.end(), {seam.own, seam.other});
      }
    }
    std::ranges::sort(closed);
    std::erase_if(both_.border,
                  [&](std::uint32_t side) { return std::ranges::binary_search(closed, side); });
  }

  std::optional<Chart> weld(std::span<const Twins> twins) {
    const Limits& limits = patchwork_.limits;
    const bool fits_as_it_is = std::ranges::all_of(
        twins, [&](Twins each) { return gap(each) < surface_.least_width / 100; });
    const std::vector<std::uint32_t> moving = triangles_to_move(twins);
    std::vector<Jacobian> wanted(moving.size());
    std::ranges::transform(moving, wanted.begin(),
                           [&](std::uint32_t n) { return both_.jacobian(surface_, n); });
    identify(twins);
    if (!fits_as_it_is &&
        (moving.size() > kMostRelaxedTriangles ||
         !relax(surface_, both_, moving, wanted,
                {.iterations = 20, .least_gain = 0.1, .stretch = limits.stretch}))) {
      return std::nullopt;
    }
    Box2 moved;
    for (const std::uint32_t n : moving) {
      std::ranges::for_each(both_.corners[n], [&](std::uint32_t v) { moved.add(both_.uvs[v]); });
    }
    return is_within(Distortion(surface_, both_), limits) &&
                   has_clear_border(surface_, both_, moved, limits.clearance)
               ? std::optional(std::move(both_))
               : std::nullopt;
  }

  const Patchwork& patchwork_;
  const Surface& surface_;
  Chart both_;
  /// Where the smaller chart starts in the union. They are 0 if there is one chart.
  std::uint32_t first_added_ = 0;
  std::uint32_t first_added_vertex_ = 0;
  std::size_t first_added_border_ = 0;
  std::vector<Seam> seams_;
  std::vector<Seam> run_;
  double run_length_ = 0;
};

}  // namespace

JoinOutcome try_join(const Patchwork& patchwork, std::uint32_t larger, std::uint32_t smaller) {
  return Joint(patchwork, larger, smaller).attempt();
}

}  // namespace arris::uv
