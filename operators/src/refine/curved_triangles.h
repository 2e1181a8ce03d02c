#pragma once

#include <arris/context.h>
#include <arris/mesh.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace arris::detail {

/// The cubic patches that a mesh's triangles and shading normals imply, to lift the points that
/// flat subdivision adds. Each edge has one curve for all the faces on it, welded or not.
class CurvedTriangles {
 public:
  /// Call it before subdividing. The chosen faces must be triangles; the edges of the others stay
  /// straight. It adds a working attribute, which `lift` removes.
  CurvedTriangles(Mesh& mesh, const IndexedArray<FaceIndex, std::uint8_t>& is_chosen);

  /// Moves each point by `amount`, times its weight if there are any, of the way to its patch.
  void lift(Mesh& mesh, double amount, const IndexedArray<PointIndex, float>& weights,
            const Context& context) const;

 private:
  /// How far a patch's six control points on its sides lie from the flat triangle: for each corner,
  /// the one towards the next corner and the one towards the last.
  using Bulge = std::array<Vec3f, 6>;

  std::vector<std::array<Vec3, 3>> triangles_;
  std::vector<Bulge> bulges_;
  /// For the morph targets that have normals, by the name of their offsets.
  std::vector<std::pair<std::string, std::vector<Bulge>>> morphed_;
};

}  // namespace arris::detail
