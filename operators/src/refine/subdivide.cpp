#include <arris/operators/part_edit.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/triangulate.h>
#include <arris/parallel.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "refine/bisect.h"
#include "refine/curved_triangles.h"

namespace arris {
namespace {

/// A renderer blends normals, and only then brings them to unit length.
constexpr AttributeKey<Corner, Vec3f> kBlendedNormal{"arris.blended_normal"};
constexpr PartEditOptions kOnlyDivides{.moves_points = false, .keeps_points = true};

void take_blended_normals(Mesh& mesh, const Context& context) {
  const auto blends = std::as_const(mesh).raw_values(kBlendedNormal);
  const auto normals = mesh.raw_values(mesh.find_attribute(attributes::kNormal));
  parallel_for_each<CornerIndex>(context, mesh.raw(), [&](CornerIndex c) {
    normals[c] = blends[c] == normals[c] ? normals[c] : normalized(blends[c], normals[c]);
  });
  mesh.attributes<Corner>().remove(kBlendedNormal.name);
}

double longest_edge(RawMesh raw) {
  double squared = 0;
  for (const EdgeIndex e : raw.edges()) {
    squared = std::max(squared, squared_length(raw.position(half_edge_of(e, 0)) -
                                               raw.position(half_edge_of(e, 1))));
  }
  return std::sqrt(squared);
}

/// A face counts as selected if any of it is. Coarse rounds first narrow that down, so that a small
/// mask on a large face refines little more than itself.
absl::StatusOr<Report> bisect_selected(Mesh& mesh, SubdivideOptions options,
                                       const Context& context) {
  constexpr double kRoundFactor = 8;
  const double diagonal = surface_bounds(mesh).diagonal();
  const std::size_t most_faces = options.max_faces;
  std::vector<SubdivideOptions> rounds = {options};
  if (options.max_edge && options.max_edge->value() > 0) {
    double edge = options.max_edge->resolve(diagonal);
    rounds[0].max_edge = edge;
    const double coarsest = std::min(diagonal, longest_edge(mesh.raw())) / 2;
    while (rounds.size() < 3 && edge > 0 && edge * kRoundFactor < coarsest) {
      edge *= kRoundFactor;
      rounds.insert(rounds.begin(), {.max_edge = edge, .normals = options.normals});
    }
  }
  Report total;
  for (SubdivideOptions& round : rounds) {
    const std::size_t faces = mesh.face_count();
    const auto bisect = [&](Mesh& part) {
      round.max_faces = most_faces - std::min(most_faces - 1, faces - part.face_count());
      return detail::bisect_flat(part, round,
                                 &round == &rounds.back() ? context : context.without_progress());
    };
    ARRIS_ASSIGN(const Report report,
                 PartEdit::run(mesh, *options.selection, bisect, kOnlyDivides, context));
    total.merge(report);
  }
  return total;
}

absl::StatusOr<Report> bisect(Mesh& mesh, const SubdivideOptions& options, const Context& context) {
  return options.selection != nullptr && !options.selection->is_everything()
             ? bisect_selected(mesh, options, context)
             : detail::bisect_flat(mesh, options, context);
}

}  // namespace

absl::StatusOr<Report> subdivide(Mesh& mesh, const SubdivideOptions& options,
                                 const Context& context) {
  if (!std::isfinite(options.curve)) {
    return absl::InvalidArgumentError("the curve must be a finite number");
  }
  if (!mesh.find_attribute(attributes::kNormal) || (options.curve == 0 && !options.exact_normals)) {
    absl::StatusOr<Report> report = bisect(mesh, options, context);
    if (report.ok() && options.curve != 0 && mesh.face_count() > 0) {
      report->warn(
          "it has no normals to curve by, so it stays flat; put split-fans before this step");
    }
    return report;
  }
  const SurfaceSelection everything;
  const SurfaceSelection& selection =
      options.selection != nullptr ? *options.selection : everything;
  const Context unstoppable = context.unstoppable();
  std::optional<detail::CurvedTriangles> patches;
  if (options.curve != 0) {
    ARRIS_TRY(context.checkpoint(0));
    ARRIS_TRY(PartEdit::run(
        mesh, selection, [&](Mesh& part) { return triangulate(part, {}, unstoppable); },
        kOnlyDivides, context));
    patches.emplace(mesh, selection.faces(mesh, context));
  }
  std::ranges::copy(mesh.raw_values(attributes::kNormal),
                    mesh.raw_values(mesh.add_attribute(kBlendedNormal)).begin());
  absl::StatusOr<Report> report = bisect(mesh, options, context);
  take_blended_normals(mesh, unstoppable);
  if (patches) {
    patches->lift(mesh, report.ok() ? options.curve : 0, selection.weights(mesh, unstoppable),
                  unstoppable);
  }
  return report;
}

}  // namespace arris
