#include <arris/detail/differing_bits.h>
#include <arris/parallel.h>
#include <arris/seam_points.h>

#include <algorithm>
#include <atomic>

#include "edits/surgeon.h"

namespace arris {

namespace {

constexpr std::size_t kSeamBatch = 4096;
/// How many corners ahead the far rows are fetched.
constexpr std::size_t kRowsAhead = 128;

/// Calls `mark` with each corner from `first` on that differs from its one of the `others`. Some
/// more corners must follow those.
template <class T, class Mark>
ARRIS_NEVER_INLINE void compare_rows(const T* rows, std::uint32_t first,
                                     std::span<const CornerIndex> others, const Mark& mark) {
  const CornerIndex* const soon = others.data() + kRowsAhead;
  const std::size_t count = others.size();
  ARRIS_UNROLL(2)
  for (std::size_t n = 0; n < count; ++n) {
    ARRIS_PREFETCH(&rows[soon[n].value]);
    if (detail::differing_bits(rows[first + n], rows[others[n].value]) != 0) [[unlikely]] {
      mark(CornerIndex{static_cast<std::uint32_t>(first + n)});
    }
  }
}

}  // namespace

IndexedArray<PointIndex, std::uint8_t> find_seam_points(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const detail::MeshData& data = detail::Surgeon::read(mesh);
  const auto columns = mesh.attributes<Corner>().columns();
  IndexedArray<PointIndex, std::uint8_t> is_on_seam(raw.point_slots(), 0);
  if (columns.empty()) {
    return is_on_seam;
  }
  const auto mark = [&](CornerIndex c) {
    std::atomic_ref(is_on_seam[raw.point(c)]).store(1, std::memory_order_relaxed);
  };
  const auto compare = [&](std::uint32_t first, std::span<const CornerIndex> others) {
    for (const AttributeColumn& column : columns) {
      visit(column.type(), [&]<class T>(T /*zero*/) {
        compare_rows(column.values<T>().data(), first, others, mark);
      });
    }
  };
  // Each corner is compared with the next round its vertex, or with itself if there is none.
  const auto compare_in_fans = [&](std::size_t begin, std::size_t end) {
    Array<CornerIndex> others(end - begin + kRowsAhead);
    CornerIndex* out = others.data();
    for (auto e = static_cast<std::uint32_t>(begin / 2); e < end / 2; ++e) {
      const HalfEdgeIndex h = half_edge_of({e});
      const bool is_inner = data.edges.generation(e) != 0 && data.face[h] && data.face[twin(h)];
      *out++ = is_inner ? data.rotate(h) : h;
      *out++ = is_inner ? data.next[h] : twin(h);
    }
    std::fill_n(out, kRowsAhead, CornerIndex{0});
    compare(static_cast<std::uint32_t>(begin), std::span(others).first(end - begin));
  };
  parallel_for(context, raw.half_edge_slots(), compare_in_fans, kSeamBatch);
  parallel_for(context, raw.vertex_slots(), [&](std::size_t begin, std::size_t end) {
    const VertexIndex* const siblings = data.sibling.data();
    for (VertexIndex v{static_cast<std::uint32_t>(begin)}; v.value < end; ++v.value) {
      if (siblings[v.value] != v && raw.is_live(v)) [[unlikely]] {
        // A vertex's first half-edge may be a border.
        const CornerIndex own = data.rotate(raw.half_edge(v));
        const CornerIndex other = data.rotate(raw.half_edge(raw.sibling(v)));
        if (std::ranges::any_of(columns, [&](const AttributeColumn& column) {
              return !std::ranges::equal(column.bytes(own.value), column.bytes(other.value));
            })) {
          mark(own);
        }
      }
    }
  });
  return is_on_seam;
}

}  // namespace arris
