#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

/// @file
/// What the program needs of the system, beyond the standard library.

namespace arris::cli {

/// Sets up the heap and the standard streams.
void prepare_process();

/// Makes Ctrl-C, and requests to end, set the flag that it returns, so that the job can clean up.
/// For a job that never looks, another of them a second or more later ends the process.
const std::atomic<bool>* catch_interruptions();
/// Ends the process as the interruption would have, if one came, so that a shell's loop stops too.
void pass_on_interruption();

/// Nothing unless standard error is a terminal that can draw a line again.
std::optional<std::size_t> terminal_width();

std::error_code check_may_write_in(const std::filesystem::path& folder);

/// Empty if it is not known.
std::filesystem::path program_file();

/// The text as one word, for the system's shell.
std::string shell_word(const std::string& text);
/// Such as ".so".
const char* plugin_extension();

}  // namespace arris::cli
