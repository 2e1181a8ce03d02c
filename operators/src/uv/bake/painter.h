#pragma once

#include "uv/bake/texels.h"

#include <arris/material_look.h>

namespace arris::uv {

/// Counts of samples.
struct BakeTally {
  std::size_t texels = 0;
  std::size_t samples = 0;
  std::size_t out_of_reach = 0;
  std::size_t backward = 0;
  std::size_t contested = 0;
  /// The distance to the source of the furthest one.
  double furthest = 0;

  void add(const BakeTally& other);
};

/// Bakes the images of one atlas, and adds to the tally. Fails only if cancelled.
absl::StatusOr<MaterialLook> paint_atlas(const TriangleList& triangles, const BakeSource& source,
                                         const BakeOptions& options, BakeTally& tally,
                                         const Context& context);

}  // namespace arris::uv
