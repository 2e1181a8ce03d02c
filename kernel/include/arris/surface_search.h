#pragma once

#include <arris/measure.h>
#include <arris/mesh.h>

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

namespace arris {

/// A place on a mesh's surface, in the raw tier.
struct SurfacePoint {
  /// Null if nothing was found.
  FaceIndex face = {};
  /// Three of the face's corners with their shares, ready for `AttributeTable::blend`.
  std::array<WeightedRow, 3> corners = {};
  Vec3 position = {};
  double distance = std::numeric_limits<double>::infinity();
};

/// Finds the nearest place on a mesh's faces, as they were when it was made: it keeps a copy of
/// their triangles in a tree of boxes. Threads may search at once.
class SurfaceSearch {
 public:
  explicit SurfaceSearch(const Mesh& mesh);

  /// Looks only at the faces that `allows` is true for, if that is given, and only for places
  /// nearer than `within`. Where few faces are allowed, that limit keeps the search short.
  [[nodiscard]] SurfacePoint nearest(Vec3 to, const std::function<bool(FaceIndex)>& allows = {},
                                     double within = Bounds::kInfinity) const;

 private:
  struct Triangle {
    std::array<Vec3, 3> positions;
    std::array<CornerIndex, 3> corners;
    FaceIndex face;
  };
  struct Query;

  void build(std::size_t node, std::size_t begin, std::size_t end);
  void search(Query& query, std::size_t node, std::size_t begin, std::size_t end) const;

  std::vector<Triangle> triangles_;
  /// Node n covers a run of triangles, whose two halves are nodes 2n + 1 and 2n + 2.
  std::vector<Bounds> boxes_;
};

}  // namespace arris
