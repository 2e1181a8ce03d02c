// A ray leaves an exact place in the piece along an axis, and its signed hits are counted. It is
// moved aside by (e, e^2), for an endlessly small e, so that it meets no edge.

#include "solid/winding.h"

#include <arris/predicates.h>

#include <numbers>

namespace arris::solid {
namespace {

/// Not the centroid: in a regular model, that often lies in line with a border's point, where
/// `angle_of` has no value.
constexpr std::array<int, 3> kStartWeights = {21'841, 22'193, 21'502};
constexpr double kStartTotal = 65'536;

}  // namespace

const ExactPoint& WindingProbe::exact_start() {
  if (!exact_start_) {
    const auto corner = [&](std::size_t i) {
      return ExactPoint(arrangement_.recipe_of(arrangement_.pieces.triangles[piece_][i]),
                        soup_.positions);
    };
    exact_start_.emplace(std::array{corner(0), corner(1), corner(2)}, kStartWeights);
  }
  return *exact_start_;
}

/// 0 only for an edge that runs along the ray.
int WindingProbe::side_of(std::uint32_t from, std::uint32_t to) {
  const Vec3 a = soup_.positions[from];
  const Vec3 b = soup_.positions[to];
  const int axis = facing_.axis;
  const double reach = std::max({reach_, reach_of(a), reach_of(b)});
  if (const int sign = clear_side_of_line(a, b, start_, axis, reach); sign != 0) {
    return sign;
  }
  const Vec3 way = b - a;
  const double tie = way[(axis + 2) % 3] != 0 ? -way[(axis + 2) % 3] : way[(axis + 1) % 3];
  if (tie == 0) {
    return 0;
  }
  const int sign = side_of_line(ExactPoint(a), ExactPoint(b), exact_start(), axis);
  return sign != 0 ? sign : (tie > 0 ? 1 : -1);
}

int WindingProbe::height_over(std::uint32_t triangle) {
  const std::array<Vec3, 3> plane = soup_.corners(triangle);
  const auto& [a, b, c] = plane;
  const double height = dot(cross(b - a, c - a), start_ - a);
  const double doubt =
      0x1p-46 * reach_of(b - a) * reach_of(c - a) * (reach_ + reach_of(start_ - a)) + 1e-200;
  if (std::abs(height) > doubt) {
    return height > 0 ? 1 : -1;
  }
  const auto is_in_plane = [&](Vec3 p) {
    return arris::side_of_plane(plane[0], plane[1], plane[2], p) == 0;
  };
  return std::ranges::all_of(soup_.corners(arrangement_.parents[piece_]), is_in_plane)
             ? 0
             : side_of_plane(plane, exact_start());
}

void WindingProbe::count_hits() {
  const Vec3 slack = 0x1p-48 * Vec3{reach_, reach_, reach_};
  Bounds ray{start_ - slack, start_ + slack};
  ray.max[facing_.axis] = Bounds::kInfinity;
  near_.clear();
  survey_.tree.find_near(ray, near_);
  for (const std::uint32_t t : near_) {
    const auto [a, b, c] = soup_.triangles[t];
    const bool is_parent = t == arrangement_.parents[piece_];
    const int way = is_parent ? facing_.sign : side_of(a, b);
    if (!is_parent && (way == 0 || side_of(b, c) != way || side_of(c, a) != way)) {
      continue;
    }
    const int height = is_parent ? 0 : height_over(t) * way;
    if (height == 0) {
      covers_.push_back({t, way * facing_.sign});
    }
    if (const Origin& origin = soup_.origins[t]; height <= 0 && !origin.is_backed) {
      Winding& winding = windings_[origin.operand];
      Sides& sides = origin.is_open ? winding.open : winding.closed;
      const std::size_t ahead = facing_.sign > 0 ? 0 : 1;
      sides[ahead] += height < 0 ? way : 0;
      sides[1 - ahead] += way;
    }
  }
}

/// Of the strip that runs from a border's side to infinity behind the ray, and so closes the
/// surface where the ray cannot hit it; as a share of the whole sphere.
double WindingProbe::angle_of(std::uint32_t border_side) {
  const std::uint32_t from = soup_.tail(border_side);
  const std::uint32_t to = soup_.head(border_side);
  const Vec3 a = soup_.positions[from] - start_;
  const Vec3 b = soup_.positions[to] - start_;
  const int axis = facing_.axis;
  const double under =
      ((length(a) - a[axis]) * (length(b) - b[axis])) + dot(a, b) - (a[axis] * b[axis]);
  const double over = -cross(a, b)[axis];
  // The angle jumps where the ray passes the side, and must do so just where the count of hits
  // does.
  return std::atan2(under < 0 ? std::copysign(over, -side_of(from, to)) : over, under) /
         (2 * std::numbers::pi);
}

bool WindingProbe::probe(std::uint32_t piece, std::uint32_t ignored) {
  piece_ = piece;
  facing_ = survey_.tree.facing(arrangement_.parents[piece]);
  start_ = {};
  reach_ = 0;
  for (std::size_t i = 0; const Vec3 corner : arrangement_.pieces.corners(piece)) {
    start_ += (kStartWeights[i++] / kStartTotal) * corner;
    reach_ = std::max(reach_, reach_of(corner));
  }
  exact_start_.reset();
  windings_.assign(open_bounds_.size(), {});
  covers_.clear();
  count_hits();

  bool varies = false;
  std::vector<bool> is_measured(windings_.size());
  for (std::uint32_t operand = 0; operand < windings_.size(); ++operand) {
    Bounds box = open_bounds_[operand];
    varies = varies || (operand != ignored && !box.empty());
    box.add(start_);
    is_measured[operand] = operand != ignored && !open_bounds_[operand].empty() &&
                           box.diagonal() <= (1 + 1e-9) * open_bounds_[operand].diagonal();
    if (!is_measured[operand]) {
      windings_[operand].open = {};
    }
  }
  if (std::ranges::count(is_measured, true) > 0) {
    for (const std::uint32_t side : survey_.border) {
      if (const std::uint32_t operand = soup_.origins[side / 3].operand; is_measured[operand]) {
        const double angle = angle_of(side);
        windings_[operand].open[0] += angle;
        windings_[operand].open[1] += angle;
      }
    }
  }
  return varies;
}

}  // namespace arris::solid
