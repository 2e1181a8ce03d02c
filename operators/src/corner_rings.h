#pragma once

#include <arris/mesh.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace arris::detail {

/// Collects the corners round vertices in order. Each corner's own half-edge lies between it and
/// the next one.
template <class Describe>
class RingBuffer {
 public:
  RingBuffer(RawMesh raw, const Describe& describe) : raw_(raw), describe_(describe) {}

  /// Appends a vertex's corners, and returns the last.
  CornerIndex add(VertexIndex v) {
    const HalfEdgeIndex start = raw_.half_edge(v);
    CornerIndex last;
    std::size_t size = size_;
    CornerIndex corner = raw_.is_border(start) ? raw_.next(twin(start)) : start;
    do {
      if (size == members_.size()) [[unlikely]] {
        members_.resize(2 * size + 16);
      }
      members_[size++] = describe_(last = corner);
      corner = raw_.next(twin(corner));
    } while (corner != start);
    size_ = size;
    return last;
  }

  /// The ring so far, which is valid until the next `add` starts another.
  auto finish() { return std::span(members_).first(std::exchange(size_, 0)); }

 private:
  RawMesh raw_;
  const Describe& describe_;
  std::vector<std::invoke_result_t<Describe, CornerIndex>> members_;
  std::size_t size_ = 0;
};

/// Calls `visitor(ring, closed)` on every ring of corners, with `describe(corner)` for each, and
/// returns the sum of what it returns. Several threads may do so at once. Where a vertex ends at a
/// border, the ring goes on at `across(side)` if that is not null.
template <class Across, class Describe, class Visitor>
std::size_t visit_rings(RawMesh raw, const Context& context, const Across& across,
                        const Describe& describe, const Visitor& visitor) {
  std::atomic<std::size_t> total = 0;
  std::vector<std::vector<VertexIndex>> on_borders((raw.vertex_slots() / kDefaultBlockSize) + 1);
  parallel_for(context, raw.vertex_slots(), [&](std::size_t begin, std::size_t end) {
    RingBuffer ring(raw, describe);
    std::size_t sum = 0;
    for (VertexIndex v{static_cast<std::uint32_t>(begin)}; v.value < end; ++v.value) {
      if (raw.is_live(v) && raw.is_border(v)) {
        on_borders[begin / kDefaultBlockSize].push_back(v);
      } else if (raw.is_live(v)) {
        ring.add(v);
        sum += visitor(ring.finish(), true);
      }
    }
    total += sum;
  });

  // First the chains of vertices that have a start; those that are left form cycles.
  RingBuffer ring(raw, describe);
  std::vector<bool> taken(raw.vertex_slots());
  for (const bool closed : {false, true}) {
    for (const std::vector<VertexIndex>& block : on_borders) {
      for (VertexIndex v : block) {
        if (taken[v.value] || (!closed && across(twin(raw.half_edge(v))))) {
          continue;
        }
        while (v && !taken[v.value]) {
          taken[v.value] = true;
          const HalfEdgeIndex beyond = across(ring.add(v));
          v = beyond ? raw.target(beyond) : VertexIndex{};
        }
        total += visitor(ring.finish(), closed);
      }
    }
  }
  return total;
}

/// Gives each blank member of a ring what its nearest predecessor has, by `inherit(to, from)`, so
/// that a degenerate face neither divides a fan nor joins two.
template <class Member, class IsBlank, class Inherit>
void fill_blanks(std::span<Member> ring, bool closed, const IsBlank& is_blank,
                 const Inherit& inherit) {
  if (std::ranges::none_of(ring, is_blank)) [[likely]] {
    return;
  }
  const auto first = std::ranges::find_if_not(ring, is_blank);
  if (first == ring.end()) {
    return;
  }
  const Member* source =
      closed ? &*std::find_if_not(ring.rbegin(), ring.rend(), is_blank) : &*first;
  for (Member& member : ring) {
    if (is_blank(member)) {
      inherit(member, *source);
    }
    source = &member;
  }
}

/// Calls `visitor` on each run of a ring between the places where `ends(member, next)` holds. It
/// may rotate the ring, and asks about a member before it visits it.
template <class Member, class Ends, class Visitor>
void for_each_fan(std::span<Member> ring, bool closed, const Ends& ends, const Visitor& visitor) {
  if (closed && !ends(ring.back(), ring.front())) {
    const auto last = std::adjacent_find(ring.begin(), ring.end(), ends);
    if (last == ring.end()) [[likely]] {
      visitor(ring);
      return;
    }
    std::rotate(ring.begin(), last + 1, ring.end());
  }
  for (auto first = ring.begin(); first != ring.end();) {
    const auto last = std::adjacent_find(first, ring.end(), ends);
    const auto end = last == ring.end() ? last : last + 1;
    visitor(std::span(std::exchange(first, end), end));
  }
}

}  // namespace arris::detail
