#pragma once

#include <arris/nearest.h>

#include "remodel/triangle_table.h"

namespace arris::remodel {

/// All that lies within a distance of one triangle, which is a convex region.
class Reach {
 public:
  Reach(const std::array<Vec3, 3>& corners, double distance)
      : corners_(corners), squared_(distance * distance) {
    const std::array sides = {corners[1] - corners[0], corners[2] - corners[1],
                              corners[0] - corners[2]};
    normal_ = cross(sides[0], sides[1]);
    area_squared_ = squared_length(normal_);
    inward_ = {cross(normal_, sides[0]), cross(normal_, sides[1]), cross(normal_, sides[2])};
    scales_ = {area_squared_ * squared_length(sides[0]), area_squared_ * squared_length(sides[1]),
               area_squared_ * squared_length(sides[2])};
  }

  /// Positive on the triangle's side of the upright plane through one of its sides.
  [[nodiscard]] double depth(std::size_t side, Vec3 place) const {
    return dot(inward_[side], place - corners_[side]);
  }
  /// The square of the distance beyond that plane, or a negative number.
  [[nodiscard]] double overhang(std::size_t side, Vec3 place) const {
    const double own = depth(side, place);
    return own < 0 ? own * own / scales_[side] : -1;
  }

  [[nodiscard]] bool holds(Vec3 place) const {
    const Vec3 offset = place - corners_[0];
    const double height = dot(normal_, offset);
    const std::array depths = {dot(inward_[0], offset), depth(1, place), dot(inward_[2], offset)};
    const auto excess_at = [&](std::size_t side) {
      return (-depths[side] * std::abs(depths[side])) - (squared_ * scales_[side]);
    };
    const double excess =
        std::max(std::max((height * height) - (squared_ * area_squared_), excess_at(0)),
                 std::max(excess_at(1), excess_at(2)));
    if (excess > 0 || std::min(depths[0], std::min(depths[1], depths[2])) > 0) {
      return excess <= 0;
    }
    for (std::size_t side = 0; side < 3; ++side) {
      if (depths[side] <= 0 &&
          squared_distance_to_segment(place, corners_[side], corners_[side == 2 ? 0 : side + 1]) <=
              squared_) {
        return true;
      }
    }
    return false;
  }

 private:
  std::array<Vec3, 3> corners_;
  Vec3 normal_;
  std::array<Vec3, 3> inward_;
  /// The squared lengths of those.
  double area_squared_ = 0;
  std::array<double, 3> scales_{};
  double squared_ = 0;
};

/// Proves that the whole of a triangle lies within a distance of a surface. It cuts the triangle
/// into pieces until each has all its corners in the `Reach` of one of the surface's. It finds
/// those by walking from a start nearby, so it may fail where a proof exists, but never the
/// reverse.
class SurfaceCover {
 public:
  explicit SurfaceCover(double distance) : distance_(distance) {}

  bool covers(const LinkedTriangles& surface, const std::array<Vec3, 3>& triangle,
              std::uint32_t start);
  /// The same for one place.
  bool covers(const LinkedTriangles& surface, Vec3 place, std::uint32_t start);
  /// The surface's triangles that the proof rests on.
  [[nodiscard]] std::span<const std::uint32_t> used() const { return used_; }
  [[nodiscard]] std::uint32_t last_tried() const { return last_; }

 private:
  /// A convex polygon.
  struct Piece {
    static constexpr std::size_t kRoom = 16;
    std::array<Vec3, kRoom> corners;
    std::size_t count = 0;
    /// A bit for each corner that is known to be in reach.
    std::uint32_t held = 0;
  };

  bool covers(Piece& piece, std::uint32_t start, int cuts, bool is_guessed);
  /// Moves what lies where `depths` are negative into `beyond`. Fails if either has no room.
  bool cut(Piece& piece, const std::array<double, Piece::kRoom>& depths, Piece& beyond);
  Reach walk(Vec3 place, std::uint32_t& triangle) const;
  /// Moves to the nearest triangle thereabouts, and says whether that reaches the place.
  bool search(Vec3 place, std::uint32_t& triangle);

  const LinkedTriangles* surface_ = nullptr;
  double distance_;
  std::vector<std::uint32_t> used_;
  std::uint32_t last_ = 0;
  int guesses_ = 0;
  std::size_t pieces_left_ = 0;
  std::vector<std::pair<double, std::uint32_t>> seen_;
  /// One for each level of cuts, and a spare.
  std::vector<Piece> pieces_;
};

}  // namespace arris::remodel
