// Threads that start and end with each loop. ThreadSanitizer can follow these, and not oneTBB's.

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "threads.h"

namespace arris::detail {

std::size_t available_threads() { return std::max(1U, std::thread::hardware_concurrency()); }

void run_tasks(std::size_t threads, std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  // Relaxed, since any order between tasks would hide their races from ThreadSanitizer.
  const auto take = [&] { return next.fetch_add(1, std::memory_order_relaxed); };
  const auto work = [&] {
    try {
      for (std::size_t number = take(); number < count; number = take()) {
        task(number);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;  // Each waits for its thread when it is destroyed.
  while (others.size() + 1 < std::min(threads, count)) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) {
    other.get();
  }
}

}  // namespace arris::detail
