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

}  // namespace arris::detail
