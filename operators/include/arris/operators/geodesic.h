#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>

#include <optional>

namespace arris {

namespace attributes {
/// -1 where the surface does not lead.
inline constexpr AttributeKey<Point, float> kGeodesic{"geodesic", {}, -1};
}  // namespace attributes

struct GeodesicOptions {
  /// Measures from the point nearest to this, and then sets only the selected points.
  std::optional<Vec3> from = {};
  /// Without `from`, it measures from these faces, to all points.
  const SurfaceSelection* selection = nullptr;
};

/// Sets that attribute to the distance along the surface, on any mesh, by `HeatGeodesics` of
/// `<arris/analysis/geodesics.h>`. Handles stay live. Counts "points_unreached".
ARRIS_API absl::StatusOr<Report> geodesic(Mesh& mesh, const GeodesicOptions& options,
                                          const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
