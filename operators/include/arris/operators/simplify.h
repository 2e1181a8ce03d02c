#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>
#include <optional>

namespace arris {

/// Give at least one of `ratio`, `faces` and `error`. The first limit reached ends the job.
struct SimplifyOptions {
  /// The share of the triangles to keep, from 0 to 1.
  std::optional<double> ratio = {};
  /// The number of triangles to keep.
  std::optional<std::size_t> faces = {};
  /// How far the two surfaces may be apart, measured at several places on each face of both.
  std::optional<Length> error = {};
  /// Whether seams in corner values, and borders between face values, keep their shape.
  bool keep_seams = true;
  /// How far a point where seams meet may move along one of them. With `error`, none moves.
  Length seam_slack = percent(5);
};

/// Triangulates, then collapses edges in order of quadric error (Garland and Heckbert, 1997) and of
/// the harm to UVs, colours, skin weights and morph offsets. Open borders, sharp edges and seams
/// lose points only along their length. No face turns over, and the
/// topology does not change; the report warns if that leaves more faces than were asked for.
/// Handles of the points and faces that remain stay live, but for the backs of double-sided
/// faces, which are made anew. Counts "points_removed" and
/// "faces_removed".
absl::StatusOr<Report> simplify(Mesh& mesh, const SimplifyOptions& options,
                                const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
