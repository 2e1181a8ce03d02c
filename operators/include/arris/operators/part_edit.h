#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/select.h>
#include <arris/report.h>

#include <memory>
#include <utility>

namespace arris {

/// What an edit may do. The less it may, the less it costs to keep it to a selection.
struct PartEditOptions {
  bool changes_topology = true;
  bool moves_points = true;
  /// Lets it take faces away from the selection's rim.
  bool may_open = false;
  /// Does not turn the shading normals where a move is scaled down.
  bool keeps_normals = false;
  /// Every point keeps its handle and its faces, as when they are only divided. The rim then needs
  /// no marks.
  bool keeps_points = false;
};

/// Keeps an edit that knows nothing of selections to one. Each point's move is scaled by its
/// weight. Unselected faces keep their shape and their values, but gain a corner, or are divided,
/// where the edit splits an edge that they share.
///
/// An edit of topology sees only the selected faces, with `attributes::kHeld` on their rim, and
/// every handle then goes stale. Any other sees the whole mesh.
class PartEdit {
 public:
  /// Make this just before the edit. The selection must outlive it.
  ARRIS_API PartEdit(Mesh& mesh, const SurfaceSelection& selection,
                     const PartEditOptions& options = {}, const Context& context = {});
  ARRIS_API PartEdit(PartEdit&& other) noexcept;
  ARRIS_API ~PartEdit();

  /// Call this once after the edit, even if that failed, to make the mesh whole again. It fails,
  /// saying why, if the edit did not leave the rim as something that can be joined.
  ARRIS_API absl::Status finish(Mesh& mesh);

  /// Does all that round `edit(mesh)`, which returns a `Report` or an error.
  template <class Edit>
  static absl::StatusOr<Report> run(Mesh& mesh, const SurfaceSelection& selection, const Edit& edit,
                                    const PartEditOptions& options = {},
                                    const Context& context = {}) {
    PartEdit part(mesh, selection, options, context);
    absl::StatusOr<Report> report = edit(mesh);
    const absl::Status joined = part.finish(mesh);
    return report.ok() && !joined.ok() ? joined : report;
  }

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
