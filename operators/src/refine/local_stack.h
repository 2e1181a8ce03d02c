#pragma once

#include <arris/measure.h>
#include <arris/morton.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace arris::detail {

/// A stack of faces that finishes one small cell of space before the next, in Morton order. What is
/// made in this order lies together in memory, whatever order the input had.
class LocalStack {
 public:
  class Cell {
   public:
    /// Takes no branch on a condition that is hard to foresee.
    void push_if(bool condition, FaceIndex face) {
      if (size_ == faces_.size()) [[unlikely]] {
        grow();
      }
      faces_[size_] = face;
      size_ += condition ? 1 : 0;
    }

   private:
    friend class LocalStack;
    ARRIS_NEVER_INLINE void grow() { faces_.resize((2 * size_) + 16); }

    std::vector<FaceIndex> faces_;
    std::size_t size_ = 0;
  };

  LocalStack(const Bounds& box, double faces) : origin_(box.min) {
    // A surface meets about four times as many cells when their side is halved.
    while (side_ < 64 && faces > kFacesPerCell * side_ * side_) {
      side_ *= 2;
    }
    const double longest = std::max({box.size().x, box.size().y, box.size().z});
    scale_ = longest > 0 ? side_ / longest : 0;
    cells_.resize(std::size_t{side_} * side_ * side_);
  }

  /// The cell of a position, or the present one if that is finished.
  [[nodiscard]] Cell& at(Vec3 position) {
    const Vec3 place = scale_ * (position - origin_);
    return cells_[std::max(now_, morton_code(inside(place.x), inside(place.y), inside(place.z)))];
  }

  /// Null when none is left.
  [[nodiscard]] FaceIndex top() {
    while (cells_[now_].size_ == 0 && now_ + 1 < cells_.size()) {
      cells_[now_++] = {};
    }
    const Cell& cell = cells_[now_];
    return cell.size_ == 0 ? FaceIndex{} : cell.faces_[cell.size_ - 1];
  }
  void pop() { --cells_[now_].size_; }

 private:
  static constexpr double kFacesPerCell = 4096;

  [[nodiscard]] std::uint32_t inside(double coordinate) const {
    return static_cast<std::uint32_t>(coordinate > 0 ? std::min(coordinate, side_ - 1.0) : 0);
  }

  Vec3 origin_;
  double scale_ = 0;
  std::uint32_t side_ = 1;
  std::uint32_t now_ = 0;
  std::vector<Cell> cells_;
};

}  // namespace arris::detail
