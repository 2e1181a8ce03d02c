#include "uv_steps.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <arris/detail/asset_facts.h>
#include <arris/detail/contain.h>
#include <arris/detail/mesh_warnings.h>
#include <arris/io/materials.h>
#include <arris/material_look.h>
#include <arris/operators/select.h>
#include <arris/uv_layout.h>

#include <set>

#include "baked_materials.h"
#include "scene_space.h"

namespace arris::detail {
namespace {

struct Targets {
  /// Positions in the asset's meshes, and each one's place.
  std::vector<std::size_t> positions;
  std::vector<PlacedMesh> placed;
};

/// The meshes that stand in the scene, and then each of the others by itself.
std::vector<Targets> targets_of(Asset& asset, std::span<const SurfaceSelection> selections,
                                bool is_scene) {
  const std::vector<const Instance*> largest = largest_instances(asset);
  std::vector<Targets> groups(1);
  for (std::size_t n = 0; n < asset.meshes.size(); ++n) {
    const bool is_placed = is_scene && (asset.instances.empty() || largest[n] != nullptr);
    Targets& group = is_placed ? groups.front() : groups.emplace_back();
    group.positions.push_back(n);
    group.placed.push_back(
        {&asset.meshes[n].mesh,
         is_placed && largest[n] != nullptr ? largest[n]->transform : Transform{},
         selections.empty() ? nullptr : &selections[n]});
  }
  return groups;
}

/// Warns of the materials of the selected faces that have textures on a UV set.
Report find_orphans(const Asset& asset, const UnwrapStep& options) {
  constexpr std::size_t kMostNames = 3;
  const std::vector<MaterialNeeds> needs = needs_of_materials(asset);
  std::set<std::size_t> used;
  for (std::size_t n = 0; n < asset.meshes.size(); ++n) {
    const Mesh& mesh = asset.meshes[n].mesh;
    const auto materials = mesh.raw_values(attributes::kMaterial);
    if (!materials.empty() && !raw_uvs(mesh, options.set).empty()) {
      for (const Face face :
           selection_or_all(options.selections.empty() ? nullptr : &options.selections[n])
               .whole_faces(mesh)) {
        used.insert(materials[face.index()]);
      }
    }
  }
  std::vector<std::string> names;
  for (const std::size_t n : used) {
    if (n < needs.size() &&
        std::ranges::any_of(
            needs[n].textures, [&](auto texture) { return texture.second == options.set; })) {
      const std::string& name = asset.materials[n].name;
      names.push_back(name.empty() ? absl::StrCat("material ", n) : '"' + name + '"');
    }
  }
  if (names.size() > kMostNames) {
    names[kMostNames] = absl::StrCat("and ", names.size() - kMostNames, " more");
    names.resize(kMostNames + 1);
  }
  Report report;
  if (!names.empty()) {
    report.warn(absl::StrCat(std::string(kOrphanedTextures), absl::StrJoin(names, ", "),
                             "; add bake:from=INPUT:maps=color,normal to redraw them, or keep them "
                             "with set=",
                             options.set + 1));
  }
  return report;
}

template <class LayOut>
absl::StatusOr<Report> lay_out_asset(Asset& asset, const UnwrapStep& step, const Context& context,
                                     const LayOut& lay_out) {
  Report total = find_orphans(asset, step);
  double work = 1;
  for (const NamedMesh& named : asset.meshes) {
    work += static_cast<double>(named.mesh.face_count());
  }
  MeshWarnings warnings(asset);
  double done = 0;
  for (const Targets& group : targets_of(asset, step.selections, step.diagonal.has_value())) {
    const double start = done;
    for (const PlacedMesh& placed : group.placed) {
      done += static_cast<double>(placed.mesh->face_count()) / work;
    }
    absl::StatusOr<Report> report = lay_out(group.placed, context.part(start, done));
    const bool is_one_of_several = group.positions.size() == 1 && asset.meshes.size() > 1;
    ARRIS_TRY(is_one_of_several ? located(mesh_label(asset, group.positions[0]), report.status())
                                : report.status());
    if (is_one_of_several) {
      warnings.take_from(*report, group.positions[0]);
    }
    total.merge(*report);
  }
  warnings.add_to(total);
  return total;
}

/// What a merged material will lack of the source's.
void warn_of_losses(const Asset& source, const BakeOptions& options, Report& report) {
  std::set<std::string> lost;
  for (const MaterialNeeds& needs : needs_of_materials(source)) {
    lost.insert(needs.extensions.begin(), needs.extensions.end());
  }
  if (!lost.empty()) {
    report.warn("the merged material does not have the source's " + absl::StrJoin(lost, ", "));
  }
  for (const MaterialLook& look : options.looks) {
    if (!options.maps.normal && look.map(MaterialLook::Slot::normal).image) {
      report.warn("the source has a normal map; add normal to maps to keep it");
    }
    if (!options.maps.occlusion && look.map(MaterialLook::Slot::occlusion).image) {
      report.warn("the source has an occlusion map; add occlusion to maps to keep it");
    }
  }
}

}  // namespace

absl::StatusOr<Report> unwrap_asset(Asset& asset, const UnwrapStep& step, const Context& context) {
  return lay_out_asset(asset, step, context,
                       [&](std::span<const PlacedMesh> meshes, const Context& own) {
                         return unwrap_together(meshes, step, own);
                       });
}

absl::StatusOr<Report> pack_asset(Asset& asset, const UnwrapStep& step, const Context& context) {
  return lay_out_asset(asset, step, context,
                       [&](std::span<const PlacedMesh> meshes, const Context& own) {
                         return pack_uv_together(meshes, step.packing(), own);
                       });
}

absl::StatusOr<BakeOptions::Maps> parse_maps(const std::string& names) {
  using Maps = BakeOptions::Maps;
  constexpr std::array<std::pair<std::string_view, bool Maps::*>, 4> kNames = {
      {{"normal", &Maps::normal},
       {"color", &Maps::color},
       {"occlusion", &Maps::occlusion},
       {"height", &Maps::height}}};
  Maps maps;
  for (std::string name :
       std::vector<std::string>(absl::StrSplit(absl::AsciiStrToLower(names), ','))) {
    absl::StripAsciiWhitespace(&name);
    const auto known = std::ranges::find(kNames, name, [](const auto& each) { return each.first; });
    if (known == kNames.end()) {
      return absl::InvalidArgumentError(
          "maps takes a list of normal, color, occlusion and height, not '" + name + "'");
    }
    maps.*known->second = true;
  }
  return maps;
}

absl::StatusOr<Report> bake_asset(Asset& asset, const BakeStep& step, const Context& context) {
  using Slot = MaterialLook::Slot;
  const Asset& source = *step.source;
  BakeOptions options = static_cast<const BakeOptions&>(step);
  ARRIS_ASSIGN(options.maps, parse_maps(step.map_names));
  options.from = {step.source, &source.meshes.at(0).mesh};
  options.has_linear_colors = source.colors == Asset::Colors::linear ||
                              (source.colors == Asset::Colors::unspecified && source.gltf);
  Report report;
  constexpr std::array kSlotsOfShape = {Slot::normal, Slot::occlusion};
  ARRIS_ASSIGN(options.looks, options.maps.color ? looks_of(source, MaterialLook::kSlots, &report)
                                                 : looks_of(source, kSlotsOfShape, &report));
  if (options.maps.color) {
    warn_of_losses(source, options, report);
  }
  const std::vector<Targets> groups = targets_of(asset, step.selections, true);
  BakedMaterials materials(asset, groups.front().positions);
  ARRIS_ASSIGN(
      const Report own,
      bake_together(
          groups.front().placed, options,
          [&](const BakedAtlas& atlas) { return materials.add(atlas, context); }, context));
  materials.remove_replaced(!step.selections.empty());
  report.merge(own);
  if (own.count("atlases") > 1 && groups.front().placed.size() > 1 && options.maps.color) {
    report.warn(absl::StrCat("the UVs overlap between meshes or materials, so there are ",
                             own.count("atlases"),
                             " sets of images; scene unwrap lays them out in one"));
  }
  if (groups.size() > 1) {
    report.warn(
        absl::StrCat(groups.size() - 1, " meshes stand nowhere in the scene, and are not baked"));
  }
  return report;
}

}  // namespace arris::detail
