#pragma once

#include <arris/mesh.h>
#include <arris/parallel.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

#include "shading/face_weights.h"
#include "shading/point_sums.h"
#include "shading/smooth_fans.h"

namespace arris::detail {

/// Calls `body` with one side of each edge, at most `kBatchSize` at a time.
template <class Body>
void for_each_edge_batch(RawMesh raw, const Context& context, const Body& body) {
  parallel_for(context, raw.edge_slots(), [&](std::size_t begin, std::size_t end) {
    Lanes<HalfEdgeIndex> sides;
    for (; begin < end; begin += kBatchSize) {
      std::size_t count = 0;
      const std::size_t last = std::min(end, begin + kBatchSize);
      for (EdgeIndex e{static_cast<std::uint32_t>(begin)}; e.value < last; ++e.value) {
        sides[count] = half_edge_of(e);
        count += raw.is_live(e) ? 1 : 0;
      }
      body(std::span(sides).first(count));
    }
  });
}

/// Most points lie inside one smooth fan, whose normal is their sum's. Finding and shading those
/// takes passes in the order of memory, which cost far less than a walk round each.
class WholeFans {
 public:
  /// `ends_at(h)` says whether a fan ends at an inner edge for a reason other than its bend.
  template <class EndsAt>
  WholeFans(RawMesh raw, const StoredWeights& weights, BendLimit bend, const EndsAt& ends_at,
            const Context& context)
      : raw_(raw), normals_(raw.point_slots()), whole_(raw.point_slots()) {
    parallel_for(context, whole_.size(), [&](std::size_t begin, std::size_t end) {
      find_directions({weights.sums.data() + begin, end - begin}, normals_.data() + begin);
      for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
        whole_[p] = normals_[p] != Vec3f{} && raw.sibling(raw.vertex(p)) == raw.vertex(p) ? 1 : 0;
      }
    });
    for_each_edge_batch(raw, context, [&](std::span<const HalfEdgeIndex> sides) {
      VectorLanes<float> a;
      VectorLanes<float> b;
      for (std::size_t i = 0; i < sides.size(); ++i) {
        const FaceIndex left = raw.face(sides[i]);
        const FaceIndex right = raw.face(twin(sides[i]));
        a.set(i, left ? weights.normals[left] : Vec3f{});
        b.set(i, right ? weights.normals[right] : Vec3f{});
      }
      // Borders and faces with no area have a zero normal here, and are left to the walks too.
      Lanes<int> bent;
      for (std::size_t i = 0; i < kBatchSize; ++i) {
        bent[i] = int{bend.is_exceeded(a[i], b[i])} | int{dot(a[i], b[i]) == 0};
      }
      for (std::size_t i = 0; i < sides.size(); ++i) {
        if (const HalfEdgeIndex h = sides[i]; bent[i] != 0 || ends_at(h)) {
          std::atomic_ref(whole_[raw.point(h)]).store(0, std::memory_order_relaxed);
          std::atomic_ref(whole_[raw.point(twin(h))]).store(0, std::memory_order_relaxed);
        }
      }
    });
  }

  [[nodiscard]] bool contains(PointIndex p) const { return whole_[p] != 0; }

  /// Returns how many there are.
  [[nodiscard]] std::size_t shade(Column<CornerIndex, Vec3f> normals,
                                  const Context& context) const {
    for_each_edge_batch(raw_, context, [&](std::span<const HalfEdgeIndex> sides) {
      std::array<std::pair<CornerIndex, PointIndex>, 2 * kBatchSize> corners;
      std::size_t count = 0;
      for (const HalfEdgeIndex h : sides) {
        for (const CornerIndex corner : {h, twin(h)}) {
          const PointIndex p = raw_.point(corner);
          ARRIS_PREFETCH(&normals_[p]);
          corners[count] = {corner, p};
          count += whole_[p];
        }
      }
      for (const auto& [corner, p] : std::span(corners).first(count)) {
        normals[corner] = normals_[p];
      }
    });
    return std::ranges::count(whole_, 1);
  }

 private:
  RawMesh raw_;
  IndexedArray<PointIndex, Vec3f> normals_;
  IndexedArray<PointIndex, std::uint8_t> whole_;
};

}  // namespace arris::detail
