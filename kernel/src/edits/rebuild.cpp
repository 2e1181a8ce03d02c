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
    keep_points(into);
    connect_faces(reversed, context);
    trace_moves();
    carry_values();
  }

  Remap install_in(Mesh& mesh) {
    return detail::install(mesh, std::move(result_), std::move(remap_));
  }

 private:
  Rows& start_moves(Element kind) {
    Rows& moves = remap_.moves_of(kind);
    moves.assign(detail::rows_per_slot(kind) * detail::arena_of(from_, kind).slots(), kGone);
    return moves;
  }

  void keep_points(std::span<const PointIndex> into) {
    Rows& moves = remap_.moves_of(Element::point);
    moves.resize(raw_.point_slots());
    kept_points_.resize(raw_.point_slots());
    std::uint32_t count = 0;
    std::uint32_t* const numbers = moves.data();
    std::uint32_t* const kept = kept_points_.data();
    for (std::uint32_t p = 0, end = raw_.point_slots(); p < end; ++p) {
      const bool stays = into.empty() || into[p].value == p;
      numbers[p] = count;
      kept[count] = p;
      count += from_.points.generation(p) != 0 ? static_cast<std::uint32_t>(stays) : 0;
    }
    for (std::uint32_t p = 0; p < into.size(); ++p) {
      numbers[p] = from_.points.generation(p) != 0 ? numbers[into[p].value] : kGone;
    }
    kept_points_.resize(count);
    surgeon_.fill(Element::point, count);
    std::ranges::transform(kept_points_, surgeon_.data.position.begin(),
                           [&](std::uint32_t p) { return raw_.position(PointIndex{p}); });
  }

  void connect_faces(const std::vector<bool>& reversed, const Context& context) {
    const bool has_polygons = raw_.has_polygons();
    Rows sizes;
    corners_.resize(raw_.half_edge_slots());
    CornerIndex* end = corners_.data();
    for (const FaceIndex face : raw_.faces()) {
      CornerIndex* const start = end;
      if (has_polygons) {
        end = std::ranges::copy(raw_.corners(face), end).out;
        sizes.push_back(static_cast<std::uint32_t>(end - start));
      } else {
        const CornerIndex first = *end++ = raw_.half_edge(face);
        const CornerIndex second = *end++ = raw_.next(first);
        *end++ = raw_.next(second);
      }
      if (!reversed.empty()) {
        const auto place = static_cast<std::size_t>(start - corners_.data());
        sides_.insert(sides_.end(), start, end);
        if (reversed[face.value]) {
          std::reverse(start + 1, end);
          std::reverse(&sides_[place], sides_.data() + sides_.size());
        }
      }
    }
    corners_.resize(end - corners_.data());
    Rows indices(corners_.size());
    std::ranges::transform(corners_, indices.begin(),
                           [&, moves = remap_.moves_of(Element::point).data()](CornerIndex c) {
                             return moves[raw_.point(c).value];
                           });
    map_ = detail::connect(surgeon_, indices, sizes, context);
    remap_.dropped_faces = map_.dropped_faces;
  }

  /// Calls `visitor(corner, old_corner, old_side)` for each corner of the result.
  template <class Visitor>
  void for_each_corner(const Visitor& visitor) const {
    const std::span<const CornerIndex> made = map_.corners;
    const CornerIndex* const corners = corners_.data();
    const HalfEdgeIndex* const sides = sides_.empty() ? corners : sides_.data();
    for (std::size_t n = 0; n < made.size(); ++n) {
      if (made[n]) [[likely]] {
        visitor(made[n], corners[n], sides[n]);
      }
    }
  }

  void trace_moves() {
    Rows& faces = start_moves(Element::face);
    for (std::size_t n = 0; const FaceIndex face : raw_.faces()) {
      faces[face.value] = map_.faces[n++].value;
    }
    std::uint32_t* const sides = start_moves(Element::half_edge).data();
    std::uint32_t* const corners = sides_.empty() ? sides : start_moves(Element::corner).data();
    std::uint32_t* const vertices = start_moves(Element::vertex).data();
    for_each_corner([=, was = from_.origin.data(), is = surgeon_.data.origin.data()](
                        CornerIndex made, CornerIndex corner, HalfEdgeIndex side) {
      sides[side.value] = corners[corner.value] = made.value;
      vertices[was[corner.value].value] = is[made.value].value;
    });
    // Vertices may have been born after the clock moved on; a remap knows one generation.
    MeshData& to = surgeon_.data;
    for (const Element kind : detail::kArenaKinds) {
      detail::arena_of(to, kind).restamp(to.clock);
    }
    remap_.generation = to.clock.now();
  }

  /// Each new row gets the first old row that `rows_at(corner, old_corner, old_side)` pairs it
  /// with.
  template <class RowsAt>
  void carry(Element kind, std::size_t rows, const RowsAt& rows_at) {
    if (!from_.table(kind).empty()) {
      Rows sources(rows, kGone);
      for_each_corner([&](CornerIndex made, CornerIndex corner, HalfEdgeIndex side) {
        const auto [to, from] = rows_at(made, corner, side);
        sources[to.value] = std::min(sources[to.value], from.value);
      });
      surgeon_.table(kind) = TableAccess::gather(from_.table(kind), sources);
    }
  }

  void carry_values() {
    MeshData& to = surgeon_.data;
    to.table(Element::point) = TableAccess::gather(from_.table(Element::point), kept_points_);
    // One old edge or vertex may have become several, so all these go by way of their corners.
    carry(Element::vertex, to.vertex_point.size(), [&](auto made, auto corner, auto /*side*/) {
      return std::pair(to.origin[made], raw_.origin(corner));
    });
    carry(Element::edge, to.edges.slots(), [](auto made, auto /*corner*/, auto side) {
      return std::pair(edge_of(made), edge_of(side));
    });
    carry(Element::half_edge, to.face.size(),
          [](auto made, auto /*corner*/, auto side) { return std::pair(made, side); });
    carry(Element::corner, to.face.size(),
          [](auto made, auto corner, auto /*side*/) { return std::pair(made, corner); });
    carry(Element::face, to.faces.slots(), [&](auto made, auto corner, auto /*side*/) {
      return std::pair(to.face[made], raw_.face(corner));
    });
    if (!to.table(Element::edge).empty()) {
      for_each_corner([&](CornerIndex made, CornerIndex /*corner*/, HalfEdgeIndex side) {
        TableAccess::merge_flags(to.table(Element::edge), edge_of(made).value,
                                 from_.table(Element::edge), edge_of(side).value);
      });
    }
  }

  RawMesh raw_;
  const MeshData& from_;
  Mesh result_;
  Surgeon surgeon_;
  RemapData remap_;
  Rows kept_points_;
  /// The old corners in the order of the polygons, and the old side that now leaves each. The sides
  /// are the corners themselves, and left out, unless faces are reversed.
  Array<CornerIndex> corners_;
  Array<HalfEdgeIndex> sides_;
  BufferMap map_;
};

}  // namespace

absl::StatusOr<Remap> merge_points(Mesh& mesh, std::span<const PointIndex> into,
                                   const Context& context) {
  const RawMesh raw = mesh.raw();
  if (into.size() != raw.point_slots()) {
    return absl::InvalidArgumentError(absl::StrCat("there are ", into.size(), " targets for ",
                                                   raw.point_slots(), " point slots"));
  }
  for (PointIndex p{0}; p.value < into.size(); ++p.value) {
    if (const PointIndex target = into[p.value];
        (!raw.is_live(target) || into[target.value] != target) && raw.is_live(p)) {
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
