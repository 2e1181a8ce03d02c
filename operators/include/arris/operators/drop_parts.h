#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

namespace arris {

struct DropPartsOptions {
  /// Than the diagonal of a part's box.
  Length smaller_than = 0;
};

/// Removes small parts of any mesh, with their points. A part is the faces that hang together by
/// points or by borders that coincide. Other handles stay live. Counts "parts_dropped" and
/// "faces_removed".
ARRIS_API absl::StatusOr<Report> drop_parts(Mesh& mesh, const DropPartsOptions& options,
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
