#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

namespace arris {

struct TriangulateOptions {};

/// Applies `triangulate_face` to every face, concave and bent ones too. No point is added or moved.
/// Counts "faces_split" and "faces_dropped".
ARRIS_API absl::StatusOr<Report> triangulate(Mesh& mesh, const TriangulateOptions& options = {},
                                             const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
