#include <arris/edit.h>

#include <algorithm>
#include <map>
#include <vector>

#include "formats/gltf/read_mesh.h"
#include "formats/gltf/vertex_values.h"

namespace arris::io::gltf {
namespace {

/// Those that a primitive draws, in order and each once.
std::vector<std::uint32_t> vertices_in_use(const Field& mesh, const PrimitiveLayout& primitive,
                                           std::size_t count, const Document& document,
                                           Budget& budget) {
  std::vector<bool> is_used(count, !primitive.indices);
  if (primitive.indices) {
    const Accessor& indices = open_accessor(*primitive.indices, document, budget);
    budget.spend(indices.count, 1);
    for (std::size_t n = 0; n < indices.count; ++n) {
      if (indices.index(n) >= count) {
        mesh.refuse("has the index " + std::to_string(indices.index(n)) + ", but only " +
                    std::to_string(count) + " vertices");
      }
      is_used[indices.index(n)] = true;
    }
  }
  std::vector<std::uint32_t> vertices;
  for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
    if (is_used[vertex]) {
      vertices.push_back(vertex);
    }
  }
  return vertices;
}

}  // namespace

Mesh read_points(const Field& mesh, const MeshLayout& layout, const Document& document,
                 Budget& budget) {
  std::map<Semantic, std::size_t> components;
  for (const VertexLayout& vertices : layout.vertices) {
    for (const auto& [semantic, number] : vertices) {
      components[semantic] = std::max(
          {components[semantic], semantic.components(), document.accessors[number].format.rows});
    }
  }
  Mesh cloud;
  for (const PrimitiveLayout& primitive : layout.primitives) {
    const VertexLayout& accessors = layout.vertices[primitive.vertices];
    const Accessor& positions =
        open_accessor(accessors.at(semantic_for(Role::position)), document, budget);
    budget.spend(positions.count, sizeof(Vec3) * (components.size() + 1));
    if (cloud.point_count() + positions.count > kMaxElements || components.size() > kMaxColumns) {
      mesh.refuse("is past the limit on its size");
    }
    std::vector<std::uint32_t> vertices =
        vertices_in_use(mesh, primitive, positions.count, document, budget);
    // No viewer draws these.
    std::erase_if(vertices, [&](std::uint32_t vertex) {
      return !is_finite(Vec3::from(positions.vector(vertex)));
    });
    const std::size_t first = cloud.point_count();
    for (const std::uint32_t vertex : vertices) {
      add_point(cloud, Vec3::from(positions.vector(vertex)));
    }
    for (const auto& entry : accessors) {
      const Semantic& semantic = entry.first;
      const Accessor& accessor = open_accessor(entry.second, document, budget);
      if (semantic == semantic_for(Role::position) || accessor.format.columns > 1) {
        continue;
      }
      with_column_type(semantic, components[semantic], [&]<class T>(T /*zero*/) {
        std::ranges::transform(
            vertices, add_column_for<Point, T>(cloud, semantic, accessor.format).begin() + first,
            [&](std::uint32_t vertex) {
              return to_column_type<T>(read_value(accessor, vertex, semantic));
            });
      });
    }
  }
  return cloud;
}

}  // namespace arris::io::gltf
