#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "formats/gltf/draft.h"

namespace arris::io::gltf {

/// Patches transforms so that each node in `goals` stands there in the scene. The other nodes keep
/// their places under their parents; those that have none take `Asset::gltf_transform`. A node
/// keeps its animations: where they would undo a patch, it gets a new parent instead. A goal under
/// a parent that flattens space is missed. Returns where every node then stands.
std::vector<Transform> move_nodes(const std::map<std::size_t, Transform>& goals, Draft& draft);

/// Takes the mesh off a node, with all that needs one.
void clear_mesh(const Slot& root, std::size_t node);

}  // namespace arris::io::gltf
