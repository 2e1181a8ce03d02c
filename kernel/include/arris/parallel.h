#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/handle.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace arris {

/// Below about this many elements, starting threads costs more than it gains.
inline constexpr std::size_t kDefaultBlockSize = 8192;

/// Calls `body(begin, end)` for each block of `[0, count)`, on up to `context.threads` threads.
/// The blocks depend on `block_size` alone, so results kept per block (number `begin / block_size`)
/// are the same at any thread count. An exception in `body` reaches the caller.
ARRIS_API void parallel_for(const Context& context, std::size_t count,
                            const std::function<void(std::size_t begin, std::size_t end)>& body,
                            std::size_t block_size = kDefaultBlockSize);

/// Calls `body(index)` for every live element of one kind in a `RawMesh`, in parallel:
/// `parallel_for_each<FaceIndex>(context, mesh.raw(), [&](FaceIndex f) { ... })`.
template <class IndexType, class Raw, class Body>
void parallel_for_each(const Context& context, const Raw& raw, const Body& body) {
  parallel_for(context, raw.template slots<IndexType>(), [&](std::size_t begin, std::size_t end) {
    for (auto slot = static_cast<std::uint32_t>(begin); slot < end; ++slot) {
      if (raw.is_live(IndexType{slot})) {
        body(IndexType{slot});
      }
    }
  });
}

/// How many blocks `parallel_in_order` has under way at once.
[[nodiscard]] ARRIS_API std::size_t lane_count(const Context& context);

/// Runs `produce(begin, end, lane)` on blocks in parallel, and `consume(lane)` on each block after
/// it, one at a time and in order: for sums and output that must not depend on the threads. A
/// block has its lane, a number below `lane_count`, to itself from `produce` to `consume`.
ARRIS_API void parallel_in_order(
    const Context& context, std::size_t count,
    const std::function<void(std::size_t begin, std::size_t end, std::size_t lane)>& produce,
    const std::function<void(std::size_t lane)>& consume,
    std::size_t block_size = kDefaultBlockSize);

}  // namespace arris

#include <arris/detail/restore_macros.h>
