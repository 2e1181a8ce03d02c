#pragma once

#include <vector>

#include "solid/soup.h"

namespace arris::solid {

/// Two sides on one edge.
using SidePair = std::array<std::uint32_t, 2>;

/// Where four or more faces of a solid meet at an edge, the pairs that have solid between them.
/// Those of one edge are in a row. Open and backed triangles are left out.
[[nodiscard]] std::vector<SidePair> pair_round_edges(const Soup& soup, const SideRings& rings);

/// Where sheets of a solid touch at a point or along an edge, draws all but the flattest back by
/// `distance`, on new points. Says whether there were any; edges may need a second call.
bool part_touching_sheets(Soup& soup, const SideRings& rings, double distance);

}  // namespace arris::solid
