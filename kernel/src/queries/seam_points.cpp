#include <arris/detail/differing_bits.h>
#include <arris/parallel.h>
#include <arris/seam_points.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "edits/surgeon.h"

namespace arris {

namespace {

constexpr std::size_t kSeamBatch = 4096;
/// How many corners ahead the far rows are fetched.
constexpr std::size_t kRowsAhead = 128;

/// Calls `mark` with each corner from `first` on that differs from its one of the `others`.
template <class T, class Mark>
void compare_rows(const T* rows, std::uint32_t first, std::span<const CornerIndex> others,
                  const Mark& mark) {
  for (std::size_t n = 0; n < others.size(); ++n) {
    ARRIS_PREFETCH(&rows[others[std::min(n + kRowsAhead, others.size() - 1)].value]);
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
    std::array<CornerIndex, kSeamBatch> others;
    for (auto e = static_cast<std::uint32_t>(begin / 2); e < end / 2; ++e) {
      const HalfEdgeIndex h = half_edge_of({e});
      const bool is_inner = data.edges.generation(e) != 0 && data.face[h] && data.face[twin(h)];
      others[h.value - begin] = is_inner ? data.rotate(h) : h;
      others[h.value - begin + 1] = is_inner ? data.next[h] : twin(h);
    }
    compare(static_cast<std::uint32_t>(begin), std::span(others).first(end - begin));
  };
  parallel_for(context, raw.half_edge_slots(), compare_in_fans, kSeamBatch);
  parallel_for_each<VertexIndex>(context, raw, [&](VertexIndex v) {
    if (raw.sibling(v) != v) [[unlikely]] {
      // A vertex's first half-edge may be a border.
      const CornerIndex other = data.rotate(raw.half_edge(raw.sibling(v)));
      compare(data.rotate(raw.half_edge(v)).value, {&other, 1});
    }
  });
  return is_on_seam;
}

}  // namespace arris
