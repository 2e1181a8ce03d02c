#include "strict_faults.h"

#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/segment_search.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <iterator>
#include <map>

namespace arris::testing {
namespace {

constexpr AttributeKey<Edge, float> kEdgeProbe{"conformance_edge_probe", {Interpolation::copy}};

SegmentSearch::Ends ends_of(const Mesh& mesh, HalfEdge h) {
  return {mesh.position(mesh.origin(h)), mesh.position(mesh.target(h))};
}

Fault edge_fault(Check check, const Mesh& mesh, Edge edge, const std::string& text) {
  const auto [a, b] = ends_of(mesh, mesh.half_edge(edge));
  return {check, to_string(edge) + " at " + ::testing::PrintToString((a + b) / 2) + ' ' + text,
          (a + b) / 2};
}

/// The first face that has an area, and none in UV space.
Face first_unmapped(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  const double least = 1e-6 * squared_length(bounds(mesh).size());
  FaceTriangles triangles(raw);
  for (const Face face : mesh.faces()) {
    double uv_area = 0;
    for (const auto [a, b, c] :
         uvs.empty() ? std::span<const FaceTriangles::Corners>() : triangles.of(face.index())) {
      const Vec2f s = uvs[b] - uvs[a];
      const Vec2f t = uvs[c] - uvs[a];
      uv_area += std::abs((double{s.x} * t.y) - (double{s.y} * t.x));
    }
    if (face_area(mesh, face) > least && uv_area < 1e-5 * face_area(mesh, face)) {
      return face;
    }
  }
  return {};
}

/// An edge is still there if its points are, or if it lies along an old one and the shape has
/// stayed.
std::optional<Fault> find_lost_edge_values(const Mesh& before, const Mesh& after, Change declared) {
  std::vector<SegmentSearch::Ends> segments;
  std::ranges::transform(before.edges(), std::back_inserter(segments),
                         [&](Edge edge) { return ends_of(before, before.half_edge(edge)); });
  const SegmentSearch old(std::move(segments));
  const double slack = 1e-9 * bounds(before).diagonal();
  const auto was_there = [&](HalfEdge h) {
    const Point a = after.point(after.origin(h));
    const Point b = after.point(after.target(h));
    std::vector<std::size_t> along_both;
    std::ranges::set_intersection(old.within(after.position(a), slack),
                                  old.within(after.position(b), slack),
                                  std::back_inserter(along_both));
    return before.contains(a) && before.contains(b)
               ? bool{find_half_edge(before, a, b)}
               : !along_both.empty() && !has(declared, Change::positions);
  };
  const auto probes = after.raw_values(kEdgeProbe);
  const auto flags = after.raw_values(attributes::kSharp);
  const bool keeps_flags = !has(declared, Change::attributes);
  const auto has_values = [&](Edge edge) {
    return !probes.empty() && probes[edge.index()] == 1 &&
           (!keeps_flags || (!flags.empty() && flags[edge.index()]));
  };
  // Where everything has moved, some edge at least is an old one.
  const bool lost_all = std::ranges::none_of(after.edges(), has_values);
  for (const Edge edge : after.edges()) {
    if (!has_values(edge) && (lost_all || was_there(after.half_edge(edge))) &&
        std::ranges::none_of(mates(after, edge), has_values)) {
      return edge_fault(Check::edge_values, after, edge,
                        "has lost its sharp flag or its other values; replace_faces keeps them, "
                        "and remove_face does not");
    }
  }
  return std::nullopt;
}

/// The first border that runs against just one other, by its points or by their positions.
Edge first_unsewn(const Mesh& mesh) {
  using Place = std::array<double, 6>;
  const auto place_of = [&](HalfEdge h) {
    const auto [a, b] = ends_of(mesh, h);
    return Place{a.x, a.y, a.z, b.x, b.y, b.z};
  };
  // The two sides of a double-sided sheet are sheets of their own.
  const auto is_back_to_back = [&](HalfEdge a, HalfEdge b) {
    return dot(face_normal(mesh, mesh.face(a)), face_normal(mesh, mesh.face(b))) < -0.999;
  };
  std::map<Place, HalfEdge> open_sides;
  for (const Edge edge : mesh.edges()) {
    const HalfEdge h = mesh.half_edge(edge);
    if (is_open(mesh, edge)) {
      if (const auto other = open_sides.find(place_of(mesh.twin(h)));
          other != open_sides.end() && !is_back_to_back(h, other->second)) {
        return edge;
      }
      open_sides.emplace(place_of(h), h);
    } else if (const HalfEdge other = across(mesh, h); other && other != mesh.twin(h) &&
                                                       mesh.face(other) != mesh.face(h) &&
                                                       !is_back_to_back(h, other)) {
      return edge;
    }
  }
  return {};
}

}  // namespace

bool has_only_convex_faces(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  return std::ranges::all_of(raw.corners(), [&](CornerIndex c) {
    const Vec3 at = raw.position(raw.next(c));
    return dot(cross(at - raw.position(c), raw.position(twin(raw.next(c))) - at),
               vector_area(raw, raw.face(c))) > 0;
  });
}

Mesh mapped_and_marked(Mesh mesh, bool marks_edges) {
  if (first_unmapped(mesh)) {
    // From a direction that no fixture's face is edge-on to.
    const auto uv = mesh.add_attribute(attributes::kUv);
    for (const Corner corner : mesh.corners()) {
      const auto p = mesh.position(corner).as<Vec3f>();
      mesh.value(uv, corner) = {p.x + (0.2371F * p.z), p.y + (0.6173F * p.z)};
    }
  }
  for (const Edge edge : mesh.edges()) {
    if (marks_edges) {
      mesh.value(mesh.add_attribute(kEdgeProbe), edge) = 1;
      mesh.value(mesh.add_attribute(attributes::kSharp), edge) = true;
    }
  }
  return mesh;
}

std::vector<Fault> find_strict_faults(const Mesh& before, const Mesh& after, Change declared) {
  std::vector<Fault> faults;
  if (std::optional<Fault> fault = before.find_attribute(kEdgeProbe)
                                       ? find_lost_edge_values(before, after, declared)
                                       : std::nullopt) {
    faults.push_back(*std::move(fault));
  }
  // Without an edit of topology, points that come to coincide are no fault.
  if (const Edge edge = first_unsewn(after);
      edge && !has(declared, Change::cuts) && has(declared, Change::topology) &&
      !first_unsewn(before) &&
      std::ranges::none_of(before.edges(), [&](Edge old) { return is_cut(before, old); })) {
    faults.push_back(
        edge_fault(Check::sewn, after, edge,
                   "meets another border and is not sewn to it, but Change::cuts is not declared"));
  }
  // An operator that only sets UVs may project a face edge-on.
  if (const Face face = first_unmapped(after);
      face && (has(declared, Change::positions | Change::borders) || !has(declared, Change::uvs)) &&
      !first_unmapped(before)) {
    faults.push_back(
        {Check::uv_area,
         to_string(face) + " at " + ::testing::PrintToString(face_center(after, face)) +
             " has no area in UV space; move points with slide_points, or call map_new_faces",
         face_center(after, face)});
  }
  return faults;
}

}  // namespace arris::testing
