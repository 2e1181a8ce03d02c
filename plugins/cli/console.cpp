#include "console.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdio>

#include "platform.h"

namespace arris::cli {
namespace {

void write_to(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

}  // namespace

Console::Console(Verbosity verbosity)
    : verbosity_(verbosity), shows_progress_(verbosity != Verbosity::quiet && terminal_width()) {}

Console::~Console() { clear_progress(); }

void Console::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  clear_progress();
  write_to(stdout, text);
}

void Console::tell(std::string_view line) {
  if (verbosity_ != Verbosity::quiet) {
    print(printable(line) + '\n');
  }
}

void Console::say(LogLevel level, std::string_view message) {
  const LogLevel lowest = verbosity_ == Verbosity::quiet     ? LogLevel::error
                          : verbosity_ == Verbosity::verbose ? LogLevel::debug
                                                             : LogLevel::warning;
  const std::scoped_lock lock(mutex_);
  if (level < lowest || (level == LogLevel::warning && !warned_.emplace(message).second)) {
    return;
  }
  const std::string label = level == LogLevel::error     ? "arris: error: "
                            : level == LogLevel::warning ? "arris: warning: "
                                                         : "arris: ";
  clear_progress();
  write_to(stderr, label + printable(message) + '\n');
}

void Console::show_progress(std::string_view activity, double share) {
  if (!shows_progress_) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (activity == last_activity_ && now - last_drawn_ < std::chrono::milliseconds(80)) {
    return;
  }
  constexpr std::size_t kBarWidth = 24;
  share = share > 0 ? std::min(share, 1.0) : 0;
  const std::string line = absl::StrFormat(
      "%3.0f%% [%-*s] %s", 100 * share, kBarWidth,
      std::string(static_cast<std::size_t>(share * kBarWidth), '#'), printable(activity));
  // A line that wrapped could not be drawn over.
  write_to(stderr, '\r' + line.substr(0, terminal_width().value_or(80) - 1) + "\033[K");
  progress_is_drawn_ = true;
  last_drawn_ = now;
  last_activity_ = activity;
}

Log Console::log(const std::string& prefix) {
  return Log::to_callback(
      [this, prefix](LogLevel level, std::string_view message) {
        say(level, prefix + std::string(message));
      },
      verbosity_ == Verbosity::verbose ? LogLevel::debug : LogLevel::warning);
}

void Console::clear_progress() {
  if (progress_is_drawn_) {
    write_to(stderr, "\r\033[K");
    progress_is_drawn_ = false;
  }
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    shown += absl::ascii_iscntrl(c) ? absl::StrFormat("\\x%02x", c) : std::string{c};
  }
  return shown;
}

std::string counted(std::size_t count, const std::string& one, const std::string& many) {
  return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

}  // namespace arris::cli
