#pragma once

#include <arris/pipeline.h>
#include <arris/surface_search.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

#include "support/jobs.h"

namespace arris::testing {

/// What some steps make of a mesh. A failure throws.
inline Mesh after(Mesh mesh, std::initializer_list<std::string_view> steps,
                  const Registry& registry = builtin_registry()) {
  const auto reports = Pipeline::create(registry, steps).value().run(mesh);
  if (!reports.ok()) {
    throw std::runtime_error(reports.status().ToString());
  }
  return mesh;
}

inline absl::Status status_of_steps(Asset asset, std::initializer_list<std::string_view> steps,
                                    const Registry& registry = builtin_registry()) {
  ARRIS_ASSIGN(const Pipeline pipeline, Pipeline::create(registry, steps));
  return pipeline.run(asset).status();
}

/// The furthest that a point of one mesh is from the other's surface, of those that pass a test.
template <class Counts>
double furthest_from(const Mesh& surface, const Mesh& mesh, const Counts& counts) {
  const SurfaceSearch search(surface);
  double furthest = -1;
  for (const Point point : mesh.points()) {
    if (counts(mesh.position(point))) {
      furthest = std::max(furthest, search.nearest(mesh.position(point)).distance);
    }
  }
  return furthest < 0 ? Bounds::kInfinity : furthest;
}

inline bool anywhere(Vec3 /*place*/) { return true; }

}  // namespace arris::testing
