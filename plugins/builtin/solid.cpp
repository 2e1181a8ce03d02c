// The operators that treat a surface as the boundary of a solid.

#include <arris/mesh_setting.h>
#include <arris/operators/boolean.h>
#include <arris/operators/hollow.h>
#include <arris/operators/select.h>
#include <arris/plugin.h>

#include <algorithm>
#include <optional>

namespace arris {
namespace {

constexpr Change kNewSurface =
    Change::topology | Change::positions | Change::normals | Change::uvs | Change::attributes;

using Boolean = absl::StatusOr<Report> (*)(Mesh&, const BooleanOptions&, const Context&);

/// A step has one other operand, and meets the meshes of a scene one by one.
struct BooleanStep : BooleanOptions {
  std::shared_ptr<const Mesh> other = {};
  const MeshSetting* setting = nullptr;
};

/// One more than the highest joint that a point follows, or nothing if some point follows none.
std::optional<std::size_t> joints_in_use(const Mesh& mesh) {
  const auto joints = mesh.raw_values(attributes::kJoints);
  const auto weights = mesh.raw_values(attributes::kWeights);
  std::size_t count = 0;
  for (const PointIndex point : mesh.raw().points()) {
    if (joints.empty() || weights.empty() || weights[point] == Vec4f{}) {
      return std::nullopt;
    }
    count = std::max<std::size_t>(count, std::ranges::max(joints[point]) + 1);
  }
  return count;
}

/// A file's skeleton does not come with it, so its skin goes unless it could be for the mesh's own.
std::shared_ptr<const Mesh> fit_to_skeleton(const Mesh& mesh, const BooleanStep& step) {
  if (!step.other->find_attribute(attributes::kJoints)) {
    return step.other;
  }
  const bool is_posed = step.setting != nullptr && !step.setting->poses.empty();
  const std::size_t room =
      is_posed ? step.setting->poses[0].size() : joints_in_use(mesh).value_or(0);
  if (joints_in_use(*step.other).value_or(SIZE_MAX) <= room) {
    return step.other;
  }
  const auto bare = std::make_shared<Mesh>(*step.other);
  for (const AttributeColumn& column : step.other->attributes<Point>().columns()) {
    const Interpolation rule = column.rules().interpolation;
    if (rule == Interpolation::joints || rule == Interpolation::weights) {
      bare->attributes<Point>().remove(column.name());
    }
  }
  return bare;
}

absl::StatusOr<Report> run_boolean(Boolean boolean, Mesh& mesh, BooleanStep step,
                                   const Context& context) {
  const bool has_joined_another =
      boolean == unite && step.setting != nullptr && step.setting->turn > 0;
  if (step.other && has_joined_another) {
    Report report;
    report.warn(
        "the other mesh is united with the first mesh alone; pick one with select:mesh, or join "
        "them all with --flatten");
    return report;
  }
  if (step.other) {
    step.with = {fit_to_skeleton(mesh, step)};
  }
  ARRIS_ASSIGN(Report report, boolean(mesh, step, context));
  if (step.other && step.setting != nullptr && step.setting->placements.size() > 1) {
    report.warn(
        "it stands in several places, and all get the result of one; --flatten gives each its own");
  }
  return report;
}

Declaration<BooleanStep> add_boolean(Registry& registry, const char* name, const char* summary,
                                     Boolean boolean) {
  auto declaration = registry.add(
      name, summary, [boolean](Mesh& mesh, const BooleanStep& step, const Context& context) {
        return run_boolean(boolean, mesh, step, context);
      });
  declaration.mesh("with", &BooleanStep::other, "The other operand");
  if (boolean != unite) {
    declaration.required();
  }
  return declaration.with_materials()
      .placed()
      .length("snap", &BooleanStep::snap, "Leave no skin or gap between faces that lie this near")
      .at_least(0)
      .flag("clean", &BooleanStep::clean, "Trust each operand not to cross itself")
      .choice("inside", &BooleanStep::inside,
              {{"positive", BooleanInside::positive}, {"nonzero", BooleanInside::nonzero}},
              "The winding numbers that count as inside")
      .integer("max-faces", &BooleanStep::max_faces, "Refuse to add more faces than this")
      .at_least(1)
      .setting(&BooleanStep::setting)
      .selection(&BooleanStep::selection)
      .changes(kNewSurface | Change::borders)
      .manages_shading()
      .in_scene_space()
      .prefers_one_mesh();
}

void add_hollow(Registry& registry) {
  registry.add("hollow", "Leave a wall of one thickness round closed cavities", hollow)
      .length("thickness", &HollowOptions::thickness, "Of the wall")
      .above(0)
      .required()
      .integer("max-faces", &HollowOptions::max_faces,
               "Refuse a cavity that needs more faces than this")
      .at_least(1)
      .selection(&HollowOptions::selection)
      .changes(kNewSurface)
      .manages_shading()
      .in_scene_space()
      .prefers_one_mesh()
      .details("It runs repair first. To let resin or powder out, subtract a cylinder afterwards.")
      .example("thickness=18%");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_boolean(registry, "union", "Join with another mesh, or unite the mesh's own parts",
                     arris::unite)
      .details("Open parts and double-sided faces stay where no other operand hides them.")
      .example("with=cube:scale=0.4:translate=0.7");
  arris::add_boolean(registry, "subtract", "Cut another mesh away", arris::subtract)
      .details(
          "The walls of the cut have the other mesh's UVs and materials. A flat sheet encloses "
          "nothing: to cut by a plane, use slice.")
      .example("with=icosphere:scale=0.5:translate=0.5");
  arris::add_boolean(registry, "intersect", "Keep what is also inside another mesh",
                     arris::intersect)
      .example("with=cube:rotate=10,20,30:snap=0.001%");
  arris::add_hollow(registry);
}
