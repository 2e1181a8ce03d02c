#include <arris/parallel.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace arris {
namespace {

constexpr std::size_t kLanesPerThread = 4;

std::size_t thread_count(const Context& context) {
  if (context.threads == 1) {
    return 1;
  }
  // Asking oneTBB for more threads than the host allows it makes it print a warning.
  const std::size_t allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return context.threads > 0 ? std::min<std::size_t>(context.threads, allowed) : allowed;
}

template <class Job>
void run_on(std::size_t threads, const Job& job) {
  if (static_cast<int>(threads) == tbb::this_task_arena::max_concurrency()) {
    tbb::this_task_arena::isolate(job);
  } else {
    tbb::task_arena(static_cast<int>(threads)).execute(job);
  }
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
    run_on(threads, [&] { tbb::parallel_for(std::size_t{0}, blocks.count, run_block); });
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
  std::size_t issued = 0;
  const auto issue = [&](tbb::flow_control& flow) {
    if (issued == blocks.count) {
      flow.stop();
      return issued;
    }
    return issued++;
  };
  const auto work = [&](std::size_t block) {
    produce(blocks.begin(block), blocks.end(block), block % lanes);
    return block % lanes;
  };
  run_on(lanes / kLanesPerThread, [&] {
    tbb::parallel_pipeline(
        lanes, tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, issue) &
                   tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, work) &
                   tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order,
                                                       [&](std::size_t lane) { consume(lane); }));
  });
}

}  // namespace arris
