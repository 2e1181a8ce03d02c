#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/log.h>
#include <arris/status.h>

#include <atomic>
#include <cstddef>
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
  /// The host's own job system, in place of arris's threads. It must call `task(n)` once for each n
  /// below `count`, on any threads and in any order, and return when all have ended. A task never
  /// throws or waits for another, but may call this again.
  std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)> run_tasks =
      {};

  /// The same but for progress, for a piece of work that has no share of its own.
  [[nodiscard]] ARRIS_API Context without_progress() const;
  /// Nor can this one be cancelled, for work that must not stop half done.
  [[nodiscard]] ARRIS_API Context unstoppable() const;

  /// One whose progress from 0 to 1 is this one's from `start` to `end`. It refers to this one.
  [[nodiscard]] ARRIS_API Context part(double start, double end) const;

  [[nodiscard]] bool cancelled() const {
    return cancel != nullptr && cancel->load(std::memory_order_relaxed);
  }

  /// Reports progress, and fails if the job is cancelled. Call it, from the job's own thread and
  /// wherever the mesh is valid, as `ARRIS_TRY(context.checkpoint(share))`.
  [[nodiscard]] ARRIS_API absl::Status checkpoint(double share) const;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
