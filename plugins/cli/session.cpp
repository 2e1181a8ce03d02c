#include "session.h"

#include <absl/strings/match.h>
#include <arris/loader.h>

namespace arris::cli {
namespace {

constexpr const char* kWrongUsage = "arris/wrong-usage";

}  // namespace

absl::StatusOr<Registry> Session::registry() const {
  Registry all = builtin_registry();
  for (const std::string& plugin : arguments.plugins) {
    if (!absl::EndsWithIgnoreCase(plugin, ".py")) {
      ARRIS_TRY(load_plugin(all, as_path(plugin)));
    } else if (load_script) {
      ARRIS_TRY(load_script(all, as_path(plugin)));
    } else {
      return absl::FailedPreconditionError(
          plugin +
          ": a plugin in Python needs the arris command that pip installs, or python -m arris");
    }
  }
  show_warnings(load_plugin_path(all));
  return all;
}

absl::StatusOr<Asset> Session::read(const std::filesystem::path& file, Report* report) const {
  Context reading = context;
  reading.on_progress = [&](double share) { console.show_progress("reading", share); };
  Report own;
  report = report != nullptr ? report : &own;
  absl::StatusOr<Asset> asset = read_asset(file, arguments.read, report, reading);
  show_warnings(*report);
  return asset;
}

void Session::show_warnings(const Report& report) const {
  for (const std::string& warning : report.warnings) {
    console.say(LogLevel::warning, warning);
  }
}

absl::Status wrong_usage(const std::string& message) {
  absl::Status status = absl::InvalidArgumentError(message);
  status.SetPayload(kWrongUsage, absl::Cord());
  return status;
}

bool is_wrong_usage(const absl::Status& status) {
  return status.GetPayload(kWrongUsage).has_value();
}

}  // namespace arris::cli
