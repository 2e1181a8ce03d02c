#pragma once

#include "solid/operands.h"

namespace arris::solid {

struct AssembleOptions {
  /// A point this near to a side or a corner of its source takes its values from that alone.
  double slack = 0;
  /// Joins points at one position even where their values, such as skin weights, differ.
  bool joins_all = false;
};

/// Whether the soup is just the first operand's triangles, where they were.
[[nodiscard]] bool is_first_operand(const Soup& soup, const Operands& operands);

/// The mesh of a soup that `combine` has left, with the operands' values. Faces whose triangles
/// are all there become polygons again, and the edges of cuts are flagged sharp where they bend.
/// The operands must not use one attribute name for two types.
absl::StatusOr<Mesh> assemble(const Soup& soup, const Operands& operands,
                              const AssembleOptions& options, const Context& context);

}  // namespace arris::solid
