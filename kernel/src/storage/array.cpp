#include <arris/array.h>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>

#include "platform/pages.h"
#include "storage/block_pool.h"

#ifdef __SANITIZE_ADDRESS__
#define ARRIS_CHECKS_ADDRESSES
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARRIS_CHECKS_ADDRESSES
#endif
#endif

namespace arris::detail {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;
/// Arrays between these sizes share huge pages. The address sanitizer could not tell them apart.
constexpr std::size_t kLeastAlone = 3 * kHugePage;
#ifdef ARRIS_CHECKS_ADDRESSES
constexpr std::size_t kLeastShared = kLeastAlone;
#else
constexpr std::size_t kLeastShared = std::size_t{64} << 10U;
#endif

/// Arrays that all began at one place in a page would compete for the same cache sets, and a load
/// from one would wait for a store to the same index of another.
std::size_t next_shift() {
  constexpr std::size_t kCacheLine = 64;
  static std::atomic<std::size_t> arrays = 0;
  return 5 * kCacheLine * (1 + (arrays.fetch_add(1, std::memory_order_relaxed) % 12));
}

std::size_t place_in_page(const std::byte* address) {
  return reinterpret_cast<std::uintptr_t>(address) % kHugePage;
}

void* allocate_huge(std::size_t bytes) {
  // glibc's own aligned blocks leave gaps that it cannot reuse, and nearly double a job's peak
  // memory. The slack here takes next to none.
  auto* const block = static_cast<std::byte*>(::operator new(kHugePage + bytes));
  const std::size_t gap = kHugePage - place_in_page(block);
  prefer_huge_pages(block + gap, bytes);
  // Kept before the first huge page, which is then mapped by whichever thread comes to fill it.
  std::memcpy(block + gap - sizeof(gap), &gap, sizeof(gap));
  return block + gap;
}

/// Takes any address in the first page.
void release_huge(void* memory) {
  auto* start = static_cast<std::byte*>(memory);
  start -= place_in_page(start);
  std::size_t gap = 0;
  std::memcpy(&gap, start - sizeof(gap), sizeof(gap));
  ::operator delete(start - gap);
}

/// It is never destroyed, as a static mesh may outlive it.
BlockPool& shared_pages() {
  static auto* const pool = new BlockPool(allocate_huge, release_huge);
  return *pool;
}

/// An odd number of grains, for the reason that `next_shift` has.
std::size_t pooled_size(std::size_t bytes) {
  return (((bytes / BlockPool::kGrain) + 3) | 1U) * BlockPool::kGrain;
}

}  // namespace

ARRIS_NEVER_INLINE void* allocate_bulk(std::size_t bytes) {
  if (bytes < kLeastShared) {
    return ::operator new(bytes);
  }
  if (bytes < kLeastAlone) {
    return shared_pages().take(pooled_size(bytes));
  }
  const std::size_t shift = next_shift();
  return static_cast<std::byte*>(allocate_huge(shift + bytes)) + shift;
}

ARRIS_NEVER_INLINE void release_bulk(void* memory, std::size_t bytes) noexcept {
  if (bytes < kLeastShared) {
    ::operator delete(memory);
  } else if (bytes < kLeastAlone) {
    shared_pages().give_back(memory, pooled_size(bytes));
  } else {
    release_huge(memory);
  }
}

}  // namespace arris::detail
