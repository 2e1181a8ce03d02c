#pragma once

#include <arris/analysis/sparse.h>
#include <arris/mesh.h>

#include <array>
#include <cstdint>
#include <vector>

namespace arris::detail {

/// A triangle that is known by its sides alone. Side i leaves corner i.
struct TriangleShape {
  explicit TriangleShape(const std::array<double, 3>& sides);

  /// The corners in a plane: the first at the origin, and the second along x.
  [[nodiscard]] std::array<Vec3, 3> layout() const;
  [[nodiscard]] double angle(std::size_t corner) const;
  [[nodiscard]] double voronoi_area(std::size_t corner) const;

  std::array<double, 3> lengths;
  double area;
  /// Of the angle across from each side.
  std::array<double, 3> cotangents{};
};

/// A mesh's surface as triangles with mollified lengths, whose edges can flip without moving it.
class IntrinsicTriangles {
 public:
  explicit IntrinsicTriangles(const Mesh& mesh);

  /// Where more than two sides lie between two points, they are paired off, and each pair flips by
  /// itself. A side with no partner stays.
  void flip_to_delaunay();

  [[nodiscard]] std::size_t size() const { return sides_.size() / 3; }
  [[nodiscard]] std::uint32_t point_slots() const { return point_slots_; }
  [[nodiscard]] double mean_length() const { return mean_length_; }
  [[nodiscard]] std::array<std::uint32_t, 3> points(std::size_t t) const {
    return {sides_[3 * t].from, sides_[(3 * t) + 1].from, sides_[(3 * t) + 2].from};
  }
  [[nodiscard]] TriangleShape shape(std::size_t t) const {
    return TriangleShape(
        {sides_[3 * t].length, sides_[(3 * t) + 1].length, sides_[(3 * t) + 2].length});
  }

  [[nodiscard]] SparseMatrix cotangents() const;
  [[nodiscard]] std::vector<double> voronoi_areas() const;

 private:
  static constexpr std::size_t kUnpaired = SIZE_MAX;

  struct Side {
    std::uint32_t from = 0;
    double length = 0;
    std::size_t twin = kUnpaired;
  };

  static std::size_t next(std::size_t side) { return side % 3 == 2 ? side - 2 : side + 1; }
  void pair_sides();
  void flip(std::size_t side);

  std::vector<Side> sides_;
  std::uint32_t point_slots_;
  double mean_length_ = 0;
};

}  // namespace arris::detail
