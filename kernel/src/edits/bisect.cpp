// Carries out a `BisectionPlan`: cuts each edge into a row of all its segments, and then fills each
// face by itself. No two threads write the same link or row of attributes.

#include <arris/bulk_edit.h>
#include <arris/parallel.h>
#include <arris/raw_edit.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <vector>

#include "attributes/row_script.h"
#include "edits/bisection_plan.h"
#include "edits/surgeon.h"

namespace arris {
namespace {

using detail::Allotment;
using detail::BisectionPlan;

/// A row of edges, with stops numbered along it.
struct Row {
  /// It leaves stop 0. The edge from a later stop has the number `base + stop`.
  HalfEdgeIndex head;
  std::uint32_t base;
  std::uint32_t segments;

  [[nodiscard]] HalfEdgeIndex leaving(std::uint32_t stop) const {
    return stop == 0 ? head : half_edge_of({base + stop});
  }
  /// The half-edge that leaves one stop towards another.
  [[nodiscard]] HalfEdgeIndex from(std::uint32_t stop, std::uint32_t towards) const {
    const std::uint32_t backward = stop > towards ? 1 : 0;
    return {leaving(stop - backward).value ^ backward};
  }
};

Row row_of(const BisectionPlan::OldEdge& edge) {
  return {edge.along, edge.slots.first.edges - 1, edge.segments};
}

/// A triangle's side: the stretch of a row between two stops.
struct Stretch {
  Stretch(const Row& of, std::uint32_t start, std::uint32_t end, HalfEdgeIndex out, double length)
      : row(&of),
        from(start),
        to(end),
        first(out),
        urgency(std::bit_cast<std::int64_t>(length) | (std::int64_t{start - end + 1 <= 2} << 63U)) {
  }

  [[nodiscard]] double length() const { return std::abs(std::bit_cast<double>(urgency)); }

  const Row* row;
  std::uint32_t from;
  std::uint32_t to;
  /// It holds the values of the corner that it leaves.
  HalfEdgeIndex first;
  /// The bits of its length, negated if it has no stop inside. Integers compare with no branch.
  std::int64_t urgency;
};

/// One thread's turn at some edges or faces.
class Cutter {
 public:
  Cutter(const detail::Surgeon& surgeon, const BisectionPlan& plan)
      : data_(surgeon.data), raw_(surgeon.raw), plan_(plan) {}

  void cut(EdgeIndex e) {
    const BisectionPlan::OldEdge& edge = *plan_.find(e);
    const Row row = row_of(edge);
    slots_ = edge.slots;
    lay_row(row, edge.length, data_.origin[row.head], data_.origin[twin(row.head)]);
    for (std::uint32_t stop = 1; stop < row.segments; ++stop) {
      edges_.copy(edge_of(row.leaving(stop)).value, e.value);
      sides_.copy(row.leaving(stop).value, row.head.value);
      sides_.copy(twin(row.leaving(stop)).value, twin(row.head).value);
    }
    corners_.copy(row.from(row.segments, 0).value, twin(row.head).value);
    if (!data_.face[row.head]) {
      link_border(row, 0, row.segments, data_.next[row.head]);
    } else if (!data_.face[twin(row.head)]) {
      link_border(row, row.segments, 0, data_.next[twin(row.head)]);
    }
  }

  void cut(const BisectionPlan::OldFace& old) {
    const HalfEdgeIndex h = data_.face_half_edge[old.face];
    slots_ = old.slots;
    old_ = unused_ = old.face;
    std::array<Row, 3> rows;
    fill(side_of(h, rows[0]), side_of(data_.next[h], rows[1]),
         side_of(data_.next[data_.next[h]], rows[2]));
  }

  void set_values() { run_all(points_, vertices_, edges_, sides_, faces_, corners_); }

  /// Whether rounding has left an edge too long.
  bool is_unfinished = false;

 private:
  [[nodiscard]] Stretch side_of(HalfEdgeIndex old, Row& row) const {
    const BisectionPlan::OldEdge* const edge = plan_.find(edge_of(old));
    row = edge != nullptr ? row_of(*edge) : Row{old, 0, 1};
    const std::uint32_t from = old == row.head ? 0 : row.segments;
    return {row, from, row.segments - from, row.from(from, row.segments - from),
            edge != nullptr ? edge->length : detail::squared_span(raw_, old)};
  }

  /// Makes a whole row's points and vertices, and gives its edges their ends.
  void lay_row(const Row& row, double piece, VertexIndex start, VertexIndex end) {
    const auto vertex_at = [&](std::uint32_t stop) {
      return stop == 0
                 ? start
                 : (stop == row.segments ? end : VertexIndex{slots_.first.vertices + stop - 1});
    };
    for (std::uint32_t reach = row.segments / 2; reach > 0; reach /= 2, piece /= 4) {
      for (std::uint32_t stop = reach; stop < row.segments; stop += 2 * reach) {
        const VertexIndex v = vertex_at(stop);
        place_between(stop - 1, vertex_at(stop - reach), vertex_at(stop + reach));
        data_.vertex_half_edge[v] = row.leaving(stop);
        data_.origin[row.leaving(stop)] = data_.origin[twin(row.leaving(stop - 1))] = v;
      }
    }
    data_.origin[row.head] = start;
    data_.origin[twin(row.leaving(row.segments - 1))] = end;
    if (plan_.is_doubtful(piece) && slots_.leads) [[unlikely]] {
      for (std::uint32_t stop = 0; stop < row.segments; ++stop) {
        is_unfinished |= plan_.is_too_long(detail::squared_span(raw_, row.leaving(stop)));
      }
    }
    slots_.first.points += row.segments - 1;
    slots_.first.vertices += row.segments - 1;
    slots_.sibling += row.segments - 1;
  }

  void place_between(std::uint32_t number, VertexIndex a, VertexIndex b) {
    const VertexIndex v{slots_.first.vertices + number};
    const PointIndex point{slots_.first.points + number};
    data_.vertex_point[v] = point;
    data_.sibling[v] = {slots_.sibling + number};
    vertices_.halve(v.value, a.value, b.value);
    if (slots_.leads) {
      data_.position[point] = detail::mix(raw_.position(a), raw_.position(b), 0.5);
      data_.point_vertex[point] = v;
      points_.halve(point.value, raw_.point(a).value, raw_.point(b).value);
    }
  }

  void link_border(const Row& row, std::uint32_t stop, std::uint32_t end, HalfEdgeIndex beyond) {
    for (HalfEdgeIndex h = row.from(stop, end); stop != end; h = data_.next[h]) {
      stop = stop < end ? stop + 1 : stop - 1;
      data_.face[h] = {};
      data_.table(Element::corner).reset(h.value);
      data_.next[h] = stop == end ? beyond : row.from(stop, end);
      if (stop != end) {
        data_.vertex_half_edge[data_.origin[twin(h)]] = data_.next[h];
      }
    }
  }

  /// The longest side that has a stop inside is the next to be halved.
  ARRIS_ALWAYS_INLINE void fill(const Stretch& a, const Stretch& b, const Stretch& c) {
    if ((a.urgency & b.urgency & c.urgency) < 0) {
      link_triangle({a.first, b.first, c.first});
    } else {
      bisect({&a, &b, &c, &a, &b});
    }
  }

  /// Of sides that tie, the one opposite the lower point wins, wherever the face starts.
  [[nodiscard]] std::size_t longest_of(const std::array<const Stretch*, 5>& sides) const {
    const auto [a, b, c] = std::array{sides[0]->urgency, sides[1]->urgency, sides[2]->urgency};
    const std::int64_t most = std::max(a, std::max(b, c));
    std::size_t turn = std::size_t{a != most} << std::size_t{b != most};
    if (int{a == most} + int{b == most} + int{c == most} > 1) [[unlikely]] {
      const auto opposite = [&](std::size_t side) { return raw_.point(sides[side + 2]->first); };
      for (std::size_t rival = turn + 1; rival < 3; ++rival) {
        turn = sides[rival]->urgency == most && opposite(rival) < opposite(turn) ? rival : turn;
      }
    }
    return turn;
  }

  /// All goes by the row's direction, not the face's. So values that do not mix come from the same
  /// end in both faces, and a front and a back face number their points alike.
  ARRIS_NEVER_INLINE ARRIS_FLATTEN void bisect(const std::array<const Stretch*, 5>& sides) {
    const std::size_t turn = longest_of(sides);
    const Stretch& halved = *sides[turn];
    const Stretch& after = *sides[turn + 1];
    const Stretch& before = *sides[turn + 2];
    const std::size_t falls = halved.from > halved.to ? 1 : 0;
    const std::uint32_t stop = (halved.from + halved.to) / 2;
    const HalfEdgeIndex middle = halved.row->from(stop, halved.to);
    corners_.halve(middle.value, sides[turn + falls]->first.value,
                   sides[turn + 1 - falls]->first.value);

    const double median = detail::median_to(halved.length(), after.length(), before.length());
    const Row row{half_edge_of({slots_.first.edges}), slots_.first.edges, plan_.segments(median)};
    const HalfEdgeIndex back = row.from(row.segments, 0);
    slots_.first.edges += row.segments;
    lay_row(row, median, data_.origin[middle], data_.origin[before.first]);
    corners_.copy(row.head.value, middle.value);
    corners_.copy(back.value, before.first.value);

    const Stretch first_half(*halved.row, halved.from, stop, halved.first, halved.length() / 4);
    const Stretch second_half(*halved.row, stop, halved.to, middle, halved.length() / 4);
    const Stretch outward(row, 0, row.segments, row.head, median);
    const Stretch inward(row, row.segments, 0, back, median);
    const std::array parts = {&first_half, &outward, &before, &second_half, &after, &inward};
    for (const std::size_t part : {3 * falls, 3 - (3 * falls)}) {
      fill(*parts[part], *parts[part + 1], *parts[part + 2]);
    }
  }

  void link_triangle(const std::array<HalfEdgeIndex, 3>& sides) {
    const FaceIndex face = unused_ ? std::exchange(unused_, {}) : FaceIndex{slots_.first.faces++};
    faces_.copy(face.value, old_.value);
    data_.face_half_edge[face] = sides[0];
    data_.next[sides[0]] = sides[1];
    data_.next[sides[1]] = sides[2];
    data_.next[sides[2]] = sides[0];
    data_.face[sides[0]] = data_.face[sides[1]] = data_.face[sides[2]] = face;
    // The scripts stay in the cache, however large the face.
    if (face.value % 512 == 0) [[unlikely]] {
      set_values();
    }
  }

  detail::MeshData& data_;
  RawMesh raw_;
  const BisectionPlan& plan_;
  /// What is left of the present edge's or face's.
  Allotment slots_{};
  FaceIndex old_;
  FaceIndex unused_;
  detail::RowScript points_{data_.table(Element::point)};
  detail::RowScript vertices_{data_.table(Element::vertex)};
  detail::RowScript edges_{data_.table(Element::edge)};
  detail::RowScript sides_{data_.table(Element::half_edge)};
  detail::RowScript faces_{data_.table(Element::face)};
  detail::RowScript corners_{data_.table(Element::corner)};
};

/// An old edge has kept the segment at its lower point, so the links at its other end must move.
void relink_far_end(detail::MeshData& data, const Row& row) {
  const HalfEdgeIndex back = row.from(row.segments, 0);
  if (HalfEdgeIndex& link = data.vertex_half_edge[data.origin[back]]; link == twin(row.head)) {
    link = back;
  }
  if (!data.face[back]) {
    HalfEdgeIndex h = back;
    while (data.face[twin(h)]) {
      h = data.rotate(h);
    }
    data.next[twin(h)] = back;
  }
}

/// Says whether rounding has left an edge too long.
bool carry_out(Mesh& mesh, const BisectionPlan& plan, const Context& context) {
  detail::Surgeon surgeon(mesh);
  const std::uint32_t old_vertices = surgeon.raw.vertex_slots();
  const std::size_t new_faces = plan.end.faces - surgeon.raw.face_slots();
  const std::array ends = {plan.end.points, plan.end.vertices, plan.end.edges, plan.end.faces};
  surgeon.make_room_for_all(ends, surgeon, context);
  surgeon.extend_all(ends, surgeon, context);
  std::atomic<bool> is_unfinished = false;
  const auto cut_all = [&](const auto& items) {
    const auto cut_block = [&](std::size_t begin, std::size_t end) {
      Cutter cutter(surgeon, plan);
      std::for_each(&items[begin], items.data() + end, [&](const auto& old) { cutter.cut(old); });
      cutter.set_values();
      if (cutter.is_unfinished) {
        is_unfinished = true;
      }
    };
    parallel_for(context, items.size(), cut_block, detail::block_size_for(items.size(), new_faces));
  };
  cut_all(plan.edge_order);
  cut_all(plan.faces);
  for (const BisectionPlan::OldEdge& edge : plan.edges) {
    relink_far_end(surgeon.data, row_of(edge));
    surgeon.renew(edge_of(edge.along));
  }
  surgeon.extend_matching_vertices(old_vertices);
  return is_unfinished;
}

}  // namespace

absl::Status raw_bisect(Mesh& mesh, double max_edge, std::size_t max_faces,
                        const RawEdgeChooser& choose, const Context& context) {
  const RawMesh raw = mesh.raw();
  BisectionPlan plan(mesh, max_edge);
  std::vector<FaceIndex> changed;
  for (bool has_long_edges = true; has_long_edges || !changed.empty();) {
    const bool is_by_length = has_long_edges;
    plan.clear();
    if (!is_by_length) {
      ARRIS_ASSIGN(const std::vector<EdgeIndex> chosen, choose(changed));
      std::ranges::for_each(chosen, [&](EdgeIndex e) { plan.add(e); });
    } else if (std::isfinite(max_edge)) {
      plan.add_long_edges();
    }
    ARRIS_TRY(plan.finish(max_faces, context));
    const FaceIndex first_new{raw.face_slots()};
    has_long_edges = !plan.edges.empty() && carry_out(mesh, plan, context);
    if (!choose || is_by_length) {
      changed = choose ? snapshot(raw.faces()) : std::vector<FaceIndex>{};
      continue;
    }
    changed.resize(plan.faces.size());
    std::ranges::transform(plan.faces, changed.begin(), &BisectionPlan::OldFace::face);
    for (FaceIndex face = first_new; face.value < plan.end.faces; ++face.value) {
      changed.push_back(face);
    }
  }
  return absl::OkStatus();
}

bool try_bisect_long_edges(Mesh& mesh, double max_edge, std::size_t max_faces,
                           const Context& context) {
  return max_edge > 0 && std::isnormal(max_edge * max_edge) &&
         raw_bisect(mesh, max_edge, max_faces, {}, context).ok();
}

}  // namespace arris
