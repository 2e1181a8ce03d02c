#include <algorithm>
#include <bit>
#include <utility>

#include "remodel/surface_cover.h"

namespace arris::remodel {
namespace {

constexpr int kMostCuts = 100;
/// Cuts that follow no side of the surface.
constexpr int kMostGuesses = 200;

}  // namespace

bool SurfaceCover::covers(const LinkedTriangles& surface, const std::array<Vec3, 3>& triangle,
                          std::uint32_t start) {
  surface_ = &surface;
  used_.clear();
  pieces_.resize(kMostCuts + 3);
  std::ranges::copy(triangle, pieces_[0].corners.begin());
  pieces_[0].count = 3;
  guesses_ = 0;
  pieces_left_ = 1024 + (4 * surface.triangles.size());
  return covers(pieces_[0], start, 0, false);
}

bool SurfaceCover::covers(const LinkedTriangles& surface, Vec3 place, std::uint32_t start) {
  surface_ = &surface;
  return walk(place, start).holds(place) || search(place, start);
}

bool SurfaceCover::covers(Piece& piece, std::uint32_t start, int cuts, bool is_guessed) {
  const auto corners = [&] { return std::span(piece.corners).first(piece.count); };
  Vec3 center;
  std::ranges::for_each(corners(), [&](Vec3 corner) { center += corner - piece.corners[0]; });
  center = piece.corners[0] + (center / static_cast<double>(piece.count));
  std::uint32_t triangle = start;
  Reach reach = walk(center, triangle);
  last_ = triangle;
  piece.held = 0;
  const auto find_stray = [&] {
    auto first = static_cast<std::size_t>(std::countr_one(piece.held));
    for (; first < piece.count && reach.holds(piece.corners[first]);
         first = std::countr_one(piece.held)) {
      piece.held |= 1U << first;
    }
    return corners().begin() + static_cast<std::ptrdiff_t>(first);
  };
  auto stray = find_stray();
  if (stray != corners().end() && (is_guessed || !reach.holds(center))) {
    const std::array seeds = {is_guessed ? start : triangle, is_guessed ? triangle : start};
    const auto leads_there = [&](std::uint32_t seed) {
      triangle = seed;
      return search(center, triangle);
    };
    if (std::ranges::none_of(seeds, leads_there)) {
      return false;
    }
    reach = Reach(surface_->corners_of(triangle), distance_);
    piece.held = 0;
    stray = find_stray();
  }
  Piece& beyond = pieces_[cuts + 1];
  std::array<double, Piece::kRoom> depths{};
  for (std::uint32_t done = 0; stray != corners().end(); stray = find_stray()) {
    // The centre stays on this side of every cut, so that what lies beyond is smaller.
    std::uint32_t side = 3;
    double furthest = 1e-4 * distance_ * distance_;
    for (std::uint32_t k = 0; k < 3; ++k) {
      if (const double own = reach.overhang(k, *stray);
          own > furthest && (done & (1U << k)) == 0 && reach.depth(k, center) >= 0) {
        side = k;
        furthest = own;
      }
    }
    std::uint32_t next = triangle;
    if (side < 3) {
      done |= 1U << side;
      const std::uint32_t other = surface_->opposite((4 * triangle) + side);
      next = other != kNothing ? other / 4 : triangle;
      std::ranges::transform(corners(), depths.begin(),
                             [&](Vec3 corner) { return reach.depth(side, corner); });
    } else if (++guesses_ <= kMostGuesses && search(*stray, next)) {
      const Vec3 way = center - *stray;
      std::ranges::transform(corners(), depths.begin(), [&](Vec3 corner) {
        return dot(corner - center, way) + (0.25 * squared_length(way));
      });
    } else {
      last_ = triangle;
      return false;
    }
    if (cuts == kMostCuts || --pieces_left_ == 0 || !cut(piece, depths, beyond) ||
        !covers(beyond, next, cuts + 1, side == 3)) {
      return false;
    }
  }
  used_.push_back(triangle);
  return true;
}

bool SurfaceCover::cut(Piece& piece, const std::array<double, Piece::kRoom>& depths,
                       Piece& beyond) {
  Piece& kept = pieces_.back();
  kept.count = beyond.count = 0;
  const std::uint32_t held = std::exchange(piece.held, 0);
  for (std::size_t i = 0, before = piece.count - 1; i < piece.count; before = i++) {
    if (std::max(kept.count, beyond.count) + 2 > Piece::kRoom) {
      return false;
    }
    if ((depths[before] < 0) != (depths[i] < 0)) {
      const Vec3 from = piece.corners[before];
      kept.corners[kept.count++] = beyond.corners[beyond.count++] =
          from + (depths[before] / (depths[before] - depths[i]) * (piece.corners[i] - from));
    }
    piece.held |= (depths[i] < 0 ? 0 : (held >> i) & 1U) << kept.count;
    Piece& own = depths[i] < 0 ? beyond : kept;
    own.corners[own.count++] = piece.corners[i];
  }
  std::copy_n(kept.corners.begin(), piece.count = kept.count, piece.corners.begin());
  return beyond.count > 0;
}

Reach SurfaceCover::walk(Vec3 place, std::uint32_t& triangle) const {
  constexpr std::uint32_t kMostSteps = 4096;
  // Over a ridge or a peak it would go round for ever, so it stops at a triangle that it has noted.
  std::uint32_t noted = kNothing;
  for (std::uint32_t steps = 1, entry = kNothing;; ++steps) {
    const Reach reach(surface_->corners_of(triangle), distance_);
    std::uint32_t onward = kNothing;
    for (std::uint32_t k = 0; k < 3 && onward == kNothing; ++k) {
      const std::uint32_t side = (k + steps) % 3;
      if ((4 * triangle) + side != entry && reach.depth(side, place) < 0) {
        onward = surface_->opposite((4 * triangle) + side);
      }
    }
    if (onward == kNothing || triangle == noted || steps == kMostSteps) {
      return reach;
    }
    noted = std::has_single_bit(steps) ? triangle : noted;
    entry = onward;
    triangle = onward / 4;
  }
}

bool SurfaceCover::search(Vec3 place, std::uint32_t& triangle) {
  constexpr std::size_t kMostSeen = 96;
  seen_.clear();
  const auto look = [&](std::uint32_t number) {
    if (std::ranges::count(seen_, number, &std::pair<double, std::uint32_t>::second) == 0) {
      seen_.emplace_back(nearest_on_triangle(place, surface_->corners_of(number)).squared_distance,
                         number);
    }
  };
  look(triangle);
  double nearest = std::numeric_limits<double>::infinity();
  // The nearest that has not been looked round goes next.
  for (std::size_t next = 0; next < seen_.size() && seen_.size() < kMostSeen; ++next) {
    std::swap(seen_[next], *std::ranges::min_element(std::span(seen_).subspan(next)));
    if (seen_[next].first < nearest) {
      std::tie(nearest, triangle) = seen_[next];
    } else if (nearest <= distance_ * distance_ || seen_[next].first > 4 * nearest) {
      break;
    }
    for (const std::uint32_t other : surface_->triangles[seen_[next].second].opposites) {
      if (other != kNothing) {
        look(other / 4);
      }
    }
  }
  return nearest <= distance_ * distance_;
}

}  // namespace arris::remodel
