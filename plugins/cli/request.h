#pragma once

#include <arris/steps.h>

#include <filesystem>
#include <vector>

#include "commands.h"

/// @file
/// What the commands that take inputs, steps and an output have in common.

namespace arris::cli {

struct Request {
  std::vector<std::filesystem::path> inputs;
  std::vector<Step> steps;
};

absl::StatusOr<Request> sort_words(const std::vector<Word>& words, const Registry& registry,
                                   const Session& session);

/// Wrong steps are wrong usage; a file that they name and that cannot be read is a failure.
absl::Status blame_steps(const absl::Status& status);

bool names_a_folder(const std::filesystem::path& output);

/// Finds out before a long job what would only show at its end.
absl::Status check_folder_of(const std::filesystem::path& file);

}  // namespace arris::cli
