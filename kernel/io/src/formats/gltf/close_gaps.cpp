#include <algorithm>

#include "formats/gltf/draft.h"
#include "formats/gltf/move_nodes.h"
#include "formats/gltf/read_material.h"

namespace arris::io::gltf {
namespace {

/// Drops the removed items of one of the root's lists, and then mends references into it.
class Renumbering {
 public:
  Renumbering(const Slot& list, const std::vector<bool>& is_removed) : numbers_(list.size()) {
    for (std::size_t old = 0, next = 0; old < numbers_.size(); ++old) {
      numbers_[old] = old < is_removed.size() && is_removed[old] ? kNone : next++;
    }
    list.remove_items(is_removed);
  }

  /// Says whether what it refers to is still there. If not, it is left for the caller to remove.
  [[nodiscard]] bool mend(const Slot& reference) const {
    const auto old = reference.field().optional_index(numbers_.size());
    if (old && numbers_[*old] != kNone) {
      reference.set_count(numbers_[*old]);
    }
    return !old || numbers_[*old] != kNone;
  }
  void mend_or_erase(const Slot& reference) const {
    if (!mend(reference)) {
      reference.erase();
    }
  }

 private:
  std::vector<std::size_t> numbers_;
};

std::vector<Slot> slots_of(const Slot& list) {
  std::vector<Slot> slots;
  for (std::size_t n = 0, count = list.size(); n < count; ++n) {
    slots.push_back(list.at(n));
  }
  return slots;
}

void remove_meshes(const Slot& root, const std::vector<bool>& is_removed) {
  for (std::size_t node = 0; node < root["nodes"].size(); ++node) {
    if (const std::size_t mesh = root["nodes"].at(node)["mesh"].field().count_or(kNone);
        mesh < is_removed.size() && is_removed[mesh]) {
      clear_mesh(root, node);
    }
  }
  const Renumbering meshes(root["meshes"], is_removed);
  for (const Slot& node : slots_of(root["nodes"])) {
    meshes.mend_or_erase(node["mesh"]);
  }
}

void remove_materials(const Slot& root, const std::vector<bool>& is_removed) {
  const Renumbering materials(root["materials"], is_removed);
  for (const Slot& mesh : slots_of(root["meshes"])) {
    for (const Slot& primitive : slots_of(mesh["primitives"])) {
      materials.mend_or_erase(primitive["material"]);
      const Slot mappings = primitive["extensions"]["KHR_materials_variants"]["mappings"];
      std::vector<bool> is_void;
      for (const Slot& mapping : slots_of(mappings)) {
        is_void.push_back(!materials.mend(mapping["material"]));
      }
      mappings.remove_items(is_void);
      if (!mappings.field()) {
        erase_extension(primitive, "KHR_materials_variants");
      }
    }
  }
  for (const Slot& material : slots_of(root["materials"])) {
    if (!std::ranges::all_of(slots_of(material["extensions"]["MSFT_lod"]["ids"]),
                             [&](const Slot& id) { return materials.mend(id); })) {
      erase_extension(material, "MSFT_lod");
    }
  }
}

void remove_images(const Slot& root, const std::vector<bool>& is_removed) {
  const Renumbering images(root["images"], is_removed);
  std::vector<bool> is_void;
  for (const Slot& texture : slots_of(root["textures"])) {
    bool is_whole = images.mend(texture["source"]);
    for (const auto& [name, extension] : texture["extensions"].field().members()) {
      is_whole = images.mend(texture["extensions"][name]["source"]) && is_whole;
    }
    is_void.push_back(!is_whole);
  }
  const Renumbering textures(root["textures"], is_void);
  for (const Slot& material : slots_of(root["materials"])) {
    for (const Slot& reference : texture_references(material, is_void.size())) {
      if (!textures.mend(reference["index"])) {
        reference.erase();
      }
    }
  }
}

}  // namespace

void close_gaps(Draft& draft) {
  const auto apply = [&](const Pairs& pairs, const auto& remove) {
    if (std::ranges::count(pairs.position_of, kNone) > 0) {
      remove(draft.root, pairs.removed());
    }
  };
  apply(draft.pairing.meshes, remove_meshes);
  apply(draft.pairing.materials, remove_materials);
  apply(draft.pairing.images, remove_images);
}

}  // namespace arris::io::gltf
