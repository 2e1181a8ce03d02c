#include <arris/log.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <mutex>
#include <utility>

namespace arris {
namespace {

// From debug up, spdlog numbers the same levels in the same order.
spdlog::level::level_enum to_spdlog(LogLevel level) {
  return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
}

class CallbackSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit CallbackSink(std::function<void(LogLevel, std::string_view)> callback)
      : callback_(std::move(callback)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    callback_(static_cast<LogLevel>(message.level - spdlog::level::debug),
              {message.payload.data(), message.payload.size()});
  }
  void flush_() override {}

  std::function<void(LogLevel, std::string_view)> callback_;
};

}  // namespace

struct Log::Logger : spdlog::logger {
  Logger(spdlog::sink_ptr sink, LogLevel lowest) : spdlog::logger("arris", std::move(sink)) {
    set_level(to_spdlog(lowest));
    set_pattern("%^%l%$: %v");
  }
};

Log Log::to_stderr(LogLevel lowest) {
  Log log;
  log.logger_ =
      std::make_shared<Logger>(std::make_shared<spdlog::sinks::stderr_color_sink_mt>(), lowest);
  return log;
}

Log Log::to_callback(std::function<void(LogLevel, std::string_view)> callback, LogLevel lowest) {
  Log log;
  log.logger_ =
      std::make_shared<Logger>(std::make_shared<CallbackSink>(std::move(callback)), lowest);
  return log;
}

void Log::write(LogLevel level, std::string_view message) const {
  if (logger_) {
    logger_->log(to_spdlog(level), spdlog::string_view_t(message.data(), message.size()));
  }
}

}  // namespace arris
