#pragma once

#include <vector>

#include "solid/exact_point.h"
#include "solid/survey.h"

namespace arris::solid {

/// A soup cut along every crossing, so that each piece has one winding number on each side.
struct Arrangement {
  /// In the order of the triangles that they are part of. New points have rounded positions.
  Soup pieces;
  /// Per piece, that triangle.
  Array<std::uint32_t> parents;
  /// Per piece, a bit for each side beyond which the winding numbers may be others.
  Array<std::uint8_t> walls;
  /// Of the new points, which follow the soup's.
  std::vector<Recipe> recipes;

  [[nodiscard]] Recipe recipe_of(std::uint32_t point) const {
    const std::size_t first = pieces.positions.size() - recipes.size();
    return point < first ? Recipe::at(point) : recipes[point - first];
  }
};

/// Triangles with no area are left out. Fails where that would add over `max_faces` pieces.
absl::StatusOr<Arrangement> arrange(const Soup& soup, const Survey& survey, std::size_t max_faces,
                                    const Context& context);

}  // namespace arris::solid
