#pragma once

#include <arris/parallel.h>

#include <algorithm>
#include <cstddef>
#include <span>

namespace arris::detail {

/// Fills memory that is new to the process. Mapping its pages costs far more than the writes, and
/// threads can share that cost.
template <class T>
void fill_fresh(std::span<T> values, const T& value, const Context& context) {
  constexpr std::size_t kBlockBytes = std::size_t{2} << 20U;
  parallel_for(
      context, values.size(),
      [&](std::size_t begin, std::size_t end) {
        std::fill(values.data() + begin, values.data() + end, T{value});
      },
      kBlockBytes / sizeof(T));
}

}  // namespace arris::detail
