#include <arris/mates.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {
namespace {

/// Calls `visitor` with each half-edge from one point to the other.
template <class Visitor>
void for_each_between(RawMesh raw, PointIndex from, PointIndex to, const Visitor& visitor) {
  // Most points are quiet, so only after many steps is it worth asking if the other end is quieter.
  constexpr int kQuiet = 32;
  const auto round_from = raw.outgoing(from);
  const auto round_to = raw.outgoing(to);
  auto a = round_from.begin();
  std::ranges::advance(a, kQuiet, round_from.end());
  for (auto b = round_to.begin(); a != round_from.end() && b != round_to.end(); ++b) {
    ++a;
  }
  const bool forward = a == round_from.end();
  for (const HalfEdgeIndex h : forward ? round_from : round_to) {
    if (raw.point(twin(h)) == (forward ? to : from)) {
      visitor(forward ? h : twin(h));
    }
  }
}

/// The side of `mate` that continues the surface across `h`, or null.
HalfEdgeIndex facing_side(RawMesh raw, HalfEdgeIndex h, EdgeIndex mate) {
  const HalfEdgeIndex side =
      half_edge_of(mate, raw.point(half_edge_of(mate)) == raw.point(h) ? 1 : 0);
  return raw.is_border(twin(side)) ? side : HalfEdgeIndex{};
}

/// Marks each point from which two edges may lead to one later point. At most points, no two such
/// neighbours even share the low bits of their numbers.
void suspect_all(const detail::MeshData& data, std::span<std::uint8_t> is_suspect) {
  constexpr std::uint32_t kEdgesAhead = 64;
  Array<std::uint64_t> seen(is_suspect.size(), 0);
  for (std::uint32_t e = 0, end = data.edges.slots(); e < end; ++e) {
    const HalfEdgeIndex soon = half_edge_of({std::min(e + kEdgesAhead, end - 1)});
    ARRIS_PREFETCH(&seen[std::min<std::size_t>(
        std::min(data.origin[soon].value, data.origin[twin(soon)].value), seen.size() - 1)]);
    if (data.edges.generation(e) != 0) {
      const std::uint32_t a = data.point(data.origin[half_edge_of({e}, 0)]).value;
      const std::uint32_t b = data.point(data.origin[half_edge_of({e}, 1)]).value;
      const std::uint32_t low = std::min(a, b);
      const std::uint64_t bit = std::uint64_t{1} << ((a ^ b ^ low) % 64);
      if ((std::exchange(seen[low], seen[low] | bit) & bit) != 0) [[unlikely]] {
        is_suspect[low] = 1;
      }
    }
  }
}

/// Whether another edge leads to its end. A busy point is not searched, and one may.
bool may_have_mate(RawMesh raw, HalfEdgeIndex h) {
  const PointIndex end = raw.point(twin(h));
  int steps = 0;
  for (HalfEdgeIndex other = raw.next(twin(h)); other != h; other = raw.next(twin(other))) {
    if (++steps > 16 || raw.point(twin(other)) == end) {
      return true;
    }
  }
  return raw.sibling(raw.origin(h)) != raw.origin(h);
}

}  // namespace

void find_half_edges(RawMesh raw, PointIndex from, PointIndex to,
                     std::vector<HalfEdgeIndex>& found) {
  for_each_between(raw, from, to, [&](HalfEdgeIndex h) { found.push_back(h); });
}

HalfEdgeIndex find_half_edge(RawMesh raw, PointIndex from, PointIndex to) {
  HalfEdgeIndex found;
  for_each_between(raw, from, to,
                   [&](HalfEdgeIndex h) { found = !found || raw.is_border(found) ? h : found; });
  return found;
}

HalfEdge find_half_edge(const Mesh& mesh, Point from, Point to) {
  return mesh.handle(find_half_edge(mesh.raw(), mesh.index(from), mesh.index(to)));
}

std::vector<Edge> mates(const Mesh& mesh, Edge edge) {
  const RawMesh raw = mesh.raw();
  const HalfEdgeIndex own = half_edge_of(mesh.index(edge));
  std::vector<Edge> found;
  for_each_between(raw, raw.point(own), raw.point(twin(own)), [&](HalfEdgeIndex h) {
    if (h != own) {
      found.push_back(mesh.handle(edge_of(h)));
    }
  });
  return found;
}

bool is_open(const Mesh& mesh, Edge edge) {
  return mesh.is_border(edge) && mates(mesh, edge).empty();
}

bool is_cut(const Mesh& mesh, Edge edge) {
  return mesh.is_border(edge) && !mates(mesh, edge).empty();
}

HalfEdgeIndex across(RawMesh raw, HalfEdgeIndex h) {
  if (!raw.is_border(edge_of(h))) {
    return twin(h);
  }
  if (raw.is_border(h)) {
    return {};
  }
  int others = 0;
  EdgeIndex mate;
  for_each_between(raw, raw.point(h), raw.point(twin(h)), [&](HalfEdgeIndex other) {
    if (other != h) {
      ++others;
      mate = edge_of(other);
    }
  });
  return others == 1 ? facing_side(raw, h, mate) : HalfEdgeIndex{};
}

HalfEdge across(const Mesh& mesh, HalfEdge h) {
  return mesh.handle(across(mesh.raw(), mesh.index(h)));
}

MateTable::MateTable(const Mesh& mesh, Scope scope) : raw_(mesh.raw()) {
  IndexedArray<PointIndex, std::uint8_t> is_suspect(raw_.point_slots(), 0);
  if (scope == Scope::all) {
    suspect_all(detail::Surgeon::read(mesh), is_suspect);
  }
  for (const HalfEdgeIndex h :
       scope == Scope::all ? std::vector<HalfEdgeIndex>{} : raw_.borders()) {
    if (may_have_mate(raw_, h)) {
      is_suspect[std::min(raw_.point(h), raw_.point(twin(h)))] = 1;
    }
  }
  IndexedArray<PointIndex, HalfEdgeIndex> last_into;
  for (PointIndex p{0}; p.value < is_suspect.size(); ++p.value) {
    if (is_suspect[p] == 0) [[likely]] {
      continue;
    }
    if (last_into.empty()) {
      last_into.assign(raw_.point_slots(), {});
    }
    for (const HalfEdgeIndex h : raw_.outgoing(p)) {
      const PointIndex q = raw_.point(twin(h));
      if (q < p) {
        continue;
      }
      const HalfEdgeIndex earlier = std::exchange(last_into[q], h);
      if (!earlier || raw_.point(earlier) != p) {
        continue;
      }
      if (next_.empty()) {
        next_.resize(raw_.edge_slots());
        for (std::uint32_t e = 0; EdgeIndex & next : next_) {
          next = {e++};
        }
      }
      std::swap(next_[edge_of(earlier)], next_[edge_of(h)]);
    }
  }
}

HalfEdgeIndex MateTable::across_cut(HalfEdgeIndex h) const {
  const EdgeIndex mate = next(edge_of(h));
  return mate != edge_of(h) && next(mate) == edge_of(h) ? facing_side(raw_, h, mate)
                                                        : HalfEdgeIndex{};
}

}  // namespace arris
