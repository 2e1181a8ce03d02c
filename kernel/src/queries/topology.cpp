// The measures that look at connectivity.

#include <arris/mates.h>
#include <arris/measure.h>

#include <algorithm>

namespace arris {
namespace {

std::vector<Point> find_pinched(const Mesh& mesh, const MateTable& mates) {
  const RawMesh raw = mesh.raw();
  std::vector<Point> pinched;
  std::vector<bool> reached(raw.vertex_slots());
  std::vector<bool> crossed(raw.half_edge_slots());
  std::vector<VertexIndex> pending;
  for (const PointIndex p : raw.points()) {
    const VertexIndex first = raw.vertex(p);
    if (!first || raw.sibling(first) == first) {
      continue;
    }
    // Spread from one of the point's vertices to the others, across mates.
    reached[first.value] = true;
    for (pending.assign(1, first); !pending.empty();) {
      const VertexIndex v = pending.back();
      pending.pop_back();
      for (HalfEdgeIndex h : raw.outgoing(v)) {
        while (!crossed[h.value]) {
          crossed[h.value] = true;
          h = half_edge_of(mates.next(edge_of(h)));
          h = raw.point(h) == p ? h : twin(h);
          if (!reached[raw.origin(h).value]) {
            reached[raw.origin(h).value] = true;
            pending.push_back(raw.origin(h));
          }
        }
      }
    }
    if (!std::ranges::all_of(raw.vertices(p),
                             [&](VertexIndex v) -> bool { return reached[v.value]; })) {
      pinched.push_back(mesh.handle(p));
    }
  }
  return pinched;
}

/// The open border that follows one, going round its end point across cuts. Null at a branch.
HalfEdgeIndex next_open(RawMesh raw, const MateTable& mates, HalfEdgeIndex border) {
  HalfEdgeIndex next = raw.next(border);
  while (next && !mates.is_open(edge_of(next))) {
    const HalfEdgeIndex other_side = mates.across(twin(next));
    next = other_side ? raw.next(twin(other_side)) : other_side;
  }
  return next;
}

}  // namespace

Topology topology(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh);
  Topology result;
  result.faces = mesh.face_count();
  result.points = std::ranges::count_if(
      raw.points(), [&](PointIndex p) { return static_cast<bool>(raw.vertex(p)); });
  result.pinched_points = find_pinched(mesh, mates).size();

  std::size_t corners = 0;
  std::vector<bool> counted(raw.edge_slots());
  for (const EdgeIndex first : raw.edges()) {
    if (counted[first.value]) {
      continue;
    }
    const HalfEdgeIndex along = half_edge_of(first);
    std::size_t faces = 0;
    std::size_t forward = 0;
    for (EdgeIndex e = first; !counted[e.value]; e = mates.next(e)) {
      counted[e.value] = true;
      for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
        faces += raw.is_border(h) ? 0 : 1;
        forward += !raw.is_border(h) && raw.point(h) == raw.point(along) ? 1 : 0;
      }
    }
    corners += faces;
    ++result.edges;
    result.non_manifold_edges += faces > 2 ? 1 : 0;
    result.misoriented_edges += faces == 2 && forward != 1 ? 1 : 0;
    if (faces == 1) {
      ++result.open_edges;
      result.open_length += length(raw.position(along) - raw.position(twin(along)));
    }
  }
  result.triangles = corners - (2 * result.faces);
  return result;
}

std::vector<Point> pinched_points(const Mesh& mesh) { return find_pinched(mesh, MateTable(mesh)); }

bool is_closed(const Mesh& mesh) {
  const MateTable mates(mesh, MateTable::Scope::borders);
  return std::ranges::none_of(mesh.raw().edges(), [&](EdgeIndex e) { return mates.is_open(e); });
}

std::vector<std::vector<HalfEdge>> open_borders(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh, MateTable::Scope::borders);
  std::vector<HalfEdgeIndex> starts;
  std::vector<bool> follows(raw.half_edge_slots());
  for (const HalfEdgeIndex h : raw.half_edges()) {
    if (raw.is_border(h) && mates.is_open(edge_of(h))) {
      starts.push_back(h);
      if (const HalfEdgeIndex next = next_open(raw, mates, h)) {
        follows[next.value] = true;
      }
    }
  }
  // A run that does not close must be entered at its beginning.
  std::ranges::sort(starts, {}, [&](HalfEdgeIndex h) {
    return std::pair<bool, std::uint32_t>(follows[h.value], h.value);
  });
  std::vector<std::vector<HalfEdge>> runs;
  std::vector<bool> taken(raw.half_edge_slots());
  for (const HalfEdgeIndex start : starts) {
    if (!taken[start.value]) {
      runs.emplace_back();
    }
    for (HalfEdgeIndex h = start; h && !taken[h.value]; h = next_open(raw, mates, h)) {
      taken[h.value] = true;
      runs.back().push_back(mesh.handle(h));
    }
  }
  return runs;
}

}  // namespace arris
