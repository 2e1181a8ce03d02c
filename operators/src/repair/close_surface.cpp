#include "repair/close_surface.h"

#include <absl/container/flat_hash_set.h>
#include <arris/edit.h>
#include <arris/equal_positions.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/new_faces.h>
#include <arris/operators/orient.h>
#include <arris/operators/split_sheets.h>
#include <arris/operators/stitch.h>
#include <arris/operators/weld.h>
#include <arris/region_edit.h>
#include <arris/solid_faults.h>

#include <algorithm>
#include <map>

#include "repair/rims.h"
#include "solid/operands.h"

namespace arris::detail {
namespace {

/// The corners whose sides nothing cancels, each under the first point at its side's head.
using Unmatched = std::multimap<PointIndex, std::pair<PointIndex, CornerIndex>>;

absl::StatusOr<Unmatched> find_unmatched(const Mesh& mesh, const Context& context) {
  ARRIS_ASSIGN(solid::Operands operands, solid::Operands::of({&mesh}, context));
  solid::Soup soup = operands.soup();
  Unmatched unmatched;
  for (const std::uint32_t side : solid::mark_open_parts(soup, solid::rings_of_sides(soup))) {
    unmatched.insert(
        {{soup.head(side)},
         {{soup.tail(side)}, operands.sources[soup.origins[side / 3].source].corners[side % 3]}});
  }
  return unmatched;
}

/// Spans what is left by any triangles, branches or not; the winding numbers then sort them out.
/// Returns how many loops there were.
absl::StatusOr<std::size_t> span_unmatched(Mesh& mesh, Unmatched unmatched) {
  std::map<PointIndex, CornerIndex> model_at;
  std::vector<Rim> rims;
  while (!unmatched.empty()) {
    std::vector<PointIndex> path = {unmatched.begin()->first};
    for (auto side = unmatched.begin(); side != unmatched.end();
         side = unmatched.find(path.back())) {
      path.push_back(side->second.first);
      model_at.insert(side->second);
      unmatched.erase(side);
    }
    add_loops(path, rims);
  }
  const Mesh before = mesh;
  const AttributeTransfer corners(mesh.attributes<Corner>(), before.attributes<Corner>());
  std::vector<Face> added;
  for (const Rim& rim : rims) {
    std::vector<Vec3> outline(rim.size());
    std::ranges::transform(rim, outline.begin(),
                           [&](PointIndex p) { return mesh.raw().position(p); });
    std::vector<CornerTriple> triangles;
    triangulate_polygon(outline, triangles);
    const CornerIndex model = model_at.at(rim[0]);
    for (const auto [a, b, c] : triangles) {
      ARRIS_ASSIGN(const Face face,
                   add_face(mesh, {mesh.handle(rim[a]), mesh.handle(rim[b]), mesh.handle(rim[c])}));
      mesh.attributes<Face>().copy(face.index().value, before.raw().face(model).value);
      for (const CornerIndex corner : mesh.raw().corners(face.index())) {
        corners.copy(corner.value, model.value);
      }
      added.push_back(face);
    }
  }
  shade_new_faces(mesh, added);
  return rims.size();
}

/// Takes these counts of a step's report. Its warnings are of what later steps mend.
template <class StepReport>
absl::Status take_counts(const absl::StatusOr<StepReport>& step,
                         std::initializer_list<std::string_view> names, Report& report) {
  ARRIS_TRY(step);
  for (const std::string_view name : names) {
    report.add(name, step->count(name));
  }
  return absl::OkStatus();
}

absl::Status patch_holes(Mesh& mesh, Report& report, const Context& context) {
  ARRIS_TRY(take_counts(weld(mesh, {}, context), {"points_merged"}, report));
  report.add("faces_repeated", drop_repeated_faces(mesh, false));
  ARRIS_TRY(take_counts(stitch(mesh, {}, context), {"points_merged", "edges_split"}, report));
  ARRIS_TRY(take_counts(orient(mesh, {}, context), {"faces_flipped"}, report));
  ARRIS_TRY(take_counts(fill_holes(mesh, {}, context), {"holes_filled"}, report));
  ARRIS_ASSIGN(Unmatched unmatched, find_unmatched(mesh, context));
  if (!unmatched.empty()) {
    ARRIS_TRY(split_sheets(mesh, {}, context));
    ARRIS_TRY(take_counts(orient(mesh, {}, context), {"faces_flipped"}, report));
    ARRIS_TRY(take_counts(fill_holes(mesh, {}, context), {"holes_filled"}, report));
    ARRIS_ASSIGN(unmatched, find_unmatched(mesh, context));
  }
  if (!unmatched.empty()) {
    ARRIS_ASSIGN(const std::size_t loops, span_unmatched(mesh, std::move(unmatched)));
    report.add("holes_filled", loops);
    report.warn(
        "some borders were beyond patching, as the surface has one side there; they are closed by "
        "winding number");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status join_equal_points(Mesh& mesh, Report& report, const Context& context) {
  remove_unused_points(mesh);
  const std::vector<PointIndex> points = snapshot(mesh.raw().points());
  Array<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(),
                         [&](PointIndex p) { return mesh.raw().position(p); });
  const Array<std::uint32_t> first = first_equal_positions(std::span<const Vec3>(positions));
  std::vector<PointIndex> into(mesh.raw().point_slots());
  std::size_t merged = 0;
  for (std::size_t n = 0; n < points.size(); ++n) {
    into[points[n].value] = points[first[n]];
    merged += first[n] == n ? 0 : 1;
  }
  report.add("points_merged", merged);
  return merged == 0 ? absl::OkStatus() : merge_points(mesh, into, context).status();
}

std::size_t drop_repeated_faces(Mesh& mesh, bool backs_too) {
  absl::flat_hash_set<std::vector<std::uint32_t>> seen;
  const std::size_t before = mesh.face_count();
  for (const Face face : snapshot(mesh.faces())) {
    std::vector<std::uint32_t> points;
    for (const PointIndex point : mesh.raw().points(face.index())) {
      points.push_back(point.value);
    }
    std::ranges::rotate(points, std::ranges::min_element(points));
    if (backs_too && points.back() < points[1]) {
      std::reverse(points.begin() + 1, points.end());
    }
    if (!seen.insert(std::move(points)).second) {
      remove_face(mesh, face);
    }
  }
  return before - mesh.face_count();
}

absl::Status close_surface(Mesh& mesh, Report& report, const Context& context) {
  const Context quiet = context.without_progress();
  ARRIS_ASSIGN(const Unmatched unmatched, find_unmatched(mesh, quiet));
  if (!unmatched.empty()) {
    ARRIS_TRY(patch_holes(mesh, report, quiet));
  }
  ARRIS_TRY(context.checkpoint(0.9));
  const std::vector<FaceIndex> inverted = inside_out_parts(mesh);
  if (inverted.empty()) {
    return absl::OkStatus();
  }
  ARRIS_TRY(take_counts(orient(mesh, {}, quiet), {"faces_flipped"}, report));
  ARRIS_ASSIGN(Unmatched left, find_unmatched(mesh, quiet));
  return left.empty() ? absl::OkStatus() : span_unmatched(mesh, std::move(left)).status();
}

}  // namespace arris::detail
