#pragma once

#include <arris/mesh.h>

#include "remodel/feature_curves.h"
#include "remodel/feature_lines.h"
#include "remodel/source_surface.h"

namespace arris::remodel {

/// Flips and collapses edges round each triangle that faces against the source under it. Every edit
/// of a remeshing is sound by itself, but where the source curves within one edge's length, many of
/// them can add up to a fold. `homes` has a face of the source near each face.
void untangle(Mesh& mesh, SourceSurface& source, const FeatureLines& lines, FeatureCurves& curves,
              const IndexedArray<FaceIndex, FaceIndex>& homes);

}  // namespace arris::remodel
