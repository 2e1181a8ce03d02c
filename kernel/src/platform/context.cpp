#include <arris/context.h>

#include <algorithm>

namespace arris {

absl::Status Context::checkpoint(double share) const {
  if (on_progress) {
    on_progress(std::clamp(share, 0.0, 1.0));
  }
  return cancelled() ? absl::CancelledError("cancelled") : absl::OkStatus();
}

Context Context::without_progress() const {
  return {.threads = threads, .cancel = cancel, .log = log, .run_tasks = run_tasks};
}

Context Context::unstoppable() const {
  return {.threads = threads, .log = log, .run_tasks = run_tasks};
}

Context Context::part(double start, double end) const {
  Context part = *this;
  if (on_progress) {
    part.on_progress = [this, start, end](double share) {
      on_progress(start + ((end - start) * (share > 0 ? std::min(share, 1.0) : 0)));
    };
  }
  return part;
}

}  // namespace arris
