#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/polygon.h>

#include <array>
#include <span>
#include <vector>

namespace arris {

/// Sees faces as the triangles that `triangulate_face` would make, and changes nothing. Use one for
/// each thread.
class FaceTriangles {
 public:
  using Corners = std::array<CornerIndex, 3>;
  struct Triangle {
    FaceIndex face;
    Corners corners;
    std::array<PointIndex, 3> points;
  };

  explicit FaceTriangles(RawMesh raw) : raw_(raw) {}

  /// Valid until the next call.
  [[nodiscard]] ARRIS_API std::span<const Corners> of(FaceIndex face);
  /// Those of a few hundred face slots from `begin` on, which it moves past them. On a large mesh
  /// this is several times as fast as one face after another. Valid until the next call.
  [[nodiscard]] ARRIS_API std::span<const Triangle> take(std::size_t& begin, std::size_t end);

 private:
  RawMesh raw_;
  Array<Triangle> batch_;
  Array<Triangle> divided_;
  std::vector<CornerIndex> corners_;
  std::vector<Vec3> positions_;
  std::vector<CornerTriple> triples_;
  std::vector<Corners> triangles_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
