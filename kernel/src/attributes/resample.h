#pragma once

#include <arris/mesh.h>

namespace arris::detail {

/// Gives `to`, which has no attributes, all of `from`'s, under the same handles. Each element of a
/// face takes the values at the nearest place on `from`, on its face's side of any seam. An edge
/// takes those of an edge that it lies along.
void resample_attributes(Mesh& to, const Mesh& from);

}  // namespace arris::detail
