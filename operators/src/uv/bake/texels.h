#pragma once

#include "uv/bake/target.h"

namespace arris::uv {

using TriangleList = std::vector<const TargetTriangle*>;

/// A place on a triangle, as the shares of its corners.
struct Sample {
  const TargetTriangle* triangle = nullptr;
  Vec3 shares = {};
  /// How far outside the triangle the place that was asked for lies, in samples.
  double gap = Bounds::kInfinity;
  /// Another triangle has the place too, and one of another mesh or material has.
  bool is_contested = false;
  bool is_disputed = false;
};

/// Finds the triangles under a repeating square of samples, whose rows run from the top. It works
/// by bands of rows, which threads may ask for at once.
class SampleGrid {
 public:
  /// A sample that is in no triangle takes the nearest within `margin` samples.
  SampleGrid(const TriangleList& triangles, int side, int band_rows, double margin);

  [[nodiscard]] std::size_t band_count() const { return bands_.size(); }
  /// Row by row.
  [[nodiscard]] std::vector<Sample> band(std::size_t number) const;

 private:
  struct Copy {
    const TargetTriangle* triangle;
    /// Sample (0, 0) is at the origin.
    std::array<Vec2, 3> corners;
  };

  void draw(const Copy& copy, int row, std::span<Sample> samples) const;

  int side_;
  int band_rows_;
  double margin_;
  std::vector<Copy> copies_;
  std::vector<std::vector<std::uint32_t>> bands_;
};

/// Fails unless the UVs have an area, and repeat only a few times.
absl::Status check_uvs(std::span<const TargetTriangle> triangles);

/// Parts the triangles by material, by mesh or by both, as little as keeps different ones apart.
std::vector<TriangleList> assign_atlases(std::span<const TargetTriangle> triangles, int size);

}  // namespace arris::uv
