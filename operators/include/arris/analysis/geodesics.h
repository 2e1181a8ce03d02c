#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <memory>
#include <span>

namespace arris {

/// Distances along the surface of any mesh, by the heat method (Crane, Weischedel and Wardetzky,
/// 2013) on the intrinsic Delaunay triangulation. They are smooth, and good to about an edge's
/// length. It keeps the mesh as it was when made. Threads may ask at once, and copies share it all.
class HeatGeodesics {
 public:
  /// Per point slot; infinite where the surface does not lead, and at points that no face uses.
  using Distances = IndexedArray<PointIndex, double>;

  /// Factors the mesh's matrices, which takes about ten times as long as each `from`.
  ARRIS_API static absl::StatusOr<HeatGeodesics> create(const Mesh& mesh,
                                                        const Context& context = {});
  /// Throws `std::out_of_range` if the mesh had no such slot.
  [[nodiscard]] ARRIS_API Distances from(PointIndex source) const;

  /// To the nearest of several points, at all of which it is 0. It factors for these alone.
  ARRIS_API static absl::StatusOr<Distances> from_nearest(const Mesh& mesh,
                                                          std::span<const Point> sources,
                                                          const Context& context = {});

 private:
  class Flow;
  explicit HeatGeodesics(std::shared_ptr<const Flow> flow) : flow_(std::move(flow)) {}

  std::shared_ptr<const Flow> flow_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
