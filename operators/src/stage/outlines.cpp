#include "stage/outlines.h"

#include <arris/mates.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/weld.h>

#include <algorithm>
#include <utility>

#include "unwelded.h"

namespace arris::detail {

bool BoxClipper::overlaps(const Bounds& other) const {
  return BoxClipper({box_.min - other.size(), box_.max}).contains(other.min);
}

bool BoxClipper::clip(std::vector<Vec3>& polygon, std::vector<SegmentSearch::Ends>* cuts) const {
  // Per corner, whether the side that leaves it was made by the box.
  std::vector<bool> is_cut(polygon.size());
  for (int side = 0; side < 6 && !polygon.empty(); ++side) {
    const auto depth = [&](Vec3 p) {
      return side < 3 ? p[side] - box_.min[side] : box_.max[side - 3] - p[side - 3];
    };
    const std::vector<Vec3> old = std::exchange(polygon, {});
    const std::vector<bool> was_cut = std::exchange(is_cut, {});
    for (std::size_t n = 0; n < old.size(); ++n) {
      const Vec3 a = old[n];
      const Vec3 b = old[(n + 1) % old.size()];
      if (depth(a) >= 0) {
        polygon.push_back(a);
        is_cut.push_back(was_cut[n]);
      }
      if ((depth(a) >= 0) != (depth(b) >= 0)) {
        polygon.push_back(a + (depth(a) / (depth(a) - depth(b)) * (b - a)));
        is_cut.push_back(depth(a) >= 0 || was_cut[n]);
      }
    }
  }
  for (std::size_t n = 0; n < polygon.size() && cuts != nullptr; ++n) {
    if (is_cut[n]) {
      cuts->push_back({polygon[n], polygon[(n + 1) % polygon.size()]});
    }
  }
  return !polygon.empty();
}

std::vector<SegmentSearch::Ends> outline_of_faces(const Mesh& mesh,
                                                  Column<FaceIndex, const bool> is_chosen) {
  const RawMesh raw = mesh.raw();
  const IndexedArray<PointIndex, PointIndex> places = places_of_points(raw);
  IndexedArray<PointIndex, std::uint8_t> is_touched(raw.point_slots(), 0);
  for (const CornerIndex c : raw.corners()) {
    if (is_chosen[raw.face(c)]) {
      is_touched[places[raw.point(c)]] = 1;
    }
  }
  const auto touches = [&](CornerIndex c) { return is_touched[places[raw.point(c)]] != 0; };
  std::vector<SegmentSearch::Ends> outline;
  for (const CornerIndex c : raw.corners()) {
    if (!is_chosen[raw.face(c)] && touches(c)) {
      outline.push_back({raw.position(c), raw.position(touches(twin(c)) ? twin(c) : c)});
    }
  }
  return outline;
}

absl::StatusOr<std::vector<SegmentSearch::Ends>> edges_to_avoid(const Mesh& mesh,
                                                                SelectAwayFrom kind,
                                                                const Context& context) {
  const Context quiet = context.without_progress();
  Mesh welded = mesh;
  ARRIS_TRY(weld(welded, {}, quiet));
  if (kind == SelectAwayFrom::sharp && !welded.find_attribute(attributes::kSharp)) {
    ARRIS_TRY(mark_sharp(welded,
                         {.from = welded.find_attribute(attributes::kNormal) ? SharpFrom::normals
                                                                             : SharpFrom::angle},
                         quiet));
  }
  const RawMesh raw = welded.raw();
  const MateTable mates(welded, MateTable::Scope::borders);
  const auto sharp = welded.raw_values(attributes::kSharp);
  std::vector<SegmentSearch::Ends> edges;
  for (const EdgeIndex e : raw.edges()) {
    if (kind == SelectAwayFrom::sharp ? sharp[e] : mates.is_open(e)) {
      edges.push_back({raw.position(half_edge_of(e, 0)), raw.position(half_edge_of(e, 1))});
    }
  }
  return edges;
}

}  // namespace arris::detail
