#pragma once

#include <arris/log.h>
#include <arris/status.h>

#include <atomic>
#include <functional>

namespace arris {

/// What a caller lends to a long job: threads, a log, and a way to watch it and to stop it.
struct Context {
  /// The most threads to use; 0 is one per core. No result depends on it.
  int threads = 0;
  /// Set the flag, from any thread or a signal handler, to make the job return `kCancelled`.
  const std::atomic<bool>* cancel = nullptr;
  /// Called with the share done, from 0 to 1, on the thread that started the job.
  std::function<void(double)> on_progress = {};
  Log log = {};

  /// One whose progress from 0 to 1 is this one's from `start` to `end`. It refers to this one.
  [[nodiscard]] Context part(double start, double end) const;

  [[nodiscard]] bool cancelled() const {
    return cancel != nullptr && cancel->load(std::memory_order_relaxed);
  }

  /// Reports progress, and fails if the job is cancelled. Call it, from the job's own thread and
  /// wherever the mesh is valid, as `ARRIS_TRY(context.checkpoint(share))`.
  [[nodiscard]] absl::Status checkpoint(double share) const;
};

}  // namespace arris
