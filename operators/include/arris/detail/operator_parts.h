#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/operators/roughen.h>
#include <arris/operators/select.h>
#include <arris/operators/transform.h>
#include <arris/transform.h>

#include <span>
#include <vector>

namespace arris::detail {

/// @file
/// Not API: the parts of operators that a pipeline calls by themselves.

[[nodiscard]] ARRIS_API Transform as_transform(const TransformOptions& options);

/// Fails, listing the names that there are, if one in the options matches none of them.
ARRIS_API absl::Status check_selected_names(const SelectOptions& options,
                                            const SelectSurroundings& surroundings);

/// Fails unless the mesh has the attribute, or the UVs, that the options' masks need.
ARRIS_API absl::Status check_selection_masks(const SelectOptions& options, const Mesh& mesh);

/// `roughen`, which leaves a note of each move on the mesh in place of the warning about layers.
ARRIS_API absl::StatusOr<Report> roughen_one_of_several(Mesh& mesh, const RoughenOptions& options,
                                                        const Context& context);
/// Gives that warning for such meshes in one space, and removes their notes. There is a report for
/// each.
ARRIS_API std::vector<Report> check_roughened_layers(std::span<Mesh* const> meshes);

/// Whether a shading normal points behind its face.
[[nodiscard]] ARRIS_API bool has_opposed_normals(const Mesh& mesh, const Context& context);
/// Turns each such normal by the least that brings it in front.
ARRIS_API void lift_opposed_normals(Mesh& mesh, const Context& context);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
