// Carries out a `BisectionPlan`: cuts each long edge into a row of all its segments, and then fills
// each large face by itself. No two threads write the same link or row of attributes.

#include <arris/parallel.h>
#include <arris/raw_edit.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "edits/bisection_plan.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::BisectionPlan;
using detail::Tally;

/// A stretch of a row of edges, between two of the stops that are numbered along the row.
struct Stretch {
  /// The edge from stop 0. The one from a later stop has the number `base + stop`.
  EdgeIndex head;
  std::uint32_t base;
  std::uint32_t from;
  std::uint32_t to;
  double length;

  [[nodiscard]] EdgeIndex edge_from(std::uint32_t stop) const {
    return stop == 0 ? head : EdgeIndex{base + stop};
  }
  [[nodiscard]] HalfEdgeIndex first() const {
    const std::uint32_t backward = from > to ? 1 : 0;
    return half_edge_of(edge_from(from - backward), backward);
  }
  [[nodiscard]] Stretch reversed() const { return {head, base, to, from, length}; }
  [[nodiscard]] Stretch first_half() const {
    return {head, base, from, (from + to) / 2, length / 4};
  }
  [[nodiscard]] Stretch second_half() const {
    return {head, base, (from + to) / 2, to, length / 4};
  }
};

class BisectionEdit {
 public:
  BisectionEdit(Mesh& mesh, const BisectionPlan& plan)
      : surgeon_(mesh),
        data_(surgeon_.data),
        plan_(plan),
        old_points_(data_.points.slots()),
        old_vertices_(data_.vertices.slots()),
        old_edges_(data_.edges.slots()),
        old_faces_(data_.faces.slots()) {}

  /// Says whether rounding has left no edge too long.
  bool run(const Context& context) {
    make_room(context);
    for_each(plan_.long_edges, context, [&](EdgeIndex e) { cut_edge(e); });
    for_each(plan_.large_faces, context, [&](BisectionPlan::OldFace old) { fill_face(old); });
    link_old_vertices(context);
    for (const EdgeIndex e : plan_.long_edges) {
      surgeon_.renew(e);
    }
    return !too_long_;
  }

 private:
  /// What is left of an old face's share of the new elements.
  struct Filling {
    FaceIndex old;
    Tally next;
    bool old_is_taken = false;
  };

  template <class T, class Body>
  static void for_each(const Array<T>& items, const Context& context, const Body& body) {
    parallel_for(
        context, items.size(),
        [&](std::size_t begin, std::size_t end) {
          std::for_each(items.data() + begin, items.data() + end, body);
        },
        detail::block_size_for(items.size()));
  }

  /// No slot goes live until all the memory is there.
  void make_room(const Context& context) {
    const Tally added = plan_.total;
    const std::array<std::pair<Element, std::uint32_t>, 4> counts = {
        {{Element::point, added.points},
         {Element::vertex, added.points},
         {Element::edge, added.edges},
         {Element::face, added.faces}}};
    for (const auto& [kind, count] : counts) {
      surgeon_.make_room(kind, std::size_t{detail::arena_of(data_, kind).slots()} + count, context);
    }
    for (const auto& [kind, count] : counts) {
      detail::arena_of(data_, kind).extend(count, data_.clock, context);
    }
    data_.vertices_match_points &= old_points_ == old_vertices_;
  }

  [[nodiscard]] Stretch stretch_of(HalfEdgeIndex old) const {
    const EdgeIndex e = edge_of(old);
    const BisectionPlan::OldEdge& edge = plan_.edges[e];
    const Stretch whole{e, old_edges_ + edge.edges_before - 1, 0, plan_.segments(edge.length),
                        edge.length};
    return old == half_edge_of(e) ? whole : whole.reversed();
  }

  /// Makes a whole row's points and vertices, and gives its edges their ends.
  void lay_row(const Stretch& row, VertexIndex start, VertexIndex end,
               std::uint32_t points_before) {
    const auto vertex_at = [&](std::uint32_t stop) {
      const VertexIndex inner{old_vertices_ + points_before + stop - 1};
      return stop == 0 ? start : (stop == row.to ? end : inner);
    };
    for (std::uint32_t reach = row.to / 2; reach > 0; reach /= 2) {
      for (std::uint32_t stop = reach; stop < row.to; stop += 2 * reach) {
        place_between(vertex_at(stop), vertex_at(stop - reach), vertex_at(stop + reach));
        data_.vertex_half_edge[vertex_at(stop)] = half_edge_of(row.edge_from(stop));
      }
    }
    for (std::uint32_t stop = 0; stop < row.to; ++stop) {
      const HalfEdgeIndex h = half_edge_of(row.edge_from(stop));
      data_.origin[h] = vertex_at(stop);
      data_.origin[twin(h)] = vertex_at(stop + 1);
      if (plan_.is_too_long(detail::squared_span(surgeon_.raw, h))) [[unlikely]] {
        too_long_ = true;
      }
    }
  }

  void place_between(VertexIndex v, VertexIndex a, VertexIndex b) {
    const PointIndex point{v.value - old_vertices_ + old_points_};
    const PointIndex from = data_.point(a);
    const PointIndex to = data_.point(b);
    data_.position[point] = detail::mix(data_.position[from], data_.position[to], 0.5);
    data_.point_vertex[point] = data_.sibling[v] = v;
    data_.vertex_point[v] = point;
    data_.table(Element::point).blend(point.value, detail::between(from.value, to.value, 0.5));
    data_.table(Element::vertex).blend(v.value, detail::between(a.value, b.value, 0.5));
  }

  void cut_edge(EdgeIndex e) {
    const HalfEdgeIndex h = half_edge_of(e);
    const Stretch row = stretch_of(h);
    lay_row(row, data_.origin[h], data_.origin[twin(h)], plan_.edges[e].points_before);
    for (std::uint32_t stop = 1; stop < row.to; ++stop) {
      const EdgeIndex segment = row.edge_from(stop);
      data_.table(Element::edge).copy(segment.value, e.value);
      data_.table(Element::half_edge).copy(half_edge_of(segment, 0).value, h.value);
      data_.table(Element::half_edge).copy(half_edge_of(segment, 1).value, twin(h).value);
    }
    data_.table(Element::corner).copy(row.reversed().first().value, twin(h).value);
  }

  void fill_face(BisectionPlan::OldFace old) {
    const HalfEdgeIndex h = data_.face_half_edge[old.face];
    Filling filling{old.face, old.before};
    fill(stretch_of(h), stretch_of(data_.next[h]), stretch_of(data_.next[data_.next[h]]), filling);
  }

  /// The first half-edge of each side holds the values of the corner there.
  void fill(const Stretch& a, const Stretch& b, const Stretch& c, Filling& filling) {
    const double longest = std::max(a.length, std::max(b.length, c.length));
    if (!plan_.is_too_long(longest)) {
      link_triangle({a.first(), b.first(), c.first()}, filling);
      return;
    }
    const std::array sides = {&a, &b, &c, &a, &b};
    std::size_t turn = a.length == longest ? 0 : (b.length == longest ? 1 : 2);
    // Of sides that tie, the one opposite the lower point wins, wherever the face starts.
    const auto opposite = [&](std::size_t side) {
      return surgeon_.raw.point(sides[side + 2]->first());
    };
    for (std::size_t rival = turn + 1; rival < 3; ++rival) {
      if (sides[rival]->length == longest && opposite(rival) < opposite(turn)) [[unlikely]] {
        turn = rival;
      }
    }
    bisect(*sides[turn], *sides[turn + 1], *sides[turn + 2], filling);
  }

  ARRIS_FLATTEN Stretch add_diagonal(HalfEdgeIndex from, HalfEdgeIndex to, double length,
                                     Tally& next) {
    const std::uint32_t first = old_edges_ + next.edges;
    const Stretch row{{first}, first, 0, plan_.segments(length), length};
    lay_row(row, data_.origin[from], data_.origin[to], next.points);
    next.edges += row.to;
    next.points += row.to - 1;
    data_.table(Element::corner).copy(row.first().value, from.value);
    data_.table(Element::corner).copy(row.reversed().first().value, to.value);
    return row;
  }

  void bisect(const Stretch& halved, const Stretch& after, const Stretch& before,
              Filling& filling) {
    const HalfEdgeIndex middle = halved.second_half().first();
    // Values that do not mix come from the first source, which must be the same end in both faces.
    std::array ends = {halved.first().value, after.first().value};
    if (halved.from > halved.to) {
      std::swap(ends[0], ends[1]);
    }
    data_.table(Element::corner).blend(middle.value, detail::between(ends[0], ends[1], 0.5));
    const Stretch diagonal =
        add_diagonal(middle, before.first(),
                     detail::median_to(halved.length, after.length, before.length), filling.next);
    fill(halved.first_half(), diagonal, before, filling);
    fill(halved.second_half(), after, diagonal.reversed(), filling);
  }

  void link_triangle(const std::array<HalfEdgeIndex, 3>& sides, Filling& filling) {
    FaceIndex face = filling.old;
    if (std::exchange(filling.old_is_taken, true)) {
      face = {old_faces_ + filling.next.faces++};
      data_.table(Element::face).copy(face.value, filling.old.value);
    }
    data_.face_half_edge[face] = sides[0];
    data_.next[sides[0]] = sides[1];
    data_.next[sides[1]] = sides[2];
    data_.next[sides[2]] = sides[0];
    data_.face[sides[0]] = data_.face[sides[1]] = data_.face[sides[2]] = face;
  }

  /// A vertex's half-edge becomes the first of its stretch. Borders lead to those, so come second.
  void link_old_vertices(const Context& context) {
    std::vector<std::vector<Stretch>> borders((old_vertices_ / kDefaultBlockSize) + 1);
    parallel_for(context, old_vertices_, [&](std::size_t begin, std::size_t end) {
      for (VertexIndex v{static_cast<std::uint32_t>(begin)}; v.value < end; ++v.value) {
        if (surgeon_.raw.is_live(v)) {
          const HalfEdgeIndex old = data_.vertex_half_edge[v];
          const Stretch stretch = stretch_of(old);
          data_.vertex_half_edge[v] = stretch.first();
          if (!data_.face[old]) {
            borders[begin / kDefaultBlockSize].push_back(stretch);
          }
        }
      }
    });
    for (const std::vector<Stretch>& block : borders) {
      for (const Stretch& border : block) {
        link_border(border);
      }
    }
  }

  /// A border is its origin's half-edge, which is also what the border before it leads to.
  void link_border(Stretch rest) {
    for (HalfEdgeIndex h = rest.first(); h;) {
      rest.from = rest.from < rest.to ? rest.from + 1 : rest.from - 1;
      const HalfEdgeIndex following = rest.from == rest.to ? HalfEdgeIndex{} : rest.first();
      HalfEdgeIndex& onward = data_.vertex_half_edge[data_.origin[twin(h)]];
      onward = following ? following : onward;
      data_.next[h] = onward;
      data_.face[h] = {};
      h = following;
    }
  }

  detail::Surgeon surgeon_;
  detail::MeshData& data_;
  const BisectionPlan& plan_;
  std::uint32_t old_points_;
  std::uint32_t old_vertices_;
  std::uint32_t old_edges_;
  std::uint32_t old_faces_;
  std::atomic<bool> too_long_ = false;
};

}  // namespace

bool try_bisect_long_edges(Mesh& mesh, double max_edge, std::size_t max_faces,
                           const Context& context) {
  const double limit = max_edge * max_edge;
  if (!(max_edge > 0 && std::isnormal(limit))) {
    return false;
  }
  const std::optional plan = BisectionPlan::of(mesh, limit, max_faces, context);
  return plan && (plan->total.faces == 0 || BisectionEdit(mesh, *plan).run(context));
}

}  // namespace arris
