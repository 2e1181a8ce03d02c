// Between a mesh and the unchecked links that CGAL edits.

#include <arris/buffers.h>
#include <arris/detail/draft.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/remap.h>
#include <arris/resample.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris::detail {
namespace {

absl::Status require(bool holds, Element kind, std::uint32_t slot, const char* otherwise) {
  return holds ? absl::OkStatus()
               : absl::FailedPreconditionError("the draft's " + to_string(kind, slot) + ' ' +
                                               otherwise);
}

bool is_live(const std::vector<bool>& removed, std::uint32_t slot) {
  return slot < removed.size() && !removed[slot];
}

/// Once this passes, every loop closes.
absl::Status check_links(const Draft& draft) {
  const auto has = [&](HalfEdgeIndex h) { return is_live(draft.removed_edges, edge_of(h).value); };
  for (HalfEdgeIndex h{0}; h.value < draft.sides.size(); ++h.value) {
    if (!has(h)) {
      continue;
    }
    const auto side_must = [&](bool holds, const char* otherwise) {
      return require(holds, Element::half_edge, h.value, otherwise);
    };
    const Draft::Side& side = draft.read(h);
    ARRIS_TRY(side_must(is_live(draft.removed_vertices, side.target.value), "has no target"));
    ARRIS_TRY(side_must(!side.face || is_live(draft.removed_faces, side.face.value),
                        "belongs to a face that is gone"));
    ARRIS_TRY(side_must(has(side.next) && draft.read(side.next).prev == h,
                        "has no next half-edge of its own"));
    ARRIS_TRY(side_must(draft.read(twin(side.next)).target == side.target,
                        "does not reach the vertex that its next leaves"));
    ARRIS_TRY(side_must(draft.read(side.next).face == side.face, "has another face than its next"));
  }
  for (std::uint32_t f = 0; f < draft.round_face.size(); ++f) {
    const HalfEdgeIndex h = draft.round_face[f];
    ARRIS_TRY(require(draft.removed_faces[f] || (has(h) && draft.read(h).face.value == f),
                      Element::face, f, "has no half-edge"));
  }
  return absl::OkStatus();
}

absl::Status check_cuts(const Draft& draft) {
  const RawMesh old = draft.original.raw();
  for (const HalfEdgeIndex h : old.half_edges()) {
    const std::uint32_t e = edge_of(h).value;
    ARRIS_TRY(require(
        !draft.cut_edges[e] || (!draft.removed_edges[e] && draft.read(h).target == old.target(h)),
        Element::edge, e, "was cut, so changing it would crack the surface"));
  }
  return absl::OkStatus();
}

/// For each live vertex, the first live one on the same point.
absl::StatusOr<std::vector<std::uint32_t>> first_on_point(const Draft& draft,
                                                          std::span<const Vec3> positions) {
  const RawMesh old = draft.original.raw();
  std::vector<std::uint32_t> first(positions.size());
  std::vector<std::uint32_t> of_point(old.point_slots(), VertexIndex::kNull);
  for (std::uint32_t v = 0; v < positions.size(); ++v) {
    if (draft.removed_vertices[v]) {
      continue;
    }
    first[v] = v;
    if (v < old.vertex_slots()) {
      std::uint32_t& earliest = of_point[old.point(VertexIndex{v}).value];
      first[v] = earliest = std::min(earliest, v);
    }
    ARRIS_TRY(require(is_finite(positions[v]), Element::vertex, v, "is not at a finite position"));
    ARRIS_TRY(require(positions[v] == positions[first[v]], Element::vertex, v,
                      "has left the others on its point, which would crack the surface"));
  }
  return first;
}

absl::StatusOr<Mesh> build(const Draft& draft, std::span<const Vec3> positions,
                           const std::vector<std::uint32_t>& first) {
  std::vector<Vec3> points;
  std::vector<std::uint32_t> point_of(positions.size());
  for (std::uint32_t v = 0; v < positions.size(); ++v) {
    if (!draft.removed_vertices[v] && first[v] == v) {
      point_of[v] = static_cast<std::uint32_t>(points.size());
      points.push_back(positions[v]);
    }
  }
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint32_t> slots;
  std::vector<bool> reached(draft.sides.size());
  for (std::uint32_t f = 0; f < draft.round_face.size(); ++f) {
    if (draft.removed_faces[f]) {
      continue;
    }
    slots.push_back(f);
    sizes.push_back(0);
    for (HalfEdgeIndex h = draft.round_face[f]; !reached[h.value]; h = draft.read(h).next) {
      reached[h.value] = true;
      indices.push_back(point_of[first[draft.read(twin(h)).target.value]]);
      ++sizes.back();
    }
    ARRIS_TRY(require(sizes.back() >= 3, Element::face, f, "has fewer than three corners"));
  }
  for (std::uint32_t h = 0; h < draft.sides.size(); ++h) {
    const FaceIndex face = draft.sides[h].face;
    ARRIS_TRY(require(draft.removed_edges[h / 2] || !face || reached[h], Element::face, face.value,
                      "has more than one loop"));
  }
  BufferMap map;
  ARRIS_ASSIGN(Mesh mesh, from_buffers({.positions = points,
                                        .indices = indices,
                                        .face_sizes = sizes,
                                        .points_only = sizes.empty()},
                                       &map));
  for (std::size_t i = 0; i < slots.size(); ++i) {
    ARRIS_TRY(require(static_cast<bool>(map.faces[i]), Element::face, slots[i],
                      "has fewer than three distinct points"));
  }
  return mesh;
}

void add_unused_points(Mesh& to, const Mesh& from) {
  const AttributeTransfer values(to.attributes<Point>(), from.attributes<Point>());
  for (const Point p : from.points()) {
    if (!from.vertex(p)) {
      values.copy(add_point(to, from.position(p)).index().value, p.index().value);
    }
  }
}

}  // namespace

void Draft::load(Mesh& from) {
  *this = {};
  mesh = &from;
  revision = Surgeon::read(from).revision;
  original = from;
  std::vector<PointIndex> themselves(from.raw().point_slots());
  for (const PointIndex p : from.raw().points()) {
    themselves[p.value] = p;
  }
  const bool has_cuts = !MateTable(from, MateTable::Scope::borders).empty();
  if (has_cuts) {
    merge_points(original, themselves).IgnoreError();  // Every point is its own target.
  }
  compact(original);

  const RawMesh raw = original.raw();
  const std::vector<Point> in_order = snapshot(from.points());
  for (const VertexIndex v : raw.vertices()) {
    points.push_back(in_order[raw.point(v).value]);
    into_vertex.push_back(twin(raw.half_edge(v)));
  }
  for (const FaceIndex f : raw.faces()) {
    round_face.push_back(raw.half_edge(f));
  }
  sides.resize(raw.half_edge_slots());
  for (const HalfEdgeIndex h : raw.half_edges()) {
    sides[h.value].next = raw.next(h);
    sides[h.value].target = raw.target(h);
    sides[h.value].face = raw.face(h);
    sides[raw.next(h).value].prev = h;
  }
  const MateTable mates(original, MateTable::Scope::borders);
  for (const EdgeIndex e : raw.edges()) {
    cut_edges.push_back(mates.next(e) != e);
  }
  removed_vertices.resize(raw.vertex_slots());
  removed_edges.resize(raw.edge_slots());
  removed_faces.resize(raw.face_slots());
}

absl::Status Draft::store(std::span<const Vec3> positions, const Mesh& values) {
  if (Surgeon::read(*mesh).revision != revision) {
    return absl::FailedPreconditionError("the mesh was edited after the draft was made");
  }
  ARRIS_ASSIGN(const std::vector<std::uint32_t> first, first_on_point(*this, positions));
  if (!is_relinked && &values == &original) {
    for (std::size_t v = 0; v < points.size(); ++v) {
      mesh->position(points[v]) = positions[v];
    }
    return absl::OkStatus();
  }
  ARRIS_TRY(check_links(*this));
  ARRIS_TRY(check_cuts(*this));
  ARRIS_ASSIGN(Mesh result, build(*this, positions, first));
  ARRIS_TRY(resample_attributes(result, values));
  add_unused_points(result, values);
  *mesh = std::move(result);
  return absl::OkStatus();
}

}  // namespace arris::detail
