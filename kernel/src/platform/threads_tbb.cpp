#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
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

void run_tasks_in_order(std::size_t threads, std::size_t window, std::size_t count,
                        const Task& produce, const Task& consume) {
  std::size_t issued = 0;
  const auto issue = [&](tbb::flow_control& flow) {
    if (issued == count) {
      flow.stop();
      return issued;
    }
    return issued++;
  };
  const auto work = [&](std::size_t number) {
    produce(number);
    return number;
  };
  run_on(threads, [&](tbb::task_group_context& group) {
    tbb::parallel_pipeline(
        window,
        tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, issue) &
            tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, work) &
            tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order,
                                                [&](std::size_t n) { consume(n); }),
        group);
  });
}

}  // namespace arris::detail
