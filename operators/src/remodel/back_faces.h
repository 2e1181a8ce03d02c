#pragma once

#include <arris/mesh.h>
#include <arris/status.h>

namespace arris::remodel {

/// Takes the backs off a mesh's double-sided triangles, whose edges no collapse or flip could
/// otherwise touch. The fronts carry their backs' values in attributes until they are put back.
class BackFaces {
 public:
  explicit BackFaces(Mesh& mesh);

  [[nodiscard]] bool has_back(FaceIndex face) const {
    return flags_ && mesh_.raw_values(flags_)[face];
  }

  /// Gives each face that stems from a front its back again.
  absl::Status restore();

 private:
  Mesh& mesh_;
  Attribute<Face, bool> flags_;
};

}  // namespace arris::remodel
