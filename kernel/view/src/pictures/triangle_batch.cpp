#include "pictures/triangle_batch.h"

#include <cmath>
#include <span>

namespace arris::view {

ARRIS_FLATTEN void TriangleBatch::measure() {
  const auto least = [](float a, float b, float c) { return std::min(std::min(a, b), c); };
  const auto most = [](float a, float b, float c) { return std::max(std::max(a, b), c); };
  const int columns = columns_;
  const Interval band = band_;
  for (std::size_t n = 0; n < kSize; ++n) {
    const auto [a, b, c] = (*this)[n];
    const float top = least(a.y, b.y, c.y);
    const float bottom = most(a.y, b.y, c.y);
    const int first = ceiling(least(a.x, b.x, c.x), 0, columns);
    const int end = past(most(a.x, b.x, c.x), 0, columns);
    const auto area = static_cast<float>(side_of<double>(b, c, a.x, a.y));
    // A load would wait for an earlier store that it only partly overlaps.
    const int left = left_[n] = std::min(first & ~1, columns - kSpan);
    top_[n] = ceiling(top, band.first, band.end);
    inverse_areas_[n] = 1 / area;
    const int rows = std::min(past(bottom, band.first, band.end) - top_[n], int{kSpan});
    const int shows = int{rows > 0} & int{end > first} & int{std::abs(area) > 1e-30F};
    const int is_small = int{end - left <= kSpan} & int{bottom - top < kSpan};
    heights_[n] = (rows & -shows) | (is_small - 1);
  }
}

/// Floats are enough so near the corners. Their rounding can only move a sample onto a side, where
/// both triangles take it.
void TriangleBatch::draw_row(std::size_t n, int y, std::uint32_t id) {
  const auto [a, b, c] = (*this)[n];
  const float inverse_area = inverse_areas_[n];
  const std::uint32_t is_back = inverse_area > 0 ? 1 : 0;
  const float base = a.z - (kBackBias * static_cast<float>(is_back));
  const int left = left_[n];
  Sample* const row = row_of(n, y);
  // Unrolled, g++ would not vectorise it.
  ARRIS_UNROLL(1)
  for (int i = 0; i < kSpan; ++i) {
    const auto x = static_cast<float>(left + i);
    const float of_a = side_of(b, c, x, static_cast<float>(y)) * inverse_area;
    const float of_b = side_of(c, a, x, static_cast<float>(y)) * inverse_area;
    const float of_c = side_of(a, b, x, static_cast<float>(y)) * inverse_area;
    const float nearness = base + (of_b * (b.z - a.z)) + (of_c * (c.z - a.z));
    const std::uint32_t wins =
        0U - (std::uint32_t{of_a >= 0} & std::uint32_t{of_b >= 0} & std::uint32_t{of_c >= 0} &
              std::uint32_t{nearness > row[i].nearness()});
    row[i].bits ^= (row[i].bits ^ std::bit_cast<std::uint32_t>(nearness)) & wins;
    row[i].id ^= (row[i].id ^ (id + is_back)) & wins;
  }
}

ARRIS_FLATTEN std::uint64_t TriangleBatch::draw_small(std::size_t count, std::uint32_t first_id) {
  measure();
  std::uint64_t others = 0;
  // Each is a triangle's number plus `kSize` times a row's.
  std::array<std::uint32_t, kSpan * kSize> rows;
  std::size_t size = 0;
  for (std::size_t n = 0; n < count; ++n) {
    for (int i = 0; i < kSpan; ++i) {
      rows[size + i] = static_cast<std::uint32_t>(n + (kSize * (top_[n] + i)));
    }
    size += std::max(heights_[n], 0);
    others |= std::uint64_t{heights_[n] < 0} << n;
  }
  for (const std::uint32_t code : std::span(rows).first(size)) {
    const Sample* const row = row_of(code % kSize, static_cast<int>(code / kSize));
    ARRIS_PREFETCH(row);
    ARRIS_PREFETCH(row + kSpan - 1);
  }
  for (const std::uint32_t code : std::span(rows).first(size)) {
    const std::uint32_t n = code % kSize;
    draw_row(n, static_cast<int>(code / kSize), first_id + (2 * n));
  }
  return others;
}

}  // namespace arris::view
