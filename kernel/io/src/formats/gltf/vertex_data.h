#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <map>
#include <span>
#include <vector>

#include "formats/gltf/semantic.h"
#include "formats/gltf/storage.h"

/// @file
/// From a mesh's columns to vertex attributes that glTF accepts.

namespace arris::io {
class Losses;
}

namespace arris::io::gltf {

/// Where an attribute's values are. With no column, they are neutral.
struct VertexColumn {
  const AttributeColumn* column = nullptr;
  bool is_on_points = false;
};
using VertexColumns = std::map<Semantic, VertexColumn>;

/// A point, with one of its corners if it has any.
struct FileVertex {
  PointIndex point;
  CornerIndex corner;
};

/// The point and corner attributes that glTF can hold.
VertexColumns find_vertex_columns(const Mesh& mesh);

/// An attribute's values, vertex after vertex.
struct Values {
  std::size_t components = 0;
  Array<float> numbers = {};
  /// Whether the mesh's own were all finite as floats, and all had no more digits.
  bool all_fit = true;
  bool all_exact = true;
};

/// The values as the mesh has them. One that is not finite becomes 0.
Values gather(const Semantic& semantic, const VertexColumn& source,
              std::span<const FileVertex> vertices);
void note_losses(const Values& values, const VertexColumn& source, Losses& losses);

/// Turns v over, and brings normals, tangents and colours into their ranges.
void conform(const Semantic& semantic, Values& values);

/// Takes conformed UVs back through the decoder, to the very numbers that `old` could hold if they
/// have not changed.
void undo_decoding(const Semantic& semantic, const UvTransform& decoder, const Accessor* old,
                   Values& values);

/// Makes each vertex's weights, over all the sets, sum to 1, and its unused joints 0.
void conform_skin(std::span<Values* const> joints, std::span<Values* const> weights,
                  const Context& context);

/// Sets the least and greatest of some positions, as the elements' format stores them.
void add_bounds(std::span<const float> positions, Elements& elements);

/// Packs the values as `old`, the accessor that they replace, did, if that loses nothing.
Elements encode(const Semantic& semantic, Values values, const Accessor* old);

Elements encode_indices(Array<std::uint32_t> indices, std::size_t vertex_count);

}  // namespace arris::io::gltf
