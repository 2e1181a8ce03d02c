// The operators that give a shape other triangles.

#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/operators/simplify_together.h>
#include <arris/plugin.h>

#include <algorithm>
#include <numeric>

#include "scene_detail.h"

namespace arris {
namespace {

constexpr const char* kKeepSeamsHelp = "Keep UV seams, hard normals and material borders in shape";

using detail::LodsStep;
using detail::SimplifyStep;

template <class Options>
Declaration<Options>& with_simplify_rules(Declaration<Options>& declaration) {
  return declaration.flag("keep-seams", &SimplifyOptions::keep_seams, kKeepSeamsHelp)
      .length("seam-slack", &SimplifyOptions::seam_slack, "How far a junction of seams may move")
      .at_least(0)
      .flag("lock-borders", &SimplifyOptions::lock_borders, "Keep every point of the open borders")
      .length("prune", &SimplifyOptions::prune, "Separate parts smaller than this may go")
      .at_least(0)
      .changes(Change::topology | Change::positions)
      .normals_after(NormalsAfter::carried);
}

absl::StatusOr<Report> simplify_step(Mesh& mesh, const SimplifyStep& step, const Context& context) {
  return simplify_together(std::array{MeshToSimplify{&mesh, step.setting->poses}}, step, context);
}

void add_simplify(Registry& registry) {
  with_simplify_rules(
      registry.add("simplify", "Collapse the edges that matter least", simplify_step)
          .number("ratio", &SimplifyOptions::ratio, "The share of the triangles to keep")
          .range(0, 1)
          .integer("faces", &SimplifyOptions::faces,
                   "The number of triangles to keep, in each mesh or in a scene")
          .face_budget()
          .length("error", &SimplifyOptions::error, "No place on the surface moves further")
          .at_least(0))
      .setting(&SimplifyStep::setting)
      .any_of({"ratio", "faces", "error"})
      .details(
          "The first limit reached ends it. Open borders, sharp edges and seams lose points only "
          "along their length, and no face turns over. Weld first if the file repeats its points. "
          "After scene, all meshes end with about the same error.")
      .example("ratio=0.5")
      .example("ratio=0.8:error=1%")
      .example("faces=100:keep-seams=false");
}

absl::StatusOr<Report> lods_step(Asset& asset, const LodsStep& step, const Context& context) {
  std::vector<std::size_t> meshes(asset.meshes.size());
  std::iota(meshes.begin(), meshes.end(), 0);
  const auto reduce = [&](const SimplifyOptions& options, const Context& own) {
    const detail::SceneSpace scene(asset);
    absl::StatusOr<Report> report = detail::simplify_in_scene(asset, scene, meshes, options, own);
    scene.leave(asset);
    return report;
  };
  return detail::add_levels(asset, step, reduce, context);
}

absl::Status check_ratios(const LodsStep& step) {
  constexpr std::size_t kMostLevels = 16;
  const std::vector<double>& ratios = step.ratios;
  const bool are_sound = !ratios.empty() && ratios.size() <= kMostLevels && ratios.front() < 1 &&
                         ratios.back() > 0 &&
                         std::ranges::adjacent_find(ratios, std::less_equal()) == ratios.end();
  return are_sound ? absl::OkStatus()
                   : absl::InvalidArgumentError(
                         "ratios takes up to 16 falling numbers between 1 and 0, as in 0.5,0.25");
}

void add_lods(Registry& registry) {
  with_simplify_rules(
      registry.add("lods", "Add levels of detail to a scene", lods_step)
          .list("ratios", &LodsStep::ratios, "The share of the scene's triangles in each level")
          .choice("as", &LodsStep::as,
                  {{"extension", LodsStep::As::extension}, {"nodes", LodsStep::As::nodes}},
                  "MSFT_lod, or nodes named NAME_LOD0, NAME_LOD1 and so on"))
      .check(check_ratios)
      .in_scene_space()
      .details(
          "Each level is simplified from the original, which stays as it is. They share its "
          "materials, skins and animations. Only glTF holds them.")
      .example("ratios=0.5,0.25")
      .example("as=nodes:prune=2%");
}

/// A step may give either length, and neither has a default to show.
struct RemeshStep : RemeshOptions {
  std::optional<Length> given_edge;
  std::optional<Length> given_error;
  std::optional<double> diagonal;
};

absl::StatusOr<Report> remesh_step(Mesh& mesh, const RemeshStep& step, const Context& context) {
  RemeshOptions options = static_cast<const RemeshOptions&>(step);
  options.edge = step.given_edge.value_or(step.diagonal.value_or(0) / 10);
  options.error = step.given_error.value_or(0);
  return remesh(mesh, options, context);
}

void add_remesh(Registry& registry) {
  registry.add("remesh", "Cover the surface with even triangles", remesh_step)
      .length("edge", &RemeshStep::given_edge,
              "The length to aim for; with error, the longest (10%)")
      .above(0)
      .integer("iterations", &RemeshOptions::iterations, "More of them make it more even")
      .at_least(1)
      .angle("angle", &RemeshOptions::angle, "Keep folds and corners that bend by more than this")
      .range(0, 180)
      .flag("keep-seams", &RemeshOptions::keep_seams, kKeepSeamsHelp)
      .integer("max-faces", &RemeshOptions::max_faces, "Refuse to make more faces than this")
      .at_least(1)
      .face_limit()
      .length("error", &RemeshStep::given_error,
              "Shorten edges where it curves, to stay about this near")
      .above(0)
      .any_of({"edge", "error"})
      .diagonal(&RemeshStep::diagonal)
      .changes(Change::topology | Change::positions)
      .normals_after(NormalsAfter::carried)
      .details(
          "Every point ends on the original surface and takes its attributes from there. Open "
          "borders, sharp edges and seams stay as lines of edges.")
      .example("edge=10%")
      .example("error=1%");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_simplify(registry);
  arris::add_lods(registry);
  arris::add_remesh(registry);
}
