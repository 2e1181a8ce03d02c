#include <windows.h>

#include "platform/memory.h"

namespace arris::detail {

double installed_bytes() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return static_cast<double>(memory.ullTotalPhys);
}

}  // namespace arris::detail
