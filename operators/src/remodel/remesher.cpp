#include "remodel/remesher.h"

#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/raw_edit.h>

#include <algorithm>

#include "face_limit.h"
#include "remodel/collapse_ring.h"
#include "remodel/edge_queue.h"
#include "remodel/resample.h"
#include "remodel/untangle.h"

namespace arris::remodel {
namespace {

/// Shorter edges go before any split, which would otherwise multiply the slivers that they make.
constexpr double kTiny = 1.0 / 5;
constexpr std::size_t kEditsPerCheckpoint = 1U << 14U;

class Remesher {
 public:
  Remesher(Mesh& mesh, const MateTable& mates, const EdgeTraits& traits, const RemeshTarget& target,
           const RemeshOptions& options, const Context& context)
      : mesh_(mesh),
        raw_(mesh.raw()),
        options_(options),
        context_(context),
        target_(target),
        source_(mesh),
        surface_(mesh, mates, traits, kKept),
        lines_(mesh, traits, kKept),
        curves_(source_, traits, lines_, options.angle, target.edge),
        point_homes_(raw_.point_slots()),
        face_homes_(raw_.face_slots()) {
    for (const FaceIndex face : raw_.faces()) {
      face_homes_[face] = face;
      for (const PointIndex p : raw_.points(face)) {
        point_homes_[p] = face;
      }
    }
  }

  absl::StatusOr<Report> run() {
    resize_points();
    ARRIS_TRY(collapse_edges(kTiny, Bounds::kInfinity));
    for (int round = 0; round < options_.iterations; ++round) {
      progress_ = static_cast<double>(round) / options_.iterations;
      ARRIS_TRY(split_edges());
      ARRIS_TRY(collapse_edges(kShort, kLong));
      ARRIS_TRY(flip_edges());
      ARRIS_TRY(relax_points());
      untangle(mesh_, surface_, lines_, curves_, face_homes_);
      resize_points();
    }
    ARRIS_TRY(split_where_astray());
    settle_points();
    return Report{
        {{"edges_split", splits_}, {"edges_collapsed", collapses_}, {"edges_flipped", flips_}}};
  }

 private:
  absl::Status step() {
    return ++steps_ % kEditsPerCheckpoint == 0 ? context_.checkpoint(progress_) : absl::OkStatus();
  }

  [[nodiscard]] double size_at(PointIndex p) const {
    return sizes_.empty() ? target_.edge : sizes_[p];
  }
  /// The squared length, in targets, from a place near one point to another point.
  [[nodiscard]] double span(Vec3 place, PointIndex from, PointIndex to) const {
    const double size = (size_at(from) + size_at(to)) / 2;
    return squared_length(place - raw_.position(to)) / (size * size);
  }
  [[nodiscard]] double span(EdgeIndex e) const {
    const HalfEdgeIndex h = half_edge_of(e);
    return span(raw_.position(h), raw_.point(h), raw_.point(twin(h)));
  }

  void resize_point(PointIndex p) {
    sizes_.resize(raw_.point_slots());
    sizes_[p] = Bounds::kInfinity;
    for (const FaceIndex face : raw_.faces(p)) {
      sizes_[p] = std::min(sizes_[p], target_.sizes->at(raw_.position(p), face_homes_[face]));
    }
  }
  void resize_points() {
    if (target_.sizes != nullptr) {
      std::ranges::for_each(raw_.points(), [&](PointIndex p) { resize_point(p); });
      grade_sizes(raw_, sizes_);
    }
  }

  /// Curvature only foretells the error, so this measures it, and halves what is too far off.
  absl::Status split_where_astray() {
    constexpr int kMostRounds = 8;
    for (int round = 0; round < kMostRounds && target_.sizes != nullptr; ++round) {
      std::vector<Edge> edges;
      for (const FaceIndex face : raw_.faces()) {
        if (const HalfEdgeIndex h =
                side_astray(mesh_, surface_, face, face_homes_[face], target_.error)) {
          edges.push_back(mesh_.handle(edge_of(h)));
        }
      }
      for (const Edge edge : edges) {
        if (const PointIndex p = mesh_.contains(edge) ? split(edge.index()) : PointIndex{};
            p && lines_.role(p) == Role::free) {
          relax_on_surface(p);
        }
        ARRIS_TRY(check_size());
      }
      round = edges.empty() ? kMostRounds : round;
    }
    return absl::OkStatus();
  }

  absl::Status check_size() {
    const detail::FaceLimit limit(options_.max_faces);
    return limit.allows(mesh_.face_count()) ? step() : limit.passed();
  }

  /// Longest first, so that no angle keeps shrinking.
  absl::Status split_edges() {
    const auto offer = [&](EdgeIndex e) {
      if (const double size = span(e); size > kLong * kLong) {
        queue_.push(e, EdgeQueue::level_of(1 / size));
      }
    };
    std::ranges::for_each(raw_.edges(), offer);
    while (const EdgeIndex e = queue_.pop()) {
      if (span(e) > kLong * kLong) {
        for (const HalfEdgeIndex spoke : raw_.outgoing(split(e))) {
          offer(edge_of(spoke));
        }
      }
      ARRIS_TRY(check_size());
    }
    return absl::OkStatus();
  }

  PointIndex split(EdgeIndex e) {
    const HalfEdgeIndex h = inner_side(raw_, e);
    const PointIndex a = raw_.point(h);
    const PointIndex b = raw_.point(twin(h));
    mates_.clear();
    if (lines_.joins(a, b)) {
      find_half_edges(raw_, a, b, mates_);
    } else {
      mates_.push_back(h);
    }
    const PointIndex middle = raw_add_point_between(mesh_, a, b, 0.5);
    point_homes_.resize(raw_.point_slots());
    point_homes_[middle] = face_homes_[raw_.face(h)];
    for (const HalfEdgeIndex mate : mates_) {
      const std::array halved = {raw_.face(mate), raw_.face(twin(mate))};
      const HalfEdgeIndex second = raw_split_edge(mesh_, mate, middle, 0.5, Triangles::bisect);
      const std::array added = {raw_.face(second), raw_.face(twin(mate))};
      face_homes_.resize(raw_.face_slots());
      for (std::size_t side = 0; side < 2; ++side) {
        if (halved[side]) {
          face_homes_[added[side]] = face_homes_[halved[side]];
        }
      }
    }
    curves_.note_split(a, middle, b);
    if (lines_.role(middle) == Role::line) {
      slide(middle, curves_.distance(middle));
    }
    if (target_.sizes != nullptr) {
      resize_point(middle);
    }
    ++splits_;
    return middle;
  }

  /// Shortest first, and never making an edge longer than `longest`.
  absl::Status collapse_edges(double shortest, double longest) {
    const auto offer = [&](EdgeIndex e) {
      if (const double size = span(e); size < shortest * shortest) {
        queue_.push(e, EdgeQueue::level_of(size));
      }
    };
    std::ranges::for_each(raw_.edges(), offer);
    while (const EdgeIndex e = queue_.pop()) {
      if (!raw_.is_live(e) || !(span(e) < shortest * shortest)) {
        continue;
      }
      if (EdgeQueue::level_of(span(e)) > queue_.level()) {
        offer(e);
      } else if (const PointIndex merged = collapse(e, longest)) {
        for (const HalfEdgeIndex spoke : raw_.outgoing(merged)) {
          offer(edge_of(spoke));
        }
      }
      ARRIS_TRY(step());
    }
    return absl::OkStatus();
  }

  /// The merged point, or null.
  PointIndex collapse(EdgeIndex e, double longest) {
    const HalfEdgeIndex first = half_edge_of(e);
    const bool both_free = lines_.role(raw_.point(first)) == Role::free &&
                           lines_.role(raw_.point(twin(first))) == Role::free;
    bool gathered = false;
    for (const auto& [h, t] : {std::pair(first, 0.5), {first, 1.0}, {twin(first), 1.0}}) {
      const PointIndex from = raw_.point(h);
      const PointIndex to = raw_.point(twin(h));
      if ((t < 1 && !both_free) || !lines_.may_merge(from, to)) {
        continue;
      }
      if (!std::exchange(gathered, true) && !ring_.gather(raw_, first)) {
        break;
      }
      const Vec3 position =
          t < 1 ? 0.5 * (raw_.position(from) + raw_.position(to)) : raw_.position(to);
      const auto stays_short = [&](const CollapseRing::Triangle& triangle) {
        const HalfEdgeIndex far = raw_.next(triangle.corner);
        return triangle.tip == position ||
               std::max(span(position, to, raw_.point(far)),
                        span(position, to, raw_.point(twin(far)))) <= longest * longest;
      };
      if (std::ranges::all_of(ring_.triangles(), stays_short) && ring_.stays_sound(position)) {
        if (!collapse_edge(mesh_, mesh_.handle(h), t).ok()) {
          break;
        }
        curves_.note_merge(from, to);
        ++collapses_;
        return to;
      }
    }
    return {};
  }

  absl::Status flip_edges() {
    excess_.assign(raw_.point_slots(), -6);
    for (const HalfEdgeIndex h : raw_.half_edges()) {
      ++excess_[raw_.point(h)];
    }
    for (EdgeIndex e{0}; e.value < raw_.edge_slots(); ++e.value) {
      if (!raw_.is_live(e) || raw_.is_border(e)) {
        continue;
      }
      const HalfEdgeIndex h = half_edge_of(e);
      const std::array quad = {raw_.point(h), raw_.point(twin(h)), raw_.point(twin(raw_.next(h))),
                               raw_.point(twin(raw_.next(twin(h))))};
      if (gains_by_flip(quad) && flip_edge(mesh_, mesh_.handle(e)).ok()) {
        for (std::size_t i = 0; i < 4; ++i) {
          excess_[quad[i]] += i < 2 ? -1 : 1;
        }
        ++flips_;
        ARRIS_TRY(step());
      }
    }
    return absl::OkStatus();
  }

  /// Given the edge's ends, then the far corners on its left and right. Free points aim for six
  /// edges each. No one count suits a point on a feature, so there the angles decide (Delaunay).
  [[nodiscard]] bool gains_by_flip(const std::array<PointIndex, 4>& quad) const {
    const bool all_free =
        std::ranges::all_of(quad, [&](PointIndex p) { return lines_.role(p) == Role::free; });
    const int surplus = excess_[quad[0]] + excess_[quad[1]] - excess_[quad[2]] - excess_[quad[3]];
    if (all_free ? surplus <= 2 : lines_.joins(quad[0], quad[1])) {
      return false;
    }
    const Vec3 a = raw_.position(quad[0]);
    const Vec3 b = raw_.position(quad[1]);
    const Vec3 left = raw_.position(quad[2]);
    const Vec3 right = raw_.position(quad[3]);
    const Vec3 of_left = cross(a - left, b - left);
    const Vec3 of_right = cross(b - right, a - right);
    if (!all_free &&
        dot(a - left, b - left) * length(of_right) + dot(a - right, b - right) * length(of_left) >=
            0) {
      return false;
    }
    constexpr double kLeastCosine = 0.5;
    const Vec3 at_a = normalized(cross(right - a, left - a));
    const Vec3 at_b = normalized(cross(left - b, right - b));
    const double bend_before = dot(normalized(of_left), normalized(of_right));
    return dot(at_a, of_left + of_right) > 0 && dot(at_b, of_left + of_right) > 0 &&
           dot(at_a, at_b) >= std::min(kLeastCosine, bend_before);
  }

  absl::Status relax_points() {
    for (const PointIndex p : raw_.points()) {
      if (lines_.role(p) == Role::line) {
        relax_on_line(p);
      } else if (lines_.role(p) == Role::free && raw_.vertex(p)) {
        relax_on_surface(p);
      }
      ARRIS_TRY(step());
    }
    return absl::OkStatus();
  }

  void gather_fan(PointIndex p) {
    fan_.clear();
    const Vec3 tip = raw_.position(p);
    for (const CornerIndex c : raw_.corners(p)) {
      fan_.push_back({c, tip, raw_.position(twin(c)), raw_.position(twin(raw_.next(c)))});
    }
  }

  /// Whether moving the gathered fan's point would turn a triangle against the fan as a whole.
  [[nodiscard]] bool would_fold(Vec3 position, Vec3 normal) const {
    return std::ranges::any_of(fan_, [&](const CollapseRing::Triangle& triangle) {
      return dot(triangle.normal_with(position), normal) <= 0 &&
             dot(triangle.normal_with(triangle.tip), normal) > 0;
    });
  }

  void slide(PointIndex p, double distance) {
    curves_.slide(p, distance);
    mesh_.raw_positions()[p] = curves_.place_at(p, distance).position;
  }

  void relax_on_line(PointIndex p) {
    const double midway = curves_.midway(p);
    const Vec3 position = curves_.place_at(p, midway).position;
    gather_fan(p);
    if (std::ranges::all_of(fan_, [&](const CollapseRing::Triangle& triangle) {
          return dot(triangle.normal_with(position), triangle.normal_with(triangle.tip)) >= 0;
        })) {
      slide(p, midway);
    }
  }

  /// Moves a point, within its tangent plane, to the centre of area of its triangles.
  void relax_on_surface(PointIndex p) {
    gather_fan(p);
    const Vec3 tip = raw_.position(p);
    Vec3 normal;
    Vec3 pull;
    double total = 0;
    for (const CollapseRing::Triangle& triangle : fan_) {
      const Vec3 own = triangle.normal_with(tip);
      const HalfEdgeIndex far = raw_.next(triangle.corner);
      // Where edges are to be shorter, area counts for more.
      const double size =
          sizes_.empty() ? 1 : sizes_[raw_.point(far)] + sizes_[raw_.point(twin(far))];
      const double weight = length(own) / (size * size);
      normal += own;
      pull += weight * ((triangle.left - tip) + (triangle.right - tip));
      total += 2 * weight;
    }
    normal = normalized(normal);
    const Vec3 move = total > 0 ? (pull - dot(pull, normal) * normal) / total : Vec3{};
    SourceSurface::Place place = surface_.nearest(tip + move, point_homes_[p]);
    if (would_fold(place.position, normal)) {
      place = surface_.nearest(tip, point_homes_[p]);
    }
    mesh_.raw_positions()[p] = place.position;
    point_homes_[p] = place.face;
    for (const CollapseRing::Triangle& triangle : fan_) {
      face_homes_[raw_.face(triangle.corner)] = place.face;
    }
  }

  /// Edits have blended values many times over, so take them afresh from the source.
  void settle_points() {
    if (std::ranges::all_of(kAllElements,
                            [&](Element kind) { return mesh_.attributes(kind).empty(); })) {
      return;
    }
    const Resampler resampler(mesh_, source_);
    for (const PointIndex p : raw_.points()) {
      if (lines_.role(p) == Role::line) {
        resampler.sample(p, lines_.along(p), curves_.place_at(p, curves_.distance(p)));
      } else if (lines_.role(p) == Role::free && raw_.vertex(p)) {
        resampler.sample(p, surface_.nearest(raw_.position(p), point_homes_[p]));
      }
    }
    const AttributeTransfer faces(mesh_.attributes<Face>(), source_.attributes<Face>());
    for (const FaceIndex face : raw_.faces()) {
      faces.copy(face.value, face_homes_[face].value);
    }
  }

  Mesh& mesh_;
  RawMesh raw_;
  const RemeshOptions& options_;
  const Context& context_;
  RemeshTarget target_;
  const Mesh source_;
  SourceSurface surface_;
  FeatureLines lines_;
  FeatureCurves curves_;
  /// A face of the source nearby, on the same side of every feature line.
  IndexedArray<PointIndex, FaceIndex> point_homes_;
  IndexedArray<FaceIndex, FaceIndex> face_homes_;

  /// Empty where one length serves throughout.
  IndexedArray<PointIndex, double> sizes_;

  EdgeQueue queue_;
  CollapseRing ring_;
  std::vector<CollapseRing::Triangle> fan_;
  std::vector<HalfEdgeIndex> mates_;
  IndexedArray<PointIndex, int> excess_;
  double progress_ = 0;
  std::size_t steps_ = 0;
  std::size_t splits_ = 0;
  std::size_t collapses_ = 0;
  std::size_t flips_ = 0;
};

}  // namespace

absl::StatusOr<Report> run_remesher(Mesh& mesh, const MateTable& mates, const EdgeTraits& traits,
                                    const RemeshTarget& target, const RemeshOptions& options,
                                    const Context& context) {
  return Remesher(mesh, mates, traits, target, options, context).run();
}

}  // namespace arris::remodel
