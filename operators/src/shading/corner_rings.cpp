#include "shading/corner_rings.h"

#include <memory>
#include <numeric>

namespace arris::detail {
namespace {

constexpr std::uint32_t kPointsPerBatch = 64;

}  // namespace

Crossings::Crossings(RawMesh raw, std::span<const HalfEdgeIndex> borders,
                     const std::function<HalfEdgeIndex(HalfEdgeIndex)>& across) {
  std::vector<VertexIndex> crossing;
  for (const HalfEdgeIndex border : borders) {
    if (const HalfEdgeIndex beyond = across(twin(border))) {
      after_.resize(raw.vertex_slots(), {});
      follows_.resize(raw.vertex_slots());
      after_[crossing.emplace_back(raw.target(border))] = raw.target(beyond);
      follows_[raw.target(beyond).value] = true;
    }
  }
  // A ring that closes has no start of its own.
  std::vector<bool> is_passed(follows_.size());
  for (const VertexIndex start : crossing) {
    for (VertexIndex v = start; v && !is_passed[v.value]; v = after_[v]) {
      is_passed[v.value] = true;
      follows_[start.value] = follows_[start.value] && after_[v] != start;
    }
  }
}

/// A walk waits for each link in turn. Steps round all the points at once let the waits overlap.
void RingBatch::fetch_ahead(std::span<const VertexIndex> vertices) const {
  const RawMesh raw = raw_;
  std::array<HalfEdgeIndex, kPointsPerBatch> at;
  for (std::size_t n = 0; n < vertices.size(); ++n) {
    raw.prefetch(at[n] = raw.half_edge(vertices[n]));
  }
  for (int step = 0; step < 5; ++step) {
    for (HalfEdgeIndex& h : std::span(at).first(vertices.size())) {
      ARRIS_PREFETCH(&raw.position(twin(h)));
      h = raw.next(twin(h));
      raw.prefetch(h);
    }
  }
}

/// Says whether the arrays had room. It makes no call, so the mesh's own stay in registers.
ARRIS_NEVER_INLINE ARRIS_FLATTEN bool RingBatch::walk(std::span<const VertexIndex> firsts) {
  const RawMesh raw = raw_;
  SideLanes* lanes = sides.data();
  std::size_t n = 0;
  Ring* ring = rings.data();
  bool is_full = false;
  const auto add_corners = [&](VertexIndex v) {
    const HalfEdgeIndex start = raw.half_edge(v);
    const bool is_inner = !raw.is_border(start);
    const Vec3 center = raw.position(v);
    Vec3 behind = raw.position(twin(start)) - center;
    for (HalfEdgeIndex in = twin(start); !is_full;) {
      const HalfEdgeIndex out = raw.next(in);
      const Vec3 ahead = raw.position(twin(out)) - center;
      befores[n] = std::exchange(in, twin(out));
      corners[n] = out;
      lanes->ahead.set(n % kBatchSize, ahead);
      lanes->behind.set(n % kBatchSize, std::exchange(behind, ahead));
      if (out == start && !is_inner) {
        break;
      }
      if (++n % kBatchSize == 0) [[unlikely]] {
        is_full = ++lanes == std::to_address(sides.end());
      }
      if (out == start) {
        break;
      }
    }
    return is_inner;
  };
  for (const VertexIndex first : firsts) {
    VertexIndex start = first;
    do {
      if (crossings_.starts_ring(start)) [[likely]] {
        ring->point = raw.point(start);
        ring->first = static_cast<std::uint32_t>(n);
        VertexIndex v = start;
        while (!add_corners(v) && (v = crossings_.after(v)) && v != start) {
        }
        ring->end = static_cast<std::uint32_t>(n);
        ring->is_closed = ring->wraps = v == start;
        if (is_full) {
          return false;
        }
        ++ring;
      }
    } while ((start = raw.sibling(start)) != first);
  }
  rings.resize(ring - rings.data());
  size_ = n;
  return true;
}

ARRIS_FLATTEN bool RingBatch::gather(std::size_t& begin, std::size_t end,
                                     std::span<const std::uint8_t> is_wanted) {
  std::array<VertexIndex, kPointsPerBatch> firsts;
  std::size_t count = 0;
  for (; begin < end && count < kPointsPerBatch; ++begin) {
    const PointIndex p{static_cast<std::uint32_t>(begin)};
    if ((is_wanted.empty() || is_wanted[begin] != 0) && raw_.is_live(p) && raw_.vertex(p)) {
      firsts[count++] = raw_.vertex(p);
    }
  }
  if (count == 0) {
    return false;
  }
  fetch_ahead(std::span(firsts).first(count));
  for (std::size_t room = std::max(corners.size(), 4 * kBatchSize);; room *= 2) {
    rings.resize(room);
    corners.resize(room);
    befores.resize(room);
    sides.resize(room / kBatchSize);
    if (walk(std::span(firsts).first(count))) {
      break;
    }
  }
  fans.assign(size_, 0);
  return true;
}

std::size_t RingBatch::sum_fans(const Vec4f* terms) {
  for (const Ring& ring : rings) {
    fans[ring.first] = 1;
  }
  auto last = static_cast<std::uint32_t>(rings.size() - 1);
  sums.assign(std::accumulate(fans.begin(), fans.end(), last + 1), {});
  for (std::uint32_t& fan : fans) {
    add_to(sums[fan = last += fan], *terms++);
  }
  std::size_t count = last + 1 - rings.size();
  for (std::size_t n = 0; n < rings.size(); ++n) {
    const std::uint32_t head = fans[rings[n].first];
    const std::uint32_t tail = fans[rings[n].end - 1];
    sums[n] = sums[tail];
    if (head == tail) [[likely]] {
      continue;
    }
    for (std::uint32_t fan = head; fan < tail; ++fan) {
      add_to(sums[n], sums[fan]);
    }
    if (rings[n].wraps) {
      add_to(sums[tail], sums[head]);
      std::replace(&fans[rings[n].first], fans.data() + rings[n].end, head, tail);
      --count;
    }
  }
  return count;
}

}  // namespace arris::detail
