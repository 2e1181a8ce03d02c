#pragma once

#include <arris/array.h>
#include <arris/context.h>
#include <arris/vec.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace arris::detail {

struct WeldTargets {
  /// For each position, the first kept one within the distance: itself, if it is kept.
  Array<std::uint32_t> into;
  /// How many more positions are kept than if all were of one class.
  std::size_t kept_apart = 0;
  /// False if each position is known to equal its target.
  bool may_move = true;
};

/// Applies the weld rule. Only positions of one class merge; no `classes` means that all may.
absl::StatusOr<WeldTargets> weld_targets(std::span<const Vec3> positions, double distance,
                                         std::span<const std::uint32_t> classes,
                                         const Context& context);

}  // namespace arris::detail
