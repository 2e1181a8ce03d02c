#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/mesh.h>

#include <cstdint>
#include <string>
#include <vector>

/// @file
/// Small meshes whose every measure is known. Faces point outward, or along +z if flat.

namespace arris::testing {

/// A mesh written out by hand. Throws if `from_buffers` would fail.
Mesh mesh_of(const std::vector<Vec3>& positions,
             const std::vector<std::vector<std::uint32_t>>& faces);

/// Four triangles on (0,0,0) and the three unit points: volume 1/6.
Mesh tetrahedron();
/// Six quads from -1 to 1, with no attributes: area 24, volume 8.
Mesh bare_cube();
/// That cube with flat normals, and on each side the whole UV square and a material from 0 to 5.
Mesh seamed_cube();
/// The seamed cube as an exporter writes it: six squares that share no point.
Mesh loose_cube();
/// An octahedron refined onto the unit sphere: 8 * 4^level triangles.
Mesh ball(int level);
/// The unit square in z = 0, as `cells` by `cells` quads, with UV = (x, y).
Mesh quad_grid(std::uint32_t cells);
/// The same, with each quad in two triangles.
Mesh triangle_grid(std::uint32_t cells);
/// An L-shaped prism, whose two ends are concave hexagons: area 14, volume 3.
Mesh l_prism();
/// Three triangles on one edge, which joins points 0 and 1.
Mesh three_fins();
/// Two tetrahedra that share only point 0.
Mesh pinched_tetrahedra();
/// The bare cube with its first face wound the wrong way.
Mesh misoriented_cube();
/// The unit square with a front and a back face.
Mesh double_sided_square();
/// The unit square in two triangles, three triangles with no area, and an unused point.
Mesh degenerate_square();

struct Fixture {
  std::string name;
  Mesh mesh;
};

/// One of each of the above, and an empty mesh.
std::vector<Fixture> all_fixtures();

}  // namespace arris::testing

#include <arris/detail/restore_macros.h>
