#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <cstdint>

namespace arris::detail {

/// Not API: what `to_buffers` and the writers share. There is one vertex for each distinct point
/// and corner values, in the order of the points.
struct IndexedTriangles {
  ARRIS_API IndexedTriangles(const Mesh& mesh, const Context& context);

  /// Per vertex, its point and one of its corners.
  Array<PointIndex> points;
  Array<CornerIndex> corners;
  /// Per triangle, in the order of the faces: three vertices, and its face.
  Array<std::uint32_t> indices;
  Array<FaceIndex> faces;
};

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
