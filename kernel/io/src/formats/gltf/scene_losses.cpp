#include <algorithm>

#include "formats/gltf/document.h"
#include "formats/gltf/gltf.h"
#include "formats/losses.h"

namespace arris::io {
namespace gltf {
namespace {

void add_scene_parts(const Asset& asset, Losses& losses) {
  const Field root = asset.gltf->root();
  for (const std::string_view list : {"skins", "animations", "cameras"}) {
    if (root[list]) {
      losses.add(list);
    }
  }
  if (asset.gltf->has_hidden_meshes) {
    losses.add("hidden nodes");
  }
  for (const MeshLayout& mesh : asset.gltf->meshes) {
    if (mesh.targets > 0) {
      losses.add("morph targets");
    }
    if (std::any_of(mesh.primitives.begin(), mesh.primitives.end(),
                    [](const PrimitiveLayout& each) { return !each.is_read; })) {
      losses.add("line and point primitives");
    }
  }
  for (const auto& [name, extension] : root["extensions"].members()) {
    losses.add(name == "KHR_lights_punctual" ? "lights" : name);
  }
}

// A part too malformed to look into is not worth a failure, as it is being left behind.
template <class Job>
void look_into_document(const Asset& asset, Losses& losses, const Job& job) {
  try {
    if (asset.gltf) {
      job();
    }
  } catch (const BadInput&) {
    losses.add("malformed glTF extensions");
  }
}

}  // namespace
}  // namespace gltf

void add_scene_losses(const Asset& asset, Losses& losses) {
  gltf::look_into_document(asset, losses, [&] { gltf::add_scene_parts(asset, losses); });
  std::vector<bool> is_placed(asset.meshes.size(), asset.instances.empty());
  for (const Instance& instance : asset.instances) {
    if (instance.mesh < is_placed.size()) {
      is_placed[instance.mesh] = true;
    }
  }
  for (const Asset::Levels& levels : asset.levels) {
    for (const std::size_t mesh : levels.coarser) {
      is_placed.at(mesh) = true;
      losses.add("levels of detail");
    }
  }
  if (std::find(is_placed.begin(), is_placed.end(), false) != is_placed.end()) {
    losses.add("meshes outside the scene");
  }
}

void add_document_losses(const Asset& asset, Losses& losses) {
  add_scene_losses(asset, losses);
  if (std::ranges::any_of(asset.materials, &Material::unlit)) {
    losses.add("unlit materials");
  }
  if (!asset.lines.empty()) {
    losses.add("line and point primitives");
  }
}

}  // namespace arris::io
