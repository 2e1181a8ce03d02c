#pragma once

#include <arris/measure.h>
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

/// The operator fails for this cause, and the mesh is as it was.
template <class Options>
void expect_refusal(absl::StatusOr<Report> (*apply)(Mesh&, const Options&, const Context&),
                    const std::type_identity_t<Options>& options, const std::string& cause,
                    const Mesh& before = seamed_cube()) {
  Mesh mesh = before;
  EXPECT_THAT(apply(mesh, options, {}), HasError(cause));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
}

inline std::size_t sharp_edges(const Mesh& mesh) {
  const auto sharp = mesh.find_attribute(attributes::kSharp);
  return std::ranges::count_if(mesh.edges(), [&](Edge e) { return sharp && mesh.value(sharp, e); });
}

/// How many edges pass through a face that they share no point with.
inline std::size_t piercing_edges(const Mesh& mesh) {
  const SurfaceSearch search(mesh);
  return std::ranges::count_if(mesh.edges(), [&](Edge edge) {
    const Vec3 a = mesh.position(mesh.origin(mesh.half_edge(edge)));
    const Vec3 b = mesh.position(mesh.target(mesh.half_edge(edge)));
    const double span = length(b - a);
    return search.any_hit({a, b - a, 1e-6 * span, (1 - 1e-6) * span}, [&](FaceIndex index) {
      const Face face = mesh.handle(index);
      return std::abs(dot(face_normal(mesh, face), b - a)) > 1e-6 * span &&
             std::ranges::none_of(mesh.points(face), [&](Point p) {
               return mesh.position(p) == a || mesh.position(p) == b;
             });
    });
  });
}

}  // namespace arris::testing
