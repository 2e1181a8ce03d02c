#include <arris/parallel.h>

#include <algorithm>

#include "platform/threads.h"

namespace arris {
namespace {

constexpr std::size_t kLanesPerThread = 4;

std::size_t thread_count(const Context& context) {
  if (context.threads == 1) {
    return 1;
  }
  const std::size_t allowed = detail::available_threads();
  return context.threads > 0 ? std::min<std::size_t>(context.threads, allowed) : allowed;
}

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
  if (threads > 1) {
    detail::run_tasks(threads, blocks.count, run_block);
    return;
  }
  for (std::size_t block = 0; block < blocks.count; ++block) {
    run_block(block);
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
  if (lanes == 1) {
    for (std::size_t block = 0; block < blocks.count; ++block) {
      produce(blocks.begin(block), blocks.end(block), 0);
      consume(0);
    }
    return;
  }
  // Blocks leave in order and at most `lanes` are under way, so no two of those share a lane.
  detail::run_tasks_in_order(
      lanes / kLanesPerThread, lanes, blocks.count,
      [&](std::size_t block) { produce(blocks.begin(block), blocks.end(block), block % lanes); },
      [&](std::size_t block) { consume(block % lanes); });
}

}  // namespace arris
