#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/io/files.h>

#include <filesystem>

namespace arris::detail {

/// @file
/// Not API: how a pipeline reads a step's mesh parameter.

/// Reads a file as one mesh in its scene's space, for an operator to work against. It is `flatten`
/// in the bind pose, but that the mesh keeps its joints and weights.
ARRIS_API absl::StatusOr<Asset> read_second_mesh(const std::filesystem::path& path,
                                                 ReadOptions options = {}, Report* report = nullptr,
                                                 const Context& context = {});

/// The same for an asset in memory.
ARRIS_API absl::StatusOr<Asset> as_second_mesh(Asset asset, const Context& context = {});

/// A copy of the guest's first mesh, with its colours in the host's encoding. `with_materials` adds
/// to the host the materials, textures, groups and objects that it lacks, and numbers the copy's
/// faces by the host's lists.
[[nodiscard]] ARRIS_API Mesh bring_into(Asset& host, const Asset& guest, bool with_materials);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
