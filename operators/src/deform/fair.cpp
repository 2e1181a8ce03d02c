#include <arris/analysis/laplacian.h>
#include <arris/mates.h>
#include <arris/operators/fair.h>

#include <algorithm>

#include "unwelded.h"

namespace arris {
namespace {

/// Fixes the points from which no fixed one can be reached, and says whether there were any.
bool fix_loose_pieces(RawMesh raw, std::vector<bool>& is_fixed) {
  std::vector<bool> is_reached = is_fixed;
  std::vector<PointIndex> waiting = snapshot(raw.points());
  std::erase_if(waiting, [&](PointIndex p) { return !is_fixed[p.value]; });
  while (!waiting.empty()) {
    const PointIndex p = waiting.back();
    waiting.pop_back();
    for (const HalfEdgeIndex h : raw.outgoing(p)) {
      if (const PointIndex q = raw.point(twin(h)); !is_reached[q.value]) {
        is_reached[waiting.emplace_back(q).value] = true;
      }
    }
  }
  for (std::size_t p = 0; p < is_fixed.size(); ++p) {
    is_fixed[p] = is_fixed[p] || !is_reached[p];
  }
  return std::ranges::count(is_reached, false) > 0;
}

/// A power of the Laplacian. On an open border that is no measure of bending, and is left out.
SparseMatrix fairness(const Mesh& mesh, int order, const std::vector<bool>& is_on_border) {
  auto [cotangents, inverse_masses] = laplacian(mesh);
  for (auto& [row, column, value] : inverse_masses.entries) {
    value = value > 0 && !is_on_border[row] ? 1 / value : 0;
  }
  SparseMatrix matrix = cotangents;
  for (int power = 1; power < order; ++power) {
    matrix = cotangents * (inverse_masses * matrix);
  }
  return matrix;
}

}  // namespace

absl::StatusOr<Report> fair(Mesh& mesh, const FairOptions& options, const Context& context) {
  if (options.order < 1 || options.order > 3) {
    return absl::InvalidArgumentError("the order must be 1, 2 or 3");
  }
  ARRIS_TRY(context.checkpoint(0));
  const RawMesh raw = mesh.raw();
  const auto weights = selection_or_all(options.selection).weights(mesh, context);
  const auto held = std::as_const(mesh).raw_values(attributes::kHeld);
  const MateTable mates(mesh, MateTable::Scope::borders);
  std::vector<bool> is_on_border(raw.point_slots());
  std::vector<bool> is_fixed(raw.point_slots(), true);
  for (const PointIndex p : raw.points()) {
    is_on_border[p.value] = std::ranges::any_of(
        raw.outgoing(p), [&](HalfEdgeIndex h) { return mates.is_open(edge_of(h)); });
    is_fixed[p.value] =
        is_on_border[p.value] || weights[p] == 0 || !raw.vertex(p) || (!held.empty() && held[p]);
  }
  Report report = warn_if_unwelded(mesh, "seams are held");
  const bool has_loose_pieces = fix_loose_pieces(raw, is_fixed);
  const auto moved = static_cast<std::size_t>(std::ranges::count(is_fixed, false));
  if (has_loose_pieces && moved == 0) {
    return absl::FailedPreconditionError(
        "nothing holds a closed surface that is selected whole, so it would shrink to a point; "
        "select a part of it, or use smooth");
  }
  if (has_loose_pieces) {
    report.warn("closed pieces that are selected whole have stayed as they were");
  }

  const SparseMatrix matrix = fairness(mesh, options.order, is_on_border);
  ARRIS_TRY(context.checkpoint(0.3));
  const absl::StatusOr<SparseSolver> solver = SparseSolver::factor(matrix, is_fixed);
  if (!solver.ok()) {
    return absl::FailedPreconditionError(
        "the triangles are too thin to fair at this order; remesh first, or lower it");
  }
  ARRIS_TRY(context.checkpoint(0.9));
  // It solves for the moves, and from the centre, so that far coordinates lose no digits.
  const Vec3 center = bounds(mesh).center();
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> values(raw.point_slots());
    std::ranges::for_each(
        raw.points(), [&](PointIndex p) { values[p.value] = (center - raw.position(p))[axis]; });
    values = matrix * values;
    std::ranges::for_each(raw.points(),
                          [&](PointIndex p) { values[p.value] *= is_fixed[p.value] ? 0 : 1; });
    values = solver->solve(values);
    std::ranges::for_each(raw.points(), [&](PointIndex p) {
      mesh.raw_positions()[p][axis] += weights[p] * values[p.value];
    });
  }
  report.add("points_moved", moved);
  return report;
}

}  // namespace arris
