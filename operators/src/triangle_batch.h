#pragma once

#include <arris/mesh.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace arris::detail {

/// Few enough that a batch's arrays stay in the first-level cache.
inline constexpr std::size_t kBatchSize = 128;

template <class T>
using Lanes = std::array<T, kBatchSize>;

/// A vector per lane, stored by coordinate so that loops over the lanes vectorise.
template <class T>
struct VectorLanes {
  Lanes<T> x{};
  Lanes<T> y{};
  Lanes<T> z{};

  Vector3<T> operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, Vector3<T> v) {
    x[lane] = v.x;
    y[lane] = v.y;
    z[lane] = v.z;
  }
};

/// The links of a run of faces. Each kind of link is fetched for the whole run before the next, so
/// that on a mesh in no useful order the cache misses overlap.
struct TriangleBatch {
  std::size_t size = 0;
  Lanes<FaceIndex> faces;
  std::array<Lanes<CornerIndex>, 3> corners;
  std::array<Lanes<PointIndex>, 3> points;

  /// Takes the triangles in at most `kBatchSize` slots, and hands larger faces to `on_polygon`.
  template <class OnPolygon>
  void gather(RawMesh raw, std::size_t begin, std::size_t end, const OnPolygon& on_polygon) {
    std::size_t live = 0;
    for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
      if (raw.is_live(face)) {
        faces[live] = face;
        corners[0][live] = raw.half_edge(face);
        corners[1][live++] = raw.next(raw.half_edge(face));
      }
    }
    for (std::size_t i = 0; i < live; ++i) {
      corners[2][i] = raw.next(corners[1][i]);
    }
    size = 0;
    for (std::size_t i = 0; i < live; ++i) {
      if (raw.next(corners[2][i]) != corners[0][i]) {
        on_polygon(faces[i]);
      } else if (size++ != i) {
        faces[size - 1] = faces[i];
        for (Lanes<CornerIndex>& lanes : corners) {
          lanes[size - 1] = lanes[i];
        }
      }
    }
    for (std::size_t k = 0; k < 3; ++k) {
      for (std::size_t i = 0; i < size; ++i) {
        points[k][i] = raw.point(corners[k][i]);
      }
    }
  }
};

}  // namespace arris::detail
