#pragma once

#include <arris/mesh.h>

#include <vector>

namespace arris::detail {

/// Negates the normals and tangent signs that go with the faces flagged in `reversed`, one flag per
/// face slot. A point, vertex or edge goes with its faces if all of them are flagged.
void reverse_values(Mesh& mesh, const std::vector<bool>& reversed);

}  // namespace arris::detail
