#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <cstddef>
#include <cstdint>
#include <utility>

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

/// A corner attribute with few repeats. Value n is that of one of point n's corners; after those
/// come the other values that corners have.
template <class T>
struct CornerTable {
  /// Empty if the mesh lacks the attribute.
  Array<T> values;
  /// Each corner's position in `values`.
  IndexedArray<CornerIndex, std::uint32_t> positions;
  /// Whether the corners round some point differ.
  bool has_seams = false;

  [[nodiscard]] bool empty() const { return values.empty(); }
};

/// Takes linear time. A point with no corners gets `fallback`.
template <class T>
CornerTable<T> corner_table(const Mesh& mesh, const PointNumbers& numbers,
                            Column<CornerIndex, const T> column, const T& fallback) {
  // A busier point than this may repeat a value, which costs bytes but no correctness.
  constexpr int kLongestSearch = 16;
  constexpr std::uint32_t kUnused = 0xFFFF'FFFF;
  constexpr std::uint32_t kLast = kUnused - 1;
  CornerTable<T> table;
  if (column.empty()) {
    return table;
  }
  table.values.assign(mesh.point_count(), fallback);
  table.positions.resize(column.size());
  Array<std::uint32_t> next(mesh.point_count(), kUnused);  // Chains each point's values.
  for (const CornerIndex corner : mesh.raw().corners()) {
    const std::uint32_t first = numbers.of(corner);
    const T& value = column[corner];
    std::uint32_t at = first;
    if (next[first] == kUnused) {
      next[first] = kLast;
      table.values[first] = value;
    } else {
      for (int step = 0; at != kLast && table.values[at] != value; ++step) {
        at = step < kLongestSearch ? next[at] : kLast;
      }
    }
    if (at == kLast) {
      at = static_cast<std::uint32_t>(table.values.size());
      table.values.push_back(value);
      next.push_back(std::exchange(next[first], at));
      table.has_seams = true;
    }
    table.positions[corner] = at;
  }
  return table;
}

/// The same for a standard attribute. If the corners lack it, the points' own values are used.
template <class T>
CornerTable<T> corner_table(const Mesh& mesh, const PointNumbers& numbers,
                            const AttributeKey<Corner, T>& key, const T& fallback) {
  CornerTable<T> table = corner_table<T>(mesh, numbers, mesh.raw_values(key), fallback);
  const auto on_points = mesh.raw_values(AttributeKey<Point, T>{key.name});
  if (table.empty() && !on_points.empty()) {
    for (const PointIndex point : mesh.raw().points()) {
      table.values.push_back(on_points[point]);
    }
    table.positions.resize(mesh.raw().half_edge_slots());
    for (const CornerIndex corner : mesh.raw().corners()) {
      table.positions[corner] = numbers.of(corner);
    }
  }
  return table;
}

/// The normals, UVs and colours of a mesh.
struct StandardTables {
  /// Throws `BadInput` for a UV or colour that is not finite, which no reader would take back.
  StandardTables(const Mesh& mesh, const Context& context);

  /// Whether a column is one of these three.
  static bool covers(Element element, const AttributeColumn& column);

  PointNumbers numbers;
  CornerTable<Vec3f> normals;
  CornerTable<Vec2f> uvs;
  CornerTable<Vec4f> colors;
};

/// The corners of a face.
std::uint32_t corner_count(RawMesh raw, FaceIndex face);

}  // namespace arris::io
