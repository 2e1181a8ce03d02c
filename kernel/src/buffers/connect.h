#pragma once

#include <arris/buffers.h>

#include <cstdint>
#include <span>

#include "edits/surgeon.h"

namespace arris::detail {

/// Builds the vertices, edges and faces of a mesh that has only points, none of them removed. The
/// polygons are as in `BufferView`, and already checked. Point n's first vertex is vertex n.
BufferMap connect(Surgeon& surgeon, std::span<const std::uint32_t> indices,
                  std::span<const std::uint32_t> face_sizes, const Context& context);

/// The same where each point is one corner, in order.
BufferMap connect_soup(Surgeon& surgeon, std::span<const std::uint32_t> face_sizes,
                       const Context& context);

/// Given the faces' links, links the border half-edges, and gives each open fan a vertex of its
/// own.
void link_borders(Surgeon& surgeon);

}  // namespace arris::detail
