#pragma once

#include <arris/status.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// @file
/// What the loader needs of the system. One of the `libraries_*.cpp` files supplies it.

namespace arris::detail {

/// The folders in `ARRIS_PLUGIN_PATH`, which may be empty names.
std::vector<std::filesystem::path> plugin_folders();

bool is_named_as_library(const std::filesystem::path& file);

/// Loads a library for good, by its absolute path, and gives one of its functions or null. `bytes`
/// are the file's. The error is `kInvalidArgument` for what is not a whole library for this
/// machine, and `kFailedPrecondition` for one that does not link.
using LibraryEntry = const void* (*)();
absl::StatusOr<LibraryEntry> load_library(const std::filesystem::path& file, std::string_view bytes,
                                          const char* function);

}  // namespace arris::detail
