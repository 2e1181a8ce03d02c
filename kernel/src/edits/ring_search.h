#pragma once

#include <arris/detail/mesh_data.h>

#include <cstddef>

namespace arris::detail {

/// Starts to load the links of a half-edge, which may be stale, and of those beside it in memory.
/// They mostly meet it, so a walk then finds them ready.
ARRIS_ALWAYS_INLINE inline void fetch_links(const MeshData& data, HalfEdgeIndex h) {
  constexpr std::uint32_t kReach = 8;
  if (h.value >= kReach && std::size_t{h.value} + kReach < data.next.size()) {
    ARRIS_PREFETCH(&data.next[{h.value - kReach}]);
    ARRIS_PREFETCH(&data.next[{h.value + kReach - 1}]);
    ARRIS_PREFETCH(&data.origin[{h.value - kReach}]);
    ARRIS_PREFETCH(&data.origin[{h.value + kReach - 1}]);
    ARRIS_PREFETCH(&data.face[h]);
  }
}

/// True if a short walk shows that no other half-edge than `start` leaves its point for `end`'s.
/// Otherwise, as at a busy point or one with several vertices, `<arris/mates.h>` must tell. A
/// single edit spends its time waiting for memory, so the walk takes no branch that would wait too.
inline bool surely_leads_nowhere(const MeshData& data, HalfEdgeIndex start, VertexIndex end) {
  const VertexIndex own = data.origin[start];
  std::uint32_t doubts =
      (data.sibling[own].value ^ own.value) | (data.sibling[end].value ^ end.value);
  std::uint32_t has_closed = 0;
  HalfEdgeIndex h = start;
  for (int round = 0; round < 4 && has_closed == 0; ++round) {
    ARRIS_UNROLL(8)
    for (int step = 0; step < 8; ++step) {
      h = data.rotate(h);
      has_closed |= static_cast<std::uint32_t>(h == start);
      doubts |= static_cast<std::uint32_t>(data.origin[twin(h)] == end) & ~has_closed;
    }
  }
  return doubts == 0 && has_closed != 0;
}

}  // namespace arris::detail
