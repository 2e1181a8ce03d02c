#include <arris/detail/operator_parts.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/part_edit.h>
#include <arris/operators/roughen.h>
#include <arris/operators/stitch.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/weld.h>
#include <arris/surface_bounds.h>

#include <algorithm>

#include "deform/layers.h"

namespace arris {
namespace {

absl::StatusOr<Report> supply_shading(Mesh& mesh, const Context& context) {
  if (!mesh.find_attribute(attributes::kSmoothingGroup)) {
    ARRIS_TRY(mark_sharp(mesh, {}, context));
  }
  return normals(mesh, {.purpose = NormalsFor::shading}, context);
}

absl::StatusOr<Report> displace_by_source(Mesh& mesh, const RoughenOptions& options,
                                          double diagonal, const Context& context) {
  const DisplaceOptions how{options.amount.resolve(diagonal),
                            options.bias.resolve(diagonal),
                            options.band,
                            StaleNormals::tilt,
                            options.direction,
                            options.selection};
  if (options.map) {
    return displace(mesh, *options.map, how, context);
  }
  return options.noise ? displace(mesh, *options.noise, how, context)
                       : displace(mesh, how, context);
}

}  // namespace

absl::StatusOr<Report> detail::roughen_one_of_several(Mesh& mesh, const RoughenOptions& options,
                                                      const Context& context) {
  const Context preparing = context.part(0, 0.1);
  const double diagonal = surface_bounds(mesh).diagonal();
  if (!(options.edge.value() > 0)) {
    return absl::InvalidArgumentError("the edge must be a length above 0");
  }
  Report report;
  const auto note = [&](const auto& step) -> absl::Status {
    ARRIS_TRY(step);
    report.merge(*step);
    return absl::OkStatus();
  };
  ARRIS_TRY(note(weld(mesh, {.selection = options.selection}, preparing)));
  ARRIS_TRY(note(stitch(mesh, {.selection = options.selection}, preparing)));
  if (!mesh.find_attribute(attributes::kNormal) && mesh.face_count() > 0) {
    const SurfaceSelection everything;
    ARRIS_TRY(PartEdit::run(
        mesh, options.selection != nullptr ? *options.selection : everything,
        [&](Mesh& whole) { return supply_shading(whole, preparing); },
        {.changes_topology = false, .moves_points = false}, preparing));
  }
  ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::displacement}, preparing));
  ARRIS_TRY(note(subdivide(mesh,
                           {.max_edge = options.edge,
                            .max_faces = options.max_faces,
                            .curve = options.curve,
                            .exact_normals = true,
                            .selection = options.selection},
                           context.part(0.1, 0.5))));

  const Array<Vec3> starts(mesh.raw_positions().begin(), mesh.raw_positions().end());
  ARRIS_TRY(note(displace_by_source(mesh, options, diagonal, context.part(0.5, 1))));
  const auto moves = mesh.raw_values(mesh.add_attribute(detail::kRoughMove));
  for (const PointIndex p : mesh.raw().points()) {
    moves[p] = Vec3f::from(mesh.raw().position(p) - starts[p.value]);
  }
  return report;
}

absl::StatusOr<Report> roughen(Mesh& mesh, const RoughenOptions& options, const Context& context) {
  ARRIS_ASSIGN(Report report, detail::roughen_one_of_several(mesh, options, context));
  report.merge(detail::check_roughened_layers(std::array{&mesh}).front());
  return report;
}

}  // namespace arris
