#include <arris/io/flatten.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "files/input_limits.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/semantic.h"
#include "formats/losses.h"
#include "scene/colors.h"
#include "scene/flatten_parts.h"
#include "scene/stand_ins.h"

namespace arris {
namespace {

using FaceKey = AttributeKey<Face, std::int32_t>;

// Joint numbers, morph offsets and primitive numbers mean nothing outside their glTF scene.
void remove_scene_attributes(Mesh& mesh, bool keeps_skin) {
  mesh.attributes<Face>().remove(io::gltf::kPrimitive.name);
  for (const Element kind : {Element::point, Element::corner}) {
    AttributeTable& table = mesh.attributes(kind);
    for (std::size_t i = table.columns().size(); i-- > 0;) {
      const AttributeColumn& column = table.columns()[i];
      const Interpolation rule = column.rules().interpolation;
      if ((!keeps_skin && (rule == Interpolation::joints || rule == Interpolation::weights)) ||
          io::gltf::Semantic::of_column(column).target) {
        table.remove(std::string(column.name()));
      }
    }
  }
}

// Cuts the assets loose from their glTF scenes. Returns the document that their materials need.
absl::StatusOr<std::shared_ptr<const detail::GltfDocument>> leave_scenes(std::span<Asset> assets,
                                                                         std::string_view result,
                                                                         Report* report,
                                                                         bool keeps_skin = false) {
  io::Losses losses;
  for (Asset& asset : assets) {
    for (const Instance& instance : asset.instances) {
      if (instance.mesh >= asset.meshes.size()) {
        return absl::InvalidArgumentError("an instance refers to mesh " +
                                          std::to_string(instance.mesh) + ", which is not there");
      }
    }
    io::add_scene_losses(asset, losses);
    ARRIS_TRY(keeps_skin ? absl::OkStatus() : io::strike_poses(asset));
    asset.gltf_transform = {};
    for (NamedMesh& each : asset.meshes) {
      remove_scene_attributes(each.mesh, keeps_skin);
    }
  }
  if (report != nullptr) {
    losses.warn(result, *report);
  }
  return io::merge_materials(assets);
}

void shift_labels(Mesh& mesh, const FaceKey& key, std::size_t count, std::size_t offset) {
  if (const auto attribute = mesh.find_attribute(key)) {
    for (std::int32_t& label : mesh.raw_values(attribute)) {
      const bool is_set = label >= 0 && static_cast<std::size_t>(label) < count;
      label = is_set ? label + static_cast<std::int32_t>(offset) : -1;
    }
  }
}

template <class T>
void move_onto(std::vector<T>& all, std::vector<T>& more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

// Makes each part's name the object of those of its faces that have none.
void name_objects(Asset& asset) {
  std::map<std::string, std::int32_t> number_of;
  for (NamedMesh& part : asset.meshes) {
    if (part.name.empty()) {
      continue;
    }
    const auto objects = part.mesh.raw_values(part.mesh.add_attribute(attributes::kObject));
    std::int32_t number = -1;
    for (const FaceIndex face : part.mesh.raw().faces()) {
      if (objects[face] >= 0) {
        continue;
      }
      if (number < 0) {
        const auto [entry, is_new] =
            number_of.try_emplace(part.name, static_cast<std::int32_t>(asset.objects.size()));
        if (is_new) {
          asset.objects.push_back(part.name);
        }
        number = entry->second;
      }
      objects[face] = number;
    }
  }
}

// If any part has the attribute, calls `give(mesh, face)` on each face of the parts that lack it.
template <class On, class T, class Give>
void fill_missing(std::vector<NamedMesh>& parts, const AttributeKey<On, T>& key, const Give& give) {
  const auto has_it = [&](const NamedMesh& part) {
    return part.mesh.attributes<On>().find(key.name) != nullptr;
  };
  if (std::none_of(parts.begin(), parts.end(),
                   [&](const NamedMesh& part) { return bool{part.mesh.find_attribute(key)}; })) {
    return;
  }
  for (NamedMesh& part : parts) {
    if (!has_it(part)) {
      part.mesh.add_attribute(key);
      for (const FaceIndex face : part.mesh.raw().faces()) {
        give(part.mesh, face);
      }
    }
  }
}

void give_face_color(Mesh& mesh, FaceIndex face) {
  if (const auto own = std::as_const(mesh).raw_values(attributes::kFaceColor); !own.empty()) {
    const auto colors = mesh.raw_values(mesh.find_attribute(attributes::kColor));
    for (const CornerIndex corner : mesh.raw().corners(face)) {
      colors[corner] = own[face];
    }
  }
}

void fill_missing_attributes(std::vector<NamedMesh>& parts) {
  if (std::ranges::any_of(parts, [](const NamedMesh& part) {
        return bool{part.mesh.find_attribute(attributes::kNormal)};
      })) {
    for (NamedMesh& part : parts) {
      if (io::is_smoothed_by_groups(part.mesh)) {
        io::give_normals_of_smoothing_groups(part.mesh);
      }
    }
  }
  fill_missing(parts, attributes::kNormal, io::give_stand_in_normals);
  fill_missing(parts, attributes::kTangent, io::give_stand_in_tangents);
  fill_missing(parts, attributes::kColor, give_face_color);
  // Where displacement normals are missing altogether, the operators that need them compute them.
  if (!std::all_of(parts.begin(), parts.end(), [](const NamedMesh& part) {
        return bool{part.mesh.find_attribute(attributes::kDisplacementNormal)};
      })) {
    for (NamedMesh& part : parts) {
      part.mesh.attributes<Point>().remove(attributes::kDisplacementNormal.name);
    }
  }
}

absl::StatusOr<Asset> bake(Asset asset, bool keeps_skin, Report* report, const Context& context) {
  ARRIS_ASSIGN(asset.gltf, leave_scenes({&asset, 1}, "a flattened asset", report, keeps_skin));
  if (asset.instances.empty()) {
    return asset;
  }
  std::vector<std::size_t> uses(asset.meshes.size());
  std::size_t elements = 0;
  for (const Instance& instance : asset.instances) {
    const Mesh& mesh = asset.meshes[instance.mesh].mesh;
    if (uses[instance.mesh]++ > 0) {
      elements += mesh.face_count() > 0 ? mesh.face_count() : mesh.point_count();
    }
  }
  if (elements > io::kMaxBakedElements) {
    return absl::ResourceExhaustedError("baking the instances would add " +
                                        std::to_string(elements) + " faces, past the limit of " +
                                        std::to_string(io::kMaxBakedElements));
  }
  std::vector<NamedMesh> baked;
  baked.reserve(asset.instances.size());
  for (const Instance& instance : asset.instances) {
    ARRIS_TRY(context.checkpoint(static_cast<double>(baked.size()) /
                                 static_cast<double>(asset.instances.size())));
    NamedMesh& source = asset.meshes[instance.mesh];
    NamedMesh& part = --uses[instance.mesh] > 0 ? baked.emplace_back(source)
                                                : baked.emplace_back(std::move(source));
    if (!instance.name.empty()) {
      part.name = instance.name;
    }
    if (instance.transform != Transform{}) {
      apply_transform(part.mesh, instance.transform);
      for (const PointIndex point : part.mesh.raw().points()) {
        if (!is_finite(part.mesh.raw().position(point))) {
          return absl::OutOfRangeError("an instance lies too far out to have finite positions");
        }
      }
    }
  }
  asset.meshes = std::move(baked);
  asset.instances.clear();
  asset.levels.clear();
  return asset;
}

}  // namespace

void io::renumber_textures(Material& material,
                           const std::function<std::size_t(std::size_t)>& renumber) {
  const auto change = [&](std::optional<std::size_t>& texture) {
    if (texture) {
      texture = renumber(*texture);
    }
  };
  change(material.base_color_texture);
  change(material.normal_texture);
  change(material.emissive_texture);
  for (MtlStatement& statement : material.mtl_statements) {
    change(statement.texture);
  }
  for (Material::Map& map : material.maps) {
    map.texture = renumber(map.texture);
  }
}

absl::StatusOr<Asset> bake_instances(Asset asset, Report* report, const Context& context) {
  return bake(std::move(asset), false, report, context);
}

absl::StatusOr<Asset> flatten(Asset asset, Report* report, const Context& context) {
  return io::flatten_asset(std::move(asset), false, report, context);
}

absl::StatusOr<Asset> io::flatten_asset(Asset asset, bool keeps_skin, Report* report,
                                        const Context& context) {
  ARRIS_ASSIGN(asset, bake(std::move(asset), keeps_skin, report, context));
  std::erase_if(asset.meshes, [](const NamedMesh& part) { return part.mesh.point_count() == 0; });
  if (asset.meshes.size() > 1) {
    name_objects(asset);
    fill_missing_attributes(asset.meshes);
    NamedMesh& whole = asset.meshes.front();
    whole.name.clear();
    for (NamedMesh& part : std::span(asset.meshes).subspan(1)) {
      ARRIS_TRY(context.checkpoint(1));
      ARRIS_TRY(append(whole.mesh, std::exchange(part.mesh, {})));
    }
  }
  asset.meshes.resize(1);
  return asset;
}

absl::StatusOr<Asset> combine(std::vector<Asset> assets, Report* report) {
  if (assets.size() == 1) {
    return std::move(assets.front());
  }
  Asset all;
  ARRIS_ASSIGN(all.gltf, leave_scenes(assets, "a combination of assets", report));
  const bool has_instances = std::any_of(assets.begin(), assets.end(),
                                         [](const Asset& each) { return !each.instances.empty(); });
  for (Asset& asset : assets) {
    all.colors = all.colors == Asset::Colors::unspecified ? asset.colors : all.colors;
    io::convert_colors(asset, all.colors);
    if (has_instances && asset.instances.empty()) {
      for (std::size_t mesh = 0; mesh < asset.meshes.size(); ++mesh) {
        asset.instances.push_back({.mesh = mesh, .name = asset.meshes[mesh].name});
      }
    }
    for (Instance& instance : asset.instances) {
      instance.mesh += all.meshes.size();
    }
    for (NamedMesh& each : asset.meshes) {
      shift_labels(each.mesh, attributes::kMaterial, asset.materials.size(), all.materials.size());
      shift_labels(each.mesh, attributes::kGroup, asset.groups.size(), all.groups.size());
      shift_labels(each.mesh, attributes::kObject, asset.objects.size(), all.objects.size());
    }
    for (Material& material : asset.materials) {
      io::renumber_textures(material, [&](std::size_t n) { return n + all.textures.size(); });
    }
    move_onto(all.meshes, asset.meshes);
    move_onto(all.instances, asset.instances);
    move_onto(all.materials, asset.materials);
    move_onto(all.groups, asset.groups);
    move_onto(all.objects, asset.objects);
    move_onto(all.textures, asset.textures);
    move_onto(all.ply_types, asset.ply_types);
    move_onto(all.lines, asset.lines);
    move_onto(all.sources, asset.sources);
  }
  return all;
}

}  // namespace arris
