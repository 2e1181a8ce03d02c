#include "formats/gltf/mesh_nodes.h"
#include <algorithm>
#include "formats/gltf/read_scene.h"

namespace arris::io::gltf {
namespace {

template <class Map>
auto entries_at(const Map& map, std::size_t key) {
  std::vector<typename Map::mapped_type> entries;
  for (auto [at, end] = map.equal_range(key); at != end; ++at) {
    entries.push_back(at->second);
  }
  return entries;
}

}  // namespace

MeshNodes::MeshNodes(Slot root) : root_(std::move(root)) {
  for (const Field& skin : root_["skins"].field().items()) {
    for (const Field& joint : skin["joints"].items()) {
      busy_.insert(joint.count());
    }
  }
  for (std::size_t animation = 0; animation < root_["animations"].size(); ++animation) {
    const Slot channels = root_["animations"].at(animation)["channels"];
    const std::vector<Field> items = channels.field().items();
    for (std::size_t n = 0; n < items.size(); ++n) {
      if (const Field target = items[n]["target"];
          target["node"] && target["path"].text() == "weights") {
        morphs_.emplace(target["node"].count(), std::pair(channels, n));
      } else if (const auto node = animated_node(target)) {
        busy_.insert(*node);
      }
    }
  }
  for (const auto& [holders, key] :
       {std::pair("nodes", "children"), std::pair("scenes", "nodes")}) {
    for (std::size_t n = 0, count = root_[holders].size(); n < count; ++n) {
      const Slot list = root_[holders].at(n)[key];
      for (const Field& node : list.field().items()) {
        homes_.emplace(node.count(), list);
      }
    }
  }
}

std::size_t MeshNodes::isolate(std::size_t node) {
  const Slot old = root_["nodes"].at(node);
  const auto is_of_the_mesh = [](const auto& extension) {
    return extension.first == kLevels || extension.first == kInstancing;
  };
  if (!busy_.contains(node) && !old["children"].field() && !old["camera"].field() &&
      std::ranges::all_of(old["extensions"].field().members(), is_of_the_mesh)) {
    return node;
  }
  const std::size_t child = root_["nodes"].size();
  const Slot fresh = root_["nodes"].at(child);
  fresh.set_copy({});
  for (const char* key : {"mesh", "skin", "weights"}) {
    if (old[key].field()) {
      fresh[key].set_copy(old[key].field());
      old[key].erase();
    }
  }
  if (const Field copies = old["extensions"][kInstancing].field()) {
    fresh["extensions"][kInstancing].set_copy(copies);
    erase_extension(old, kInstancing);
  }
  old["children"].next().set_count(child);
  homes_.emplace(child, old["children"]);
  for (const auto& [channels, n] : entries_at(morphs_, node)) {
    channels.at(n)["target"]["node"].set_count(child);
    morphs_.emplace(child, std::pair(channels, n));
  }
  return child;
}

std::size_t MeshNodes::add_twin(std::size_t node, std::size_t mesh) {
  const std::size_t twin = root_["nodes"].size();
  const Slot fresh = root_["nodes"].at(twin);
  fresh.set_copy(root_["nodes"].at(node).field());
  fresh["mesh"].set_count(mesh);
  for (const auto& [channels, n] : entries_at(morphs_, node)) {
    const Slot channel = channels.next();
    channel.set_copy(channels.at(n).field());
    channel["target"]["node"].set_count(twin);
  }
  return twin;
}

void MeshNodes::put_beside(std::size_t node, std::size_t twin) {
  for (const Slot& list : entries_at(homes_, node)) {
    list.next().set_count(twin);
  }
}

}  // namespace arris::io::gltf
