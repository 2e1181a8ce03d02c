#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/operators/simplify.h>
#include <arris/transform.h>

#include <span>
#include <vector>

namespace arris {

struct MeshToSimplify {
  Mesh* mesh = nullptr;
  /// Poses to judge a skinned mesh in too, each with a skinning matrix for every joint.
  std::span<const std::vector<Transform>> poses = {};
};

/// `simplify` for different meshes in one space. `ratio` and `faces` are of them all, and each
/// gives up faces until it has about the same error as the rest.
ARRIS_API absl::StatusOr<Report> simplify_together(std::span<const MeshToSimplify> meshes,
                                                   const SimplifyOptions& options,
                                                   const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
