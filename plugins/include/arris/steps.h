#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/status.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// @file
/// The syntax of steps: `name` or `name:key=value:key=value`. A value may stand in double quotes,
/// within which `\"`, `\\`, `\n`, `\r` and `\t` are escapes. A Windows path needs no quotes, and
/// keeps its backslashes within them. Names and keys are read in any letter case.

namespace arris {

struct Argument {
  std::string key = {};
  std::string value = {};

  friend bool operator==(const Argument&, const Argument&) = default;
};

/// A step as written. `Pipeline::create` gives it a meaning.
struct Step {
  std::string name = {};
  std::vector<Argument> arguments = {};
  /// What paths in the arguments are relative to; empty for the working directory.
  std::filesystem::path folder = {};
  /// Such as "rough.steps: line 3", for messages.
  std::string origin = {};
};

ARRIS_API absl::StatusOr<Step> parse_step(std::string_view text);

/// Reads one step a line. A `#` outside quotes, at the start of a line or after a space, starts a
/// comment. `file` is not opened: it names the text in messages, and gives the steps their folder.
ARRIS_API absl::StatusOr<std::vector<Step>> parse_steps(std::string_view text,
                                                        const std::filesystem::path& file = {});

/// The error is `kFailedPrecondition` if the file cannot be read, and otherwise `kInvalidArgument`.
ARRIS_API absl::StatusOr<std::vector<Step>> read_steps(const std::filesystem::path& file);

/// The text that `parse_step` reads back as the same name and arguments.
[[nodiscard]] ARRIS_API std::string to_string(const Step& step);

}  // namespace arris

#include <arris/detail/restore_macros.h>
