#include "remodel/untangle.h"

#include <arris/edit.h>

#include <algorithm>
#include <vector>

#include "remodel/collapse_ring.h"

namespace arris::remodel {
namespace {

class Untangler {
 public:
  Untangler(Mesh& mesh, SourceSurface& source, const FeatureLines& lines, FeatureCurves& curves,
            const IndexedArray<FaceIndex, FaceIndex>& homes)
      : mesh_(mesh),
        raw_(mesh.raw()),
        source_(source),
        lines_(lines),
        curves_(curves),
        homes_(homes) {}

  void run() {
    std::vector<FaceIndex> turned;
    std::ranges::copy_if(raw_.faces(), std::back_inserter(turned),
                         [&](FaceIndex face) { return is_turned(face); });
    // Each edit lowers the count of turned faces, so this ends.
    for (bool has_gained = true; has_gained;) {
      has_gained = false;
      for (std::size_t n = 0; n < turned.size(); ++n) {
        has_gained = (raw_.is_live(turned[n]) && is_turned(turned[n]) && mend(turned[n], turned)) ||
                     has_gained;
      }
    }
  }

 private:
  int is_turned(Vec3 a, Vec3 b, Vec3 c, FaceIndex face) {
    const Vec3 normal = cross(b - a, c - a);
    const Vec3 home = source_.normal(homes_[face]);
    // Most faces plainly agree with their homes, and need no search.
    constexpr double kPlainCosine = 0.9;
    if (dot(normal, home) > kPlainCosine * length(normal) * length(home)) {
      return 0;
    }
    return normal == Vec3{} ||
                   dot(normal,
                       source_.normal(source_.nearest((a + b + c) / 3, homes_[face]).face)) < 0
               ? 1
               : 0;
  }
  int is_turned(FaceIndex face) {
    const HalfEdgeIndex h = raw_.half_edge(face);
    return is_turned(raw_.position(h), raw_.position(twin(h)), raw_.position(twin(raw_.next(h))),
                     face);
  }

  /// Adds the faces that it changes to `suspects`.
  bool mend(FaceIndex face, std::vector<FaceIndex>& suspects) {
    const HalfEdgeIndex first = raw_.half_edge(face);
    const std::array sides = {first, raw_.next(first), raw_.next(raw_.next(first))};
    return std::ranges::any_of(sides, [&](HalfEdgeIndex h) { return flip(h, suspects); }) ||
           std::ranges::any_of(sides, [&](HalfEdgeIndex h) {
             return collapse(h, suspects) || collapse(twin(h), suspects);
           });
  }

  bool flip(HalfEdgeIndex h, std::vector<FaceIndex>& suspects) {
    if (raw_.is_border(edge_of(h)) || lines_.joins(raw_.point(h), raw_.point(twin(h)))) {
      return false;
    }
    const std::array faces = {raw_.face(h), raw_.face(twin(h))};
    const Vec3 left = raw_.position(twin(raw_.next(h)));
    const Vec3 right = raw_.position(twin(raw_.next(twin(h))));
    // Either new triangle may get either face's home.
    const auto turns = [&](Vec3 a, Vec3 b, Vec3 c) {
      return std::max(is_turned(a, b, c, faces[0]), is_turned(a, b, c, faces[1]));
    };
    const int after =
        turns(raw_.position(h), right, left) + turns(raw_.position(twin(h)), left, right);
    if (after >= is_turned(faces[0]) + is_turned(faces[1]) ||
        !flip_edge(mesh_, mesh_.handle(edge_of(h))).ok()) {
      return false;
    }
    suspects.insert(suspects.end(), faces.begin(), faces.end());
    return true;
  }

  bool collapse(HalfEdgeIndex h, std::vector<FaceIndex>& suspects) {
    const PointIndex from = raw_.point(h);
    const PointIndex to = raw_.point(twin(h));
    if (!lines_.may_merge(from, to) || !ring_.gather(raw_, h)) {
      return false;
    }
    int gain = 0;
    for (const HalfEdgeIndex side : ring_.vanishing()) {
      gain += is_turned(raw_.face(side));
    }
    for (const CollapseRing::Triangle& triangle : ring_.triangles()) {
      const FaceIndex face = raw_.face(triangle.corner);
      gain += is_turned(face) - is_turned(raw_.position(to), triangle.left, triangle.right, face);
    }
    if (gain <= 0 || !collapse_edge(mesh_, mesh_.handle(h), 1).ok()) {
      return false;
    }
    curves_.note_merge(from, to);
    std::ranges::copy(raw_.faces(to), std::back_inserter(suspects));
    return true;
  }

  Mesh& mesh_;
  RawMesh raw_;
  SourceSurface& source_;
  const FeatureLines& lines_;
  FeatureCurves& curves_;
  const IndexedArray<FaceIndex, FaceIndex>& homes_;
  CollapseRing ring_;
};

}  // namespace

void untangle(Mesh& mesh, SourceSurface& source, const FeatureLines& lines, FeatureCurves& curves,
              const IndexedArray<FaceIndex, FaceIndex>& homes) {
  Untangler(mesh, source, lines, curves, homes).run();
}

}  // namespace arris::remodel
