#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/new_faces.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

namespace arris {
namespace {

using UvColumn = Column<CornerIndex, Vec2f>;

Vec3 in_plane(Vec2f uv) { return {uv.x, uv.y, 0}; }

/// Negative where the texture is mirrored.
double uv_area(RawMesh raw, UvColumn uvs, FaceIndex face) {
  const Vec3 first = in_plane(uvs[raw.half_edge(face)]);
  double twice = 0;
  for (const CornerIndex c : raw.corners(face)) {
    twice += cross(in_plane(uvs[c]) - first, in_plane(uvs[raw.next(c)]) - first).z;
  }
  return twice / 2;
}

/// The older faces, in groups with no seam between them.
class UvIslands {
 public:
  struct Island {
    Bounds box;
    double uv_area = 0;
    double area = 0;
  };

  UvIslands(const Mesh& mesh, UvColumn uvs, const std::vector<bool>& is_new)
      : sets_(is_new.size()), islands_(is_new.size()) {
    const RawMesh raw = mesh.raw();
    const MateTable mates(mesh, MateTable::Scope::borders);
    for (const CornerIndex c : raw.corners()) {
      if (const HalfEdgeIndex other = mates.across(c);
          other && !is_new[raw.face(c).value] && !is_new[raw.face(other).value] &&
          uvs[c] == uvs[raw.next(other)] && uvs[other] == uvs[raw.next(c)]) {
        sets_.union_set(raw.face(c).value, raw.face(other).value);
      }
    }
    for (const FaceIndex face : raw.faces()) {
      Island& island = of(face);
      island.uv_area += std::abs(uv_area(raw, uvs, face));
      island.area += length(vector_area(raw, face));
      std::ranges::for_each(raw.corners(face),
                            [&](CornerIndex c) { island.box.add(in_plane(uvs[c])); });
    }
  }

  Island& of(FaceIndex face) { return islands_[sets_.find_set(face.value)]; }

 private:
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<Island> islands_;
};

void unfold(const Mesh& mesh, UvColumn uvs, const FlatPatch& patch,
            const UvIslands::Island& island) {
  const RawMesh raw = mesh.raw();
  const HalfEdgeIndex from = mesh.index(patch.from);
  Vec3 normal;
  std::vector<CornerIndex> corners;
  for (const Face face : patch.faces) {
    normal += vector_area(mesh, face);
    std::ranges::copy(raw.corners(face.index()), std::back_inserter(corners));
  }
  normal = normalized(normal);
  const Vec3 side = raw.position(twin(from)) - raw.position(from);
  const Vec3 x = normalized(side - (dot(side, normal) * normal), perpendicular(normal));
  const Vec3 y = cross(normal, x);

  // The side's own scale carries the texture on, if it is near enough to the island's.
  const Vec3 uv_side = in_plane(uvs[raw.next(from)]) - in_plane(uvs[from]);
  const double density = island.area > 0 ? std::sqrt(island.uv_area / island.area) : 0;
  const double own = side == Vec3{} ? density : length(uv_side) / length(side);
  const Vec3 u =
      std::clamp(own, 0.8 * density, 1.25 * density) * normalized(uv_side, Vec3{1, 0, 0});
  const Vec3 v = cross(Vec3{0, 0, uv_area(raw, uvs, raw.face(from)) < 0 ? -1.0 : 1.0}, u);
  const auto unfolded = [&](CornerIndex c) {
    const Vec3 offset = raw.position(c) - raw.position(from);
    return in_plane(uvs[from]) + (dot(offset, x) * u) + (dot(offset, y) * v);
  };

  Bounds box;
  std::ranges::for_each(corners, [&](CornerIndex c) { box.add(unfolded(c)); });
  const double scale =
      std::min({1.0, island.box.size().x / box.size().x, island.box.size().y / box.size().y});
  Vec3 center = box.center();
  for (const int axis : {0, 1}) {
    const double half = scale * box.size()[axis] / 2;
    center[axis] =
        std::min(std::max(center[axis], island.box.min[axis] + half), island.box.max[axis] - half);
  }
  for (const CornerIndex c : corners) {
    const auto uv = (center + (scale * (unfolded(c) - box.center()))).as<Vec3f>();
    uvs[c] = is_finite(uv) ? Vec2f{uv.x, uv.y} : uvs[from];
  }
}

}  // namespace

void map_new_faces(Mesh& mesh, std::span<const FlatPatch> patches) {
  std::vector<bool> is_new(mesh.raw().face_slots());
  for (const FlatPatch& patch : patches) {
    std::ranges::for_each(patch.faces, [&](Face face) { is_new[mesh.index(face).value] = true; });
  }
  for (AttributeColumn& column : mesh.attributes<Corner>().columns()) {
    if (column.type() == ValueType::vec2f && column.name().starts_with("uv") && !patches.empty()) {
      const UvColumn uvs(column.values<Vec2f>().data(), column.values<Vec2f>().size());
      UvIslands islands(mesh, uvs, is_new);
      for (const FlatPatch& patch : patches) {
        unfold(mesh, uvs, patch, islands.of(mesh.index(mesh.face(patch.from))));
      }
    }
  }
}

}  // namespace arris
