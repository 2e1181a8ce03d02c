#pragma once

#include "formats/format.h"
#include "formats/gltf/document.h"

namespace arris::io::gltf {

/// Sets the document's accessors and meshes, from its views. It checks each mesh's primitives
/// against the accessors and materials, and spends what building them will take.
void read_layouts(Document& document, std::size_t input_size, Budget& budget);

/// All the triangles of a glTF mesh as one `Mesh`, with a point for each vertex that they use.
absl::StatusOr<Mesh> read_faces(const Field& mesh, const MeshLayout& layout,
                                const Document& document, Budget& budget, const Source& source);

/// The points of a mesh that `is_cloud`, with their attributes.
Mesh read_points(const Field& mesh, const MeshLayout& layout, const Document& document,
                 Budget& budget);

}  // namespace arris::io::gltf
