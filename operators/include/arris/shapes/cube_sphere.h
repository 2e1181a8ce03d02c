#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/shapes/cube_mapping.h>
#include <arris/transform.h>

#include <cstdint>

namespace arris {

/// How a texture lies on a cube sphere.
enum class CubeLayout : std::uint8_t {
  /// A cross, 4 sides wide and 3 high: -x, +z, +x and -z in a row, with +y above +z and -y below.
  atlas,
  /// Three like strips from pole to pole, each two sides long in u and a third of v wide. The
  /// cube stands on a corner.
  polar,
  /// The whole UV square and a flat normal on every quad, for tile maps.
  cells,
};

struct CubeSphereOptions {
  /// Quads along each edge of the cube.
  int resolution = 16;
  CubeMapping mapping = CubeMapping::nowell;
  CubeLayout layout = CubeLayout::atlas;
  /// From 0, the cube, to 1, the sphere. Below 1 the cube's edges are creases.
  double roundness = 1;
  double radius = 1;
  /// Gives the `cells` layout the surface's normals in place of flat ones.
  bool smooth_cells = false;
};

/// A closed surface of 6 n^2 quads, with normals, UVs and tangents, in time and memory linear in
/// that number. The quad at (i, j) on side s is face `(s * n + j) * n + i`: see `TileGrid`. Fails
/// on a size that is not a positive number, and on too few or too many faces.
ARRIS_API absl::StatusOr<Mesh> cube_sphere(const CubeSphereOptions& options = {},
                                           const Context& context = {});

/// The rotation from the cube's axes to the mesh's. For `polar` it takes the corner (1, 1, 1) to
/// +y; for the other layouts it is the identity.
[[nodiscard]] ARRIS_API Transform orientation_of(CubeLayout layout);

}  // namespace arris

#include <arris/detail/restore_macros.h>
