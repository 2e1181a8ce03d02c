#pragma once

#include <arris/measure.h>
#include <cmath>
#include "formats/gltf/document.h"

namespace arris::io::gltf {

/// What coordinates are rounded to: steps that divide a power of two. So the round numbers at
/// which the pieces of a kit meet stay on the grid, even from file to file.
struct Grid {
  /// About 2 to the `bits` steps across the box, and fewer than 65,536. Nothing if floats could not
  /// tell them apart. With no `fine_bits`, a step is itself a power of two.
  static std::optional<Grid> over(const Bounds& box, int bits, int fine_bits);

  [[nodiscard]] double steps_in(double length) const { return std::floor((length / step) + 0.5); }
  /// For a grid that has not been moved off 0.
  [[nodiscard]] double snap(double value) const { return step * steps_in(value); }
  [[nodiscard]] Vec3 snap(Vec3 place) const {
    return {snap(place.x), snap(place.y), snap(place.z)};
  }
  /// From steps to coordinates.
  [[nodiscard]] Transform decoder() const {
    return Transform::translate(origin) * Transform::scale({step, step, step});
  }

  Vec3 origin;
  double step;
  /// Enough for any place in the box.
  int bits;
};

/// For each mesh. Those that touch, share a skin or stand in for each other share a grid, and have
/// none if it would part them. With `needs_nodes`, nor has one whose nodes cannot take a decoder.
std::vector<std::optional<Grid>> choose_position_grids(const Document& plain, int bits,
                                                       bool needs_nodes, Report& report);

/// By material, which may be -1, and UV set. With `needs_materials`, only where a texture transform
/// can take the decoder.
using UvGrids = std::map<std::pair<std::int32_t, std::size_t>, Grid>;
UvGrids choose_uv_grids(const Document& plain, int bits, bool needs_materials);

}  // namespace arris::io::gltf
