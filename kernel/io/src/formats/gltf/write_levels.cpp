#include <cmath>
#include "formats/gltf/draft.h"
#include "formats/gltf/mesh_nodes.h"
#include "formats/gltf/read_scene.h"

namespace arris::io::gltf {
namespace {

/// The share of the screen below which each level gives way. It keeps triangles about as large on
/// the screen as those of the finest are when it fills half.
std::vector<double> coverages_of(const Asset::Levels& levels, const Asset& asset) {
  const auto faces = [&](std::size_t mesh) {
    return static_cast<double>(asset.meshes[mesh].mesh.edge_count() + 1);
  };
  std::vector<double> coverages;
  double last = 0.5;
  for (const std::size_t mesh : levels.coarser) {
    last = std::min(0.9 * last, 0.5 * faces(mesh) / faces(levels.mesh));
    coverages.push_back(std::max(std::round(1e4 * last), 1.0) / 1e4);
  }
  coverages.push_back(0);
  return coverages;
}

}  // namespace

void write_levels(std::span<const WrittenMesh> meshes, Draft& draft) {
  std::map<std::size_t, const Asset::Levels*> by_number;
  for (const Asset::Levels& levels : draft.asset.levels) {
    if (const auto number = meshes[levels.mesh].number; number && !levels.coarser.empty()) {
      by_number.emplace(*number, &levels);
    }
  }
  if (by_number.empty()) {
    return;
  }
  const Slot list = draft.root["nodes"];
  MeshNodes nodes(draft.root);
  for (std::size_t number = 0, count = list.size(); number < count; ++number) {
    const auto found = by_number.find(list.at(number)["mesh"].field().count_or(kNone));
    if (found == by_number.end()) {
      continue;
    }
    const Asset::Levels& levels = *found->second;
    std::string name(list.at(number)["name"].field().text());
    name = (name.empty() ? draft.asset.meshes[levels.mesh].name : name) + "_LOD";
    const std::size_t finest = nodes.isolate(number);
    const Slot holder = list.at(finest);
    std::vector<std::size_t> twins;
    for (const std::size_t mesh : levels.coarser) {
      twins.push_back(nodes.add_twin(finest, meshes[mesh].number.value_or(found->first)));
      list.at(twins.back())["name"].set_text(name + std::to_string(twins.size()));
    }
    for (const std::size_t twin : twins) {
      levels.as_nodes ? nodes.put_beside(finest, twin)
                      : holder["extensions"][kLevels]["ids"].next().set_count(twin);
    }
    if (levels.as_nodes) {
      holder["name"].set_text(name + "0");
      continue;
    }
    declare_extension(draft.root, kLevels);
    if (const Slot extras = holder["extras"]; !extras.field() || extras.field().is_object()) {
      extras["MSFT_screencoverage"].set_numbers(coverages_of(levels, draft.asset));
    }
  }
}

}  // namespace arris::io::gltf
