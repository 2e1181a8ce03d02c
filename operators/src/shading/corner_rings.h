#pragma once

#include <arris/mesh.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "lanes.h"

namespace arris::detail {

/// The corners round a batch of inner vertices. All the rings advance together, so that their cache
/// misses overlap and no branch depends on a valence.
class RingBatch {
 public:
  /// Makes a member for each corner, ring after ring, and sets only its `corner`.
  template <class Member>
  void gather(RawMesh raw, std::span<const VertexIndex> vertices, Array<Member>& members) {
    ends_.fill(0);
    steps_.resize(vertices.size());
    for (std::uint32_t ring = 0; ring < vertices.size(); ++ring) {
      steps_[ring] = {firsts_[ring] = raw.half_edge(vertices[ring]), ring};
    }
    for (std::uint32_t begin = 0, turns = 1; begin < steps_.size(); ++turns) {
      const auto end = static_cast<std::uint32_t>(steps_.size());
      steps_.resize((2 * end) - begin);
      Step* const ahead = steps_.data() + end;
      for (std::uint32_t i = 0; i < end - begin; ++i) {
        ahead[i] = {raw.next(twin(steps_[begin + i].corner)), steps_[begin + i].ring};
      }
      std::size_t unfinished = 0;
      for (const Step step : std::span(ahead, end - begin)) {
        ends_[step.ring] = turns;
        ahead[unfinished] = step;
        unfinished += step.corner != firsts_[step.ring] ? 1 : 0;
      }
      steps_.resize(end + unfinished);
      begin = end;
    }
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    members.resize(steps_.size());
    for (const Step step : steps_) {
      members[ends_[step.ring]++].corner = step.corner;
    }
  }

  [[nodiscard]] std::size_t end_of(std::size_t ring) const { return ends_[ring]; }

 private:
  struct Step {
    CornerIndex corner;
    std::uint32_t ring;
  };

  Lanes<CornerIndex> firsts_;
  Lanes<std::uint32_t> ends_{};
  Array<Step> steps_;
};

/// Calls `visitor(ring, closed)` on the ring of corners round each vertex that `is_wanted`, and
/// returns the sum of what it returns. Several threads may do so at once. Each corner's own
/// half-edge lies between it and the next. Where a vertex ends at a border, the ring goes on at
/// `across(side)` if that is not null. `describe(members)` first completes many members whose
/// `corner` is set; a short loop for each column that it reads lets the cache misses overlap.
template <class Member, class IsWanted, class Across, class Describe, class Visitor>
std::size_t visit_rings(RawMesh raw, const Context& context, const IsWanted& is_wanted,
                        const Across& across, const Describe& describe, const Visitor& visitor) {
  std::atomic<std::size_t> total = 0;
  std::vector<std::vector<VertexIndex>> on_borders((raw.vertex_slots() / kDefaultBlockSize) + 1);
  parallel_for(context, raw.vertex_slots(), [&](std::size_t begin, std::size_t end) {
    RingBatch batch;
    Array<Member> members;
    std::size_t sum = 0;
    for (VertexIndex v{static_cast<std::uint32_t>(begin)}; v.value < end;) {
      Lanes<VertexIndex> inner;
      std::size_t count = 0;
      for (; v.value < end && count < kBatchSize; ++v.value) {
        if (!raw.is_live(v) || !is_wanted(v)) {
          continue;
        }
        if (raw.is_border(v)) [[unlikely]] {
          on_borders[begin / kDefaultBlockSize].push_back(v);
        } else {
          inner[count++] = v;
        }
      }
      batch.gather(raw, std::span(inner).first(count), members);
      describe(std::span(members));
      for (std::size_t ring = 0, first = 0; ring < count; first = batch.end_of(ring++)) {
        sum += visitor(std::span(members).subspan(first, batch.end_of(ring) - first), true);
      }
    }
    total += sum;
  });

  // First the chains of vertices that have a start; those that are left form cycles.
  Array<Member> ring;
  std::vector<bool> taken(raw.vertex_slots());
  for (const bool closed : {false, true}) {
    for (const std::vector<VertexIndex>& block : on_borders) {
      for (VertexIndex v : block) {
        if (taken[v.value] || (!closed && across(twin(raw.half_edge(v))))) {
          continue;
        }
        ring.clear();
        while (v && !taken[v.value]) {
          taken[v.value] = true;
          for (const CornerIndex corner : raw.corners(v)) {
            ring.emplace_back().corner = corner;
          }
          const HalfEdgeIndex beyond = across(ring.back().corner);
          v = beyond ? raw.target(beyond) : VertexIndex{};
        }
        describe(std::span(ring));
        total += visitor(std::span(ring), closed);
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
