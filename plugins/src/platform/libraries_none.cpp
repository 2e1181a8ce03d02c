// For ARRIS_WITH_LOADER=OFF.

#include "platform/libraries.h"

namespace arris::detail {

std::vector<std::filesystem::path> plugin_folders() { return {}; }

bool is_named_as_library(const std::filesystem::path& /*file*/) { return false; }

absl::StatusOr<LibraryEntry> load_library(const std::filesystem::path& /*file*/,
                                          std::string_view /*bytes*/, const char* /*function*/) {
  return absl::UnimplementedError(
      "this arris was built with ARRIS_WITH_LOADER=OFF; link the plugin statically");
}

}  // namespace arris::detail
