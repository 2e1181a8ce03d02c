#pragma once

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris::detail {

/// Joins the points at equal positions, whatever their values, and drops those that no face uses.
absl::Status join_equal_points(Mesh& mesh, Report& report, const Context& context);

/// Keeps the first of the faces that are on the same points: only of those that run the same way,
/// unless `backs_too`. Returns how many went.
std::size_t drop_repeated_faces(Mesh& mesh, bool backs_too);

/// Welds, stitches, orients and patches, as far as that is needed for all directed edges to cancel
/// and the parts to face outward.
absl::Status close_surface(Mesh& mesh, Report& report, const Context& context);

}  // namespace arris::detail
