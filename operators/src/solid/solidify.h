#pragma once

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris::solid {

/// Makes a manifold solid of a mesh whose directed edges cancel, and one that stays so in floats.
/// It may come out empty. One that is such a solid is left as it is. Counts "crossings",
/// "parts_dropped" and "faces_at_fault", and warns of what it could not mend. `is_nonzero` is as in
/// `Rule`.
absl::StatusOr<Report> solidify(Mesh& mesh, bool is_nonzero, const Context& context);

}  // namespace arris::solid
