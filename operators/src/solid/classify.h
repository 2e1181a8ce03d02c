#pragma once

#include "solid/arrangement.h"

namespace arris::solid {

struct Kept {
  /// The pieces that bound the result, each once and facing outward, with the sheets that stay.
  Soup soup;
  /// The share of the area that had a negative winding number of its own operand beside it.
  double inverted_share = 0;
};

absl::StatusOr<Kept> classify(const Soup& soup, const Survey& survey, Arrangement arrangement,
                              const Rule& rule, const Context& context);

}  // namespace arris::solid
