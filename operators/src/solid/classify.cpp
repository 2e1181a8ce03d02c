// Floods the pieces into patches that have the same winding numbers, and judges each by one piece.

#include "solid/classify.h"

#include <arris/parallel.h>

#include <algorithm>
#include <tuple>

#include "solid/winding.h"

namespace arris::solid {
namespace {

struct Verdict {
  /// 1 keeps the patch, -1 keeps it reversed and 0 drops it.
  int way = 0;
  bool is_backed = false;
  bool is_inverted = false;
  double area = 0;
};

class Judge {
 public:
  Judge(const Soup& soup, const Survey& survey, const Arrangement& arrangement,
        std::span<const Bounds> open_bounds, const Rule& rule)
      : soup_(soup),
        arrangement_(arrangement),
        rule_(rule),
        probe_(soup, survey, arrangement, open_bounds) {}

  Verdict judge(std::span<const std::uint32_t> patch, std::span<const double> areas) {
    Verdict verdict;
    std::uint32_t largest = patch.front();
    for (const std::uint32_t piece : patch) {
      verdict.area += areas[piece];
      largest = areas[piece] > areas[largest] ? piece : largest;
    }
    own_ = arrangement_.parents[largest];
    const Origin& origin = soup_.origins[own_];
    measure(patch, areas, verdict.area, largest);

    const WindingProbe::Sides& closed = windings_[origin.operand].closed;
    verdict.is_inverted = !origin.is_open && std::min(closed[0], closed[1]) < 0;
    verdict.is_backed =
        origin.is_backed || (rule_.spares_backs && rule_.has_sheets(origin.operand) &&
                             !origin.is_open && closed == WindingProbe::Sides{});
    if (verdict.is_backed) {
      verdict.way =
          is_backed_in_result() && !(has_earlier_cover(1) && has_earlier_cover(-1)) ? 1 : 0;
      return verdict;
    }
    const bool is_sheet = rule_.is_sheet(origin);
    const int way =
        static_cast<int>(is_in_result(1, is_sheet)) - static_cast<int>(is_in_result(0, is_sheet));
    verdict.way = way != 0 && !(is_sheet ? has_earlier_cover(1) : is_outranked(way)) ? way : 0;
    return verdict;
  }

 private:
  /// Near an open part the numbers vary, so there they are averaged over the patch.
  void measure(std::span<const std::uint32_t> patch, std::span<const double> areas, double area,
               std::uint32_t largest) {
    constexpr std::size_t kSamples = 16;
    const std::uint32_t operand = soup_.origins[own_].operand;
    const std::uint32_t ignored = rule_.has_sheets(operand) ? operand : kNone;
    const bool varies = probe_.probe(largest, ignored);
    windings_.assign(probe_.windings().begin(), probe_.windings().end());
    covers_.assign(probe_.covers().begin(), probe_.covers().end());
    if (!varies) {
      return;
    }
    double passed = 0;
    double taken = 1;
    for (const std::uint32_t piece : patch) {
      passed += areas[piece];
      const double weight = area > 0 ? std::round(kSamples * passed / area) + 1 - taken : 0;
      if (weight <= 0) {
        continue;
      }
      probe_.probe(piece, ignored);
      taken += weight;
      for (std::size_t n = 0; n < windings_.size(); ++n) {
        for (std::size_t side = 0; side < 2; ++side) {
          double& mean = windings_[n].open[side];
          mean += weight / taken * (probe_.windings()[n].open[side] - mean);
        }
      }
    }
  }

  /// `side` is 0 in front and 1 behind.
  [[nodiscard]] bool is_inside(std::uint32_t operand, std::size_t side, bool is_sheet) const {
    if (is_sheet) {
      // A sheet has its inside behind it, and so has another that it lies on.
      const int sign = operand == soup_.origins[own_].operand ? 1 : sign_of_open_cover(operand);
      if (sign != 0) {
        return (side == 1) == (sign > 0);
      }
    }
    return is_solid(windings_[operand].closed[side] + windings_[operand].open[side]);
  }

  [[nodiscard]] bool is_solid(double winding) const {
    // A flat sheet has just a half behind it, and encloses nothing.
    constexpr double kLeast = 0.501;
    return (rule_.is_nonzero ? std::abs(winding) : winding) > kLeast;
  }

  [[nodiscard]] int sign_of_open_cover(std::uint32_t operand) const {
    int sign = 0;
    for (const WindingProbe::Cover cover : covers_) {
      const Origin& origin = soup_.origins[cover.triangle];
      if (origin.operand == operand && origin.is_open && sign <= 0) {
        sign = cover.sign;
      }
    }
    return sign;
  }

  [[nodiscard]] bool is_in_result(std::size_t side, bool is_sheet) const {
    const bool is_in_first = is_inside(0, side, is_sheet);
    std::uint32_t others = 0;
    for (std::uint32_t operand = 1; operand < rule_.operands; ++operand) {
      others += is_inside(operand, side, is_sheet) ? 1 : 0;
    }
    if (rule_.kind == Rule::Kind::unite) {
      return is_in_first || others > 0;
    }
    return is_in_first && others == (rule_.kind == Rule::Kind::subtract ? 0 : rule_.operands - 1);
  }

  /// It asks the same of both sides, so that front and back stay or go together.
  [[nodiscard]] bool is_backed_in_result() const {
    const bool wants_inside = rule_.kind == Rule::Kind::intersect;
    for (std::uint32_t operand = 0; operand < rule_.operands; ++operand) {
      if (operand != soup_.origins[own_].operand &&
          (is_inside(operand, 0, false) != wants_inside ||
           is_inside(operand, 1, false) != wants_inside)) {
        return false;
      }
    }
    return true;
  }

  /// Of the faces in one place, one that bounds its own operand stays: the first operand's, and of
  /// those one that need not be reversed.
  [[nodiscard]] bool is_outranked(int way) const {
    const auto rank = [&](WindingProbe::Cover cover) {
      const Origin& origin = soup_.origins[cover.triangle];
      const auto [front, back] = windings_[origin.operand].closed;
      const bool is_inner = !origin.is_open && is_solid(front) == is_solid(back);
      return std::tuple(is_inner, origin.operand, cover.sign != way, cover.triangle);
    };
    return std::ranges::any_of(covers_, [&](WindingProbe::Cover cover) {
      return !rule_.is_sheet(soup_.origins[cover.triangle]) && rank(cover) < rank({own_, 1});
    });
  }

  /// Whether an earlier operand has a face here that faces the same way (1), or the other (-1).
  [[nodiscard]] bool has_earlier_cover(int sign) const {
    return std::ranges::any_of(covers_, [&](WindingProbe::Cover cover) {
      return cover.sign == sign &&
             soup_.origins[cover.triangle].operand < soup_.origins[own_].operand;
    });
  }

  const Soup& soup_;
  const Arrangement& arrangement_;
  const Rule& rule_;
  WindingProbe probe_;
  std::uint32_t own_ = 0;
  std::vector<WindingProbe::Winding> windings_;
  std::vector<WindingProbe::Cover> covers_;
};

/// Only the sides near a cut are matched anew.
Groups find_patches(const Soup& soup, const Survey& survey, const Arrangement& arrangement,
                    const Context& context) {
  const Soup& pieces = arrangement.pieces;
  PointFlags is_at_cut(soup.positions.size());
  is_at_cut.resize(pieces.positions.size(), 1);
  for (const TriangleTree::Meeting& meeting : survey.meetings) {
    flag_all(soup.triangles[meeting.triangles[0]], is_at_cut);
    flag_all(soup.triangles[meeting.triangles[1]], is_at_cut);
  }
  Array<std::uint32_t> piece_of(soup.size(), kNone);
  Soup near;
  std::vector<std::uint32_t> near_pieces;
  for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
    piece_of[arrangement.parents[piece]] = piece;
    if (has_any(pieces.triangles[piece], is_at_cut)) {
      near.add(pieces.triangles[piece], pieces.origins[piece]);
      near_pieces.push_back(piece);
    }
  }
  const auto side_in = [](const auto& numbers, std::uint32_t side) {
    return side == kNone || numbers[side / 3] == kNone ? kNone
                                                       : (3 * numbers[side / 3]) + (side % 3);
  };
  Array<std::uint32_t> across(3 * pieces.triangles.size());
  parallel_for(context, pieces.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t side = 3 * begin; side < 3 * end; ++side) {
      across[side] =
          side_in(piece_of, survey.rings.twins[(3 * arrangement.parents[side / 3]) + (side % 3)]);
    }
  });
  const auto is_wall = [&](std::uint32_t side) {
    return (arrangement.walls[side / 3] >> (side % 3)) % 2 != 0;
  };
  const SideRings rings = rings_of_sides(near);
  for (std::uint32_t n = 0; n < rings.twins.size(); ++n) {
    if (is_at_cut[near.tail(n)] != 0 || is_at_cut[near.head(n)] != 0) {
      const std::uint32_t side = side_in(near_pieces, n);
      const std::uint32_t twin = side_in(near_pieces, rings.twins[n]);
      across[side] = twin == kNone || is_wall(side) || is_wall(twin) ? kNone : twin;
    }
  }
  return flood(pieces.size(), [&](std::uint32_t side) { return across[side]; });
}

}  // namespace

absl::StatusOr<Kept> classify(const Soup& soup, const Survey& survey, Arrangement arrangement,
                              const Rule& rule, const Context& context) {
  std::vector<Bounds> open_bounds(rule.operands);
  for (std::uint32_t t = 0; t < soup.size() && !survey.border.empty(); ++t) {
    for (std::size_t i = 0; i < 3 && soup.origins[t].is_open; ++i) {
      open_bounds[soup.origins[t].operand].add(soup.positions[soup.triangles[t][i]]);
    }
  }
  Soup& pieces = arrangement.pieces;
  Groups patches;
  Array<double> areas(pieces.size());
  side_by_side(
      context, [&] { patches = find_patches(soup, survey, arrangement, context); },
      [&] {
        for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
          areas[piece] = length(pieces.normal(piece));
        }
      });
  ARRIS_TRY(context.checkpoint(0.3));
  std::vector<Verdict> verdicts(patches.size());
  const auto judge_some = [&](std::size_t begin, std::size_t end) {
    Judge judge(soup, survey, arrangement, open_bounds, rule);
    for (std::size_t n = begin; n < end && !context.cancelled(); ++n) {
      verdicts[n] = judge.judge(patches[n], areas);
    }
  };
  parallel_for(context, patches.size(), judge_some, 32);
  ARRIS_TRY(context.checkpoint(0.9));

  std::vector<std::uint8_t> stays(pieces.size());
  double total = 0;
  double inverted = 0;
  for (std::size_t n = 0; n < patches.size(); ++n) {
    const Verdict& verdict = verdicts[n];
    total += verdict.area;
    inverted += verdict.is_inverted ? verdict.area : 0;
    for (const std::uint32_t piece :
         verdict.way == 0 ? std::span<const std::uint32_t>() : patches[n]) {
      Origin& origin = pieces.origins[piece];
      stays[piece] = 1;
      origin.is_backed = verdict.is_backed;
      if (verdict.way < 0) {
        std::swap(pieces.triangles[piece][1], pieces.triangles[piece][2]);
        origin.is_reversed = !origin.is_reversed;
      }
    }
  }
  pieces.keep([&](std::uint32_t piece) { return stays[piece] != 0; });
  return Kept{std::move(pieces), total > 0 ? inverted / total : 0};
}

}  // namespace arris::solid
