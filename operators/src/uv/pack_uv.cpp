#include <absl/strings/str_cat.h>
#include <arris/operators/pack_uv.h>

#include "uv/atlas/atlas.h"

namespace arris {

absl::StatusOr<Report> pack_uv(Mesh& mesh, const PackUvOptions& options, const Context& context) {
  return pack_uv_together(std::array{PlacedMesh{&mesh, {}, options.selection}}, options, context);
}

absl::StatusOr<Report> pack_uv_together(std::span<const PlacedMesh> meshes,
                                        const PackUvOptions& options, const Context& context) {
  ARRIS_TRY(uv::check_packing(meshes, options));
  ARRIS_TRY(context.checkpoint(0));
  for (const PlacedMesh& placed : meshes) {
    if (uv::old_uvs(*placed.mesh, options.set).empty() && !uv::chosen_faces(placed).empty()) {
      return absl::FailedPreconditionError("it needs UVs, and the mesh has none; try unwrap");
    }
  }
  ARRIS_ASSIGN(const uv::Surface surface,
               uv::make_surface(meshes, UnwrapSeams::existing, options.set));
  std::vector<uv::Chart> charts = uv::old_charts(surface, meshes, options.set);
  const auto unsound = std::ranges::count_if(
      charts, [&](const uv::Chart& chart) { return uv::folds_or_overlaps(surface, chart); });
  ARRIS_ASSIGN(Report report,
               uv::pack_charts(surface, charts, meshes, options, context.part(0.2, 0.95)));
  if (unsound > 0) {
    report.warn(absl::StrCat(unsound, " charts overlap themselves or have no area, which packing ",
                             "cannot mend; unwrap can"));
  }
  ARRIS_TRY(uv::store_charts(surface, charts, meshes, options.set, context));
  return report;
}

}  // namespace arris
