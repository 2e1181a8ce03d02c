#pragma once

#include <functional>

#include "solid/soup.h"

namespace arris::solid {

/// A triangle's least height.
[[nodiscard]] double width_of(const std::array<Vec3, 3>& corners);

/// Removes the triangles that are no wider than `tolerance(triangle)`, which is negative for one to
/// leave: by merging the ends of a side about as short into the older one, or else by splitting the
/// neighbours of its longest side at its tip. Directed edges still cancel, but faces may come to
/// cross. Flags the points of what it changes, and says whether there was any.
bool remove_slivers(Soup& soup, const std::function<double(std::uint32_t)>& tolerance,
                    PointFlags& changed);

}  // namespace arris::solid
