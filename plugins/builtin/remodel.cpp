// The operators that give a shape other triangles.

#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/plugin.h>

namespace arris {
namespace {

constexpr const char* kKeepSeamsHelp = "Keep UV seams, hard normals and material borders in shape";

void add_simplify(Registry& registry) {
  registry.add("simplify", "Collapse the edges that matter least", simplify)
      .number("ratio", &SimplifyOptions::ratio, "The share of the triangles to keep")
      .range(0, 1)
      .integer("faces", &SimplifyOptions::faces,
               "The number of triangles to keep, in each mesh or in a scene")
      .face_budget()
      .length("error", &SimplifyOptions::error, "How far the surface may move")
      .at_least(0)
      .flag("keep-seams", &SimplifyOptions::keep_seams, kKeepSeamsHelp)
      .length("seam-slack", &SimplifyOptions::seam_slack, "How far a junction of seams may move")
      .at_least(0)
      .any_of({"ratio", "faces", "error"})
      .changes(Change::topology | Change::positions)
      .normals_after(NormalsAfter::carried)
      .details(
          "The first limit reached ends it. Open borders, sharp edges and seams lose points only "
          "along their length, and no face turns over. Weld first if the file repeats its points.")
      .example("ratio=0.5")
      .example("ratio=0.8:error=1%")
      .example("faces=100:keep-seams=false");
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
  arris::add_remesh(registry);
}
