#include "asset_selection.h"

#include <arris/detail/contain.h>
#include <arris/detail/mesh_warnings.h>
#include <arris/detail/operator_parts.h>

#include <algorithm>

namespace arris::detail {

absl::StatusOr<Report> AssetSelection::select(Asset& asset, const SelectOptions& options,
                                              const std::optional<Bounds>& bounds,
                                              const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  SelectSurroundings surroundings{
      .groups = asset.groups, .objects = asset.objects, .bounds = bounds};
  for (const Material& material : asset.materials) {
    surroundings.materials.push_back(material.name);
  }
  std::vector<std::vector<std::string>> names;
  absl::Status masks = absl::OkStatus();
  for (const auto& [name, mesh] : asset.meshes) {
    masks = names.empty() || absl::IsNotFound(masks) ? check_selection_masks(options, mesh) : masks;
    names.push_back({surroundings.names.emplace_back(name)});
  }
  for (const Instance& instance : asset.instances) {
    names.at(instance.mesh).push_back(surroundings.names.emplace_back(instance.name));
  }
  if (!options.optional) {
    ARRIS_TRY(check_selected_names(options, surroundings));
    ARRIS_TRY(masks);
  }
  SelectOptions of_each = options;
  of_each.optional = true;

  selections_.resize(asset.meshes.size());
  std::size_t faces = 0;
  bool has_points = false;
  for (std::size_t n = 0; n < selections_.size(); ++n) {
    Mesh& mesh = asset.meshes[n].mesh;
    surroundings.names = names[n];
    ARRIS_TRY(located(mesh_label(asset, n),
                      selections_[n].select(mesh, of_each, surroundings, context.part(0, 0))));
    faces += std::ranges::count(selections_[n].faces(mesh, context), 1);
    has_points = has_points || (mesh.face_count() == 0 &&
                                std::ranges::any_of(selections_[n].weights(mesh, context),
                                                    [](float weight) { return weight > 0; }));
  }
  Report report{{{"faces_selected", faces}}};
  if (faces == 0 && !has_points && !is_everything()) {
    report.warn(
        "nothing is selected, so the steps that follow change nothing; `arris info` lists the "
        "bounds, names and attributes to select by");
  }
  return report;
}

void AssetSelection::reset(Asset& asset, bool leaves_weights) {
  selections_.resize(asset.meshes.size());
  for (std::size_t n = 0; n < selections_.size(); ++n) {
    Mesh& mesh = asset.meshes[n].mesh;
    if (leaves_weights) {
      const auto weights = selections_[n].corner_weights(mesh);
      std::ranges::copy(
          weights,
          mesh.raw_values(mesh.add_attribute(AttributeKey<Corner, float>{"selection"})).begin());
    }
    selections_[n].reset(mesh);
  }
}

bool AssetSelection::is_everything() const {
  return std::ranges::all_of(selections_, &SurfaceSelection::is_everything);
}

}  // namespace arris::detail
