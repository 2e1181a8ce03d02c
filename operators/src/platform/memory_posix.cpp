#include <unistd.h>

#include "platform/memory.h"

namespace arris::detail {

double installed_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

}  // namespace arris::detail
