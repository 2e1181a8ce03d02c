#pragma once

namespace arris::detail {

/// The machine's physical memory.
double installed_bytes();

}  // namespace arris::detail
