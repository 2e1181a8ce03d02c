#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstddef>

namespace arris {

struct RemeshOptions {
  /// The length to aim for. It must be given, unless `error` is: then it is the longest, and a
  /// tenth of the diagonal by default.
  Length edge = 0;
  /// Rounds of splitting, collapsing, flipping and relaxing.
  int iterations = 5;
  /// A fold that bends by more is kept like a sharp edge, and so is a corner of any kept line.
  Angle angle = degrees(60);
  /// Whether seams in corner values, and borders between face values, stay as lines of edges.
  bool keep_seams = true;
  /// A larger result is refused, at once where its size can be foreseen.
  std::size_t max_faces = 50'000'000;
  /// If above 0, edges shorten where the surface curves, to stay about this near to it.
  Length error = 0;
};

/// Covers the surface with nearly equilateral triangles (Botsch and Kobbelt, 2004). Every point
/// ends on the original surface and takes its attributes from there. Open borders, sharp edges,
/// cuts and seams stay as lines of edges, and the topology does not change. Only the points where
/// such lines end, meet or turn a corner are sure to stay live. Counts "edges_split",
/// "edges_collapsed" and "edges_flipped".
ARRIS_API absl::StatusOr<Report> remesh(Mesh& mesh, const RemeshOptions& options,
                                        const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
