#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace arris {

enum class LogLevel : std::uint8_t { debug, info, warning, error };

/// Where messages go. The default is silent. Copies share one sink, which threads may write at
/// once.
class Log {
 public:
  Log() = default;

  /// Writes lines such as "warning: ..." to standard error, in colour on a terminal.
  ARRIS_API static Log to_stderr(LogLevel lowest = LogLevel::warning);
  /// Hands each message to the host's own logger, one call at a time.
  ARRIS_API static Log to_callback(std::function<void(LogLevel, std::string_view)> callback,
                                   LogLevel lowest = LogLevel::info);

  ARRIS_API void write(LogLevel level, std::string_view message) const;

 private:
  struct Logger;
  std::shared_ptr<Logger> logger_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
