#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct DoubleSideOptions {};

/// Gives every face a back: a reversed copy on the same points, so that the two sides move as one.
/// Each side keeps its own fans. Handles stay live. Counts "faces_added".
ARRIS_API absl::StatusOr<Report> double_side(Mesh& mesh, const DoubleSideOptions& options = {},
                                             const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
