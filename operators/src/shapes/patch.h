#pragma once

#include <arris/shapes/parametric.h>

#include "shapes/assemble.h"

namespace arris::detail {

/// A sampled parametric surface, to which a shape may add faces before it becomes a mesh. Without
/// poles, its points are in rows of rising v.
struct Patch {
  Polygons polygons = {};
  Array<CornerValues> samples = {};
  /// For each of `polygons.indices`, a position in `samples`.
  Array<std::uint32_t> corner_samples = {};
};

absl::StatusOr<Patch> sample_patch(const std::function<SurfaceFrame(double, double)>& surface,
                                   const ParametricOptions& options, const Context& context);

absl::StatusOr<Mesh> assemble(const Patch& patch, const Context& context);

}  // namespace arris::detail
