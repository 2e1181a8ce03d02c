#pragma once

#include <arris/mesh.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "lanes.h"

namespace arris::detail {

inline bool lie_near(PointIndex a, PointIndex b) {
  return std::max(a, b).value - std::min(a, b).value < 32 * kBatchSize;
}

/// The links of some triangles. Each kind of link is fetched for all of them before the next, so
/// that on a mesh in no useful order the cache misses overlap.
struct TriangleBatch {
  std::size_t size = 0;
  Lanes<FaceIndex> faces;
  std::array<Lanes<CornerIndex>, 3> corners;
  std::array<Lanes<PointIndex>, 3> points;

  /// Takes the triangles in at most `kBatchSize` slots, and appends larger faces to `polygons`.
  void gather(RawMesh raw, std::size_t begin, std::size_t end, std::vector<FaceIndex>& polygons) {
    gather_points(raw, begin, end);
    for (std::size_t i = 0; i < size; ++i) {
      corners[2][i] = raw.next(corners[1][i]);
    }
    std::uint32_t unclosed = 0;
    for (std::size_t i = 0; i < size; ++i) {
      unclosed |= raw.next(corners[2][i]).value ^ corners[0][i].value;
    }
    if (unclosed != 0) {
      set_polygons_aside(raw, polygons);
    }
  }

  /// Takes every face for a triangle and leaves its third corner unset, which halves the misses.
  void gather_points(RawMesh raw, std::size_t begin, std::size_t end) {
    std::size_t live = 0;
    for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
      if (raw.is_live(face)) [[likely]] {
        faces[live] = face;
        corners[0][live++] = raw.half_edge(face);
      }
    }
    for (std::size_t i = 0; i < live; ++i) {
      corners[1][i] = raw.next(corners[0][i]);
      points[0][i] = raw.point(corners[0][i]);
    }
    for (std::size_t i = 0; i < live; ++i) {
      points[1][i] = raw.point(corners[1][i]);
      points[2][i] = raw.point(twin(corners[1][i]));
    }
    size = live;
  }

  /// For a closed mesh of triangles: sets only `points`, from edges until the batch is full, and
  /// returns where it stopped. A triangle is found by its side into its lowest point. Edges are
  /// built in the order of those, so this halves the misses where the faces are scattered.
  std::size_t gather_points_by_edges(RawMesh raw, std::size_t begin, std::size_t end) {
    std::size_t found = 0;
    EdgeIndex e{static_cast<std::uint32_t>(begin)};
    for (; e.value < end && found < kBatchSize; ++e.value) {
      if (raw.is_live(e)) [[likely]] {
        const bool rises = raw.point(half_edge_of(e, 0)) < raw.point(half_edge_of(e, 1));
        const HalfEdgeIndex down = half_edge_of(e, rises ? 1 : 0);
        const PointIndex lower = raw.point(twin(down));
        const PointIndex third = raw.point(twin(raw.next(down)));
        points[2][found] = raw.point(down);
        points[1][found] = third;
        points[0][found] = lower;
        found += lower < third ? 1 : 0;
      }
    }
    size = found;
    return e.value;
  }

  /// Whether a batch that is not empty seems to keep to one part of the mesh's arrays.
  [[nodiscard]] bool is_in_order() const { return lie_near(points[1][0], points[1][size - 1]); }

  /// Fetches what an array with one value per point holds for these triangles.
  template <class T>
  ARRIS_ALWAYS_INLINE void prefetch_at_points(const T* values) const {
    for (const Lanes<PointIndex>& lane : points) {
      for (std::size_t i = 0; i < size; ++i) {
        ARRIS_PREFETCH(values + lane[i].value);
      }
    }
  }

 private:
  void set_polygons_aside(RawMesh raw, std::vector<FaceIndex>& polygons) {
    for (std::size_t i = 0, live = std::exchange(size, 0); i < live; ++i) {
      if (raw.next(corners[2][i]) != corners[0][i]) {
        polygons.push_back(faces[i]);
        continue;
      }
      for (std::size_t k = 0; k < 3; ++k) {
        corners[k][size] = corners[k][i];
        points[k][size] = points[k][i];
      }
      faces[size++] = faces[i];
    }
  }
};

}  // namespace arris::detail
