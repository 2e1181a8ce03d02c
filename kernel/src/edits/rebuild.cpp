// Edits that take the mesh apart into polygons and connect it anew.

#include <absl/strings/str_cat.h>
#include <arris/raw_edit.h>
#include <arris/remap.h>

#include <algorithm>

#include "buffers/connect.h"
#include "storage/remap_data.h"

namespace arris {
namespace {

using detail::kGone;
using detail::MeshData;
using detail::RemapData;
using detail::Surgeon;
using detail::TableAccess;
using Rows = Array<std::uint32_t>;

class Rebuild {
 public:
  /// `reversed` has a flag per face slot, or is empty.
  Rebuild(const Mesh& mesh, std::span<const PointIndex> into, const std::vector<bool>& reversed,
          const Context& context)
      : raw_(mesh.raw()), from_(Surgeon::read(mesh)), surgeon_(result_) {
    for (const Element kind : kAllElements) {
      remap_.moves_of(kind).assign(
          detail::rows_per_slot(kind) * detail::arena_of(from_, kind).slots(), kGone);
    }
    keep_points(into);
    connect_faces(reversed, context);
    trace_edges_and_vertices();
    carry_values();
  }

  Remap install_in(Mesh& mesh) {
    return detail::install(mesh, std::move(result_), std::move(remap_));
  }

 private:
  void keep_points(std::span<const PointIndex> into) {
    Rows& moves = remap_.moves_of(Element::point);
    for (const PointIndex p : raw_.points()) {
      if (into.empty() || into[p.value] == p) {
        moves[p.value] = static_cast<std::uint32_t>(kept_points_.size());
        kept_points_.push_back(p.value);
      }
    }
    for (const PointIndex p : raw_.points()) {
      moves[p.value] = moves[into.empty() ? p.value : into[p.value].value];
    }
    surgeon_.fill(Element::point, static_cast<std::uint32_t>(kept_points_.size()));
    std::ranges::transform(kept_points_, surgeon_.data.position.begin(),
                           [&](std::uint32_t p) { return raw_.position(PointIndex{p}); });
  }

  void connect_faces(const std::vector<bool>& reversed, const Context& context) {
    Array<CornerIndex> corners;
    Rows sizes;
    corners.reserve(raw_.half_edge_slots());
    for (const FaceIndex face : raw_.faces()) {
      const std::size_t start = corners.size();
      std::ranges::copy(raw_.corners(face), std::back_inserter(corners));
      sizes.push_back(static_cast<std::uint32_t>(corners.size() - start));
      if (!reversed.empty() && reversed[face.value]) {
        std::ranges::reverse(std::span(corners).subspan(start + 1));
      }
    }
    Rows indices(corners.size());
    std::ranges::transform(corners, indices.begin(), [&](CornerIndex c) {
      return remap_.moves_of(Element::point)[raw_.point(c).value];
    });
    const BufferMap map = detail::connect(surgeon_, indices, sizes, context);
    remap_.dropped_faces = map.dropped_faces;

    for (std::size_t i = 0; i < corners.size(); ++i) {
      remap_.moves_of(Element::corner)[corners[i].value] = map.corners[i].value;
    }
    for (std::size_t i = 0; const FaceIndex face : raw_.faces()) {
      remap_.moves_of(Element::face)[face.value] = map.faces[i++].value;
      const bool is_reversed = !reversed.empty() && reversed[face.value];
      for (const HalfEdgeIndex h : raw_.corners(face)) {
        remap_.moves_of(Element::half_edge)[h.value] =
            remap_.moves_of(Element::corner)[(is_reversed ? raw_.next(h) : h).value];
      }
    }
  }

  void trace_edges_and_vertices() {
    Rows& sides = remap_.moves_of(Element::half_edge);
    for (const CornerIndex c : raw_.corners()) {
      if (const CornerIndex moved{remap_.moves_of(Element::corner)[c.value]}) {
        remap_.moves_of(Element::vertex)[raw_.origin(c).value] = surgeon_.raw.origin(moved).value;
      }
      if (const HalfEdgeIndex moved{sides[c.value]}) {
        remap_.moves_of(Element::edge)[edge_of(c).value] = edge_of(moved).value;
      }
    }
    // Vertices may have been born after the clock moved on; a remap knows one generation.
    MeshData& to = surgeon_.data;
    for (const Element kind : detail::kArenaKinds) {
      detail::arena_of(to, kind).restamp(to.clock);
    }
    remap_.generation = to.clock.now();
  }

  void carry_values() {
    MeshData& to = surgeon_.data;
    const auto carry = [&](Element kind, const Rows& sources) {
      to.table(kind) = TableAccess::gather(from_.table(kind), sources);
    };
    const Rows corners = detail::invert(remap_.moves_of(Element::corner), to.face.size());
    const Rows sides = detail::invert(remap_.moves_of(Element::half_edge), to.face.size());
    // One old edge or vertex may have become several, so these go by way of their corners.
    Rows edges(to.edges.slots(), kGone);
    Rows vertices(to.vertex_point.size(), kGone);
    for (const CornerIndex c : surgeon_.raw.corners()) {
      std::uint32_t& edge = edges[edge_of(c).value];
      std::uint32_t& vertex = vertices[to.origin[c].value];
      edge = std::min(edge, edge_of({sides[c.value]}).value);
      vertex = std::min(vertex, raw_.origin({corners[c.value]}).value);
    }
    carry(Element::point, kept_points_);
    carry(Element::vertex, vertices);
    carry(Element::edge, edges);
    carry(Element::half_edge, sides);
    carry(Element::corner, corners);
    carry(Element::face, detail::invert(remap_.moves_of(Element::face), to.faces.slots()));

    Rows& moves = remap_.moves_of(Element::half_edge);
    for (const CornerIndex c : surgeon_.raw.corners()) {
      const HalfEdgeIndex old{sides[c.value]};
      TableAccess::merge_flags(to.table(Element::edge), edge_of(c).value,
                               from_.table(Element::edge), edge_of(old).value);
      if (raw_.is_border(twin(old))) {
        moves[twin(old).value] = twin(c).value;
      }
    }
  }

  RawMesh raw_;
  const MeshData& from_;
  Mesh result_;
  Surgeon surgeon_;
  RemapData remap_;
  Rows kept_points_;
};

}  // namespace

absl::StatusOr<Remap> merge_points(Mesh& mesh, std::span<const PointIndex> into,
                                   const Context& context) {
  const RawMesh raw = mesh.raw();
  if (into.size() != raw.point_slots()) {
    return absl::InvalidArgumentError(absl::StrCat("there are ", into.size(), " targets for ",
                                                   raw.point_slots(), " point slots"));
  }
  for (const PointIndex p : raw.points()) {
    if (const PointIndex target = into[p.value];
        !raw.is_live(target) || into[target.value] != target) {
      return absl::InvalidArgumentError(
          absl::StrCat("the target of point ", p.value, " is not a point that stays"));
    }
  }
  return Rebuild(mesh, into, {}, context).install_in(mesh);
}

Remap reverse_faces(Mesh& mesh, std::span<const Face> faces) {
  std::vector<bool> reversed(mesh.raw().face_slots());
  for (const Face face : faces) {
    reversed[mesh.index(face).value] = true;
  }
  raw_reverse_values(mesh, reversed);
  return Rebuild(mesh, {}, reversed, {.threads = 1}).install_in(mesh);
}

}  // namespace arris
