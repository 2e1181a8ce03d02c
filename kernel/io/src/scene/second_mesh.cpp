#include <arris/detail/second_mesh.h>

#include <algorithm>

#include "scene/colors.h"
#include "scene/flatten_parts.h"

namespace arris {
namespace {

template <class T>
std::size_t find_or_add(std::vector<T>& list, const T& item) {
  const auto position = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
  if (position == list.size()) {
    list.push_back(item);
  }
  return position;
}

/// Asks for each label's new number once, when a face first has it. With no list, they stay.
template <class Renumber>
void relabel(Mesh& mesh, const AttributeKey<Face, std::int32_t>& key, std::size_t count,
             const Renumber& renumber) {
  const auto attribute = mesh.find_attribute(key);
  if (!attribute || count == 0) {
    return;
  }
  std::vector<std::int32_t> numbers(count, -1);
  for (const FaceIndex face : mesh.raw().faces()) {
    std::int32_t& label = mesh.raw_values(attribute)[face];
    const auto old = static_cast<std::size_t>(label);
    if (old < count && numbers[old] < 0) {
      numbers[old] = static_cast<std::int32_t>(renumber(old));
    }
    label = old < count ? numbers[old] : -1;
  }
}

}  // namespace

absl::StatusOr<Asset> detail::read_second_mesh(const std::filesystem::path& path,
                                               ReadOptions options, Report* report,
                                               const Context& context) {
  ARRIS_ASSIGN(Asset asset, read_asset(path, options, report, context));
  return as_second_mesh(std::move(asset), context);
}

absl::StatusOr<Asset> detail::as_second_mesh(Asset asset, const Context& context) {
  return io::flatten_asset(std::move(asset), true, nullptr, context);
}

Mesh detail::bring_into(Asset& host, const Asset& guest, bool with_materials) {
  const auto has_colors = [](const NamedMesh& each) {
    return each.mesh.find_attribute(attributes::kColor) ||
           each.mesh.find_attribute(attributes::kFaceColor);
  };
  if (host.colors == Asset::Colors::unspecified && std::ranges::none_of(host.meshes, has_colors)) {
    host.colors = guest.colors;
  }
  Asset copy{.meshes = {guest.meshes.at(0)}, .colors = guest.colors};
  io::convert_colors(copy, host.colors);
  Mesh& mesh = copy.meshes.front().mesh;
  if (with_materials) {
    relabel(mesh, attributes::kMaterial, guest.materials.size(), [&](std::size_t n) {
      Material material = guest.materials[n];
      material.origin = {};
      io::renumber_textures(material, [&](std::size_t number) {
        Texture texture = guest.textures.at(number);
        texture.origin = {};
        return find_or_add(host.textures, texture);
      });
      return find_or_add(host.materials, material);
    });
    relabel(mesh, attributes::kGroup, guest.groups.size(),
            [&](std::size_t n) { return find_or_add(host.groups, guest.groups[n]); });
    relabel(mesh, attributes::kObject, guest.objects.size(),
            [&](std::size_t n) { return find_or_add(host.objects, guest.objects[n]); });
  }
  return std::move(mesh);
}

}  // namespace arris
