#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

namespace attributes {
inline constexpr AttributeKey<Point, float> kMeanCurvature{"mean_curvature"};
inline constexpr AttributeKey<Point, float> kGaussianCurvature{"gaussian_curvature"};
}  // namespace attributes

struct CurvatureOptions {};

/// Sets those two attributes on any mesh, from `curvatures` of `<arris/analysis/curvatures.h>`.
/// Handles stay live.
ARRIS_API absl::StatusOr<Report> curvature(Mesh& mesh, const CurvatureOptions& options = {},
                                           const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
