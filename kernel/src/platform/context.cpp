#include <arris/context.h>

#include <algorithm>

namespace arris {

absl::Status Context::checkpoint(double share) const {
  if (on_progress) {
    on_progress(std::clamp(share, 0.0, 1.0));
  }
  return cancelled() ? absl::CancelledError("cancelled") : absl::OkStatus();
}

}  // namespace arris
