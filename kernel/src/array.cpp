#include <arris/array.h>
#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace arris::detail {
namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kHugePage = std::size_t{2} << 20U;

}  // namespace

void* allocate_bulk(std::size_t bytes) {
  void* memory = ::operator new(bytes);
#ifdef MADV_HUGEPAGE
  if (bytes >= kHugePage) {
    const std::size_t to_page = -reinterpret_cast<std::uintptr_t>(memory) % kPage;
    madvise(static_cast<std::byte*>(memory) + to_page, bytes - to_page, MADV_HUGEPAGE);
  }
#endif
  return memory;
}

void release_bulk(void* memory, std::size_t /*bytes*/) noexcept { ::operator delete(memory); }

}  // namespace arris::detail
