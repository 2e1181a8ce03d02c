#include "storage/block_pool.h"

#include <iterator>
#include <new>

namespace arris::detail {

void BlockPool::add_gap(std::byte* start, std::size_t bytes) {
  Gap& gap = *new (start) Gap{bytes};
  by_size_.insert(gap);
  by_place_.insert(gap);
}

std::size_t BlockPool::remove(Gap& gap) {
  by_size_.erase(by_size_.iterator_to(gap));
  by_place_.erase(by_place_.iterator_to(gap));
  return gap.bytes;
}

void* BlockPool::take(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto fit = by_size_.lower_bound(bytes);
  const bool is_new = fit == by_size_.end();
  auto* const start = static_cast<std::byte*>(is_new ? allocate_chunk_(kChunkBytes) : &*fit);
  if (const std::size_t room = is_new ? kChunkBytes : remove(*fit); room > bytes) {
    add_gap(start + bytes, room - bytes);
  }
  return start;
}

void BlockPool::give_back(void* block, std::size_t bytes) noexcept {
  const std::scoped_lock lock(mutex_);
  auto* start = static_cast<std::byte*>(block);
  if (const auto after = by_place_.find(start + bytes); after != by_place_.end()) {
    bytes += remove(*after);
  }
  if (const auto later = by_place_.lower_bound(start); later != by_place_.begin()) {
    if (Gap& before = *std::prev(later);
        reinterpret_cast<std::byte*>(&before) + before.bytes == start) {
      start -= before.bytes;
      bytes += remove(before);
    }
  }
  if (bytes == kChunkBytes && by_size_.count(kChunkBytes) > 0) {
    release_chunk_(start);
  } else {
    add_gap(start, bytes);
  }
}

}  // namespace arris::detail
