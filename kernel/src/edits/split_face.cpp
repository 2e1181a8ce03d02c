// Dividing one face into several.

#include <absl/container/inlined_vector.h>
#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/polygon.h>
#include <arris/raw_edit.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::Surgeon;
using Sides = absl::InlinedVector<HalfEdgeIndex, 8>;

Sides sides_of(RawMesh raw, FaceIndex face) {
  return {raw.corners(face).begin(), raw.corners(face).end()};
}

/// Whether a face has a third point between two of its corners.
bool passes_third_point(RawMesh raw, CornerIndex from, CornerIndex to) {
  for (CornerIndex c = raw.next(from); c != to; c = raw.next(c)) {
    if (raw.point(c) != raw.point(from) && raw.point(c) != raw.point(to)) {
      return true;
    }
  }
  return false;
}

/// For a face that visits a point twice, where a diagonal could not join it to itself.
void replace_by_triangles(Surgeon& surgeon, FaceIndex face, const Sides& sides,
                          const std::vector<CornerTriple>& triangles) {
  const RawMesh raw = surgeon.raw;
  std::vector<FaceIndex> added;
  for (const CornerTriple& triangle : triangles) {
    const std::array points = {raw.point(sides[triangle[0]]), raw.point(sides[triangle[1]]),
                               raw.point(sides[triangle[2]])};
    added.push_back(surgeon.add_loose_face(points));
    surgeon.table(Element::face).copy(added.back().value, face.value);
    for (std::size_t i = 0; const HalfEdgeIndex h : raw.corners(added.back())) {
      const HalfEdgeIndex source = sides[triangle[i]];
      surgeon.table(Element::corner).copy(h.value, source.value);
      surgeon.table(Element::vertex).copy(raw.origin(h).value, raw.origin(source).value);
      if (raw.point(twin(source)) == points[++i % 3]) {
        surgeon.table(Element::half_edge).copy(h.value, source.value);
        surgeon.table(Element::edge).copy(edge_of(h).value, edge_of(source).value);
      }
    }
  }
  surgeon.remove_face(face);
  for (const FaceIndex triangle : added) {
    surgeon.sew_round(triangle);
  }
}

}  // namespace

absl::StatusOr<HalfEdge> split_face(Mesh& mesh, Corner from, Corner to) {
  const RawMesh raw = mesh.raw();
  const CornerIndex a = mesh.index(from);
  const CornerIndex b = mesh.index(to);
  if (raw.face(a) != raw.face(b)) {
    return absl::InvalidArgumentError("cannot split a face between corners of different faces");
  }
  if (raw.point(a) == raw.point(b) || !passes_third_point(raw, a, b) ||
      !passes_third_point(raw, b, a)) {
    return absl::FailedPreconditionError("cannot split " + to_string(mesh.face(from)) +
                                         ": a part would have fewer than three distinct points");
  }
  return mesh.handle(Surgeon(mesh).insert_diagonal(raw.prev(a), raw.prev(b)));
}

HalfEdgeIndex raw_split_face(Mesh& mesh, HalfEdgeIndex into_from, HalfEdgeIndex into_to) {
  return Surgeon(mesh).insert_diagonal(into_from, into_to);
}

Point poke_face(Mesh& mesh, Face face) {
  const Vec3 center = face_center(mesh, face);
  Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  const RawMesh raw = surgeon.raw;
  const Sides sides = sides_of(raw, face.index());
  const PointIndex point = surgeon.new_point(center);
  const VertexIndex hub = surgeon.new_vertex(point);
  Sides spokes;
  for (const HalfEdgeIndex h : sides) {
    spokes.push_back(surgeon.new_edge(hub, raw.origin(h)));
  }
  data.vertex_half_edge[hub] = spokes.at(0);

  const auto blend_mean = [&](Element kind, std::uint32_t to, const auto& row_of) {
    absl::InlinedVector<WeightedRow, 8> sources;
    for (const HalfEdgeIndex h : sides) {
      sources.push_back({row_of(h).value, 1 / static_cast<double>(sides.size())});
    }
    surgeon.table(kind).blend(to, {sources.data(), sources.size()});
  };
  blend_mean(Element::point, point.value, [&](HalfEdgeIndex h) { return raw.point(h); });
  blend_mean(Element::vertex, hub.value, [&](HalfEdgeIndex h) { return raw.origin(h); });
  blend_mean(Element::corner, spokes.front().value, [](HalfEdgeIndex h) { return h; });

  for (std::size_t i = 0; i < sides.size(); ++i) {
    const std::size_t following = (i + 1) % sides.size();
    const HalfEdgeIndex inward = twin(spokes[following]);
    const FaceIndex triangle = i == 0 ? face.index() : surgeon.new_face();
    data.next[sides[i]] = inward;
    data.next[inward] = spokes[i];
    data.next[spokes[i]] = sides[i];
    data.face[sides[i]] = data.face[inward] = data.face[spokes[i]] = triangle;
    data.face_half_edge[triangle] = sides[i];
    surgeon.table(Element::face).copy(triangle.value, face.index().value);
    surgeon.table(Element::corner).copy(inward.value, sides[following].value);
    surgeon.table(Element::corner).copy(spokes[i].value, spokes.front().value);
  }
  return mesh.handle(point);
}

void extrude_face(Mesh& mesh, Face face, Vec3 offset) {
  const RawMesh raw = mesh.raw();
  const FaceIndex cap = mesh.index(face);
  const Sides sides = sides_of(raw, cap);
  Surgeon surgeon(mesh);
  detail::MeshData& data = surgeon.data;
  Sides risers;
  for (const HalfEdgeIndex h : sides) {
    const PointIndex point = surgeon.new_point(raw.position(h) + offset);
    const VertexIndex vertex = surgeon.new_vertex(point);
    surgeon.table(Element::point).copy(point.value, raw.point(h).value);
    surgeon.table(Element::vertex).copy(vertex.value, raw.origin(h).value);
    risers.push_back(surgeon.new_edge(raw.origin(h), vertex));
    data.vertex_half_edge[vertex] = twin(risers.back());
  }
  Sides rim;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    rim.push_back(
        surgeon.new_edge(raw.target(risers[i]), raw.target(risers[(i + 1) % sides.size()])));
  }
  data.face_half_edge[cap] = rim.at(0);

  AttributeTable& corners = surgeon.table(Element::corner);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const std::size_t following = (i + 1) % sides.size();
    const FaceIndex wall = surgeon.new_face();
    const std::array loop = {sides[i], risers[following], twin(rim[i]), twin(risers[i])};
    for (std::size_t k = 0; k < loop.size(); ++k) {
      data.next[loop[k]] = loop[(k + 1) % loop.size()];
      data.face[loop[k]] = wall;
    }
    data.face_half_edge[wall] = sides[i];
    data.next[rim[i]] = rim[following];
    data.face[rim[i]] = cap;
    surgeon.table(Element::face).copy(wall.value, cap.value);
    surgeon.table(Element::edge).copy(edge_of(rim[i]).value, edge_of(sides[i]).value);
    surgeon.table(Element::half_edge).copy(rim[i].value, sides[i].value);
    corners.copy(rim[i].value, sides[i].value);
    corners.copy(loop[1].value, sides[following].value);
    corners.copy(loop[2].value, sides[following].value);
    corners.copy(loop[3].value, sides[i].value);
  }
}

std::size_t triangulate_face(Mesh& mesh, Face face) {
  if (mesh.is_triangle(face)) {
    return 0;
  }
  Surgeon surgeon(mesh);
  const RawMesh raw = surgeon.raw;
  Sides sides = sides_of(raw, face.index());
  absl::InlinedVector<Vec3, 8> outline;
  for (const HalfEdgeIndex h : sides) {
    outline.push_back(raw.position(h));
  }
  std::vector<CornerTriple> triangles;
  triangles.reserve(sides.size() - 2);
  triangulate_polygon({outline.data(), outline.size()}, triangles);

  const std::size_t dropped = std::erase_if(triangles, [&](const CornerTriple& triangle) {
    const PointIndex a = raw.point(sides[triangle[0]]);
    const PointIndex b = raw.point(sides[triangle[1]]);
    const PointIndex c = raw.point(sides[triangle[2]]);
    return a == b || b == c || c == a;
  });
  if (dropped > 0) {
    replace_by_triangles(surgeon, face.index(), sides, triangles);
    return dropped;
  }
  Sides& arriving = sides;
  std::rotate(arriving.begin(), arriving.end() - 1, arriving.end());
  triangles.pop_back();
  for (const auto& [before, tip, after] : triangles) {
    arriving[after] = surgeon.insert_diagonal(arriving[before], arriving[after]);
  }
  return 0;
}

}  // namespace arris
