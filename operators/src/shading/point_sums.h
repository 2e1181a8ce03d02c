#pragma once

#include <arris/mesh.h>
#include <arris/operators/normals.h>

#include <functional>

#include "shading/face_weights.h"

namespace arris::detail {

using NormalSums = IndexedArray<PointIndex, NormalSum>;

/// Sums the weighted normals round each point, in the same order on any number of threads. Several
/// threads may call `on_weighed` at once.
NormalSums sum_at_points(const Mesh& mesh, NormalWeight weight, const Context& context,
                         const std::function<void(const WeighedFaces&)>& on_weighed = {});

/// Each face's normal, each corner's weight and each point's sum.
struct StoredWeights {
  StoredWeights(const Mesh& mesh, NormalWeight weight, const Context& context);

  IndexedArray<FaceIndex, Vec3f> normals;
  IndexedArray<CornerIndex, float> corners;
  NormalSums sums;
};

}  // namespace arris::detail
