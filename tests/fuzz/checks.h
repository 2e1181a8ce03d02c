#pragma once

#include <arris/status.h>

#include <filesystem>
#include <string_view>

/// @file
/// What must hold for any bytes at all. The fuzzers search for bytes that break it, and the unit
/// tests replay those in `regressions/`. Refusing the bytes is always right.

namespace arris::fuzz {

/// Reads the bytes as a file with that extension, such as "obj", in a scratch folder. What is read
/// must be valid, must survive its own format with every face, and must come out readable in
/// another.
absl::Status check_file(std::string_view extension, std::string_view bytes,
                        const std::filesystem::path& folder);

/// Reads the bytes as steps. Those that parse must print as text that parses to the same.
absl::Status check_steps(std::string_view bytes);

}  // namespace arris::fuzz
