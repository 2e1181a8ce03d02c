#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <span>
#include <string>
#include <vector>

namespace arris::detail {

/// Such as "morph0", for each target that moves points.
std::vector<std::string> morph_targets(const Mesh& mesh);

struct MorphRenewal {
  /// Otherwise only the tangents' offsets are renewed.
  bool normals = true;
  /// Gives normal offsets to the targets that have none.
  bool adds_normals = false;
  /// Empty for every face.
  std::span<const FaceIndex> faces = {};
};

/// Makes each morph target's normal and tangent offsets lead from the mesh's shading as it now is
/// to that of the morphed shape. It cannot be cancelled.
void renew_morph_shading(Mesh& mesh, const MorphRenewal& renewal, const Context& context);

/// After points have moved and normals are set: renews the tangents, if there are any, and the
/// morph targets' offsets.
void follow_normals(Mesh& mesh, const Context& context);

}  // namespace arris::detail
