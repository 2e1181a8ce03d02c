#include <arris/mates.h>
#include <arris/nearest.h>
#include <arris/operators/dissolve.h>
#include <arris/region_edit.h>

#include <algorithm>

#include "model/join_flat_faces.h"
#include "model/linear_values.h"
#include "unwelded.h"

namespace arris {
namespace {

constexpr AttributeKey<Face, bool> kDissolving{"arris.dissolving", {Interpolation::copy}};

/// Whether a point is in the middle of a straight side of each of its faces, and adds nothing.
bool is_spare(const Mesh& mesh, PointIndex p, Angle angle) {
  const RawMesh raw = mesh.raw();
  const auto held = mesh.raw_values(attributes::kHeld);
  const auto outgoing = raw.outgoing(p);
  if (!raw.vertex(p) || (!held.empty() && held[p])) {
    return false;
  }
  const CornerIndex first = *raw.corners(p).begin();
  const std::array ends = {raw.point(twin(first)), raw.point(raw.prev(first))};
  const Vec3 at = raw.position(p);
  const auto reaches_an_end = [&](HalfEdgeIndex h) {
    return std::ranges::count(ends, raw.point(twin(h))) == 1 &&
           mesh.attributes<Edge>().equal(edge_of(h).value, edge_of(first).value);
  };
  return std::ranges::all_of(outgoing, reaches_an_end) && !find_half_edge(raw, ends[0], ends[1]) &&
         angle_between(raw.position(ends[0]) - at, at - raw.position(ends[1])) <= angle.radians() &&
         std::ranges::all_of(raw.corners(p), [&](CornerIndex c) {
           const CornerIndex before = raw.prev(c);
           const double t = nearest_share(at, raw.position(before), raw.position(raw.next(c)));
           return mesh.raw_values(kDissolving)[raw.face(c)] &&
                  raw.point(before) != raw.point(twin(c)) &&
                  detail::values_are_linear(mesh, c,
                                            std::array{WeightedRow{before.value, 1 - t},
                                                       WeightedRow{raw.next(c).value, t}});
         });
}

/// Removes spare points, but no two that are neighbours, and says whether there were any.
bool thin_sides(Mesh& mesh, Angle angle) {
  const RawMesh raw = mesh.raw();
  std::vector<bool> goes(raw.point_slots());
  std::vector<Point> points;
  std::vector<Face> faces;
  for (const Point point : mesh.points()) {
    const auto crowds = [&](CornerIndex c) {
      const CornerIndex second = raw.next(raw.next(c));
      return goes[raw.point(twin(c)).value] || goes[raw.point(raw.prev(c)).value] ||
             (goes[raw.point(second).value] && raw.next(raw.next(second)) == c);
    };
    if (is_spare(mesh, point.index(), angle) &&
        std::ranges::none_of(raw.corners(point.index()), crowds)) {
      goes[points.emplace_back(point).index().value] = true;
      std::ranges::copy(mesh.faces(point), std::back_inserter(faces));
    }
  }
  std::ranges::sort(faces);
  faces.erase(std::ranges::unique(faces).begin(), faces.end());
  std::vector<FaceOutline> outlines(faces.size());
  for (std::size_t n = 0; n < faces.size(); ++n) {
    for (const Corner corner : mesh.corners(faces[n])) {
      if (!goes[mesh.point(corner).index().value]) {
        outlines[n].points.push_back(mesh.point(outlines[n].like.emplace_back(corner)));
      }
    }
  }
  if (points.empty() || !replace_faces(mesh, faces, outlines).ok()) {
    return false;
  }
  std::ranges::for_each(points, [&](Point point) { remove_point(mesh, point); });
  return true;
}

}  // namespace

absl::StatusOr<Report> dissolve(Mesh& mesh, const DissolveOptions& options,
                                const Context& context) {
  if (!(options.angle.degrees() >= 0 && options.angle.degrees() <= 90)) {
    return absl::InvalidArgumentError("the angle must be from 0 to 90 degrees");
  }
  ARRIS_TRY(context.checkpoint(0));
  Report report = warn_if_unwelded(mesh);
  const std::size_t face_count = mesh.face_count();
  const std::size_t point_count = mesh.point_count();
  const std::vector<Face> faces = selection_or_all(options.selection).whole_faces(mesh);
  const auto is_selected = mesh.add_attribute(kDissolving);
  std::ranges::for_each(faces, [&](Face face) { mesh.value(is_selected, face) = true; });

  join_flat_faces(mesh, faces, options.angle);
  while (thin_sides(mesh, options.angle)) {
  }

  mesh.remove_attribute(is_selected);
  report.add("faces_removed", face_count - mesh.face_count());
  report.add("points_removed", point_count - mesh.point_count());
  return report;
}

}  // namespace arris
