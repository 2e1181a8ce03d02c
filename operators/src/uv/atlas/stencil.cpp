#include "uv/atlas/stencil.h"

#include <numeric>
#include <tuple>

namespace arris::uv {
namespace {

/// In cells, more than rounding to floats moves a UV.
constexpr double kRoundingRoom = 0.004;

std::vector<Vec2> convex_hull(const Outline& outline) {
  std::vector<Vec2> points;
  points.reserve(outline.size());
  for (const auto& [from, to] : outline) {
    points.push_back(from);
  }
  std::ranges::sort(points, {}, [](Vec2 p) { return std::pair(p.x, p.y); });
  std::vector<Vec2> hull;
  for (int half = 0; half < 2; ++half, std::ranges::reverse(points), hull.pop_back()) {
    for (const std::size_t first = hull.size(); const Vec2 p : points) {
      while (hull.size() >= first + 2 &&
             cross(hull.back() - hull.end()[-2], p - hull.back()) <= 0) {
        hull.pop_back();
      }
      hull.push_back(p);
    }
  }
  return hull;
}

}  // namespace

double cells_for(double length) { return std::floor(length + (3 * kRoundingRoom)) + 1; }

Box2 box_of(const Outline& outline, Vec2 turn) {
  Box2 box;
  for (const auto& [from, to] : outline) {
    box.add(turned(from, turn));
  }
  return box;
}

Vec2 upright_turn(const Outline& outline) {
  // The best rectangle lies along a side of the hull, and most likely along a long one.
  constexpr std::size_t kMostSides = 64;
  const std::vector<Vec2> hull = convex_hull(outline);
  std::vector<Vec2> sides;
  sides.reserve(hull.size());
  for (std::size_t n = 0; n < hull.size(); ++n) {
    sides.push_back(hull[(n + 1) % hull.size()] - hull[n]);
  }
  std::ranges::sort(sides, {}, [](Vec2 s) { return std::tuple(-squared_length(s), s.x, s.y); });
  Vec2 best = {1, 0};
  double least = Bounds::kInfinity;
  for (const Vec2 side : std::span(sides).first(std::min(sides.size(), kMostSides))) {
    const Vec2 turn = direction_of({side.x, -side.y});
    Box2 box;
    std::ranges::for_each(hull, [&](Vec2 p) { box.add(turned(p, turn)); });
    // Of equals, as a right triangle has, the squarer wins.
    const auto [width, height] = box.size();
    if (const double cost = (width * height) + (1e-6 * squared_length(box.size())); cost < least) {
      least = cost;
      best = height > width ? left_of(turn) : turn;
    }
  }
  return best;
}

Stencil::Stencil(const Outline& outline, Vec2 turn) {
  const Box2 box = box_of(outline, turn);
  placement = {turn, Vec2{2 * kRoundingRoom, 2 * kRoundingRoom} - box.min};
  width = static_cast<int>(cells_for(box.size().x));
  height = static_cast<int>(cells_for(box.size().y));

  // The cells that a segment touches in a row, and what crossing them adds to the winding number.
  struct Touch {
    Run run;
    int winding;
  };
  std::vector<Touch> touches;
  std::vector<std::uint32_t> ends(height + 1);
  for (const auto& [from, to] : outline) {
    Vec2 a = placement.map(from);
    Vec2 b = placement.map(to);
    const int winding = b.y < a.y ? 1 : -1;
    if (b.y < a.y) {
      std::swap(a, b);
    }
    const double slope = (b.x - a.x) / (b.y - a.y);
    const int last = std::min(static_cast<int>(b.y + kRoundingRoom), height - 1);
    for (int row = static_cast<int>(a.y - kRoundingRoom); row <= last; ++row) {
      const double low = row - kRoundingRoom;
      const double high = row + 1 + kRoundingRoom;
      const auto [left, right] = std::minmax({a.y >= low ? a.x : a.x + (slope * (low - a.y)),
                                              b.y <= high ? b.x : a.x + (slope * (high - a.y))});
      touches.push_back({{row, static_cast<int>(left - kRoundingRoom),
                          std::min(static_cast<int>(right + kRoundingRoom) + 1, width)},
                         a.y <= row + 0.5 && row + 0.5 < b.y ? winding : 0});
      ++ends[row + 1];
    }
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Touch> by_row(touches.size());
  for (const Touch& touch : touches) {
    by_row[ends[touch.run.row]++] = touch;
  }
  double cells = 0;
  for (int row = 0; row < height; ++row) {
    const std::span own(by_row.begin() + (row > 0 ? ends[row - 1] : 0), by_row.begin() + ends[row]);
    std::ranges::sort(own, {}, [](const Touch& touch) { return touch.run.begin; });
    const std::size_t first = runs.size();
    for (int inside = 0; const auto& [run, winding] : own) {
      if (runs.size() > first && (inside != 0 || run.begin <= runs.back().end)) {
        runs.back().end = std::max(runs.back().end, run.end);
      } else {
        runs.push_back(run);
      }
      inside += winding;
    }
    for (const Run& run : std::span(runs).subspan(first)) {
      cells += run.end - run.begin;
      middle += static_cast<double>(row) * (run.end - run.begin);
    }
  }
  middle /= cells;
}

}  // namespace arris::uv
