#pragma once

#include <optional>
#include <vector>

#include "solid/arrangement.h"

namespace arris::solid {

/// Finds each operand's winding numbers on the two sides of a piece. Use one for each thread.
class WindingProbe {
 public:
  /// In front of the piece, and behind it.
  using Sides = std::array<double, 2>;

  struct Winding {
    /// Of its closed parts; whole numbers.
    Sides closed = {};
    /// Of its open ones (Jacobson, Kavan and Sorkine-Hornung, 2013).
    Sides open = {};
  };

  /// A triangle that holds the piece, and whether it faces the same way (1) or not (-1).
  struct Cover {
    std::uint32_t triangle;
    int sign;
  };

  /// `open_bounds` has a box round the open parts of each operand.
  WindingProbe(const Soup& soup, const Survey& survey, const Arrangement& arrangement,
               std::span<const Bounds> open_bounds)
      : soup_(soup), survey_(survey), arrangement_(arrangement), open_bounds_(open_bounds) {}

  /// The open parts of the operand `ignored` are not measured, which takes long. Returns whether
  /// those of another count here, so that the numbers vary along the piece's patch.
  bool probe(std::uint32_t piece, std::uint32_t ignored);

  /// One for each operand.
  [[nodiscard]] std::span<const Winding> windings() const { return windings_; }
  [[nodiscard]] std::span<const Cover> covers() const { return covers_; }

 private:
  const ExactPoint& exact_start();
  int side_of(std::uint32_t from, std::uint32_t to);
  int height_over(std::uint32_t triangle);
  void count_hits();
  double angle_of(std::uint32_t border_side);

  const Soup& soup_;
  const Survey& survey_;
  const Arrangement& arrangement_;
  std::span<const Bounds> open_bounds_;

  std::uint32_t piece_ = 0;
  TriangleTree::Facing facing_;
  Vec3 start_;
  double reach_ = 0;
  std::optional<ExactPoint> exact_start_;
  std::vector<std::uint32_t> near_;
  std::vector<Winding> windings_;
  std::vector<Cover> covers_;
};

}  // namespace arris::solid
