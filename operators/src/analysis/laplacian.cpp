#include <arris/analysis/laplacian.h>

#include "analysis/intrinsic_triangles.h"

namespace arris {

Laplacian laplacian(const Mesh& mesh, const LaplacianOptions& options) {
  detail::IntrinsicTriangles triangles(mesh);
  if (options.intrinsic) {
    triangles.flip_to_delaunay();
  }
  return {triangles.cotangents(), SparseMatrix::diagonal(triangles.voronoi_areas())};
}

}  // namespace arris
