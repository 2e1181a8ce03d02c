#pragma once

#include <map>
#include <set>
#include "formats/gltf/json.h"

namespace arris::io::gltf {

/// Edits the nodes that hold meshes, in a file being written, and keeps its animations true.
class MeshNodes {
 public:
  explicit MeshNodes(Slot root);

  /// The node, if its transform serves its mesh alone and stays put. Otherwise a new child, to
  /// which the mesh has moved.
  std::size_t isolate(std::size_t node);
  /// A copy of an isolated node with another mesh, which morphs alike. It is in no scene.
  std::size_t add_twin(std::size_t node, std::size_t mesh);
  /// Lists `twin` wherever `node` is listed.
  void put_beside(std::size_t node, std::size_t twin);

 private:
  Slot root_;
  /// Joints, and nodes that animations move.
  std::set<std::size_t> busy_;
  /// By node: the channels that set its weights, each with its list, and the lists that it is in.
  std::multimap<std::size_t, std::pair<Slot, std::size_t>> morphs_;
  std::multimap<std::size_t, Slot> homes_;
};

}  // namespace arris::io::gltf
