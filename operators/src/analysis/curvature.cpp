#include <arris/analysis/curvatures.h>
#include <arris/operators/curvature.h>

#include <algorithm>
#include <limits>

#include "analysis/result_attribute.h"
#include "unwelded.h"

namespace arris {

absl::StatusOr<Report> curvature(Mesh& mesh, const CurvatureOptions& /*options*/,
                                 const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  const auto found = curvatures(mesh);
  const auto narrowed = [](double value) {
    constexpr double kMost = std::numeric_limits<float>::max();
    return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -kMost, kMost));
  };
  const auto mean = mesh.raw_values(detail::result_attribute(mesh, attributes::kMeanCurvature));
  const auto gaussian =
      mesh.raw_values(detail::result_attribute(mesh, attributes::kGaussianCurvature));
  for (const PointIndex p : mesh.raw().points()) {
    mean[p] = narrowed(found[p].mean);
    gaussian[p] = narrowed(found[p].gaussian);
  }
  return warn_if_unwelded(mesh);
}

}  // namespace arris
