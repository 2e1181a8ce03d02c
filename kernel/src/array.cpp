#include <arris/array.h>
#include <sys/mman.h>

#include <new>

namespace arris::detail {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;

}  // namespace

void* allocate_bulk(std::size_t bytes) {
  if (bytes < kHugePage) {
    return ::operator new(bytes);
  }
  void* memory = ::operator new(bytes, std::align_val_t{kHugePage});
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void release_bulk(void* memory, std::size_t bytes) noexcept {
  if (bytes < kHugePage) {
    ::operator delete(memory);
  } else {
    ::operator delete(memory, std::align_val_t{kHugePage});
  }
}

}  // namespace arris::detail
