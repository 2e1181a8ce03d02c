#pragma once

namespace arris::testing {

inline constexpr const char* kLooseSquares =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\n"
    "f 1 2 3 4\nf 5 6 7 8\n";

}  // namespace arris::testing
