#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>

#include "platform/threads.h"

namespace arris {
namespace {

constexpr std::size_t kLanesPerThread = 4;

std::size_t thread_count(const Context& context) {
  if (context.threads == 1) {
    return 1;
  }
  if (context.run_tasks) {
    return context.threads > 0 ? context.threads
                               : std::max(std::thread::hardware_concurrency(), 2U);
  }
  const std::size_t allowed = detail::available_threads();
  return context.threads > 0 ? std::min<std::size_t>(context.threads, allowed) : allowed;
}

/// Gives the host one task for each thread, and keeps exceptions out of its code.
void run_on_host(const Context& context, std::size_t threads, std::size_t count,
                 const detail::Task& task) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  context.run_tasks(std::min(threads, count), [&](std::size_t /*number*/) {
    try {
      for (std::size_t n = next++; n < count && !has_failed; n = next++) {
        task(n);
      }
    } catch (...) {
      if (!has_failed.exchange(true)) {
        failure = std::current_exception();
      }
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

/// Hands out numbers, and lets their holders go on in that order.
class Turns {
 public:
  static constexpr std::size_t kFailed = std::numeric_limits<std::size_t>::max();

  std::size_t take() { return taken_++; }

  /// False if another turn has failed.
  bool wait_for(std::size_t turn) {
    const auto has_come = [&] { return now_ >= turn; };
    // Most waits are shorter than falling asleep takes.
    for (int tries = 0; tries < 200 && !has_come(); ++tries) {
      std::this_thread::yield();
    }
    if (!has_come()) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, has_come);
    }
    return now_ != kFailed;
  }

  void pass_on(std::size_t turn) {
    const std::scoped_lock lock(mutex_);
    now_ = std::max(now_.load(), turn);
    changed_.notify_all();
  }

 private:
  std::atomic<std::size_t> taken_ = 0;
  std::atomic<std::size_t> now_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

struct Blocks {
  Blocks(std::size_t elements, std::size_t block_size)
      : total(elements),
        size(std::max<std::size_t>(block_size, 1)),
        count((total / size) + (total % size == 0 ? 0 : 1)) {}

  [[nodiscard]] std::size_t begin(std::size_t block) const { return block * size; }
  [[nodiscard]] std::size_t end(std::size_t block) const {
    return begin(block) + std::min(size, total - begin(block));
  }

  std::size_t total;
  std::size_t size;
  std::size_t count;
};

}  // namespace

void parallel_for(const Context& context, std::size_t count,
                  const std::function<void(std::size_t, std::size_t)>& body,
                  std::size_t block_size) {
  const Blocks blocks(count, block_size);
  const auto run_block = [&](std::size_t block) { body(blocks.begin(block), blocks.end(block)); };
  const std::size_t threads = blocks.count > 1 ? thread_count(context) : 1;
  if (threads == 1) {
    for (std::size_t block = 0; block < blocks.count; ++block) {
      run_block(block);
    }
  } else if (context.run_tasks) {
    run_on_host(context, threads, blocks.count, run_block);
  } else {
    detail::run_tasks(threads, blocks.count, run_block);
  }
}

std::size_t lane_count(const Context& context) {
  const std::size_t threads = thread_count(context);
  return threads == 1 ? 1 : kLanesPerThread * threads;
}

void parallel_in_order(const Context& context, std::size_t count,
                       const std::function<void(std::size_t, std::size_t, std::size_t)>& produce,
                       const std::function<void(std::size_t)>& consume, std::size_t block_size) {
  const Blocks blocks(count, block_size);
  const std::size_t lanes = blocks.count > 1 ? lane_count(context) : 1;
  if (lanes == 1 || context.run_tasks) {
    // A host's tasks must not wait for each other, so the blocks go in rounds.
    for (std::size_t first = 0; first < blocks.count; first += lanes) {
      const std::size_t round = std::min(lanes, blocks.count - first);
      const auto fill = [&](std::size_t lane, std::size_t /*end*/) {
        produce(blocks.begin(first + lane), blocks.end(first + lane), lane);
      };
      parallel_for(context, round, fill, 1);
      for (std::size_t lane = 0; lane < round; ++lane) {
        consume(lane);
      }
    }
    return;
  }
  // A thread consumes what it has produced, which is still in its cache. It takes a block only once
  // it runs, so no block waits for one that no thread has.
  Turns turns;
  const auto work = [&](std::size_t lane) {
    try {
      for (std::size_t block = turns.take(); block < blocks.count; block = turns.take()) {
        produce(blocks.begin(block), blocks.end(block), lane);
        if (!turns.wait_for(block)) {
          return;
        }
        consume(lane);
        turns.pass_on(block + 1);
      }
    } catch (...) {
      turns.pass_on(Turns::kFailed);
      throw;
    }
  };
  const std::size_t threads = std::min(lanes / kLanesPerThread, blocks.count);
  detail::run_tasks(threads, threads, work);
}

}  // namespace arris
