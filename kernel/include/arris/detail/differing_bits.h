#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace arris::detail {

/// Not API. Zero if two values have the same bytes. Unlike `memcmp`, it takes no branch.
template <class T>
ARRIS_ALWAYS_INLINE inline std::uint64_t differing_bits(const T& a, const T& b) {
  std::uint64_t bits = 0;
  ARRIS_UNROLL(3)
  for (std::size_t at = 0; at < sizeof(T); at += 8) {
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    const std::size_t size = std::min<std::size_t>(8, sizeof(T) - at);
    std::memcpy(&first, reinterpret_cast<const std::byte*>(&a) + at, size);
    std::memcpy(&second, reinterpret_cast<const std::byte*>(&b) + at, size);
    bits |= first ^ second;
  }
  return bits;
}

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
