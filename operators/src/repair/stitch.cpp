#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/nearest.h>
#include <arris/operators/stitch.h>
#include <arris/remap.h>
#include <arris/segment_search.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "repair/held_points.h"
#include "repair/motion.h"
#include "unwelded.h"

namespace arris {
namespace {

class Stitcher {
 public:
  Stitcher(Mesh& mesh, const StitchOptions& options, const Context& context)
      : mesh_(mesh),
        raw_(mesh.raw()),
        options_(options),
        context_(context.unstoppable()),
        distance_(options.distance.resolve(mesh)) {}

  /// Each of these returns how many it made.
  absl::StatusOr<std::size_t> merge_points_across_cracks() {
    std::vector<PointIndex> points;
    for (const HalfEdgeIndex h : start()) {
      points.insert(points.end(), {raw_.point(h), raw_.point(twin(h))});
    }
    // Those that may not move come first, to be joined by the others.
    std::ranges::sort(points, {}, [&](PointIndex p) { return std::pair(!is_held_[p.value], p); });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    std::vector<SegmentSearch::Ends> places;
    places.reserve(points.size());
    for (const PointIndex p : points) {
      places.push_back({raw_.position(p), raw_.position(p)});
    }
    const SegmentSearch search(std::move(places));
    std::vector<bool> is_settled(points.size());
    for (std::size_t kept = 0; kept < points.size(); ++kept) {
      if (is_settled[kept]) {
        continue;
      }
      for (const std::size_t n : search.within(raw_.position(points[kept]), distance_)) {
        const bool may_move =
            !is_held_[points[n].value] || raw_.position(points[n]) == raw_.position(points[kept]);
        if (n > kept && !is_settled[n] && may_move && !would_pinch(points[n], points[kept]) &&
            detail::move_alike(mesh_, points[n], points[kept])) {
          is_settled[n] = true;
          join(points[n], points[kept]);
        }
      }
    }
    return commit();
  }

  absl::StatusOr<std::size_t> split_edges_at_junctions() {
    // Where sheets branch, two cuts of different lengths may lie along one another too.
    std::vector<std::array<PointIndex, 2>> ends;
    for (const HalfEdgeIndex h : start()) {
      ends.push_back({std::min(raw_.point(h), raw_.point(twin(h))),
                      std::max(raw_.point(h), raw_.point(twin(h)))});
    }
    std::ranges::sort(ends);
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    std::vector<SegmentSearch::Ends> segments;
    segments.reserve(ends.size());
    for (const auto [a, b] : ends) {
      segments.push_back({raw_.position(a), raw_.position(b)});
    }
    const SegmentSearch search(std::move(segments));
    std::map<std::size_t, std::map<double, PointIndex>> junctions;
    for (const PointIndex point : detail::border_points(raw_)) {
      const Vec3 place = raw_.position(point);
      for (const std::size_t n : search.within(place, distance_)) {
        const auto [a, b] = search.segments()[n];
        const double share = nearest_share(place, a, b);
        const bool is_rigid = is_held_[ends[n][0].value] && is_held_[ends[n][1].value] &&
                              length(a + (share * (b - a)) - place) > 1e-12 * length(b - a);
        if (share > 0 && share < 1 && place != a && place != b && !is_rigid &&
            !shares_a_face(point, ends[n])) {
          junctions[n].emplace(share, point);
        }
      }
    }
    for (const auto& [n, points] : junctions) {
      split_at(ends[n], points);
    }
    return commit();
  }

  /// Exporters plug a T-junction with a triangle of no area, which subdivision would multiply and
  /// displacement would open.
  absl::StatusOr<std::size_t> remove_plugs() {
    constexpr double kFlat = 1e-7;
    joins_.clear();
    std::vector<bool> is_used(raw_.point_slots());
    std::vector<std::pair<std::array<PointIndex, 3>, double>> plugs;
    for (const FaceIndex face : raw_.faces()) {
      const HalfEdgeIndex h = std::ranges::max(raw_.corners(face), {}, [&](HalfEdgeIndex side) {
        return squared_length(raw_.position(twin(side)) - raw_.position(side));
      });
      const std::array points = {raw_.point(h), raw_.point(twin(h)),
                                 raw_.point(twin(raw_.next(h)))};
      const Vec3 along = raw_.position(points[1]) - raw_.position(points[0]);
      const double share = nearest_share(raw_.position(points[2]), raw_.position(points[0]),
                                         raw_.position(points[1]));
      const double height =
          length(raw_.position(points[0]) + (share * along) - raw_.position(points[2]));
      if (raw_.is_triangle(face) && share > kFlat && share < 1 - kFlat &&
          height <= std::min(distance_, kFlat * length(along)) &&
          std::ranges::none_of(points, [&](PointIndex p) { return is_used[p.value]; })) {
        is_used[points[0].value] = is_used[points[1].value] = true;
        plugs.emplace_back(points, share);
      }
    }
    is_held_ = detail::points_of_unselected_faces(
        mesh_, plugs.empty() ? nullptr : options_.selection, context_);
    for (const auto& [points, share] : plugs) {
      if (!is_held_[points[0].value] || !is_held_[points[1].value]) {
        join(split_edge(mesh_, mesh_.handle(find_half_edge(raw_, points[0], points[1])), share,
                        Triangles::bisect)
                 .index(),
             points[2]);
      }
    }
    return commit();
  }

 private:
  /// Lists the border half-edges that have no one face across them.
  std::vector<HalfEdgeIndex> start() {
    const MateTable mates(mesh_, MateTable::Scope::borders);
    std::vector<HalfEdgeIndex> open;
    std::ranges::copy_if(raw_.half_edges(), std::back_inserter(open), [&](HalfEdgeIndex h) {
      return raw_.is_border(h) && !mates.across(twin(h));
    });
    is_held_ = detail::points_of_unselected_faces(
        mesh_, open.empty() ? nullptr : options_.selection, context_);
    joins_.clear();
    return open;
  }

  [[nodiscard]] PointIndex target_of(PointIndex point) const {
    const auto found = joins_.find(point);
    return found != joins_.end() ? found->second : point;
  }

  /// Whether one of a point's faces has, or is about to have, the other point too.
  [[nodiscard]] bool would_pinch(PointIndex point, PointIndex kept) const {
    return std::ranges::any_of(raw_.faces(point), [&](FaceIndex face) {
      return std::ranges::any_of(raw_.points(face),
                                 [&](PointIndex other) { return target_of(other) == kept; });
    });
  }

  [[nodiscard]] bool shares_a_face(PointIndex point, const std::array<PointIndex, 2>& ends) const {
    return std::ranges::any_of(raw_.faces(point), [&](FaceIndex face) {
      return std::ranges::count(raw_.points(face), ends[0]) > 0 &&
             std::ranges::count(raw_.points(face), ends[1]) > 0;
    });
  }

  void join(PointIndex point, PointIndex kept) { joins_.emplace(point, kept); }

  void split_at(const std::array<PointIndex, 2>& ends,
                const std::map<double, PointIndex>& junctions) {
    PointIndex from = ends[0];
    double done = 0;
    for (const auto& [share, point] : junctions) {
      const Point added = split_edge(mesh_, mesh_.handle(find_half_edge(raw_, from, ends[1])),
                                     (share - done) / (1 - done));
      from = added.index();
      done = share;
      if (!would_pinch(from, point) &&
          std::ranges::any_of(std::array{from, ends[0], ends[1]},
                              [&](PointIndex p) { return detail::move_alike(mesh_, p, point); })) {
        join(from, point);
      }
    }
  }

  absl::StatusOr<std::size_t> commit() {
    if (!joins_.empty()) {
      IndexedArray<PointIndex, PointIndex> into(raw_.point_slots(), PointIndex{});
      std::ranges::for_each(raw_.points(), [&](PointIndex p) { into[p] = target_of(p); });
      ARRIS_TRY(merge_points(mesh_, into, context_));
    }
    return joins_.size();
  }

  Mesh& mesh_;
  RawMesh raw_;
  const StitchOptions& options_;
  Context context_;
  double distance_;
  std::vector<bool> is_held_;
  std::map<PointIndex, PointIndex> joins_;
};

}  // namespace

absl::StatusOr<Report> stitch(Mesh& mesh, const StitchOptions& options, const Context& context) {
  if (!(options.distance.value() >= 0 && std::isfinite(options.distance.value()))) {
    return absl::InvalidArgumentError("the distance must be a finite length of at least 0");
  }
  ARRIS_TRY(context.checkpoint(0));
  Stitcher stitcher(mesh, options, context);
  ARRIS_ASSIGN(const std::size_t merged, stitcher.merge_points_across_cracks());
  ARRIS_TRY(context.checkpoint(0.5));
  ARRIS_ASSIGN(std::size_t split, stitcher.split_edges_at_junctions());
  // Plugs that touch take a round each.
  constexpr int kMostRounds = 8;
  for (int round = 0; round < kMostRounds; ++round) {
    ARRIS_ASSIGN(const std::size_t plugs, stitcher.remove_plugs());
    if (plugs == 0) {
      break;
    }
    split += plugs;
  }
  return Report{{{"points_merged", merged}, {"edges_split", split}}};
}

}  // namespace arris
