#include "formats/gltf/extensions.h"

#include <algorithm>
#include <array>
#include <span>

#include "formats/losses.h"

namespace arris::io::gltf {
namespace {

// docs/gltf.md has these lists as a table. A name that ends in '_' stands for all that start so.
using NameList = std::span<const std::string_view>;
using std::string_view_literals::operator""sv;

constexpr std::array kCompressions = {"KHR_draco_mesh_compression"sv, "EXT_meshopt_compression"sv,
                                      "KHR_meshopt_compression"sv};
constexpr std::array kNumberTypes = {"KHR_accessor_"sv};
constexpr std::array kHarmless = {"KHR_materials_"sv,
                                  "KHR_texture_"sv,
                                  "EXT_texture_"sv,
                                  "ADOBE_materials_"sv,
                                  "MSFT_packing_"sv,
                                  "MSFT_texture_dds"sv,
                                  "MSFT_lod"sv,
                                  "KHR_lights_punctual"sv,
                                  "EXT_lights_ies"sv,
                                  "KHR_mesh_quantization"sv,
                                  "EXT_mesh_gpu_instancing"sv,
                                  "EXT_instance_features"sv,
                                  "KHR_node_"sv,
                                  "KHR_xmp"sv,
                                  "KHR_xmp_json_ld"sv,
                                  "KHR_audio"sv,
                                  "KHR_gaussian_splatting"sv,
                                  "AGI_"sv,
                                  "GODOT_single_root"sv,
                                  "GRIFFEL_bim_data"sv};
// These leave geometry alone too, but hold the numbers of meshes, materials, textures or images.
constexpr std::array kNumbering = {"KHR_animation_pointer"sv,   "KHR_interactivity"sv,
                                   "EXT_lights_image_based"sv,  "EXT_mesh_features"sv,
                                   "EXT_structural_metadata"sv, "EXT_feature_metadata"sv,
                                   "KHR_techniques_webgl"sv,    "NV_materials_mdl"sv};
constexpr std::array kMetadata = {"EXT_structural_metadata"sv, "EXT_feature_metadata"sv};
// These list vertices, edges or triangles by number, or count them.
constexpr std::array kOfPrimitives = {
    "CESIUM_primitive_outline"sv, "EXT_mesh_primitive_edge_visibility"sv,
    "EXT_mesh_opacity_micromap"sv, "EXT_mesh_polygon"sv, "FB_ngon_encoding"sv};
constexpr std::array kOfMeshes = {"EXT_mesh_manifold"sv, "EXT_mesh_primitive_restart"sv};
constexpr std::array kOfScenes = {"FB_geometry_metadata"sv};

bool is_among(std::string_view name, NameList names) {
  return std::ranges::any_of(names, [&](std::string_view known) {
    return known.ends_with('_') ? name.starts_with(known) : name == known;
  });
}

bool is_understood(std::string_view name) {
  return is_among(name, kHarmless) || is_among(name, kCompressions) ||
         is_among(name, kOfPrimitives) || is_among(name, kOfMeshes) || is_among(name, kOfScenes);
}

void remove_each(const Slot& holder, NameList names, Losses& losses) {
  for (const std::string_view name : names) {
    if (holder["extensions"][name].field()) {
      erase_extension(holder, name);
      losses.add(std::string(name) + " of changed meshes");
    }
  }
}

void visit_uris(const Field& field, const Slot& copy,
                const std::function<void(const Field&, const Slot&)>& visit) {
  for (std::size_t n = 0; field.is_array() && n < field.size(); ++n) {
    visit_uris(field.at(n), copy.at(n), visit);
  }
  if (!field.is_object()) {
    return;
  }
  for (const auto& [name, member] : field.members()) {
    if ((name == "uri" || name == "schemaUri") && member.is_text()) {
      visit(member, copy[name]);
    } else if (name != "extras") {
      visit_uris(member, copy[name], visit);
    }
  }
}

}  // namespace

void refuse_unreadable_extensions(const Field& root) {
  for (const Field& name : root["extensionsRequired"].items()) {
    if (is_among(name.text(), kNumberTypes)) {
      throw BadInput("the file has the number type of " + std::string(name.text()) +
                     ", which is not supported; export it with 32-bit floats");
    }
  }
}

std::optional<std::string> find_unknown_requirement(const Field& root) {
  for (const Field& name : root["extensionsRequired"].items()) {
    if (!is_understood(name.text()) && !is_among(name.text(), kNumbering)) {
      return std::string(name.text());
    }
  }
  return std::nullopt;
}

bool can_renumber(const Field& root) {
  return std::ranges::all_of(root["extensionsUsed"].items(), is_understood, &Field::text);
}

std::size_t view_alignment(const Field& root) {
  const auto has_wide_numbers = [](const Field& name) { return is_among(name.text(), kMetadata); };
  return std::ranges::any_of(root["extensionsUsed"].items(), has_wide_numbers) ? 8 : 4;
}

std::vector<std::size_t> accessors_of_stale_extensions(const Field& mesh,
                                                       std::size_t accessor_count) {
  const Field manifold = mesh["extensions"][kOfMeshes[0]];
  std::vector references = {manifold["manifoldPrimitive"]["indices"], manifold["mergeIndices"],
                            manifold["mergeValues"]};
  for (const Field& group : mesh["extensions"][kOfMeshes[1]]["primitiveGroups"].items()) {
    references.push_back(group["indices"]);
  }
  std::vector<std::size_t> accessors;
  for (const Field& reference : references) {
    if (reference) {
      accessors.push_back(reference.index(accessor_count));
    }
  }
  return accessors;
}

void remove_stale_extensions_of_mesh(const Slot& mesh, Losses& losses) {
  remove_each(mesh, kOfMeshes, losses);
}

void remove_stale_extensions_of_primitive(const Slot& primitive, Losses& losses) {
  remove_each(primitive, kOfPrimitives, losses);
  // With neither an attribute nor a texture, a vertex's number is its feature.
  constexpr std::array kFeatures = {"EXT_mesh_features"sv};
  if (std::ranges::any_of(primitive["extensions"][kFeatures[0]]["featureIds"].field().items(),
                          [](const Field& ids) { return !ids["attribute"] && !ids["texture"]; })) {
    remove_each(primitive, kFeatures, losses);
  }
}

void remove_stale_extensions_of_root(const Slot& root, Losses& losses) {
  for (std::size_t scene = 0; scene < root["scenes"].size(); ++scene) {
    remove_each(root["scenes"].at(scene), kOfScenes, losses);
  }
  std::vector<std::string> removable;
  for (const Field& used : root["extensionsUsed"].field().items()) {
    const std::string_view name = used.text();
    if (is_among(name, kOfPrimitives) || is_among(name, kOfMeshes) || is_among(name, kOfScenes) ||
        name == "EXT_mesh_gpu_instancing") {
      removable.emplace_back(name);
    }
  }
  std::ranges::sort(removable);
  removable.erase(std::unique(removable.begin(), removable.end()), removable.end());
  for (const std::string& name : removable) {
    undeclare_if_unused(root, name);
  }
}

void for_each_extension_uri(const Field& root, const Slot& copy,
                            const std::function<void(const Field&, const Slot&)>& visit) {
  visit_uris(root["extensions"], copy["extensions"], visit);
}

}  // namespace arris::io::gltf
