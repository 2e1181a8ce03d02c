#include <arris/parallel.h>
#include <arris/seam_points.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "attributes/differing_bits.h"
#include "edits/surgeon.h"

namespace arris {

IndexedArray<PointIndex, std::uint8_t> find_seam_points(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const detail::MeshData& data = detail::Surgeon::read(mesh);
  IndexedArray<PointIndex, std::uint8_t> is_on_seam(raw.point_slots(), 0);
  if (mesh.attributes<Corner>().empty()) {
    return is_on_seam;
  }
  IndexedArray<PointIndex, CornerIndex> samples(raw.point_slots());
  parallel_for_each<PointIndex>(context, raw, [&](PointIndex p) {
    if (const VertexIndex v = raw.vertex(p)) {
      samples[p] = data.rotate(raw.half_edge(v));  // The first may be a border.
    }
  });
  parallel_for(context, raw.half_edge_slots(), [&](std::size_t begin, std::size_t end) {
    // No branch waits for a value, so the cache misses overlap.
    constexpr std::size_t kBatch = 2048;
    std::array<CornerIndex, kBatch> others;
    std::array<std::uint64_t, kBatch> differences;
    for (; begin < end; begin += kBatch) {
      const std::size_t count = std::min(kBatch, end - begin);
      for (std::size_t i = 0; i < count; ++i) {
        const CornerIndex c{static_cast<std::uint32_t>(begin + i)};
        const bool is_live = data.edges.generation(edge_of(c).value) != 0;
        const CornerIndex sample = is_live ? samples[data.point(data.origin[c])] : c;
        others[i] = data.face[c] ? sample : c;
      }
      std::fill_n(differences.begin(), count, 0);
      for (const AttributeColumn& column : mesh.attributes<Corner>().columns()) {
        visit(column.type(), [&]<class T>(T /*zero*/) {
          const T* const rows = column.values<T>().data();
          ARRIS_UNROLL(4)
          for (std::size_t i = 0; i < count; ++i) {
            differences[i] |= detail::differing_bits(rows[begin + i], rows[others[i].value]);
          }
        });
      }
      for (std::size_t i = 0; i < count; ++i) {
        if (differences[i] != 0) {
          const PointIndex p = raw.point(CornerIndex{static_cast<std::uint32_t>(begin + i)});
          std::atomic_ref(is_on_seam[p]).store(1, std::memory_order_relaxed);
        }
      }
    }
  });
  return is_on_seam;
}

}  // namespace arris
