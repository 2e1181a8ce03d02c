#include "idle_normals.h"

#include <algorithm>

namespace arris::detail {
namespace {

OldNormals use_in(const std::shared_ptr<const BoundStep>& step) {
  const bool is_known = step->descriptor().kind == OperatorKind::mesh &&
                        !step->descriptor().in_scene_space && !has(step->needs, Need::normals);
  return is_known ? step->old_normals : OldNormals::used;
}

AttributeTable take_normals(AttributeTable& corners) {
  AttributeTable taken;
  taken.add_columns_of(corners, {});
  corners.remove(attributes::kNormal.name);
  for (const AttributeColumn& column : corners.columns()) {
    taken.remove(column.name());
  }
  return taken;
}

}  // namespace

void IdleNormals::prepare(Asset& asset, std::span<const std::shared_ptr<const BoundStep>> steps,
                          const Context& context) {
  if (steps_left_ > 0) {
    if (--steps_left_ == 0) {
      for (const auto& [mesh, taken] : std::exchange(set_aside_, {})) {
        asset.meshes[mesh].mesh.attributes<Corner>().add_columns_of(taken, context);
      }
    }
    return;
  }
  const auto next = std::ranges::find_if(
      steps, [](const auto& step) { return use_in(step) != OldNormals::ignored; });
  steps_left_ = next - steps.begin();
  if (steps_left_ == 0 || next == steps.end() || use_in(*next) != OldNormals::replaced) {
    return;
  }
  for (std::size_t i = 0; i < asset.meshes.size(); ++i) {
    // Tangents are recomputed from the normals whenever points move.
    Mesh& mesh = asset.meshes[i].mesh;
    if (mesh.find_attribute(attributes::kNormal) && !mesh.find_attribute(attributes::kTangent)) {
      set_aside_.emplace_back(i, take_normals(mesh.attributes<Corner>()));
    }
  }
}

}  // namespace arris::detail
