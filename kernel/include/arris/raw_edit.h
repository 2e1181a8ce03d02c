#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/edit.h>
#include <arris/mesh.h>

#include <vector>

/// @file
/// Edits in the raw tier, for callers that already know an edge's mates or a corner's neighbours.
/// Indices are checked in debug builds only. No element that stays changes its index.

namespace arris {

/// A new point a share `t` of the way from one point to another, with blended attributes.
ARRIS_API PointIndex raw_add_point_between(Mesh& mesh, PointIndex from, PointIndex to, double t);

/// Splits this one edge at a point from `raw_add_point_between`. Split each of its mates at the
/// same point, with `h` running the same way, or the surface will have a T-junction.
/// `h` then ends at the new vertex, and the result runs on from there. Of a bisected triangle, the
/// new face is the result's on that side of the edge, and `twin(h)`'s on the other.
ARRIS_API HalfEdgeIndex raw_split_edge(Mesh& mesh, HalfEdgeIndex h, PointIndex point, double t,
                                       Triangles triangles);

/// Divides a face between the ends of two of its half-edges, and returns the new side from the
/// first end to the second, which keeps the face. It takes as many steps as the other part has
/// corners. Unlike `split_face`, it does not check that each part has three distinct points.
ARRIS_API HalfEdgeIndex raw_split_face(Mesh& mesh, HalfEdgeIndex into_from, HalfEdgeIndex into_to);

/// Negates the normals and tangent signs that go with the flagged faces, one flag per face slot,
/// and leaves their winding. A point, vertex or edge goes with its faces if all of them are
/// flagged.
ARRIS_API void raw_reverse_values(Mesh& mesh, const std::vector<bool>& reversed);

/// Whether `raw_bisect`, of `<arris/bulk_edit.h>`, succeeds with no chooser.
[[nodiscard]] ARRIS_API bool try_bisect_long_edges(Mesh& mesh, double max_edge,
                                                   std::size_t max_faces,
                                                   const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
