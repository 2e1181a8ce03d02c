#pragma once

#include <arris/detail/compiler.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "pictures/samples.h"

namespace arris::view {

/// Draws those of some projected triangles that span a few samples, as most of a dense mesh's do.
/// It takes no branch on a triangle's size, which could not be predicted.
class TriangleBatch {
 public:
  static constexpr std::size_t kSize = 64;
  using Corners = std::array<Vec3f, 3>;

  /// Draws into one band of the rows of `samples`.
  TriangleBatch(Sample* samples, int columns, Interval band)
      : samples_(samples), columns_(columns), band_(band) {}

  void set(std::size_t n, const Corners& corners) {
    ARRIS_UNROLL(3)
    for (std::size_t k = 0; k < 3; ++k) {
      x_[k][n] = corners[k].x;
      y_[k][n] = corners[k].y;
      z_[k][n] = corners[k].z;
    }
  }
  [[nodiscard]] Corners operator[](std::size_t n) const {
    return {{{x_[0][n], y_[0][n], z_[0][n]},
             {x_[1][n], y_[1][n], z_[1][n]},
             {x_[2][n], y_[2][n], z_[2][n]}}};
  }

  /// Draws the small ones among the first `count`, whose ids start at `first_id`. Returns a bit for
  /// each of the others. Which they are does not depend on the band.
  std::uint64_t draw_small(std::size_t count, std::uint32_t first_id);

 private:
  /// The most samples that a small triangle spans, each way.
  static constexpr int kSpan = 4;
  template <class T>
  using Each = std::array<T, kSize>;

  void measure();
  void draw_row(std::size_t n, int y, std::uint32_t id);
  [[nodiscard]] Sample* row_of(std::size_t n, int y) const {
    return samples_ + (static_cast<std::size_t>(y) * columns_) + left_[n];
  }

  Sample* samples_;
  int columns_;
  Interval band_;
  std::array<Each<float>, 3> x_{};
  std::array<Each<float>, 3> y_{};
  std::array<Each<float>, 3> z_{};
  Each<float> inverse_areas_{};
  Each<int> left_{};
  Each<int> top_{};
  /// How many rows to draw; -1 if it is not small.
  Each<int> heights_{};
};

}  // namespace arris::view
