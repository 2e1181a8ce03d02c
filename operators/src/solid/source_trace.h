#pragma once

#include <absl/container/inlined_vector.h>

#include <bit>

#include "solid/operands.h"

namespace arris::solid {

/// Where each corner and side of a result lies in the operand's triangle that it came from. A
/// corner has the number of the side that leaves it.
class SourceTrace {
 public:
  using Source = Operands::Source;

  struct Place {
    /// One for each corner of the source.
    std::array<double, 3> shares;
    /// Those that count, in the order of their points. Both faces of an edge then add up the same
    /// terms in the same order, and no seam appears.
    absl::InlinedVector<std::size_t, 3> corners;
  };

  /// A corner within `slack` of a side of its source is taken to lie on it.
  SourceTrace(const Soup& soup, const Operands& operands, double slack, const Context& context);

  [[nodiscard]] const Source& source_of(std::uint32_t triangle) const {
    return operands_.sources[soup_.origins[triangle].source];
  }
  [[nodiscard]] RawMesh raw_of(const Source& source) const {
    return operands_.meshes[source.operand]->raw();
  }
  [[nodiscard]] bool is_uncut(std::uint32_t t) const {
    return (features_[3 * t] & features_[(3 * t) + 1] & features_[(3 * t) + 2] & kIsSame) != 0;
  }

  [[nodiscard]] Place place_of(std::uint32_t corner) const;
  /// Whether it is at a corner of its source, and then at which.
  [[nodiscard]] bool is_at_corner(std::uint32_t corner) const {
    return std::has_single_bit(features_[corner] & 7U);
  }
  [[nodiscard]] std::size_t own_corner(std::uint32_t corner) const {
    return static_cast<std::size_t>(std::countr_zero(features_[corner]));
  }

  /// The half-edge of its operand that a side lies along, or null.
  [[nodiscard]] HalfEdgeIndex edge_under(std::uint32_t side) const;
  /// Whether two sides of an edge were not joined in their operand, and meet at an angle.
  [[nodiscard]] bool is_bent_cut(std::uint32_t a, std::uint32_t b) const;

 private:
  /// Set in a feature if the corner has the very point of its source that its position suggests.
  static constexpr unsigned kIsSame = 8;

  [[nodiscard]] std::uint32_t point_of(const Source& source, std::size_t corner) const {
    return operands_.joined[operands_.slot_of(source, corner)];
  }
  /// The two points of its source that a side lies between, in one number; 0 inside the source.
  [[nodiscard]] std::uint64_t ends_under(std::uint32_t side) const;

  const Soup& soup_;
  const Operands& operands_;
  double slack_;
  /// Per corner, a bit for each corner of its source that has a share in it.
  Array<std::uint8_t> features_;
};

}  // namespace arris::solid
