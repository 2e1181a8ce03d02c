#pragma once

#include "solid/survey.h"

namespace arris::solid {

/// The usual limit on the triangles that cutting adds.
inline constexpr std::size_t kMaxCutFaces = 20'000'000;

struct CombineOptions {
  Rule rule = {};
  /// Trusts each operand not to cross itself.
  bool is_clean = false;
  std::size_t max_faces = kMaxCutFaces;
  /// Also leaves nothing else that `check --solid` finds in a shape: no sheets that touch, and no
  /// face that is tiny or has no area.
  bool is_strict = false;
  /// The positions are floats, and must stay so.
  bool in_floats = false;
};

struct Outcome {
  /// The triangles that still cross others, or break `is_strict`.
  std::size_t faults = 0;
  /// About how far a point may have been moved to make an end of crossings.
  double slack = 0;
  /// As in `Kept`.
  double inverted_share = 0;
  /// Whether an operand after the first has an open part.
  bool has_open_other = false;
  /// The pairs of input triangles that crossed.
  std::size_t crossings = 0;
  /// Those that rounding left with no thickness, and with `is_strict` specks too.
  std::size_t parts_dropped = 0;
};

/// Whether a triangle has no area to speak of.
[[nodiscard]] bool is_flat(const std::array<Vec3, 3>& corners);

/// Replaces the operands in a soup, which has no two points at one position, by what the rule keeps
/// of them, as one operand, in the order of their sources.
absl::StatusOr<Outcome> combine(Soup& soup, const CombineOptions& options, const Context& context);

}  // namespace arris::solid
