#include "stage/parting.h"

#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/nearest.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace arris::detail {
namespace {

/// A point's position among the rim's. New points copy it from a neighbour.
constexpr AttributeKey<Point, std::int32_t> kRimNumber{"arris.rim", {Interpolation::copy}, -1};

/// How far off the rim a point on it may be, as a share of the edge.
constexpr double kSlack = 1e-6;

using PointMap = IndexedArray<PointIndex, PointIndex>;

bool is_on_border(RawMesh raw, PointIndex point) {
  return std::ranges::any_of(raw.vertices(point), [&](VertexIndex v) { return raw.is_border(v); });
}

/// Adds faces to another mesh, with their values and their cuts. `points` has the points that the
/// two meshes share, and gets the rest.
class FaceCopier {
 public:
  FaceCopier(Mesh& to, const Mesh& from, PointMap& points)
      : to_(to), from_(from.raw()), points_(points), shared_(points) {
    for (const Element kind : kAllElements) {
      transfers_.emplace_back(to.attributes(kind), from.attributes(kind));
    }
  }

  PointIndex copy(PointIndex point) {
    if (!points_[point]) {
      points_[point] = add_point(to_, from_.position(point)).index();
      copy_row(points_[point], point);
    }
    return points_[point];
  }

  void copy(std::span<const FaceIndex> faces) {
    std::vector<std::pair<FaceIndex, Face>> with_cuts;
    std::vector<Point> corners;
    for (const FaceIndex face : faces) {
      corners.clear();
      for (const PointIndex point : from_.points(face)) {
        corners.push_back(to_.handle(copy(point)));
      }
      const Face added = add_face(to_, corners).value();
      copy_row(added.index(), face);
      bool has_cut = false;
      for_each_side(face, added, [&](HalfEdgeIndex own, HalfEdgeIndex source) {
        transfer(Element::corner).copy(own.value, source.value);
        copy_row(own, source);
        copy_row(edge_of(own), edge_of(source));
        copy_row(to_.raw().origin(own), from_.origin(source));
        has_cut = has_cut || is_cut(source);
      });
      if (has_cut) {
        with_cuts.emplace_back(face, added);
      }
    }
    std::vector<Edge> sewn;
    for (const auto& [face, added] : with_cuts) {
      for_each_side(face, added, [&](HalfEdgeIndex own, HalfEdgeIndex source) {
        if (is_cut(source) && !to_.raw().is_border(edge_of(own))) {
          sewn.push_back(to_.handle(edge_of(own)));
        }
      });
    }
    if (!sewn.empty()) {
      cut_edges(to_, sewn);
    }
  }

 private:
  [[nodiscard]] const AttributeTransfer& transfer(Element kind) const {
    return transfers_[std::ranges::find(kAllElements, kind) - kAllElements.begin()];
  }
  template <Element Kind>
  void copy_row(Index<Kind> to, Index<Kind> from) const {
    transfer(Kind).copy(to.value, from.value);
  }

  [[nodiscard]] bool is_cut(HalfEdgeIndex source) const {
    return from_.is_border(twin(source)) &&
           !(shared_[from_.point(source)] && shared_[from_.point(twin(source))]);
  }

  template <class Visit>
  void for_each_side(FaceIndex face, Face added, const Visit& visit) const {
    HalfEdgeIndex own = to_.raw().half_edge(added.index());
    for (const HalfEdgeIndex source : from_.corners(face)) {
      visit(own, source);
      own = to_.raw().next(own);
    }
  }

  Mesh& to_;
  RawMesh from_;
  PointMap& points_;
  const PointMap shared_;
  std::vector<AttributeTransfer> transfers_;
};

std::size_t faces_between(RawMesh raw, PointIndex a, PointIndex b) {
  std::vector<HalfEdgeIndex> sides;
  find_half_edges(raw, a, b, sides);
  std::size_t faces = 0;
  for (const HalfEdgeIndex h : sides) {
    faces += raw.is_border(edge_of(h)) ? 1 : 2;
  }
  return faces;
}

absl::Status broken_rim(const std::string& how) {
  return absl::FailedPreconditionError(
      "it cannot keep to the selection, as it " + how +
      " the rim between the selected faces and the rest; select whole parts, or everything");
}

}  // namespace

Parting::Parting(Mesh& mesh, const IndexedArray<FaceIndex, std::uint8_t>& is_selected,
                 bool keeps_points)
    : keeps_points_(keeps_points) {
  const bool copies_part =
      2 * static_cast<std::size_t>(std::ranges::count(is_selected, 1)) <= mesh.face_count();
  std::vector<FaceIndex> faces;
  std::ranges::copy_if(mesh.raw().faces(), std::back_inserter(faces),
                       [&](FaceIndex face) { return (is_selected[face] != 0) == copies_part; });
  PointMap copies(mesh.raw().point_slots(), PointIndex{});
  FaceCopier(rest_, mesh, copies).copy(faces);
  for (const FaceIndex face : faces) {
    remove_face(mesh, mesh.handle(face));
  }
  for (PointIndex point{0}; point.value < copies.size(); ++point.value) {
    if (copies[point] && mesh.raw().vertex(point)) {
      points_.push_back(copies_part ? RimPoint{point, copies[point]}
                                    : RimPoint{copies[point], point});
    } else if (copies[point]) {
      remove_point(mesh, mesh.handle(point));
    }
  }
  if (copies_part) {
    std::swap(mesh, rest_);
  }
  const auto numbers = mesh.raw_values(mesh.add_attribute(kRimNumber));
  for (std::size_t n = 0; n < points_.size(); ++n) {
    numbers[points_[n].in_part] = static_cast<std::int32_t>(n);
  }
  list_rim_edges(mesh);
  if (keeps_points) {
    mesh.attributes<Point>().remove(kRimNumber.name);
  } else {
    const auto held = mesh.raw_values(mesh.add_attribute(attributes::kHeld));
    std::ranges::for_each(points_, [&](const RimPoint& point) { held[point.in_part] = true; });
  }
}

void Parting::list_rim_edges(const Mesh& part) {
  const RawMesh raw = part.raw();
  const auto numbers = part.raw_values(kRimNumber);
  for (std::size_t n = 0; n < points_.size(); ++n) {
    for (const HalfEdgeIndex h : raw.outgoing(points_[n].in_part)) {
      const auto other = static_cast<std::size_t>(numbers[raw.point(twin(h))]);
      const auto is_listed = [&](std::size_t edge) { return edges_[edge].ends[1] == other; };
      if (other > n && other < points_.size() &&
          find_half_edge(rest_.raw(), points_[n].in_rest, points_[other].in_rest) &&
          std::ranges::none_of(points_[n].edges, is_listed)) {
        points_[n].edges.push_back(edges_.size());
        points_[other].edges.push_back(edges_.size());
        edges_.push_back(
            {{n, other}, faces_between(raw, points_[n].in_part, points_[other].in_part) == 1});
      }
    }
  }
}

void Parting::find_rim_points(const Mesh& part, Starts starts) {
  const RawMesh raw = part.raw();
  std::vector<double> slacks;
  for (RimPoint& point : points_) {
    double shortest = point.edges.empty() ? 0 : Bounds::kInfinity;
    for (const std::size_t edge : point.edges) {
      shortest = std::min(shortest,
                          length(place_of(edges_[edge].ends[0]) - place_of(edges_[edge].ends[1])));
    }
    slacks.push_back((kSlack * shortest) + (1e-14 * length(rest_.raw().position(point.in_rest))));
    point.in_part = {};
  }
  // An edit may lift a copy off the rim, which starts at the same place.
  const auto rank = [&](PointIndex p) {
    return std::pair(!is_on_border(raw, p), squared_length(raw.position(p) - starts[p]));
  };
  const auto numbers = part.raw_values(kRimNumber);
  for (PointIndex p{0}; p.value < numbers.size(); ++p.value) {
    if (const auto n = static_cast<std::size_t>(numbers[p]);
        n < points_.size() && raw.is_live(p) && length(starts[p] - place_of(n)) <= slacks[n] &&
        (!points_[n].in_part || rank(p) < rank(points_[n].in_part))) {
      points_[n].in_part = p;
    }
  }
}

// It follows the part's edges, since place alone cannot tell apart rim edges that overlap, as they
// do at a T-junction.
bool Parting::trace(RawMesh part, Starts starts, bool along_borders, std::vector<bool>& is_taken,
                    RimEdge& edge) const {
  const PointIndex first = points_[edge.ends[0]].in_part;
  const PointIndex last = points_[edge.ends[1]].in_part;
  if (!first || !last) {
    return false;
  }
  const Vec3 a = place_of(edge.ends[0]);
  const Vec3 b = place_of(edge.ends[1]);
  struct Stop {
    PointIndex point;
    double share;
    std::size_t before;
  };
  std::vector<Stop> stops = {{first, 0, 0}};
  std::optional<std::size_t> arrival;
  for (std::size_t n = 0; n < stops.size() && !arrival; ++n) {
    for (const HalfEdgeIndex h : part.outgoing(stops[n].point)) {
      if (along_borders && !part.is_border(edge_of(h))) {
        continue;
      }
      const PointIndex p = part.point(twin(h));
      const double share = nearest_share(starts[p], a, b);
      if (p == last) {
        arrival = n;
      } else if (!is_taken[p.value] && share > stops[n].share && share < 1 &&
                 length(a + (share * (b - a)) - starts[p]) <= kSlack * length(b - a)) {
        is_taken[p.value] = true;
        stops.push_back({p, share, n});
      }
    }
  }
  for (const Stop& stop : std::span(stops).subspan(1)) {
    is_taken[stop.point.value] = false;
  }
  for (std::size_t n = arrival.value_or(0); n > 0; n = stops[n].before) {
    edge.between.emplace_back(stops[n].share, stops[n].point);
    is_taken[stops[n].point.value] = true;
  }
  std::ranges::reverse(edge.between);
  return arrival.has_value();
}

absl::Status Parting::find_rim(const Mesh& part, bool may_open) {
  const Starts starts =
      part.find_attribute(kStart) ? part.raw_values(kStart) : part.raw_positions();
  if (!keeps_points_) {
    find_rim_points(part, starts);
  }
  for (RimPoint& point : points_) {
    const bool is_there =
        point.in_part.value < part.raw().point_slots() && part.raw().is_live(point.in_part);
    point.in_part = is_there ? point.in_part : PointIndex{};
  }
  std::vector<bool> is_taken(part.raw().point_slots());
  for (const PointIndex point : rim_points()) {
    is_taken[point.value] = true;
  }
  absl::Status status;
  for (RimEdge& edge : edges_) {
    if (!trace(part.raw(), starts, edge.was_open, is_taken, edge) && !may_open) {
      const bool is_inside = edge.was_open && trace(part.raw(), starts, false, is_taken, edge);
      status.Update(broken_rim(is_inside ? "closes" : "removes or redraws"));
    }
  }
  return status;
}

std::vector<PointIndex> Parting::rim_points() const {
  std::vector<PointIndex> rim;
  for (const RimPoint& point : points_) {
    if (point.in_part) {
      rim.push_back(point.in_part);
    }
  }
  for (const RimEdge& edge : edges_) {
    std::ranges::transform(edge.between, std::back_inserter(rim),
                           &std::pair<double, PointIndex>::second);
  }
  return rim;
}

void Parting::rejoin(Mesh& part) {
  for (const RimEdge& edge : edges_) {
    Point from = rest_.handle(points_[edge.ends[0]].in_rest);
    const Point to = rest_.handle(points_[edge.ends[1]].in_rest);
    double done = 0;
    for (const auto& [share, in_part] : edge.between) {
      from = split_edge(rest_, find_half_edge(rest_, from, to), (share - done) / (1 - done));
      done = share;
      points_.push_back({from.index(), in_part});
    }
  }
  part.attributes<Point>().remove(kRimNumber.name);
  std::erase_if(points_, [](const RimPoint& point) { return !point.in_part; });
  const AttributeTransfer from_rest(part.attributes<Point>(), rest_.attributes<Point>());
  const bool copies_part = part.face_count() <= rest_.face_count();
  Mesh& source = copies_part ? part : rest_;
  Mesh& target = copies_part ? rest_ : part;
  PointMap copies(source.raw().point_slots(), PointIndex{});
  for (const RimPoint& point : points_) {
    from_rest.copy(point.in_part.value, point.in_rest.value);
    part.raw_positions()[point.in_part] = rest_.raw().position(point.in_rest);
    copies[copies_part ? point.in_part : point.in_rest] =
        copies_part ? point.in_rest : point.in_part;
  }
  FaceCopier copier(target, source, copies);
  copier.copy(snapshot(source.raw().faces()));
  for (const PointIndex point : source.raw().points()) {
    copier.copy(point);
  }
  if (copies_part) {
    part = std::move(rest_);
  }
}

}  // namespace arris::detail
