#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/analysis/sparse.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

namespace arris {

struct LaplacianOptions {
  /// Flips edges to the intrinsic Delaunay triangulation first, in a copy of their lengths. The
  /// surface is the same, and no weight between two faces is negative, however poor the triangles.
  bool intrinsic = true;
};

/// Both have a row for each point slot, which is empty unless a face uses the point.
struct Laplacian {
  /// Symmetric and positive semi-definite: an edge has minus half the cotangents across from it,
  /// and each row sums to 0. It is the negative of libigl's `cotmatrix`.
  SparseMatrix cotangents;
  /// Diagonal: each point's mixed Voronoi area (Meyer and others, 2003).
  SparseMatrix masses;
};

/// For any mesh. Polygons count as their triangles, and sheets that share points are coupled there.
/// If some triangle has next to no area, all edges are lengthened by a millionth of the mean edge,
/// so that every entry is finite (Sharp and Crane, 2020).
[[nodiscard]] ARRIS_API Laplacian laplacian(const Mesh& mesh, const LaplacianOptions& options = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
