#pragma once

#include <cstddef>
#include <functional>

/// @file
/// What the parallel loops need of a job system. One of the `threads_*.cpp` files supplies it.
/// The first exception in a task ends the loop, and reaches the caller.

namespace arris::detail {

using Task = std::function<void(std::size_t number)>;

/// The most threads that the machine and the host allow.
std::size_t available_threads();

/// Runs the tasks numbered below `count`, in any order.
void run_tasks(std::size_t threads, std::size_t count, const Task& task);

/// Runs `produce` on several numbers at once, and `consume` on one at a time and in order. At most
/// `window` numbers are between the start of the one and the end of the other.
void run_tasks_in_order(std::size_t threads, std::size_t window, std::size_t count,
                        const Task& produce, const Task& consume);

}  // namespace arris::detail
