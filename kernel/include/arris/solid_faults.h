#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <vector>

/// @file
/// What keeps a closed mesh from being a solid. No handle goes stale.

namespace arris {

/// The faces that cross or touch another, anywhere but at the corners and sides that they share,
/// in order and in exact arithmetic. Points at equal positions count as one, and polygons as the
/// triangles of `triangulate_face`. Two faces back to back cross. Fails if cancelled, or past ten
/// million such pairs.
ARRIS_API absl::StatusOr<std::vector<FaceIndex>> crossing_faces(const Mesh& mesh,
                                                                const Context& context = {});

/// A face of each closed component that faces inward and is not the wall of a cavity, in order.
[[nodiscard]] ARRIS_API std::vector<FaceIndex> inside_out_parts(const Mesh& mesh);

}  // namespace arris

#include <arris/detail/restore_macros.h>
