#pragma once

#include <arris/mates.h>
#include <arris/mesh.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace arris::detail {

/// Lists the corners round each point in order, crossing cuts as `across` does. Each corner's own
/// half-edge lies between it and the next one.
class CornerRings {
 public:
  explicit CornerRings(const Mesh& mesh)
      : mates(mesh, MateTable::Scope::borders),
        raw_(mesh.raw()),
        taken_(mates.empty() ? 0 : raw_.vertex_slots(), 0) {}

  /// Calls `visitor(ring, closed)` on each ring of the points in a run of slots, with
  /// `describe(corner)` for each corner. Threads may take different runs; each run only once.
  template <class Describe, class Visitor>
  void visit(std::size_t begin, std::size_t end, const Describe& describe, const Visitor& visitor) {
    std::vector<decltype(describe(CornerIndex{}))> ring(16);
    std::size_t size = 0;
    const auto take = [&](VertexIndex v) {
      CornerIndex last;
      for (const HalfEdgeIndex h : raw_.corners(v)) {
        if (size == ring.size()) [[unlikely]] {
          ring.resize(2 * size);
        }
        ring[size++] = describe(last = h);
      }
      return last;
    };
    const auto take_chain = [&](VertexIndex v) {
      for (size = 0; v && !taken_[v];) {
        taken_[v] = 1;
        const HalfEdgeIndex beyond = mates.across(take(v));
        v = beyond ? raw_.target(beyond) : VertexIndex{};
      }
      visitor(std::span(ring).first(size), static_cast<bool>(v));
    };

    for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
      if (!raw_.is_live(p)) {
        continue;
      }
      bool has_cycle = false;
      for (const VertexIndex v : raw_.vertices(p)) {
        if (mates.empty() || !raw_.is_border(v)) {
          size = 0;
          take(v);
          visitor(std::span(ring).first(size), !raw_.is_border(v));
        } else if (mates.across(twin(raw_.half_edge(v)))) {
          has_cycle = true;
        } else {
          take_chain(v);
        }
      }
      if (has_cycle) {
        for (const VertexIndex v : raw_.vertices(p)) {
          if (raw_.is_border(v) && !taken_[v]) {
            take_chain(v);
          }
        }
      }
    }
  }

  const MateTable mates;

 private:
  RawMesh raw_;
  IndexedArray<VertexIndex, std::uint8_t> taken_;
};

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
