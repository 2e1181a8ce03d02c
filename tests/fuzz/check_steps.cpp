#include <arris/pipeline.h>
#include <arris/registry.h>
#include <arris/steps.h>

#include <algorithm>

#include "checks.h"

namespace arris::fuzz {
namespace {

absl::Status check_step(const Step& step) {
  ARRIS_ASSIGN(const Step again, parse_step(to_string(step)));
  if (again.name != step.name || again.arguments != step.arguments) {
    return absl::InternalError(to_string(step) + " came back as " + to_string(again));
  }
  // Giving a step its meaning parses its numbers, lengths and lists. It would also open a map.
  static const Registry registry = builtin_registry();
  if (std::ranges::count(step.arguments, "map", &Argument::key) == 0) {
    if (const auto pipeline = Pipeline::create(registry, std::span(&step, 1));
        absl::IsInternal(pipeline.status())) {
      return pipeline.status();
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status check_steps(std::string_view bytes) {
  if (const absl::StatusOr<Step> step = parse_step(bytes); step.ok()) {
    ARRIS_TRY(check_step(*step));
  }
  if (const absl::StatusOr<std::vector<Step>> steps = parse_steps(bytes); steps.ok()) {
    for (const Step& step : *steps) {
      ARRIS_TRY(check_step(step));
    }
  }
  return absl::OkStatus();
}

}  // namespace arris::fuzz
