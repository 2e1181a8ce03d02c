#pragma once

#include <arris/log.h>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace arris::cli {

enum class Verbosity : std::uint8_t { quiet, normal, verbose };

/// All that the program prints. Threads may use it at once.
class Console {
 public:
  explicit Console(Verbosity verbosity = Verbosity::normal);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  /// Writes a command's result to standard output, as it is.
  void print(std::string_view text);
  /// Writes a line about what was done to standard output, unless told to be quiet.
  void tell(std::string_view line);
  /// Writes a line to standard error. The same warning is shown only once.
  void say(LogLevel level, std::string_view message);
  /// Redraws the progress line, if standard error is a terminal.
  void show_progress(std::string_view activity, double share);

  /// A log that ends up in `say`, with `prefix` before each message.
  Log log(const std::string& prefix = {});

 private:
  void clear_progress();

  Verbosity verbosity_;
  bool shows_progress_;
  std::mutex mutex_;
  std::set<std::string, std::less<>> warned_;
  std::chrono::steady_clock::time_point last_drawn_;
  std::string last_activity_;
  bool progress_is_drawn_ = false;
};

/// The text with control characters as escapes, so that a name in a file cannot steer a terminal.
std::string printable(std::string_view text);

/// Such as "1 face" or "12 faces".
std::string counted(std::size_t count, const std::string& one, const std::string& many);

}  // namespace arris::cli
