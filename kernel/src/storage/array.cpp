#include <arris/array.h>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>

#include "platform/pages.h"

namespace arris::detail {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;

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

}  // namespace

void* allocate_bulk(std::size_t bytes) {
  if (bytes < kHugePage) {
    return ::operator new(bytes);
  }
  // glibc's own aligned blocks leave gaps that it cannot reuse, and nearly double a job's peak
  // memory. The slack here takes next to none.
  const std::size_t shift = next_shift();
  auto* const block = static_cast<std::byte*>(::operator new(kHugePage + shift + bytes));
  const std::size_t gap = kHugePage - place_in_page(block);
  prefer_huge_pages(block + gap, shift + bytes);
  // Kept before the first huge page, which is then mapped by whichever thread comes to fill it.
  std::memcpy(block + gap - sizeof(gap), &gap, sizeof(gap));
  return block + gap + shift;
}

void release_bulk(void* memory, std::size_t bytes) noexcept {
  auto* start = static_cast<std::byte*>(memory);
  std::size_t gap = 0;
  if (bytes >= kHugePage) {
    start -= place_in_page(start);
    std::memcpy(&gap, start - sizeof(gap), sizeof(gap));
  }
  ::operator delete(start - gap);
}

}  // namespace arris::detail
