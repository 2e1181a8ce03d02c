#pragma once

#include <arris/mesh.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace arris::detail {

/// Some faces, after checking their handles, in order and each once. Its size is not the mesh's.
class FaceSet {
 public:
  FaceSet(const Mesh& mesh, std::span<const Face> faces) : faces_(faces.size()) {
    std::ranges::transform(faces, faces_.begin(), [&](Face face) { return mesh.index(face); });
    std::ranges::sort(faces_);
    faces_.erase(std::ranges::unique(faces_).begin(), faces_.end());
  }

  [[nodiscard]] const std::vector<FaceIndex>& faces() const { return faces_; }
  [[nodiscard]] bool contains(FaceIndex face) const {
    return std::ranges::binary_search(faces_, face);
  }

 private:
  std::vector<FaceIndex> faces_;
};

}  // namespace arris::detail
