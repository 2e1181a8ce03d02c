#include <absl/container/flat_hash_map.h>
#include <arris/mates.h>
#include <arris/region_edit.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <iterator>

#include "edits/face_set.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

/// The corners of some faces, in the sectors round each point that must stay together.
class Sectors {
 public:
  Sectors(RawMesh raw, const detail::FaceSet& faces) : raw_(raw) {
    for (const FaceIndex face : faces.faces()) {
      std::ranges::copy(raw.corners(face), std::back_inserter(corners));
    }
    for (std::size_t n = 0; n < corners.size(); ++n) {
      numbers_.emplace(corners[n].value, n);
    }
    sets_ = boost::disjoint_sets_with_storage<>(corners.size());
    is_rim.resize(corners.size());
    std::vector<HalfEdgeIndex> forward;
    std::vector<HalfEdgeIndex> backward;
    const auto borders_between = [&](PointIndex from, PointIndex to,
                                     std::vector<HalfEdgeIndex>& found) {
      found.clear();
      find_half_edges(raw, from, to, found);
      std::erase_if(found, [&](HalfEdgeIndex h) {
        return !raw.is_border(twin(h)) || !numbers_.contains(h.value);
      });
      std::ranges::sort(found);
    };
    for (std::size_t n = 0; n < corners.size(); ++n) {
      const HalfEdgeIndex h = corners[n];
      HalfEdgeIndex other = numbers_.contains(twin(h).value) ? twin(h) : HalfEdgeIndex{};
      // Of the cut sides between two points, as many as can be paired lie inside.
      if (raw.is_border(twin(h))) {
        borders_between(raw.point(h), raw.point(twin(h)), forward);
        borders_between(raw.point(twin(h)), raw.point(h), backward);
        const bool is_paired =
            std::ranges::find(forward, h) - forward.begin() < std::ssize(backward);
        other = is_paired ? backward.front() : HalfEdgeIndex{};
      }
      is_rim[n] = !other;
      if (other) {
        sets_.union_set(n, numbers_.at(raw.next(other).value));
        sets_.union_set(numbers_.at(raw.next(h).value), numbers_.at(other.value));
      }
    }
  }

  /// A position in `corners` that the whole sector shares.
  [[nodiscard]] std::size_t sector(CornerIndex corner) {
    return sets_.find_set(numbers_.at(corner.value));
  }

  /// Per sector, whether it must leave its point behind: for a wall, or for other faces.
  [[nodiscard]] std::vector<bool> find_leavers() {
    std::vector<bool> leaves(corners.size());
    std::vector<std::ptrdiff_t> sizes(corners.size());
    for (std::size_t n = 0; n < corners.size(); ++n) {
      ++sizes[sector(corners[n])];
      if (is_rim[n]) {
        leaves[sector(corners[n])] = leaves[sector(raw_.next(corners[n]))] = true;
      }
    }
    for (std::size_t n = 0; n < corners.size(); ++n) {
      if (sizes[n] > 0 && !leaves[n]) {
        leaves[n] = std::ranges::distance(raw_.corners(raw_.point(corners[n]))) > sizes[n];
      }
    }
    return leaves;
  }

  std::vector<CornerIndex> corners;
  /// Whether the side that leaves each corner has none of the faces beyond it.
  std::vector<bool> is_rim;

 private:
  RawMesh raw_;
  absl::flat_hash_map<std::uint32_t, std::size_t> numbers_;
  boost::disjoint_sets_with_storage<> sets_;
};

struct RimSide {
  HalfEdgeIndex lifted;
  /// The side that it was sewn to, if any.
  HalfEdgeIndex outer;
  PointIndex from;
  PointIndex to;
};

/// Returns the wall's side along the lifted one, which it leaves unsewn.
HalfEdgeIndex add_wall(detail::Surgeon& surgeon, const RimSide& side) {
  const RawMesh raw = surgeon.raw;
  const HalfEdgeIndex h = side.lifted;
  const FaceIndex wall =
      surgeon.add_loose_face(std::array{side.from, side.to, raw.point(twin(h)), raw.point(h)});
  surgeon.table(Element::face).copy(wall.value, raw.face(h).value);
  const std::array sources = {h, raw.next(h), raw.next(h), h};
  for (std::size_t i = 0; const CornerIndex corner : raw.corners(wall)) {
    surgeon.table(Element::corner).copy(corner.value, sources[i].value);
    surgeon.table(Element::vertex).copy(raw.origin(corner).value, raw.origin(sources[i++]).value);
  }
  const HalfEdgeIndex foot = raw.half_edge(wall);
  const HalfEdgeIndex top = raw.next(raw.next(foot));
  surgeon.table(Element::edge).copy(edge_of(foot).value, edge_of(h).value);
  surgeon.table(Element::half_edge).copy(foot.value, h.value);
  if (side.outer) {
    surgeon.sew(twin(side.outer), foot);
  }
  return top;
}

}  // namespace

std::vector<HalfEdge> extrude_faces(Mesh& mesh, std::span<const Face> faces, Vec3 offset) {
  const detail::FaceSet set(mesh, faces);
  detail::Surgeon surgeon(mesh);
  const RawMesh raw = surgeon.raw;
  Sectors sectors(raw, set);
  const std::vector<bool> leaves = sectors.find_leavers();
  std::vector<std::size_t> sector_of(sectors.corners.size());
  std::ranges::transform(sectors.corners, sector_of.begin(),
                         [&](CornerIndex c) { return sectors.sector(c); });

  std::vector<CornerIndex> corners = sectors.corners;
  std::vector<RimSide> rim;
  for (std::size_t n = 0; n < corners.size(); ++n) {
    if (const HalfEdgeIndex h = corners[n]; sectors.is_rim[n]) {
      const bool is_sewn = !raw.is_border(twin(h));
      corners[n] = is_sewn ? surgeon.detach(h) : h;
      rim.push_back(
          {corners[n], is_sewn ? twin(h) : HalfEdgeIndex{}, raw.point(h), raw.point(twin(h))});
    }
  }
  std::vector<PointIndex> lifted(corners.size());
  for (std::size_t n = 0; n < corners.size(); ++n) {
    PointIndex& point = lifted[sector_of[n]];
    if (!point) {
      point =
          leaves[sector_of[n]] ? surgeon.copy_point(raw.point(corners[n])) : raw.point(corners[n]);
      surgeon.data.position[point] += offset;
    }
    if (raw.point(corners[n]) != point) {
      surgeon.move_to_point(raw.origin(corners[n]), point);
    }
  }

  for (const RimSide& side : rim) {
    surgeon.sew(twin(side.lifted), add_wall(surgeon, side));
  }
  std::vector<HalfEdge> sides;
  for (const RimSide& side : rim) {
    const HalfEdgeIndex down = raw.next(twin(side.lifted));
    if (const HalfEdgeIndex other = across(raw, down); other && other != twin(down)) {
      surgeon.sew(twin(other), down);
    }
    sides.push_back(mesh.handle(side.lifted));
  }
  return sides;
}

}  // namespace arris
