// An asset's lists, as plain tuples that the package's dataclasses stand for.

#include <arris/detail/stored_scene.h>
#include <arris/io/flatten.h>
#include <arris/io/frames.h>
#include <arris/material_look.h>

#include "bindings.h"
#include "long_call.h"

namespace arris::python {
namespace {

using python::plain;

using Number = std::optional<std::size_t>;
using PlainOrigin = std::pair<std::uint64_t, std::size_t>;
/// The images of the axes and of the origin.
using PlainTransform = std::array<double, 12>;
using PlainInstance = std::tuple<std::size_t, PlainTransform, Text>;
using PlainTexture = std::tuple<Text, std::optional<std::filesystem::path>, nb::bytes, Text,
                                std::pair<PlainOrigin, bool>>;
/// What a script only hands back: the origin, the MTL statements and the maps.
using MaterialRest = std::tuple<
    PlainOrigin, std::vector<std::tuple<Text, Text, Number>>,
    std::vector<std::tuple<std::uint8_t, std::size_t, std::uint32_t, std::uint8_t, double>>>;
using PlainMaterial = std::tuple<Text, std::array<float, 4>, std::array<float, 3>, float, float,
                                 bool, bool, Number, Number, Number, MaterialRest>;

PlainOrigin plain(detail::Origin origin) { return {origin.document, origin.number}; }

PlainInstance plain(const Instance& instance) {
  return {instance.mesh, std::bit_cast<PlainTransform>(instance.transform), instance.name};
}

Instance native(const PlainInstance& instance) {
  const auto& [mesh, transform, name] = instance;
  return {mesh, std::bit_cast<Transform>(transform), name};
}

PlainTexture plain(const Texture& texture) {
  return {texture.name,
          texture.file.empty() ? std::nullopt : std::optional(texture.file),
          nb::bytes(texture.bytes.data(), texture.bytes.size()),
          texture.mime_type,
          {plain(texture.origin), texture.off_limits}};
}

Texture native(const PlainTexture& texture) {
  const auto& [name, file, data, mime_type, rest] = texture;
  const auto* const bytes = static_cast<const std::byte*>(data.data());
  return {name,
          file ? std::filesystem::absolute(*file) : "",
          {bytes, bytes + data.size()},
          mime_type,
          rest.second,
          {rest.first.first, rest.first.second}};
}

PlainMaterial plain(const Material& m) {
  MaterialRest rest = {plain(m.origin), {}, {}};
  for (const MtlStatement& statement : m.mtl_statements) {
    std::get<1>(rest).emplace_back(statement.keyword, statement.arguments, statement.texture);
  }
  for (const Material::Map& map : m.maps) {
    std::get<2>(rest).emplace_back(static_cast<std::uint8_t>(map.slot), map.texture, map.uv_set,
                                   static_cast<std::uint8_t>(map.alpha), map.range);
  }
  return {m.name,
          std::bit_cast<std::array<float, 4>>(m.base_color),
          std::bit_cast<std::array<float, 3>>(m.emissive),
          m.metallic,
          m.roughness,
          m.double_sided,
          m.unlit,
          m.base_color_texture,
          m.normal_texture,
          m.emissive_texture,
          std::move(rest)};
}

Material native(const PlainMaterial& material) {
  const auto& [name, color, emissive, metallic, roughness, double_sided, unlit, color_map,
               normal_map, emissive_map, rest] = material;
  const auto& [origin, statements, maps] = rest;
  Material m = {name,
                std::bit_cast<Vec4f>(color),
                std::bit_cast<Vec3f>(emissive),
                metallic,
                roughness,
                double_sided,
                color_map,
                normal_map,
                emissive_map,
                {},
                unlit,
                {origin.first, origin.second}};
  for (const auto& [keyword, arguments, texture] : statements) {
    m.mtl_statements.push_back({keyword, arguments, texture});
  }
  for (const auto& [slot, texture, set, alpha, range] : maps) {
    m.maps.push_back(
        {MaterialLook::kSlots.at(slot), texture, set, MaterialLook::Alpha{alpha}, range});
  }
  return m;
}

/// Every other call counts on an asset's references being sound.
template <auto List>
void def_list(AssetClass& asset, const char* name) {
  using Item = typename std::remove_reference_t<decltype(Asset{}.*List)>::value_type;
  using Plain = std::vector<decltype(plain(Item{}))>;
  asset.def_prop_rw(
      name,
      [](AssetSelf self) {
        Plain items;
        for (const Item& item : self.read().*List) {
          items.push_back(plain(item));
        }
        return items;
      },
      [](AssetSelf self, const Plain& given) {
        std::vector<Item> items;
        items.reserve(given.size());
        for (const auto& item : given) {
          items.push_back(native(item));
        }
        Asset& own = self.edit();
        std::swap(own.*List, items);
        if (const absl::Status status = detail::check_references(own); !status.ok()) {
          std::swap(own.*List, items);
          throw Failure(kBadIndex, std::string(status.message()));
        }
      });
}

template <auto List>
void def_names(AssetClass& asset, const char* name) {
  asset.def_prop_rw(
      name, [](AssetSelf self) { return texts_of(self.read().*List); },
      [](AssetSelf self, const std::vector<Text>& names) {
        (self.edit().*List).assign(names.begin(), names.end());
      });
}

/// All that is in none of the lists: the meshes' origins, the levels, PLY's types, the
/// sources, the colours' encoding, and the glTF scene with its transform.
using AssetRest = std::tuple<std::vector<PlainOrigin>,
                             std::vector<std::tuple<std::size_t, std::vector<std::size_t>, bool>>,
                             std::vector<std::array<Text, 3>>, std::vector<std::filesystem::path>,
                             std::uint8_t, PlainTransform, std::vector<nb::bytes>>;

AssetRest rest_of(AssetSelf self) {
  const Asset& asset = self.read();
  if (!asset.lines.empty()) {
    throw Failure(kError, "an asset with sets of lines cannot be pickled");
  }
  AssetRest rest = {{},
                    {},
                    {},
                    asset.sources,
                    static_cast<std::uint8_t>(asset.colors),
                    std::bit_cast<PlainTransform>(asset.gltf_transform),
                    {}};
  for (const NamedMesh& named : asset.meshes) {
    std::get<0>(rest).push_back(plain(named.origin));
  }
  for (const Asset::Levels& levels : asset.levels) {
    std::get<1>(rest).emplace_back(levels.mesh, levels.coarser, levels.as_nodes);
  }
  for (const PlyPropertyType& each : asset.ply_types) {
    std::get<2>(rest).push_back({each.element, each.property, each.type});
  }
  for (const std::string& part : detail::store_scene(asset)) {
    std::get<6>(rest).emplace_back(part.data(), part.size());
  }
  return rest;
}

void set_rest(AssetSelf self, const AssetRest& rest) {
  const auto& [origins, levels, ply_types, sources, colors, transform, scene] = rest;
  Asset& asset = self.edit();
  for (std::size_t n = 0; n < asset.meshes.size(); ++n) {
    asset.meshes[n].origin = {origins.at(n).first, origins[n].second};
  }
  for (const auto& [mesh, coarser, as_nodes] : levels) {
    asset.levels.push_back({mesh, coarser, as_nodes});
  }
  for (const auto& [element, property, type] : ply_types) {
    asset.ply_types.push_back({element, property, type});
  }
  asset.sources = sources;
  asset.colors = Asset::Colors{colors};
  asset.gltf_transform = std::bit_cast<Transform>(transform);
  std::vector<std::string_view> parts;
  parts.reserve(scene.size());
  for (const nb::bytes& part : scene) {
    parts.emplace_back(part.c_str(), part.size());
  }
  take(detail::restore_scene(asset, parts));
  take(detail::check_references(asset));
}

std::pair<AssetRef, PlainReport> flattened_copy(AssetSelf self, int threads,
                                                const Progress& progress) {
  Report report;
  Asset flat = long_read(
      self,
      [&](const Asset& asset, const Context& context) { return flatten(asset, &report, context); },
      threads, progress);
  return {AssetRef::holding(std::move(flat)), plain(report)};
}

std::pair<AssetRef, PlainReport> combined(const std::vector<AssetRef>& refs) {
  std::vector<Asset> assets;
  assets.reserve(refs.size());
  for (const AssetRef& ref : refs) {
    assets.push_back(ref.read());
  }
  Report report;
  Asset all =
      long_call([&](const Context& /*context*/) { return combine(std::move(assets), &report); });
  return {AssetRef::holding(std::move(all)), plain(report)};
}

}  // namespace

void bind_asset(AssetClass& asset) {
  asset.def(nb::init<>())
      .def(nb::init<AssetSelf>(), "same"_a)
      .def("_copy", [](AssetSelf self) { return AssetRef::holding(self.read()); })
      .def("_meshes",
           [](AssetSelf self) {
             std::vector<std::pair<Text, MeshRef>> meshes;
             for (const NamedMesh& named : self.read().meshes) {
               meshes.emplace_back(named.name,
                                   MeshRef{self.store, meshes.size(), self.store->numbering});
             }
             return meshes;
           })
      .def("_add_mesh",
           [](AssetSelf self, const MeshRef& mesh, const Text& name) {
             NamedMesh added = {name, mesh.read()};
             self.edit().meshes.push_back(std::move(added));
           })
      .def_prop_rw("_rest", rest_of, set_rest)
      .def("_flattened", flattened_copy, "threads"_a, "progress"_a.none())
      .def_static("_combine", combined)
      .def("_animations",
           [](AssetSelf self) {
             std::vector<std::pair<Text, double>> all;
             for (const AnimationInfo& each : take(list_animations(self.read()))) {
               all.emplace_back(each.name, each.seconds);
             }
             return all;
           })
      .def("_posed", [](AssetSelf self, std::size_t animation, double seconds) {
        return AssetRef::holding(long_read(self, [&](const Asset& own, const Context& /*context*/) {
          return bake_frame(own, animation, seconds);
        }));
      });
  def_list<&Asset::instances>(asset, "_instances");
  def_list<&Asset::materials>(asset, "_materials");
  def_list<&Asset::textures>(asset, "_textures");
  def_names<&Asset::groups>(asset, "_groups");
  def_names<&Asset::objects>(asset, "_objects");
}

}  // namespace arris::python
