#include <arris/buffers.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace arris::testing {
namespace {

using Faces = std::vector<std::vector<std::uint32_t>>;

std::vector<Vec3> cube_corners() {
  return {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
          {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
}

Faces cube_sides() {
  return {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
}

Mesh dress_sides(Mesh cube) {
  const auto uv = cube.add_attribute(attributes::kUv);
  const auto normal = cube.add_attribute(attributes::kNormal);
  const auto material = cube.add_attribute(attributes::kMaterial);
  constexpr std::array<Vec2f, 4> kSquare = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  for (const Face face : cube.faces()) {
    cube.value(material, face) = static_cast<std::int32_t>(face.index().value);
    std::size_t i = 0;
    for (const Corner corner : cube.corners(face)) {
      cube.value(uv, corner) = kSquare[i++];
      cube.value(normal, corner) = face_normal(cube, face).as<Vec3f>();
    }
  }
  return cube;
}

Mesh grid(std::uint32_t cells, bool triangles) {
  std::vector<Vec3> positions;
  Faces faces;
  for (std::uint32_t j = 0; j <= cells; ++j) {
    for (std::uint32_t i = 0; i <= cells; ++i) {
      positions.push_back(Vec3{1.0 * i, 1.0 * j, 0} / cells);
      const std::uint32_t low = (j * (cells + 1)) + i;
      const std::uint32_t high = low + cells + 1;
      if (i == cells || j == cells) {
        continue;
      }
      if (triangles) {
        faces.push_back({low, low + 1, high + 1});
        faces.push_back({low, high + 1, high});
      } else {
        faces.push_back({low, low + 1, high + 1, high});
      }
    }
  }
  Mesh mesh = mesh_of(positions, faces);
  const auto uv = mesh.add_attribute(attributes::kUv);
  for (const Corner corner : mesh.corners()) {
    const auto position = mesh.position(corner).as<Vec3f>();
    mesh.value(uv, corner) = {position.x, position.y};
  }
  return mesh;
}

}  // namespace

Mesh mesh_of(const std::vector<Vec3>& positions, const Faces& faces) {
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> sizes;
  for (const auto& face : faces) {
    indices.insert(indices.end(), face.begin(), face.end());
    sizes.push_back(static_cast<std::uint32_t>(face.size()));
  }
  return from_buffers({.positions = positions,
                       .indices = indices,
                       .face_sizes = sizes,
                       .points_only = faces.empty()})
      .value();
}

Mesh tetrahedron() {
  return mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                 {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
}

Mesh bare_cube() { return mesh_of(cube_corners(), cube_sides()); }

Mesh seamed_cube() { return dress_sides(bare_cube()); }

Mesh loose_cube() {
  const std::vector<Vec3> corners = cube_corners();
  std::vector<Vec3> positions;
  Faces sides = cube_sides();
  for (auto& side : sides) {
    for (std::uint32_t& index : side) {
      positions.push_back(corners[index]);
      index = static_cast<std::uint32_t>(positions.size() - 1);
    }
  }
  return dress_sides(mesh_of(positions, sides));
}

Mesh ball(int level) {
  std::vector<Vec3> positions = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                 {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
  Faces faces = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4},
                 {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> midpoints;
  const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
    const auto [entry, added] = midpoints.emplace(std::minmax(a, b), positions.size());
    if (added) {
      positions.push_back(normalized(positions[a] + positions[b]));
    }
    return entry->second;
  };
  for (int round = 0; round < level; ++round) {
    for (const auto& face : std::exchange(faces, {})) {
      const std::array middle = {midpoint(face[0], face[1]), midpoint(face[1], face[2]),
                                 midpoint(face[2], face[0])};
      for (std::size_t i = 0; i < 3; ++i) {
        faces.push_back({face[i], middle[i], middle[(i + 2) % 3]});
      }
      faces.emplace_back(middle.begin(), middle.end());
    }
  }
  return mesh_of(positions, faces);
}

Mesh quad_grid(std::uint32_t cells) { return grid(cells, false); }

Mesh triangle_grid(std::uint32_t cells) { return grid(cells, true); }

Mesh l_prism() {
  std::vector<Vec3> positions = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  Faces faces = {{5, 4, 3, 2, 1, 0}, {8, 9, 10, 11, 6, 7}};
  for (std::uint32_t i = 0; i < 6; ++i) {
    positions.push_back(positions[i] + Vec3{0, 0, 1});
    faces.push_back({i, (i + 1) % 6, 6 + ((i + 1) % 6), 6 + i});
  }
  return mesh_of(positions, faces);
}

Mesh three_fins() {
  return mesh_of({{0, 0, 0}, {0, 0, 2}, {1, 0, 1}, {0, 1, 1}, {-1, 0, 1}},
                 {{0, 1, 2}, {1, 0, 3}, {0, 1, 4}});
}

Mesh pinched_tetrahedra() {
  return mesh_of(
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
      {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}, {0, 4, 5}, {0, 6, 4}, {0, 5, 6}, {4, 6, 5}});
}

Mesh misoriented_cube() {
  Faces sides = cube_sides();
  std::ranges::reverse(sides.front());
  return mesh_of(cube_corners(), sides);
}

Mesh double_sided_square() {
  return mesh_of({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2, 3}, {3, 2, 1, 0}});
}

Mesh degenerate_square() {
  return mesh_of({{0, 0, 0},
                  {1, 0, 0},
                  {1, 1, 0},
                  {0, 1, 0},
                  {0.5, 0, 0},
                  {1, 1, 0},
                  {2, 0, 0},
                  {2.5, 0, 0},
                  {3, 0, 0},
                  {2, 1, 0}},
                 {{0, 1, 2}, {0, 2, 3}, {1, 0, 4}, {2, 1, 5}, {6, 7, 8}});
}

std::vector<Fixture> all_fixtures() {
  return {{"empty", {}},
          {"tetrahedron", tetrahedron()},
          {"bare_cube", bare_cube()},
          {"seamed_cube", seamed_cube()},
          {"loose_cube", loose_cube()},
          {"ball", ball(2)},
          {"quad_grid", quad_grid(4)},
          {"triangle_grid", triangle_grid(4)},
          {"l_prism", l_prism()},
          {"three_fins", three_fins()},
          {"pinched_tetrahedra", pinched_tetrahedra()},
          {"misoriented_cube", misoriented_cube()},
          {"double_sided_square", double_sided_square()},
          {"degenerate_square", degenerate_square()}};
}

}  // namespace arris::testing
