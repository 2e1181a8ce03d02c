#pragma once

#include <arris/detail/bound_step.h>

#include <filesystem>

namespace arris::detail {

/// Resolves a step's paths, and loads and places its images and meshes.
absl::Status load_step_files(const Registry& registry, const std::filesystem::path& folder,
                             const Pipeline::Inputs& inputs, BoundStep& step);

/// The step with its meshes fitted to an asset, which may gain their materials.
[[nodiscard]] BoundStep with_meshes_brought_into(Asset& asset, BoundStep step);

}  // namespace arris::detail
