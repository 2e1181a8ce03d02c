#include "mesh_loop.h"

#include <arris/parallel.h>

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

namespace arris::detail {

absl::Status work_on_each(std::span<const std::size_t> sizes, bool side_by_side,
                          const Context& context,
                          const std::function<absl::Status(std::size_t, const Context&)>& work) {
  const auto total = static_cast<double>(std::accumulate(sizes.begin(), sizes.end(), sizes.size()));
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<absl::Status> results(sizes.size());
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> has_failed = false;
  const auto work_on_next = [&](std::size_t /*begin*/, std::size_t /*end*/) {
    if (has_failed) {
      return;
    }
    const std::size_t n = next++;
    const auto start = static_cast<double>(done.load());
    // A host that waits in one mesh's loop may start another mesh on the same thread.
    const bool reports =
        std::this_thread::get_id() == caller && !(side_by_side && context.run_tasks);
    const Context own =
        reports ? context.part(start / total, (start + static_cast<double>(sizes[n] + 1)) / total)
                : context.without_progress();
    results[n] = own.checkpoint(0);
    if (results[n].ok()) {
      results[n] = work(n, own);
    }
    if (!results[n].ok()) {
      has_failed = true;
    }
    done += sizes[n] + 1;
  };
  parallel_for(side_by_side ? context : Context{.threads = 1}, sizes.size(), work_on_next, 1);
  for (const absl::Status& result : results) {
    ARRIS_TRY(result);
  }
  return absl::OkStatus();
}

}  // namespace arris::detail
