#include <absl/strings/str_cat.h>
#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/nearest.h>
#include <arris/operators/simplify.h>
#include <arris/operators/triangulate.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>

#include "remodel/attribute_drift.h"
#include "remodel/back_faces.h"
#include "remodel/collapse_ring.h"
#include "remodel/edge_queue.h"
#include "remodel/error_bound.h"
#include "remodel/feature_lines.h"
#include "remodel/quadric.h"
#include "unwelded.h"

namespace arris {
namespace {

using remodel::CollapseRing;
using remodel::EdgeQueue;
using remodel::Quadric;
using remodel::Role;

/// The length of the normals of the planes that hold a feature line in place.
constexpr double kLineStiffness = 4;
/// The weight of a retreat, in planes for each original face that one face now stands for.
constexpr double kRetreat = 2;
/// Moving a junction of seams by 1 costs as much as leaving every plane by about a third.
constexpr double kJunctionCost = 0.1;
/// Among collapses that cost nothing, short edges go first, which keeps triangles even.
constexpr double kLengthCost = 1e-9;
/// A new position must beat the edge's ends by more than rounding.
constexpr double kMoveCost = 1e-12;
constexpr std::size_t kStepsPerCheckpoint = 1U << 14U;

/// One way to collapse an edge. The point that `h` reaches survives.
struct Plan {
  HalfEdgeIndex h;
  double t = 1;
  Vec3 position;
  double cost = 0;
};

/// Each end that may stay put, and the best place between them, cheapest first.
struct Plans {
  std::array<Plan, 3> list;
  std::size_t count = 0;
  Quadric sum;
  Vec3 sum_origin;

  void add(const Plan& plan) {
    std::size_t i = count++;
    for (; i > 0 && plan.cost < list[i - 1].cost; --i) {
      list[i] = list[i - 1];
    }
    list[i] = plan;
  }
};

/// Merging quadrics only ever raises a cost, so a collapse does not requeue its neighbours. An
/// edge is priced again when its turn comes, and put back if it has become dearer.
class Simplifier {
 public:
  Simplifier(Mesh& mesh, const MateTable& mates, const remodel::EdgeTraits& traits,
             const remodel::BackFaces& backs, const SimplifyOptions& options, double diagonal)
      : mesh_(mesh),
        backs_(backs),
        backs_left_(backs.count()),
        raw_(mesh.raw()),
        first_faces_(static_cast<double>(mesh.face_count())),
        per_squared_size_(diagonal > 0 ? 1 / (diagonal * diagonal) : 1),
        lines_(mesh, traits, kKept),
        drift_(mesh),
        quadrics_(raw_.point_slots(), Quadric{}),
        first_normals_(raw_.face_slots()),
        has_refusal_(raw_.point_slots()) {
    if (options.error) {
      bound_.emplace(mesh, mates, traits, lines_, options.error->resolve(diagonal));
    } else {
      loosen_junctions(traits, options.seam_slack.resolve(diagonal));
    }
    add_face_planes();
    add_line_planes(mates, traits);
  }

  absl::Status run(std::size_t target, const Context& context) {
    const std::size_t at_start = faces_left();
    for (const EdgeIndex e : raw_.edges()) {
      if (const Plans plans = plans_for(e); plans.count > 0) {
        queue_.push(e, level_of(plans.list[0].cost));
      }
    }
    for (std::size_t steps = 1; faces_left() > target; ++steps) {
      const EdgeIndex e = queue_.pop();
      if (!e) {
        break;
      }
      if (raw_.is_live(e)) {
        take_turn(e);
      }
      if (steps % kStepsPerCheckpoint == 0) {
        ARRIS_TRY(context.checkpoint(static_cast<double>(at_start - faces_left()) /
                                     static_cast<double>(at_start - target)));
      }
    }
    return absl::OkStatus();
  }

 private:
  static constexpr remodel::Traits kKept = remodel::kCreases | remodel::kValueBreaks;

  [[nodiscard]] std::size_t faces_left() const { return mesh_.face_count() + backs_left_; }

  [[nodiscard]] Vec3 normal_at(CornerIndex c) const {
    const Vec3 tip = raw_.position(c);
    return cross(raw_.position(twin(c)) - tip, raw_.position(twin(raw_.next(c))) - tip);
  }

  // Planes are not weighted by area, which would let small details go first.
  void add_face_planes() {
    for (const FaceIndex face : raw_.faces()) {
      const Vec3 normal = normalized(normal_at(raw_.half_edge(face)));
      first_normals_[face] = normal.as<Vec3f>();
      for (const PointIndex p : raw_.points(face)) {
        quadrics_[p].add_plane(normal);
      }
    }
  }

  void add_line_planes(const MateTable& mates, const remodel::EdgeTraits& traits) {
    for (const EdgeIndex e : raw_.edges()) {
      if ((traits[e] & kKept) == 0) {
        continue;
      }
      const HalfEdgeIndex inner = remodel::inner_side(raw_, e);
      for (const HalfEdgeIndex h : {inner, mates.across(inner)}) {
        if (h) {
          const Vec3 along = raw_.position(twin(h)) - raw_.position(h);
          const Vec3 sideways = kLineStiffness * normalized(cross(along, normal_at(h)));
          quadrics_[raw_.point(h)].add_plane(sideways);
          quadrics_[raw_.point(twin(h))].add_plane(sideways);
        }
      }
    }
  }

  /// In a low-polygon prop nearly every point is a junction of seams, so they cannot all stay.
  void loosen_junctions(const remodel::EdgeTraits& traits, double slack) {
    if (std::ranges::none_of(
            traits, [](remodel::Traits each) { return (each & remodel::kValueBreaks) != 0; })) {
      return;
    }
    slack_.assign(raw_.point_slots(), slack);
    const std::vector<bool> is_pinned = remodel::find_fixed_points(mesh_);
    for (const HalfEdgeIndex h : raw_.half_edges()) {
      if ((traits[edge_of(h)] & remodel::kCreases) != 0 || is_pinned[raw_.point(h).value]) {
        slack_[raw_.point(h)] = 0;
      }
    }
  }

  [[nodiscard]] bool may_shift_junction(PointIndex from, PointIndex to, double span) const {
    return lines_.role(from) == Role::pinned && !slack_.empty() &&
           span < slack_[from] * slack_[from] && lines_.joins(from, to);
  }

  [[nodiscard]] int level_of(double cost) const {
    return EdgeQueue::level_of(cost * per_squared_size_);
  }

  [[nodiscard]] Plans plans_for(EdgeIndex e) const {
    const HalfEdgeIndex h = half_edge_of(e);
    const PointIndex p = raw_.point(h);
    const PointIndex q = raw_.point(twin(h));
    const bool p_may_go = lines_.may_merge(p, q);
    const bool q_may_go = lines_.may_merge(q, p);
    const Vec3 from = raw_.position(p);
    const Vec3 to = raw_.position(q);
    const Vec3 along = to - from;
    Plans plans{.list = {}, .sum = quadrics_[p] + quadrics_[q].about(-along), .sum_origin = from};
    const double span = squared_length(along);
    const auto cost_at = [&](Vec3 offset) {
      return std::max(plans.sum.at(offset), 0.0) + (kLengthCost * span);
    };
    // The islands round a junction that the edge does not touch are stretched by its whole length.
    const double stretch = kJunctionCost * span * plans.sum.weight();
    if (p_may_go || may_shift_junction(p, q, span)) {
      plans.add({h, 1, to, cost_at(along) + (p_may_go ? 0 : stretch)});
    }
    if (q_may_go || may_shift_junction(q, p, span)) {
      plans.add({twin(h), 1, from, cost_at({}) + (q_may_go ? 0 : stretch)});
    }
    if (p_may_go && q_may_go) {
      Vec3 best = plans.sum.minimum_near(0.5 * along);
      if (!drift_.empty()) {
        best = over_edge(e, along, best);
      }
      plans.add({h, nearest_share(best, {}, along), from + best,
                 cost_at(best) + (kMoveCost * span * plans.sum.weight())});
    }
    return plans;
  }

  /// Values are blended along the edge, so a point that carries some may rise but not stray.
  [[nodiscard]] Vec3 over_edge(EdgeIndex e, Vec3 along, Vec3 offset) const {
    Vec3 up;
    for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
      up += raw_.is_border(h) ? Vec3{} : normalized(normal_at(h));
    }
    up = normalized(up);
    return nearest_share(offset, {}, along) * along + dot(offset, up) * up;
  }

  void take_turn(EdgeIndex e) {
    const Plans plans = plans_for(e);
    if (plans.count == 0) {
      return;
    }
    if (const int level = level_of(plans.list[0].cost); level > queue_.level()) {
      queue_.push(e, level);
      return;
    }
    if (!ring_.gather(raw_, half_edge_of(e))) {
      return;
    }
    for (const Plan& plan : std::span(plans.list).first(plans.count)) {
      const bool is_due = level_of(plan.cost) <= queue_.level();
      const double drift =
          is_due && !drift_.empty() ? drift_.squared(ring_, plan.h, plan.t, plan.position) : 0;
      const double surcharge = (drift * plans.sum.weight()) + (is_due ? retreat_cost(plan) : 0);
      if (const int level = level_of(plan.cost + surcharge); level > queue_.level()) {
        queue_.push(e, level);
      } else if (is_allowed(plan, drift) && collapse(plan, plans, surcharge)) {
        return;
      }
    }
    has_refusal_[raw_.point(half_edge_of(e, 0)).value] = true;
    has_refusal_[raw_.point(half_edge_of(e, 1)).value] = true;
  }

  /// Planes barely resist a spike or a ridge that shrinks along itself, so this also charges for
  /// how far the surface draws back from the edge's two ends.
  [[nodiscard]] double retreat_cost(const Plan& plan) const {
    const double weight = kRetreat * first_faces_ / static_cast<double>(mesh_.face_count());
    double worst = 0;
    for (const Vec3 end : {raw_.position(plan.h), raw_.position(twin(plan.h))}) {
      double nearest = squared_length(end - plan.position);
      for (const CollapseRing::Triangle& triangle : ring_.triangles()) {
        if (nearest * weight > plan.cost) {
          nearest = std::min(
              nearest, nearest_on_triangle(end, {plan.position, triangle.left, triangle.right})
                           .squared_distance);
        }
      }
      worst = std::max(worst, nearest);
    }
    return std::max(0.0, (weight * worst) - plan.cost);
  }

  bool is_allowed(const Plan& plan, double drift) {
    // Small turns could add up, so each face is also held to the way that it first faced.
    const auto faces_as_at_first = [&](const CollapseRing::Triangle& triangle) {
      const Vec3 first = Vec3::from(first_normals_[raw_.face(triangle.corner)]);
      return dot(first, triangle.normal_with(plan.position)) >= 0;
    };
    return is_finite(plan.position) && ring_.stays_sound(plan.position) &&
           std::ranges::all_of(ring_.triangles(), faces_as_at_first) &&
           (!bound_ ||
            (drift <= bound_->squared_limit() && bound_->admits(ring_, plan.h, plan.position)));
  }

  bool collapse(const Plan& plan, const Plans& plans, double surcharge) {
    const PointIndex from = raw_.point(plan.h);
    const PointIndex to = raw_.point(twin(plan.h));
    const bool is_junction = lines_.role(from) == Role::pinned;
    const double shift = is_junction ? length(plan.position - raw_.position(from)) : 0;
    std::vector<PointIndex> neighbors;
    if (is_junction) {
      for (const HalfEdgeIndex spoke : raw_.outgoing(from)) {
        neighbors.push_back(raw_.point(twin(spoke)));
      }
    }
    const auto backs_lost = std::ranges::count_if(
        ring_.vanishing(), [&](HalfEdgeIndex side) { return backs_.has_back(raw_.face(side)); });
    if (!collapse_edge(mesh_, mesh_.handle(plan.h), plan.t).ok()) {
      return false;
    }
    backs_left_ -= backs_lost;
    mesh_.raw_positions()[to] = plan.position;
    quadrics_[to] = plans.sum.about(plan.position - plans.sum_origin);
    quadrics_[to].add_constant(surcharge);
    if (is_junction) {
      slack_[to] = std::min(slack_[to], slack_[from] - shift);
      lines_.note_pin_merge(from, to, neighbors);
    } else {
      lines_.note_merge(from, to);
    }
    if (bound_) {
      bound_->commit(to);
    }
    has_refusal_[to.value] = has_refusal_[to.value] || has_refusal_[from.value];
    reconsider(to);
    for (const HalfEdgeIndex spoke : raw_.outgoing(to)) {
      if (!queue_.contains(edge_of(spoke))) {
        queue_.push(edge_of(spoke), queue_.level());
      }
      reconsider(raw_.point(twin(spoke)));
    }
    return true;
  }

  /// A change next to a point may lift what stopped one of its edges from collapsing.
  void reconsider(PointIndex p) {
    if (has_refusal_[p.value]) {
      has_refusal_[p.value] = false;
      for (const HalfEdgeIndex spoke : raw_.outgoing(p)) {
        queue_.push(edge_of(spoke), queue_.level() + (EdgeQueue::kLevelsPerOctave / 2));
      }
    }
  }

  Mesh& mesh_;
  const remodel::BackFaces& backs_;
  std::size_t backs_left_;
  RawMesh raw_;
  double first_faces_;
  double per_squared_size_;
  remodel::FeatureLines lines_;
  remodel::AttributeDrift drift_;
  std::optional<remodel::ErrorBound> bound_;
  IndexedArray<PointIndex, Quadric> quadrics_;
  IndexedArray<FaceIndex, Vec3f> first_normals_;
  /// How much further each junction of seams may move. Empty if none may.
  IndexedArray<PointIndex, double> slack_;
  std::vector<bool> has_refusal_;
  EdgeQueue queue_;
  CollapseRing ring_;
};

absl::Status check(const SimplifyOptions& options) {
  if (!options.ratio && !options.faces && !options.error) {
    return absl::InvalidArgumentError("simplify needs a ratio, a number of faces or an error");
  }
  if (options.ratio && !(*options.ratio >= 0 && *options.ratio <= 1)) {
    return absl::InvalidArgumentError("the ratio must be from 0 to 1");
  }
  if (options.error && !(options.error->value() >= 0 && std::isfinite(options.error->value()))) {
    return absl::InvalidArgumentError("the error must be a finite length of at least 0");
  }
  if (!(options.seam_slack.value() >= 0)) {
    return absl::InvalidArgumentError("the seam slack must be at least 0");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Report> simplify(Mesh& mesh, const SimplifyOptions& options,
                                const Context& context) {
  ARRIS_TRY(check(options));
  ARRIS_TRY(triangulate(mesh, {}, context.without_progress()));
  Report report = warn_if_unwelded(mesh);
  const std::size_t points = mesh.point_count();
  const std::size_t faces = mesh.face_count();
  const auto by_ratio = std::llround(options.ratio.value_or(0) * static_cast<double>(faces));
  const std::size_t target = std::max<std::size_t>(by_ratio, options.faces.value_or(0));
  if (faces > target) {
    remodel::BackFaces backs(mesh);
    const MateTable mates(mesh);
    remodel::EdgeTraits traits = remodel::find_creases(mesh, mates);
    if (options.keep_seams) {
      remodel::add_value_breaks(mesh, mates, Bounds::kInfinity, traits);
    }
    const absl::Status status =
        Simplifier(mesh, mates, traits, backs, options, surface_bounds(mesh).diagonal())
            .run(target, context);
    ARRIS_TRY(backs.restore());
    ARRIS_TRY(status);
  }
  report.add("points_removed", points - mesh.point_count());
  report.add("faces_removed", faces - mesh.face_count());
  if (mesh.face_count() > target && !options.error) {
    report.warn(absl::StrCat(
        "stopped at ", mesh.face_count(), " faces, not ", target,
        ", to keep the topology, borders and sharp edges",
        options.keep_seams
            ? ", and seams; raise seam-slack, set keep-seams=false, or ask for more faces"
            : "; ask for more faces"));
  }
  return report;
}

}  // namespace arris
