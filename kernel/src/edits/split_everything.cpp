// One level of uniform refinement. Each new link follows from an old half-edge and the next, so
// threads fill in the new edges' arrays beside the old, and never write the same place. All goes in
// the order of the edges, which keeps neighbours together in memory from level to level.

#include <arris/bulk_edit.h>
#include <arris/mates.h>
#include <arris/parallel.h>

#include <vector>

#include "attributes/blend.h"
#include "attributes/row_script.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::RowScript;

/// The corners' values in one column.
template <class T>
struct ColumnRows {
  ARRIS_ALWAYS_INLINE void prefetch(std::uint32_t from, std::uint32_t to) const {
    ARRIS_PREFETCH(&coarse[from]);
    ARRIS_PREFETCH(&fine[to]);
  }
  void copy(std::uint32_t to, std::uint32_t from) const { fine[to] = coarse[from]; }
  void halve(std::uint32_t to, std::uint32_t a, std::uint32_t b) const {
    fine[to] = detail::halfway(coarse, a, b, rule);
  }
  void repeat(std::uint32_t to, std::uint32_t from) const { fine[to] = fine[from]; }
  void center(std::uint32_t to, std::uint32_t face) const { fine[to] = centers[face]; }

  std::span<T> fine;
  std::span<const T> coarse;
  std::span<const T> centers;
  Interpolation rule;
};

/// The sets of a skin blend as one, so their middles are made again, a whole row at a time.
struct SkinRows {
  void prefetch(std::uint32_t /*from*/, std::uint32_t /*to*/) const {}
  void copy(std::uint32_t /*to*/, std::uint32_t /*from*/) const {}
  void halve(std::uint32_t to, std::uint32_t a, std::uint32_t b) const {
    transfer.blend(to, detail::between(a, b, 0.5));
  }
  void repeat(std::uint32_t to, std::uint32_t from) const { fine.copy(to, from); }
  void center(std::uint32_t /*to*/, std::uint32_t /*face*/) const {}

  AttributeTable& fine;
  const AttributeTransfer& transfer;
};

class UniformSplit {
 public:
  UniformSplit(Mesh& mesh, const MateTable& mates, std::span<const EdgeIndex> order,
               bool makes_quads)
      : surgeon_(mesh),
        raw_(mesh.raw()),
        data_(surgeon_.data),
        fine_(edges_only_),
        mates_(mates),
        order_(order),
        makes_quads_(makes_quads),
        starts_(data_.face_half_edge) {}

  RawMiddles run(const Context& context) {
    const std::uint32_t old_vertices = raw_.vertex_slots();
    const std::array ends = number_elements();
    // Nothing changes until all the memory is there.
    for (const Element kind : {Element::edge, Element::half_edge, Element::corner}) {
      fine_.table(kind).add_columns_of(data_.table(kind), context);
    }
    center_values_.add_columns_of(data_.table(Element::corner), context);
    detail::TableAccess::resize_unset(center_values_, centers_.size());
    surgeon_.make_room_for_all(ends, fine_, context);
    parallel_for(
        context, centered_.size(), [&](auto begin, auto end) { add_centers(begin, end); },
        kBlockSize);
    const auto split_block = [&](std::size_t begin, std::size_t end) {
      const std::span<const EdgeIndex> block = order_.subspan(begin, end - begin);
      const FaceIndex first_face = first_faces_[begin / kBlockSize];
      add_middles(block);
      makes_quads_ ? link<true>(block, first_face) : link<false>(block, first_face);
      set_corner_values(block);
    };
    parallel_for(context, order_.size(), split_block, kBlockSize);
    parallel_for_each<VertexIndex>(context, raw_, [&](VertexIndex v) {
      data_.vertex_half_edge[v] = first_halves_[data_.vertex_half_edge[v]];
    });
    data_.clock.advance();
    surgeon_.extend_all(ends, fine_, context);
    surgeon_.take_edges_of(fine_.data);
    surgeon_.extend_matching_vertices(old_vertices);
    return std::move(middles_);
  }

 private:
  static constexpr std::uint32_t kBlockSize = 1024;
  static constexpr std::size_t kEdgesAhead = 24;

  /// A corner's inner edge follows its first half. It runs from the middle of the corner's side to
  /// the centre, or else to the middle of the side before.
  static HalfEdgeIndex inner_after(HalfEdgeIndex first_half) { return {first_half.value + 2}; }

  /// Returns the new slot counts. Mates share a point.
  std::array<std::uint32_t, 4> number_elements() {
    auto [point, vertex, edge, face] =
        std::array{raw_.point_slots(), raw_.vertex_slots(), 0U, raw_.face_slots()};
    first_halves_.resize(raw_.half_edge_slots());
    vertices_.resize(raw_.edge_slots());
    leaders_.resize(order_.size() + raw_.face_slots());
    middles_.of_edges.assign(raw_.edge_slots(), {});
    middles_.of_faces.assign(makes_quads_ ? raw_.face_slots() : 0, {});
    centers_.resize(middles_.of_faces.size());
    centered_.reserve(centers_.size());
    for (std::size_t n = 0; const EdgeIndex e : order_) {
      if (n++ % kBlockSize == 0) {
        first_faces_.push_back({face});
      }
      if (!middles_.of_edges[e]) {
        for (EdgeIndex mate = e; !middles_.of_edges[mate]; mate = mates_.next(mate)) {
          middles_.of_edges[mate] = {point};
        }
        leaders_[point++ - raw_.point_slots()] = e;
      }
      vertices_[e] = {vertex++};
      for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
        const FaceIndex own = raw_.face(h);
        first_halves_[h] = half_edge_of({edge});
        edge += own ? 2 : 1;
        if (own && makes_quads_ && starts_[own] == h) {
          middles_.of_faces[own] = {point++};
          centers_[own] = {vertex++};
          centered_.push_back(own);
        } else if (own) {
          ++face;
        }
      }
    }
    return {point, vertex, edge, face};
  }

  ARRIS_FLATTEN void add_centers(std::size_t begin, std::size_t end) {
    RowScript points(data_.table(Element::point));
    RowScript vertices(data_.table(Element::vertex));
    RowScript values(center_values_, data_.table(Element::corner));
    for (std::size_t n = begin; n < end; ++n) {
      const HalfEdgeIndex soon = data_.next[starts_[centered_[std::min(n + kEdgesAhead, end - 1)]]];
      ARRIS_PREFETCH(&data_.next[soon]);
      const FaceIndex face = centered_[n];
      const VertexIndex v = centers_[face];
      const PointIndex point = data_.vertex_point[v] = middles_.of_faces[face];
      data_.point_vertex[point] = data_.sibling[v] = v;
      data_.vertex_half_edge[v] = twin(inner_after(first_halves_[starts_[face]]));
      points.average(point.value, raw_.points(face));
      vertices.average(v.value, raw_.vertices(face));
      values.average(face.value, raw_.corners(face));
    }
    run_all(points, vertices, values);
  }

  ARRIS_FLATTEN void add_middles(std::span<const EdgeIndex> block) {
    RowScript points(data_.table(Element::point));
    RowScript vertices(data_.table(Element::vertex));
    RowScript edges(fine_.table(Element::edge), data_.table(Element::edge));
    RowScript sides(fine_.table(Element::half_edge), data_.table(Element::half_edge));
    const PointIndex first_new{raw_.point_slots()};
    for (const EdgeIndex e : block) {
      const VertexIndex v = vertices_[e];
      const PointIndex point = data_.vertex_point[v] = middles_.of_edges[e];
      const HalfEdgeIndex along = detail::side_from_lower_point(raw_, e);
      data_.sibling[v] = vertices_[mates_.next(e)];
      data_.vertex_half_edge[v] = twin(first_halves_[raw_.is_border(along) ? twin(along) : along]);
      vertices.halve(v.value, raw_.origin(along).value, raw_.target(along).value);
      if (leaders_[point.value - first_new.value] == e) {
        data_.point_vertex[point] = v;
        points.halve(point.value, raw_.point(along).value, raw_.point(twin(along)).value);
      }
    }
    const bool has_values =
        !data_.table(Element::edge).empty() || !data_.table(Element::half_edge).empty();
    for (const EdgeIndex e : block.first(has_values ? block.size() : 0)) {
      for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
        edges.copy(edge_of(first_halves_[h]).value, e.value);
        sides.copy(first_halves_[h].value, h.value);
        sides.copy(twin(first_halves_[twin(h)]).value, h.value);
      }
    }
    run_all(points, vertices, edges, sides);
  }

  /// Each half-edge links the new face at its end. The old face stays as one quad, or as the
  /// triangle in the middle.
  template <bool MakesQuads>
  ARRIS_FLATTEN void link(std::span<const EdgeIndex> block, FaceIndex next_face) {
    RowScript faces(data_.table(Element::face));
    HalfEdgeIndex* const next = fine_.data.next.data();
    VertexIndex* const origin = fine_.data.origin.data();
    FaceIndex* const face_of = fine_.data.face.data();
    const auto link_side = [&](HalfEdgeIndex h, HalfEdgeIndex first, HalfEdgeIndex in,
                               VertexIndex middle) {
      const HalfEdgeIndex out = next[in.value] = first_halves_[data_.next[h]];
      const FaceIndex face = data_.face[h];
      origin[first.value] = data_.origin[h];
      origin[in.value] = middle;
      if (!face) [[unlikely]] {
        face_of[first.value] = face_of[in.value] = {};
        next[first.value] = in;
        fine_.table(Element::corner).reset(first.value);
        fine_.table(Element::corner).reset(in.value);
        return;
      }
      const HalfEdgeIndex across = next[out.value] = inner_after(out);
      const HalfEdgeIndex back = twin(inner_after(first));
      const bool is_start = starts_[face] == h;
      const auto is_new = static_cast<std::uint32_t>(!MakesQuads || !is_start);
      const FaceIndex child{face.value + (is_new * (next_face.value - face.value))};
      next_face.value += is_new;
      origin[twin(back).value] = middle;
      origin[twin(across).value] = MakesQuads ? centers_[face] : middle;
      next[across.value] = MakesQuads ? back : in;
      next[back.value] = MakesQuads ? in : twin(across);
      face_of[in.value] = face_of[out.value] = face_of[across.value] = child;
      face_of[back.value] = MakesQuads ? child : face;
      data_.face_half_edge[child] = out;
      if (!MakesQuads && is_start) {
        data_.face_half_edge[face] = back;
      }
      if (is_new != 0) {
        faces.copy(child.value, face.value);
      }
    };
    for (std::size_t n = 0; const EdgeIndex e : block) {
      const EdgeIndex soon = block[std::min(++n + kEdgesAhead, block.size() - 1)];
      for (const HalfEdgeIndex side : {half_edge_of(soon, 0), half_edge_of(soon, 1)}) {
        const std::uint32_t out = first_halves_[data_.next[side]].value;
        ARRIS_PREFETCH(next + out);
        ARRIS_PREFETCH(origin + out);
        ARRIS_PREFETCH(face_of + out);
      }
      const HalfEdgeIndex h = half_edge_of(e);
      const std::array firsts = {first_halves_[h], first_halves_[twin(h)]};
      link_side(h, firsts[0], twin(firsts[1]), vertices_[e]);
      link_side(twin(h), firsts[1], twin(firsts[0]), vertices_[e]);
    }
    faces.run();
  }

  /// `rows.copy` and `halve` take old rows, `repeat` a new one, and `center` a face's.
  template <class Rows>
  ARRIS_FLATTEN void spread_values(std::span<const EdgeIndex> block, const Rows rows) const {
    for (std::size_t n = 0; const EdgeIndex e : block) {
      const EdgeIndex soon = block[std::min(++n + kEdgesAhead, block.size() - 1)];
      // Values that do not mix must come from the same end in both faces.
      const HalfEdgeIndex along = detail::side_from_lower_point(raw_, e);
      ARRIS_UNROLL(2)
      for (std::uint32_t side = 0; side < 2; ++side) {
        const HalfEdgeIndex later = data_.next[half_edge_of(soon, side)];
        rows.prefetch(later.value,
                      first_halves_[makes_quads_ ? half_edge_of(soon, side) : later].value);
        const HalfEdgeIndex h{along.value ^ side};
        if (const FaceIndex face = data_.face[h]) [[likely]] {
          const HalfEdgeIndex first = first_halves_[h];
          const HalfEdgeIndex second = twin(first_halves_[twin(h)]);
          const HalfEdgeIndex following = data_.next[h];
          rows.copy(first.value, h.value);
          rows.halve(second.value, (side == 0 ? h : following).value,
                     (side == 0 ? following : h).value);
          rows.repeat(inner_after(first).value, second.value);
          if (makes_quads_) {
            rows.center(twin(inner_after(first)).value, face.value);
          } else {
            rows.repeat(twin(inner_after(first_halves_[following])).value, second.value);
          }
        }
      }
    }
  }

  void set_corner_values(std::span<const EdgeIndex> block) {
    AttributeTable& fine = fine_.table(Element::corner);
    const AttributeTable& coarse = data_.table(Element::corner);
    bool has_skin = false;
    for (std::size_t n = 0; n < coarse.columns().size(); ++n) {
      const AttributeColumn& column = coarse.columns()[n];
      has_skin |= column.rules().interpolation == Interpolation::joints;
      visit(column.type(), [&]<class T>(T /*zero*/) {
        spread_values(block, ColumnRows<T>{fine.columns()[n].values<T>(), column.values<T>(),
                                           center_values_.columns()[n].values<T>(),
                                           column.rules().interpolation});
      });
    }
    if (has_skin) {
      const AttributeTransfer transfer(fine, coarse);
      spread_values(block, SkinRows{fine, transfer});
    }
  }

  detail::Surgeon surgeon_;
  RawMesh raw_;
  detail::MeshData& data_;
  Mesh edges_only_;
  detail::Surgeon fine_;
  const MateTable& mates_;
  std::span<const EdgeIndex> order_;
  bool makes_quads_;
  /// Each old face's half-edge.
  IndexedArray<FaceIndex, HalfEdgeIndex> starts_;
  IndexedArray<HalfEdgeIndex, HalfEdgeIndex> first_halves_;
  /// In the middle of each edge.
  IndexedArray<EdgeIndex, VertexIndex> vertices_;
  /// Per new point, the first of its mates, which sets it.
  Array<EdgeIndex> leaders_;
  /// The first new face of each block of edges.
  std::vector<FaceIndex> first_faces_;
  IndexedArray<FaceIndex, VertexIndex> centers_;
  /// The faces in the order of their centres.
  Array<FaceIndex> centered_;
  /// The corners' values at each face's centre.
  AttributeTable center_values_;
  RawMiddles middles_;
};

}  // namespace

RawMiddles raw_split_everything(Mesh& mesh, const MateTable& mates,
                                std::span<const EdgeIndex> order, Triangles triangles,
                                const Context& context) {
  const bool makes_quads = triangles == Triangles::make_quads || mesh.raw().has_polygons();
  return UniformSplit(mesh, mates, order, makes_quads).run(context);
}

}  // namespace arris
