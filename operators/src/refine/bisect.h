#pragma once

#include <arris/operators/subdivide.h>

namespace arris::detail {

/// `subdivide` of the whole mesh, with no curve.
absl::StatusOr<Report> bisect_flat(Mesh& mesh, const SubdivideOptions& options,
                                   const Context& context);

}  // namespace arris::detail
