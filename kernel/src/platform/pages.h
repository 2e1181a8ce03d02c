#pragma once

#include <cstddef>

namespace arris::detail {

/// Asks the system to back a range with large pages, if it takes such hints.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace arris::detail
