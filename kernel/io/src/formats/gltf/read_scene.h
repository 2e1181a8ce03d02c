#pragma once

#include "formats/gltf/document.h"

namespace arris::io::gltf {

inline constexpr std::string_view kInstancing = "EXT_mesh_gpu_instancing";

/// Checks the node tree, skins and animations. Sets the document's nodes, skins and placements, and
/// adds to its kept accessors. Its accessors and meshes must have been read.
void read_scene(Document& document, Budget& budget, const Source& source);

/// The attributes with which a node draws its mesh many times, if it does.
Field instancing_of(const Field& node);

inline constexpr std::string_view kLevels = "MSFT_lod";
/// The nodes that stand in for this one at a distance.
std::vector<Field> levels_of(const Field& node);

/// What a channel animates, as "/nodes/3/rotation".
std::string pointer_of(const Field& target);
/// The node in that pointer, if it names one.
std::optional<std::size_t> animated_node(const Field& target);

}  // namespace arris::io::gltf
