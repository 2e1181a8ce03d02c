#pragma once

#include "peers/cgal_surface.h"

namespace arris::peers {

struct SolidFacts {
  bool is_closed = false;
  /// Pairs of triangles with more in common than corners at equal positions, or the side between.
  std::size_t crossings = 0;
  double volume = 0;
};

/// By CGAL's exact predicates, and for the volume its exact numbers. Takes triangles.
[[nodiscard]] SolidFacts solid_facts_by_cgal(const Polygons& triangles);

}  // namespace arris::peers
