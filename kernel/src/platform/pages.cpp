#include "platform/pages.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace arris::detail {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace arris::detail
