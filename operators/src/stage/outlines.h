#pragma once

#include <arris/measure.h>
#include <arris/operators/select.h>
#include <arris/segment_search.h>

#include <vector>

namespace arris::detail {

/// A polygon cut down to a box.
class BoxClipper {
 public:
  explicit BoxClipper(const Bounds& box) : box_(box) {}

  [[nodiscard]] bool contains(Vec3 place) const {
    return place.x >= box_.min.x && place.x <= box_.max.x && place.y >= box_.min.y &&
           place.y <= box_.max.y && place.z >= box_.min.z && place.z <= box_.max.z;
  }
  [[nodiscard]] bool overlaps(const Bounds& other) const;
  /// Says whether any of it is inside. The sides that the box cut go to `cuts`, if that is given.
  bool clip(std::vector<Vec3>& polygon, std::vector<SegmentSearch::Ends>* cuts = nullptr) const;

 private:
  Bounds box_;
};

/// Where the faces that a flag marks meet the others, welded or not.
std::vector<SegmentSearch::Ends> outline_of_faces(const Mesh& mesh,
                                                  Column<FaceIndex, const bool> is_chosen);
/// The edges that `borders` or `sharp` names.
absl::StatusOr<std::vector<SegmentSearch::Ends>> edges_to_avoid(const Mesh& mesh,
                                                                SelectAwayFrom kind,
                                                                const Context& context);

/// How near a point must be to a line to count as on it, in a mesh of this size: rounding to
/// `float` explains that much.
inline double on_line_tolerance(const Bounds& box) { return 1e-6 * box.diagonal(); }

/// The border edges of the faces that `is_left_out`: where an unwelded neighbour may touch them.
template <class IsLeftOut>
SegmentSearch borders_of(const Mesh& mesh, const IsLeftOut& is_left_out) {
  const RawMesh raw = mesh.raw();
  std::vector<SegmentSearch::Ends> segments;
  for (const HalfEdgeIndex h : raw.half_edges()) {
    if (raw.is_border(h) && is_left_out(raw.face(twin(h)))) {
      segments.push_back({raw.position(h), raw.position(twin(h))});
    }
  }
  return SegmentSearch(std::move(segments));
}

}  // namespace arris::detail
