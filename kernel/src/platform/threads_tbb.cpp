#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "platform/threads.h"

namespace arris::detail {
namespace {

/// Calls `job(group)` in a group of its own, which a host that cancels its own group cannot end.
template <class Job>
void run_on(std::size_t threads, const Job& job) {
  const auto in_own_group = [&] {
    tbb::task_group_context group(tbb::task_group_context::isolated);
    job(group);
  };
  if (static_cast<int>(threads) == tbb::this_task_arena::max_concurrency()) {
    tbb::this_task_arena::isolate(in_own_group);
  } else {
    tbb::task_arena(static_cast<int>(threads)).execute(in_own_group);
  }
}

}  // namespace

std::size_t available_threads() {
  // Asking oneTBB for more threads than the host allows it makes it print a warning.
  const std::size_t allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int in_arena = tbb::this_task_arena::max_concurrency();
  return in_arena < tbb::info::default_concurrency() ? std::min<std::size_t>(allowed, in_arena)
                                                     : allowed;
}

void run_tasks(std::size_t threads, std::size_t count, const Task& task) {
  run_on(threads, [&](tbb::task_group_context& group) {
    tbb::parallel_for(std::size_t{0}, count, task, group);
  });
}

}  // namespace arris::detail
