#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/dissolve.h>
#include <arris/operators/new_faces.h>
#include <arris/polygon.h>
#include <arris/region_edit.h>

#include <algorithm>
#include <cmath>

#include "face_normals.h"
#include "model/crossings.h"
#include "model/join_flat_faces.h"
#include "model/widen_gaps.h"

namespace arris {
namespace {

/// Where each point goes, and how far it may.
class Retreat {
 public:
  Retreat(const Mesh& mesh, const Gaps& gaps, double width)
      : mesh_(mesh),
        raw_(mesh.raw()),
        normals_(face_normals(raw_)),
        is_retreating_(raw_.half_edge_slots()),
        ways_(raw_.point_slots(), Vec3{}),
        widths_(raw_.point_slots(), 0) {
    IndexedArray<PointIndex, HalfEdgeIndex> into(raw_.point_slots(), HalfEdgeIndex{});
    IndexedArray<PointIndex, HalfEdgeIndex> out_of = into;
    for (const HalfEdge side : gaps.sides) {
      const HalfEdgeIndex h = twin(mesh.index(side));
      is_retreating_[h.value] = true;
      out_of[raw_.point(h)] = into[raw_.point(twin(h))] = h;
    }
    for (const Point point : gaps.fixed) {
      out_of[mesh.index(point)] = into[point.index()] = {};
    }
    for (const PointIndex p : raw_.points()) {
      if (into[p] || out_of[p]) {
        points_.push_back(p);
        ways_[p] = way_of(p, into[p], out_of[p]);
        widths_[p] = width;
      }
    }
    spread_straight_runs(into, out_of, gaps.leave_the_surface ? width : 0);
  }

  [[nodiscard]] std::vector<FaceIndex> tangled_faces() { return tangled_round(points_); }

  /// Narrows the widths until no face is tangled.
  void clamp() {
    constexpr int kMostRounds = 40;
    std::vector<FaceIndex> faces = tangled_faces();
    for (int round = 0; !faces.empty(); ++round) {
      std::vector<std::pair<PointIndex, double>> limits;
      for (const FaceIndex face : faces) {
        const double limit = round < kMostRounds ? widest_for(face) : 0;
        std::ranges::for_each(raw_.points(face),
                              [&](PointIndex p) { limits.emplace_back(p, limit); });
      }
      std::vector<PointIndex> narrowed;
      for (const auto& [p, limit] : limits) {
        if (limit < widths_[p]) {
          widths_[p] = limit;
          narrowed.push_back(p);
        }
      }
      faces = tangled_round(narrowed);
    }
  }

  /// Narrows them where faces would pass through others, and says whether it did.
  bool avoid_crossings() {
    const std::vector<double> shares = detail::shares_without_crossing(mesh_, moves());
    for (std::size_t n = 0; n < shares.size(); ++n) {
      widths_[points_[n]] *= shares[n];
    }
    return std::ranges::any_of(shares, [](double share) { return share < 1; });
  }

  [[nodiscard]] std::size_t count_below(double width) const {
    return std::ranges::count_if(points_, [&](PointIndex p) { return widths_[p] < width; });
  }

  [[nodiscard]] std::vector<std::pair<Point, Vec3>> moves() const {
    std::vector<std::pair<Point, Vec3>> moves(points_.size());
    std::ranges::transform(points_, moves.begin(), [&](PointIndex p) {
      return std::pair(mesh_.handle(p), place_of(p, Bounds::kInfinity));
    });
    return moves;
  }

 private:
  [[nodiscard]] Vec3 along(HalfEdgeIndex h) const {
    return normalized(raw_.position(twin(h)) - raw_.position(h));
  }
  [[nodiscard]] Vec3 inward(HalfEdgeIndex h) const {
    return normalized(cross(normals_[raw_.face(h)], along(h)));
  }
  [[nodiscard]] Vec3 place_of(PointIndex p, double limit) const {
    return raw_.position(p) + (std::min(widths_[p], limit) * ways_[p]);
  }

  /// The points along a polygon's straight side keep their places between its ends, which would
  /// otherwise overtake them. It passes over a side that `width` would leave no length: the clamp
  /// would twist its strips.
  void spread_straight_runs(const IndexedArray<PointIndex, HalfEdgeIndex>& into,
                            const IndexedArray<PointIndex, HalfEdgeIndex>& out_of, double width) {
    const auto is_on_the_way = [&](PointIndex p) {
      return into[p] && out_of[p] && raw_.next(into[p]) == out_of[p] &&
             length(along(into[p]) - along(out_of[p])) < 1e-6;
    };
    for (const PointIndex start : points_) {
      if (!out_of[start] || is_on_the_way(start)) {
        continue;
      }
      std::vector<PointIndex> run = {raw_.point(twin(out_of[start]))};
      while (is_on_the_way(run.back()) && run.size() <= points_.size()) {
        run.push_back(raw_.point(twin(out_of[run.back()])));
      }
      const Vec3 way = along(out_of[start]);
      const auto reach = [&](PointIndex p) {
        return dot(raw_.position(p) - raw_.position(start), way);
      };
      const double first = dot(ways_[start], way);
      const double last = dot(ways_[run.back()], way);
      if (const double span = reach(run.back());
          span > width * (std::abs(first) + std::abs(last))) {
        for (const PointIndex p : std::span(run).first(run.size() - 1)) {
          ways_[p] += std::lerp(first, last, reach(p) / span) * way;
        }
      }
    }
  }

  /// The edge at a point that takes nearly all the bend of the older faces there, if one does.
  [[nodiscard]] HalfEdgeIndex crease_at(PointIndex p) const {
    constexpr double kFlat = 1e-3;
    HalfEdgeIndex crease;
    double most = kFlat;
    double total = 0;
    for (const CornerIndex c : raw_.corners(p)) {
      const HalfEdgeIndex other = across(raw_, c);
      const double bend =
          other ? angle_between(normals_[raw_.face(c)], normals_[raw_.face(other)]) : 0;
      total += bend;
      crease = bend > most ? c : crease;
      most = std::max(most, bend);
    }
    return most > 0.8 * total ? crease : HalfEdgeIndex{};
  }

  /// A point's move for a width of 1. It follows a crease, or a face's other side where a gap ends,
  /// so that faces stay flat; otherwise the two sides meet in a mitre.
  [[nodiscard]] Vec3 way_of(PointIndex p, HalfEdgeIndex in, HalfEdgeIndex out) const {
    constexpr double kLeastSine = 0.1;
    constexpr double kLongestOuterMitre = 4;
    const Vec3 first = inward(in ? in : out);
    const Vec3 second = inward(out ? out : in);
    const HalfEdgeIndex rail = !in ? twin(raw_.prev(out)) : (!out ? raw_.next(in) : crease_at(p));
    if (rail && std::min(dot(along(rail), first), dot(along(rail), second)) > kLeastSine) {
      return along(rail) * ((0.5 / dot(along(rail), first)) + (0.5 / dot(along(rail), second)));
    }
    const Vec3 mitre = (first + second) / std::max(1 + dot(first, second), 1e-12);
    const bool is_outer = in && out && dot(along(out), first) < 0;
    return is_outer ? mitre * std::min(1.0, kLongestOuterMitre / length(mitre)) : mitre;
  }

  /// Whether a face keeps some area, and its sides their directions, with no width above `limit`.
  [[nodiscard]] bool is_sound(FaceIndex face, double limit) {
    const double area = length(vector_area(raw_, face));
    outline_.clear();
    for (const CornerIndex c : raw_.corners(face)) {
      const Vec3 before = raw_.position(twin(c)) - raw_.position(c);
      const Vec3 after = place_of(raw_.point(twin(c)), limit) -
                         outline_.emplace_back(place_of(raw_.point(c), limit));
      if (is_retreating_[c.value] && dot(before, after) < 1e-3 * squared_length(before)) {
        return false;
      }
    }
    triples_.clear();
    triangulate_polygon(outline_, triples_);
    double total = 0;
    for (const auto [a, b, c] : triples_) {
      const double own =
          dot(cross(outline_[b] - outline_[a], outline_[c] - outline_[a]), normals_[face]) / 2;
      if (own < -1e-9 * area) {
        return false;
      }
      total += own;
    }
    return total > 1e-6 * area;
  }

  /// It passes over faces with no area, and those that were tangled from the start.
  [[nodiscard]] std::vector<FaceIndex> tangled_round(std::span<const PointIndex> points) {
    std::vector<FaceIndex> faces;
    for (const PointIndex p : points) {
      std::ranges::copy(raw_.faces(p), std::back_inserter(faces));
    }
    std::ranges::sort(faces);
    faces.erase(std::ranges::unique(faces).begin(), faces.end());
    std::erase_if(faces, [&](FaceIndex face) {
      return normals_[face] == Vec3{} || is_sound(face, Bounds::kInfinity) || !is_sound(face, 0);
    });
    return faces;
  }

  [[nodiscard]] double widest_for(FaceIndex face) {
    constexpr double kMargin = 0.9;
    Bounds box;
    double widest = 0;
    for (const PointIndex p : raw_.points(face)) {
      box.add(raw_.position(p));
      widest = std::max(widest, widths_[p]);
    }
    double high = std::min(widest, box.diagonal());
    double low = high / 2;
    while (low > 0 && !is_sound(face, low)) {
      high = std::exchange(low, low > 1e-12 * box.diagonal() ? low / 2 : 0);
    }
    for (int step = 0; step < 8; ++step) {
      const double middle = (low + high) / 2;
      (is_sound(face, middle) ? low : high) = middle;
    }
    return is_sound(face, kMargin * low) ? kMargin * low : low;
  }

  const Mesh& mesh_;
  RawMesh raw_;
  IndexedArray<FaceIndex, Vec3> normals_;
  std::vector<bool> is_retreating_;
  std::vector<PointIndex> points_;
  IndexedArray<PointIndex, Vec3> ways_;
  IndexedArray<PointIndex, double> widths_;
  std::vector<Vec3> outline_;
  std::vector<CornerTriple> triples_;
};

}  // namespace

std::size_t widen_gaps(Mesh& mesh, const Gaps& gaps, double width) {
  if (const std::vector<FaceIndex> tangled = Retreat(mesh, gaps, width).tangled_faces();
      !tangled.empty()) {
    join_flat_faces(mesh, gaps.joinable, DissolveOptions{}.angle,
                    [&](FaceIndex face) { return std::ranges::binary_search(tangled, face); });
  }
  Retreat retreat(mesh, gaps, width);
  retreat.clamp();
  for (int round = 0; round < 3 && gaps.leave_the_surface && retreat.avoid_crossings(); ++round) {
    retreat.clamp();
  }
  slide_points(mesh, retreat.moves());
  return retreat.count_below(width);
}

}  // namespace arris
