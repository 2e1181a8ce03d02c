#include <arris/operators/extrude.h>
#include <arris/operators/inset.h>
#include <arris/operators/new_faces.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>

#include "model/walls.h"
#include "model/widen_gaps.h"
#include "unwelded.h"

namespace arris {
namespace {

/// The inner rim is no crease, but a crease that it crosses runs on through the ring.
void carry_creases_out(Mesh& mesh, std::span<const HalfEdge> ring_sides) {
  const auto sharp = mesh.find_attribute(attributes::kSharp);
  if (!sharp) {
    return;
  }
  for (const HalfEdge side : ring_sides) {
    mesh.value(sharp, mesh.edge(side)) = false;
  }
  for (const HalfEdge side : ring_sides) {
    mesh.value(sharp, mesh.edge(mesh.next(side))) = std::ranges::any_of(
        mesh.edges(mesh.target(side)), [&](Edge edge) { return mesh.value(sharp, edge); });
  }
}

}  // namespace

absl::StatusOr<Report> inset(Mesh& mesh, const InsetOptions& options, const Context& context) {
  if (!(options.width.value() > 0) ||
      !std::isfinite(options.width.value() + options.depth.value())) {
    return absl::InvalidArgumentError("the width must be above 0, and it and the depth finite");
  }
  ARRIS_TRY(context.checkpoint(0));
  const double diagonal = surface_bounds(mesh).diagonal();
  Gaps gaps{.joinable = selection_or_all(options.selection).whole_faces(mesh)};
  Report report = options.each ? Report{} : warn_if_unwelded(mesh, "each piece gets its own ring");

  std::vector<Face> ring;
  for (const HalfEdge side : raise_walls(mesh, gaps.joinable, options.each)) {
    ring.push_back(mesh.face(gaps.sides.emplace_back(mesh.twin(side))));
  }
  carry_creases_out(mesh, gaps.sides);
  // Joining replaces some inner faces, and the new ones take this mark over.
  const auto is_inner =
      mesh.add_attribute(AttributeKey<Face, bool>{"arris.inner", {Interpolation::copy}});
  std::ranges::for_each(gaps.joinable, [&](Face face) { mesh.value(is_inner, face) = true; });
  const std::size_t clamped = widen_gaps(mesh, gaps, options.width.resolve(diagonal));
  std::vector<Face> inner = snapshot(mesh.faces());
  std::erase_if(inner, [&](Face face) { return !mesh.value(is_inner, face); });
  mesh.remove_attribute(is_inner);
  if (options.depth.value() != 0) {
    offset_faces(mesh, inner, options.depth.resolve(diagonal));
    shade_new_faces(mesh, ring);
  }

  if (ring.empty() && !inner.empty()) {
    report.warn(
        "the surface is closed, so it has no rim to inset; select a part, or give each=true");
  }
  if (clamped > 0) {
    report.warn("the width does not fit everywhere, and was narrowed where it does not");
  }
  report.add("faces_added", ring.size());
  report.add("points_clamped", clamped);
  return report;
}

}  // namespace arris
