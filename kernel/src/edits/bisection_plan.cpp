#include "edits/bisection_plan.h"

#include <arris/mates.h>
#include <arris/morton.h>
#include <arris/parallel.h>

#include <atomic>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <limits>

#include "edits/ring_search.h"
#include "edits/surgeon.h"

namespace arris::detail {

void BisectionPlan::list(EdgeIndex edge, EdgeIndex mate) {
  const HalfEdgeIndex along = side_from_lower_point(raw_, edge);
  places_[edge] = static_cast<std::uint32_t>(edges.size());
  edges.push_back({along,
                   mate,
                   std::max(squared_span(raw_, along), std::numeric_limits<double>::min()),
                   0,
                   {}});
}

void BisectionPlan::add_long_edges() {
  const MateTable mates(mesh_, MateTable::Scope::all);
  edges.reserve(raw_.edge_slots());
  for (const EdgeIndex e : raw_.edges()) {
    if (is_too_long(squared_span(raw_, half_edge_of(e)))) {
      list(e, mates.next(e));
    }
  }
}

void BisectionPlan::add(EdgeIndex edge) {
  group_.clear();
  const HalfEdgeIndex h = half_edge_of(edge);
  if (find(edge) != nullptr) {
    return;
  }
  if (surely_leads_nowhere(Surgeon::read(mesh_), h, raw_.target(h))) {
    group_.push_back(h);
  } else {
    find_half_edges(raw_, raw_.point(h), raw_.point(twin(h)), group_);
  }
  for (std::size_t n = 0; n < group_.size(); ++n) {
    list(edge_of(group_[n]), edge_of(group_[(n + 1) % group_.size()]));
  }
}

void BisectionPlan::clear() {
  for (const OldEdge& edge : edges) {
    places_[edge_of(edge.along)] = EdgeIndex::kNull;
  }
  places_.resize(raw_.edge_slots(), EdgeIndex::kNull);
  edges.clear();
  edge_order.clear();
}

std::array<PointIndex, 3> BisectionPlan::sorted_points(FaceIndex face) const {
  const HalfEdgeIndex h = raw_.half_edge(face);
  const std::uint32_t a = raw_.point(h).value;
  const std::uint32_t b = raw_.point(twin(h)).value;
  const std::uint32_t c = raw_.point(twin(raw_.next(h))).value;
  const std::uint32_t low = std::min(a, std::min(b, c));
  const std::uint32_t high = std::max(a, std::max(b, c));
  return {{{low}, {a ^ b ^ c ^ low ^ high}, {high}}};
}

/// Along a Morton curve, with faces on the same points side by side.
void BisectionPlan::list_faces() {
  Array<std::uint64_t> keys;
  keys.reserve(2 * edges.size());
  for (const OldEdge& edge : edges) {
    for (const HalfEdgeIndex h : {edge.along, twin(edge.along)}) {
      // A face is listed by the last of its edges.
      const auto is_later = [&](HalfEdgeIndex other) { return find(edge_of(other)) > &edge; };
      if (raw_.face(h) && std::ranges::none_of(raw_.loop(h), is_later)) {
        const auto [a, b, c] = sorted_points(raw_.face(h));
        const Vec3 at = (raw_.position(a) + raw_.position(b) + raw_.position(c)) / 3.0 - box_.min;
        keys.push_back((std::uint64_t{morton_code(at, box_.size())} << 32U) | raw_.face(h).value);
      }
    }
  }
  boost::sort::spreadsort::integer_sort(keys.begin(), keys.end());
  faces.resize(keys.size());
  for (std::size_t n = 0, run = 0; n < keys.size(); ++n) {
    faces[n].face = {static_cast<std::uint32_t>(keys[n])};
    if (n + 1 == keys.size() || keys[n + 1] >> 32U != keys[n] >> 32U) {
      std::ranges::sort(faces.data() + std::exchange(run, n + 1), faces.data() + n + 1, {},
                        [&](const OldFace& f) { return std::pair(sorted_points(f.face), f.face); });
    }
  }
}

/// Takes one from `room` for each bisection of a triangle, down to 0. A side that stays whole has
/// its length negated.
void BisectionPlan::count_triangles(double a, double b, double c, std::size_t& room) const {
  const double longest = std::max(a, std::max(b, c));
  if (longest > 0 && room > 0) {
    --room;
    const auto mark = [&](double length) { return is_too_long(length) ? length : -length; };
    const double shortest = std::min(a, std::min(b, c));
    const double middle = std::max(std::min(a, b), std::min(std::max(a, b), c));
    const double median = mark(median_to(longest, std::abs(shortest), std::abs(middle)));
    count_triangles(mark(longest / 4), median, shortest, room);
    count_triangles(mark(longest / 4), median, middle, room);
  }
}

Tally BisectionPlan::tally_of(FaceIndex face, std::size_t& room) const {
  std::array<double, 3> lengths{};
  std::uint32_t rim = 0;
  for (std::size_t n = 0; const HalfEdgeIndex h : raw_.corners(face)) {
    const OldEdge* const edge = find(edge_of(h));
    lengths[n++] = edge != nullptr ? edge->length : -squared_span(raw_, h);
    rim += edge != nullptr ? edge->segments : 1;
  }
  const std::size_t before = room;
  count_triangles(lengths[0], lengths[1], lengths[2], room);
  const auto triangles = static_cast<std::uint32_t>(before - room + 1);
  // By Euler's formula.
  const std::uint32_t points = (triangles + 2 - rim) / 2;
  return {points, points, ((3 * triangles) - rim) / 2, triangles - 1};
}

absl::Status BisectionPlan::finish(std::size_t max_faces, const Context& context) {
  for (OldEdge& edge : edges) {
    const auto is_polygon = [&](HalfEdgeIndex h) {
      return raw_.face(h) && raw_.next(raw_.next(raw_.next(h))) != h;
    };
    if (!(edge.length < 1e300) || is_polygon(edge.along) || is_polygon(twin(edge.along))) {
      return absl::OutOfRangeError("an edge to split is too long to measure, or on a polygon");
    }
    edge.segments = std::max(segments(edge.length), 2U);
  }
  list_faces();
  const std::size_t most = std::min(max_faces, kMaxElements / 2);
  const std::size_t allowed = most - std::min(most, mesh_.face_count());
  std::atomic<std::size_t> added = 0;
  const auto count = [&](std::size_t begin, std::size_t last) {
    const std::size_t start =
        context.cancelled() ? 0 : allowed + 1 - std::min(allowed + 1, added.load());
    std::size_t room = start;
    for (OldFace& old : std::span(faces).subspan(begin, last - begin)) {
      old.slots.first = tally_of(old.face, room);
    }
    added += start - room;
  };
  parallel_for(context, faces.size(), count, std::max<std::size_t>(faces.size() / 64, 64));
  ARRIS_TRY(context.without_progress().checkpoint(0));
  if (added > allowed) {
    return absl::ResourceExhaustedError("the result would have too many faces");
  }
  allot();
  return absl::OkStatus();
}

/// Each face starts with its own tally in the place of its slots.
void BisectionPlan::allot() {
  end = {raw_.point_slots(), raw_.vertex_slots(), raw_.edge_slots(), raw_.face_slots()};
  const auto take = [&](Allotment& slots, Tally own, Allotment* leader) {
    slots = {end, end.vertices, leader == nullptr};
    end = {end.points + (slots.leads ? own.points : 0), end.vertices + own.vertices,
           end.edges + own.edges, end.faces + own.faces};
    if (!slots.leads) {
      slots.first.points = leader->first.points;
      std::swap(slots.sibling, leader->sibling);
    }
  };
  OldFace* leader = nullptr;
  std::array<PointIndex, 3> last_points;
  for (OldFace& old : faces) {
    for (const HalfEdgeIndex h : raw_.corners(old.face)) {
      const std::uint32_t place = places_[edge_of(h)];
      for (std::uint32_t n = place; n != EdgeIndex::kNull && edges[n].slots.first.edges == 0;
           n = places_[edges[n].mate]) {
        const std::uint32_t cuts = edges[n].segments - 1;
        take(edges[n].slots, {cuts, cuts, cuts, 0}, n == place ? nullptr : &edges[place].slots);
        edge_order.push_back(edge_of(edges[n].along));
      }
    }
    const std::array points = sorted_points(old.face);
    const bool follows = std::exchange(last_points, points) == points;
    take(old.slots, old.slots.first, follows ? &leader->slots : nullptr);
    leader = follows ? leader : &old;
  }
}

}  // namespace arris::detail
