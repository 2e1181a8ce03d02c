#include <absl/strings/str_format.h>
#include <arris/edit.h>
#include <arris/operators/boolean.h>

#include <algorithm>

#include "solid/assemble.h"
#include "solid/combine.h"
#include "solid/match_operands.h"
#include "solid/near_faces.h"
#include "solid/selected_parts.h"
#include "unflagged_faces.h"

namespace arris {
namespace {

using Kind = solid::Rule::Kind;

absl::Status check_boolean(const BooleanOptions& options, Kind kind, double snap) {
  if (std::ranges::count(options.with, nullptr) > 0 ||
      (options.with.empty() && kind != Kind::unite)) {
    return absl::InvalidArgumentError("it needs another mesh, in `with`");
  }
  return snap >= 0 && std::isfinite(snap)
             ? absl::OkStatus()
             : absl::InvalidArgumentError("snap must be a length of at least 0");
}

using FaceFlags = IndexedArray<FaceIndex, std::uint8_t>;

/// Whether each triangle of an unselected face is there as it was.
bool spares_the_rest(const solid::Soup& soup, const solid::Operands& operands,
                     const FaceFlags& is_selected) {
  std::vector<bool> is_whole(operands.sources.size());
  for (std::uint32_t t = 0; t < soup.size(); ++t) {
    is_whole[soup.origins[t].source] =
        soup.corners(t) == operands.corners_of(soup.origins[t].source);
  }
  const RawMesh raw = operands.meshes[0]->raw();
  for (std::size_t n = 0; n < is_whole.size() && operands.sources[n].operand == 0; ++n) {
    if (!is_whole[n] && is_selected[raw.face(operands.sources[n].corners[0])] == 0) {
      return false;
    }
  }
  return true;
}

/// Fails with `kAborted` if `is_selected` is given and another face would change.
absl::StatusOr<Report> combine_all(Mesh& mesh, const BooleanOptions& options, Kind kind,
                                   double snap, const FaceFlags* is_selected,
                                   const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  std::deque<Mesh> copies;
  std::vector<const Mesh*> meshes = {&mesh};
  for (const auto& other : options.with) {
    meshes.push_back(other.get());
    if (snap > 0) {
      // A cutter breaks through, and draws back from what it only touches; parts to unite overlap.
      meshes.back() = &copies.emplace_back(*other);
      solid::push_near_faces(copies.back(), mesh, snap, kind == Kind::unite ? 0 : 1,
                             kind == Kind::unite ? 1 : -1);
    }
  }
  ARRIS_ASSIGN(solid::Operands operands, solid::Operands::of(meshes, context));
  solid::Soup soup = operands.soup();
  const solid::Rule rule{kind, static_cast<std::uint32_t>(meshes.size()),
                         options.inside == BooleanInside::nonzero, true};
  ARRIS_ASSIGN(
      const solid::Outcome outcome,
      solid::combine(soup, {rule, options.clean, options.max_faces}, context.part(0.05, 0.85)));
  if (is_selected != nullptr && !spares_the_rest(soup, operands, *is_selected)) {
    return absl::AbortedError("");
  }
  if (!solid::is_first_operand(soup, operands)) {
    const Mesh* model = &mesh;
    if (is_selected != nullptr) {
      // New faces count as selected, so that is where their values must come from.
      Mesh& part = copies.emplace_back(mesh);
      for (const FaceIndex face : detail::unflagged_faces(mesh.raw(), *is_selected)) {
        remove_face(part, part.handle(face));
      }
      model = &part;
    }
    // The copies have the same indices, so the soup holds for them too.
    ARRIS_TRY(solid::match_attributes(operands.meshes, *model, copies, context.part(0.85, 0.85)));
    ARRIS_ASSIGN(mesh,
                 solid::assemble(soup, operands, {.slack = outcome.slack}, context.part(0.85, 1)));
  }

  Report report;
  report.add("crossings", outcome.crossings);
  if (outcome.inverted_share > 1e-6 && !rule.is_nonzero) {
    report.warn(
        "some of the surface is inside out, and counts as empty; to keep it, put orient before "
        "this step or give inside=nonzero");
  }
  const bool has_walls =
      soup.size() > 0 && operands.sources[soup.origins.back().source].operand > 0;
  if (kind == Kind::subtract && outcome.has_open_other && outcome.crossings > 0 && !has_walls) {
    report.warn(
        "the other mesh is open, and may enclose nothing here; repair it, or to cut by a plane use "
        "slice");
  }
  if (outcome.faults > 0) {
    report.warn(absl::StrFormat("rounding leaves %d faces that cross others; repair mends them",
                                outcome.faults));
  }
  return report;
}

absl::StatusOr<Report> boolean(Mesh& mesh, const BooleanOptions& options, Kind kind,
                               const Context& context) {
  const double snap = options.snap.resolve(mesh);
  ARRIS_TRY(check_boolean(options, kind, snap));
  const auto combine_part = [&](Mesh& part) {
    return combine_all(part, options, kind, snap, nullptr, context);
  };
  if (selection_or_all(options.selection).is_everything()) {
    return combine_part(mesh);
  }
  const FaceFlags is_selected = options.selection->faces(mesh, context);
  if (!solid::has_rim(mesh, is_selected)) {
    return solid::on_selected_faces(mesh, *options.selection, combine_part, context);
  }
  // The unselected faces help to tell what is inside, if they can stay as they are.
  absl::StatusOr<Report> report =
      combine_all(mesh, options, kind, snap, &is_selected, context.without_progress());
  if (absl::IsAborted(report.status())) {
    ARRIS_ASSIGN(report, solid::on_selected_faces(mesh, *options.selection, combine_part, context));
    report->warn(
        "it reaches past the selection, so only the selected faces are cut, and the result may be "
        "open");
  }
  return report;
}

}  // namespace

absl::StatusOr<Report> unite(Mesh& mesh, const BooleanOptions& options, const Context& context) {
  return boolean(mesh, options, Kind::unite, context);
}

absl::StatusOr<Report> subtract(Mesh& mesh, const BooleanOptions& options, const Context& context) {
  return boolean(mesh, options, Kind::subtract, context);
}

absl::StatusOr<Report> intersect(Mesh& mesh, const BooleanOptions& options,
                                 const Context& context) {
  return boolean(mesh, options, Kind::intersect, context);
}

}  // namespace arris
