// Largest first, each outline takes the turn and the place that put its middle lowest, so that
// small ones fill the holes. The scale is found by trial.

#include "uv/atlas/packer.h"

#include <arris/parallel.h>

#include <map>
#include <numeric>

namespace arris::uv {
namespace {

struct Piece {
  const Outline* outline = nullptr;
  std::size_t number = 0;
  Vec2 upright = {};
  Vec2 size = {};
  double area = 0;
  /// How many turns it tries in each quarter.
  int turns = 1;
};

std::vector<Piece> pieces_of(std::span<const Outline> outlines) {
  constexpr double kBoxy = 0.8;
  constexpr double kLarge = 0.03;
  constexpr double kMiddling = 0.01;
  std::vector<Piece> pieces;
  double total = 0;
  for (const Outline& outline : outlines) {
    Piece& piece = pieces.emplace_back(Piece{&outline, pieces.size(), upright_turn(outline)});
    piece.size = box_of(outline, piece.upright).size();
    for (const auto& [from, to] : outline) {
      piece.area += cross(from - outline[0][0], to - from) / 2;
    }
    total += piece.area;
  }
  for (Piece& piece : pieces) {
    // One that fills its rectangle stays along the texels.
    if (piece.area < kBoxy * piece.size.x * piece.size.y) {
      piece.turns = piece.area > kLarge * total ? 4 : (piece.area > kMiddling * total ? 2 : 1);
    }
  }
  std::ranges::sort(pieces, {}, [](const Piece& piece) {
    return std::pair(-piece.size.x * piece.size.y, piece.number);
  });
  return pieces;
}

/// Turn n of `turns` in each quarter. A quarter turn is exact.
Vec2 nth_turn(int n, int turns) {
  constexpr std::array<Vec2, 4> kInQuarter = {{{1, 0},
                                               {0.9238795325112867, 0.3826834323650898},
                                               {0.7071067811865476, 0.7071067811865476},
                                               {0.3826834323650898, 0.9238795325112867}}};
  constexpr std::array<Vec2, 4> kQuarters = {{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  return turned(kQuarters[n % 4], kInQuarter[n / 4 * (4 / turns)]);
}

/// Empty unless all fit.
std::vector<Placement> pack_at(double scale, std::span<const Piece> pieces, Sheet sheet,
                               int padding, const Context& context) {
  // Of many small stencils of one size, none fits much below the last.
  constexpr int kSmall = 32;
  std::map<std::pair<int, int>, int> first_rows;
  std::vector<Placement> placements(pieces.size());
  for (const Piece& piece : pieces) {
    std::optional<Stencil> best;
    Cell place;
    int unused = 0;
    int& first_row = scale * piece.size.x < kSmall
                         ? first_rows[{static_cast<int>(scale * piece.size.x),
                                       static_cast<int>(scale * piece.size.y)}]
                         : unused;
    for (int n = 0; n < 4 * piece.turns && !context.cancelled(); ++n) {
      Stencil stencil(*piece.outline, scale * turned(piece.upright, nth_turn(n, piece.turns)));
      const int last_row =
          best ? static_cast<int>(std::ceil(place.y + best->middle - stencil.middle)) - 1
               : sheet.size();
      if (const std::optional<Cell> found = sheet.find_place(stencil, first_row, last_row)) {
        place = *found;
        best = std::move(stencil);
      }
    }
    if (!best) {
      return {};
    }
    sheet.take(*best, place, padding);
    first_row = place.y - 1;
    placements[piece.number] = best->placement;
    placements[piece.number].offset += {static_cast<double>(place.x), static_cast<double>(place.y)};
  }
  return placements;
}

}  // namespace

absl::StatusOr<std::optional<std::vector<Placement>>> pack_outlines(
    std::span<const Outline> outlines, const Sheet& sheet, int padding, const Context& context) {
  constexpr double kPrecision = 0.004;
  constexpr double kLeastScale = 1.0 / 16;
  constexpr std::size_t kAtOnce = 2;
  const std::vector<Piece> pieces = pieces_of(outlines);
  double area = 0;
  double longest = 0;
  for (const Piece& piece : pieces) {
    area += piece.area;
    longest = std::max(longest, piece.size.x);
  }
  const int margin = (padding + 1) / 2;
  const double room = sheet.size() - (2 * margin) - 0.02;
  const double filling = sheet.size() * std::sqrt(sheet.free_share() / std::max(area, 0.0));
  const double limit = longest > 0 ? std::min(room / longest, filling) : 1;

  std::vector<Placement> best;
  double fits = 0;
  double fails = limit;
  // Unless one outline sets the limit, they seldom fill more than four fifths.
  const double first = std::min(limit, 0.88 * filling);
  std::array<double, kAtOnce> scales = {first, 0.92 * first};
  for (double left = 0.7; fails - fits > kPrecision * fails; left *= 0.7) {
    if (fails < kLeastScale * limit) {
      return std::nullopt;
    }
    std::array<std::vector<Placement>, kAtOnce> results;
    parallel_for(
        context, kAtOnce,
        [&](std::size_t n, std::size_t /*end*/) {
          results[n] = pack_at(scales[n], pieces, sheet, padding, context);
        },
        1);
    ARRIS_TRY(context.checkpoint(1 - left));
    for (std::size_t n = 0; n < kAtOnce && scales[n] > fits; ++n) {
      if (results[n].empty()) {
        fails = scales[n];
      } else {
        fits = scales[n];
        best = std::move(results[n]);
      }
    }
    const double step = fits > 0 ? (fails - fits) / 3 : fails * 0.4 * (0.85 - left);
    scales = {fits == first && fails == limit ? limit : fails - step, fails - (2 * step)};
  }
  return best;
}

}  // namespace arris::uv
