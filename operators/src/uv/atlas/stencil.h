#pragma once

#include <array>
#include <span>
#include <vector>

#include "uv/vec2.h"

namespace arris::uv {

/// Segments that wind counter-clockwise round an area, perhaps several times.
using Outline = std::vector<std::array<Vec2, 2>>;

/// A turn and a scale, as where the x axis goes, and then a move.
struct Placement {
  Vec2 turn = {1, 0};
  Vec2 offset = {};

  [[nodiscard]] Vec2 map(Vec2 p) const { return turned(p, turn) + offset; }
};

/// The cells from `begin` up to `end`, in a row.
struct Run {
  int row;
  int begin;
  int end;
};

/// Every cell of the unit grid that an outline touches or encloses.
struct Stencil {
  /// Moves the outline, once it is turned, to just within the corner of cell (0, 0).
  Stencil(const Outline& outline, Vec2 turn);

  Placement placement;
  int width = 0;
  int height = 0;
  /// In order.
  std::vector<Run> runs;
  /// The mean of the cells' rows.
  double middle = 0;
};

/// The side, in cells, of a stencil of something this long.
[[nodiscard]] double cells_for(double length);
/// The turn that stands an outline in its smallest rectangle, which is no higher than wide.
[[nodiscard]] Vec2 upright_turn(const Outline& outline);
[[nodiscard]] Box2 box_of(const Outline& outline, Vec2 turn);

}  // namespace arris::uv
