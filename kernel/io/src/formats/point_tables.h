#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

/// @file
/// A mesh as formats with one row per point want it.

namespace arris::io {

/// Numbers the live points from 0, in order.
class PointNumbers {
 public:
  explicit PointNumbers(const Mesh& mesh) : raw_(mesh.raw()) {
    if (mesh.point_count() == raw_.point_slots()) {
      return;
    }
    numbers_.resize(raw_.point_slots());
    for (const PointIndex point : raw_.points()) {
      numbers_[point.value] = static_cast<std::uint32_t>(points_.size());
      points_.push_back(point);
    }
  }

  [[nodiscard]] std::uint32_t of(PointIndex point) const {
    return numbers_.empty() ? point.value : numbers_[point.value];
  }
  [[nodiscard]] std::uint32_t of(CornerIndex corner) const { return of(raw_.point(corner)); }
  [[nodiscard]] PointIndex point(std::uint32_t number) const {
    return numbers_.empty() ? PointIndex{number} : points_[number];
  }

 private:
  RawMesh raw_;
  // Both are empty where there are no free slots.
  Array<std::uint32_t> numbers_;
  Array<PointIndex> points_;
};

struct NumberedCorner {
  CornerIndex corner;
  /// Its point's.
  std::uint32_t number = 0;
};

/// The corners of a block of faces.
class FaceCorners {
 public:
  FaceCorners(RawMesh raw, const PointNumbers& numbers, std::span<const FaceIndex> faces);

  [[nodiscard]] std::span<const NumberedCorner> all() const { return corners_; }
  /// Those of the block's n-th face.
  [[nodiscard]] std::span<const NumberedCorner> of(std::size_t n) const {
    return std::span(corners_).subspan(starts_[n], starts_[n + 1] - starts_[n]);
  }

 private:
  std::vector<NumberedCorner> corners_;
  std::vector<std::size_t> starts_;
};

/// A corner attribute with few repeats. Value n is that of one of point n's corners; after those
/// come the other values that corners have.
template <class T>
class CornerTable {
 public:
  /// Takes linear time. If the corners lack the attribute, the points' own values are used. A point
  /// with no corners gets its own too, or else `fallback`. Throws `BadInput` for a value that is
  /// not finite.
  void fill(const Mesh& mesh, const PointNumbers& numbers, const AttributeKey<Corner, T>& key,
            const T& fallback, const Context& context);

  /// Whether the mesh lacks the attribute.
  [[nodiscard]] bool empty() const { return values.empty(); }
  /// Whether the corners round some point differ.
  [[nodiscard]] bool has_seams() const { return !differs_.empty(); }
  /// A corner's position in `values`.
  [[nodiscard]] std::uint32_t position(NumberedCorner c) const {
    return has_seams() && differs_[c.corner.value] ? positions_[c.corner] : c.number;
  }

  Array<T> values;

 private:
  void take_first_corners(RawMesh raw, const PointNumbers& numbers,
                          Column<CornerIndex, const T> column, const T& fallback,
                          const Context& context);
  void add_strays(RawMesh raw, const PointNumbers& numbers, Column<CornerIndex, const T> column,
                  const Context& context);
  /// Places a value that differs from its point's. `next` chains each point's further values.
  void add_stray(NumberedCorner c, const T& value, Array<std::uint32_t>& next);

  // Few corners differ from their point, and one bit each stays in the cache.
  std::vector<bool> differs_;
  /// Set only for those that differ.
  IndexedArray<CornerIndex, std::uint32_t> positions_;
};

/// The normals, UVs and colours of a mesh.
struct StandardTables {
  StandardTables(const Mesh& mesh, const Context& context);

  /// Whether a column is one of these three.
  static bool covers(Element element, const AttributeColumn& column);

  PointNumbers numbers;
  CornerTable<Vec3f> normals;
  CornerTable<Vec2f> uvs;
  CornerTable<Vec4f> colors;
};

/// The faces, for a format that names an object, group or material once for those that follow.
/// They are in order, unless edits have mixed them: other programs make a new object or draw call
/// of each run, so those that are alike are then brought together.
Array<FaceIndex> faces_in_runs(const Mesh& mesh);

/// The corners of a face.
std::uint32_t corner_count(RawMesh raw, FaceIndex face);

}  // namespace arris::io
