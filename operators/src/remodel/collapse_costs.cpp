#include <absl/container/inlined_vector.h>
#include <arris/nearest.h>
#include <arris/parallel.h>

#include <algorithm>
#include <cmath>

#include "remodel/collapse_costs.h"

namespace arris::remodel {
namespace {

using Freedom = TriangleTable::Freedom;

/// The weight of the planes that hold a line in place, for the square of an edge's length.
constexpr double kLineStiffness = 2;
constexpr double kRetreat = 0.5;
/// Moving a junction of seams stretches the islands that its edge does not touch.
constexpr double kJunctionCost = 0.01;
/// Among collapses that cost nothing, short edges go first, which keeps triangles even.
constexpr double kLengthCost = 1e-10;
/// A new position must beat the edge's ends by more than rounding.
constexpr double kMoveCost = 1e-6;
/// Draws the place where values are taken towards the new position, for those in no channel.
constexpr double kValuePull = 1e-3;

/// The sum of the errors would give the least RMS distance, and their mean would spare small
/// features. This lies between, and does nearly as well at both.
float cost_of(double error, double area) {
  return std::min(static_cast<float>(std::min(error, 1e37)) /
                      std::sqrt(static_cast<float>(std::clamp(area, 1e-30, 1e30))),
                  1e37F);
}

Vec3 gradient_of(Slope slope) { return {slope[0], slope[1], slope[2]}; }

}  // namespace

CollapseCosts::CollapseCosts(TriangleTable& table, const ValueChannels& channels, Limits limits,
                             const Context& context)
    : table_(table),
      width_(channels.size()),
      per_unit_(1 / limits.unit),
      most_per_area_(limits.error * per_unit_ * limits.error * per_unit_),
      nodes_(table.nodes.size()),
      slacks_(table.nodes.size(), static_cast<float>(limits.slack * per_unit_)) {
  const std::size_t wedges =
      width_ == 0 ? 0 : (table.has_wedges() ? table.wedge_rows.size() : nodes_.size());
  values_.resize(wedges * (width_ + 1));
  slopes_.resize(wedges * width_);
  const auto read_wedges = [&](std::uint32_t node) {
    std::uint32_t last = kNothing;
    table.walk_fan(table.nodes[node].corner, [&](std::uint32_t c) {
      if (const std::uint32_t wedge = wedge_at(c); std::exchange(last, wedge) != wedge) {
        float* values = values_of(wedge);
        channels.read(table.nodes[node].point,
                      table.has_wedges() ? table.wedge_rows[wedge] : CornerIndex{},
                      table.has_wedges() && table.is_faceted[wedge] != 0, values);
        std::for_each(values, values + width_,
                      [&](float& value) { value = static_cast<float>(value * per_unit_); });
        values[width_] = 0;
        std::fill_n(&slopes_[wedge * width_], width_, Slope{});
      }
      return last != node || table.freedoms[node] == Freedom::shared;
    });
  };
  for (const bool reads : {true, false}) {
    parallel_for(context, reads && width_ == 0 ? 0 : nodes_.size(),
                 [&](std::size_t begin, std::size_t end) {
                   for (auto node = static_cast<std::uint32_t>(begin); node < end; ++node) {
                     reads ? read_wedges(node) : add_fan(node);
                   }
                 });
  }
}

void CollapseCosts::release() {
  nodes_ = Array<NodeCost>();
  values_ = Array<float>();
  slopes_ = Array<Slope>();
}

void CollapseCosts::add_fan(std::uint32_t node) {
  Quadric sum;
  double whole_area = 0;
  const Vec3 tip = table_.nodes[node].position;
  table_.walk_fan(table_.nodes[node].corner, [&](std::uint32_t c) {
    const Vec3 u = per_unit_ * (table_.position(next_corner(c)) - tip);
    const Vec3 v = per_unit_ * (table_.position(prev_corner(c)) - tip);
    const Vec3 normal = cross(u, v);
    const double area = length(normal);
    if (!(area > 1e-100)) {
      return true;
    }
    whole_area += area;
    sum.add_plane(normal, 1 / area);
    for (const auto& [side, along] : {std::pair(c, u), std::pair(prev_corner(c), v)}) {
      if ((table_.bits(side) & TriangleTable::kLine) != 0) {
        sum.add_plane(cross(along, normal) / area, kLineStiffness);
        whole_area += kLineStiffness * squared_length(along);
      }
    }
    if (width_ > 0) {
      add_values(c, u, v, area, sum);
    }
    return true;
  });
  nodes_[node] = {PackedQuadric(sum), static_cast<float>(whole_area)};
}

void CollapseCosts::add_values(std::uint32_t corner, Vec3 u, Vec3 v, double area,
                               Quadric& quadric) {
  const std::uint32_t wedge = wedge_at(corner);
  float* own = values_of(wedge);
  const float* at_u = values_of(wedge_at(next_corner(corner)));
  const float* at_v = values_of(wedge_at(prev_corner(corner)));
  // Across a sliver, values may change at any rate, which should not hold the surface.
  const double damping = 1e-4 * (squared_length(u) + squared_length(v));
  const Vec3 normal = cross(u, v) / ((area * area) + (damping * damping));
  const Vec3 by_u = cross(v, normal);
  const Vec3 by_v = cross(normal, u);
  const auto weighed = [&](Vec3 way) {
    const auto [x, y, z] = Vec3f::from(area * way);
    return Slope{x, y, z, 0};
  };
  const Slope weighed_u = weighed(by_u);
  const Slope weighed_v = weighed(by_v);
  double uu = 0;
  double uv = 0;
  double vv = 0;
  for (std::size_t k = 0; k < width_; ++k) {
    const float a = at_u[k] - own[k];
    const float b = at_v[k] - own[k];
    slopes_[(wedge * width_) + k] += (a * weighed_u) + (b * weighed_v);
    uu += double{a} * a;
    uv += double{a} * b;
    vv += double{b} * b;
  }
  own[width_] += static_cast<float>(area);
  quadric.add_plane(by_u, area * (uu - uv));
  quadric.add_plane(by_v, area * (vv - uv));
  quadric.add_plane(by_u + by_v, area * uv);
}

CollapseCosts::WedgePairs CollapseCosts::wedges_along(std::uint32_t side) const {
  WedgePairs pairs = {{{wedge_at(side), wedge_at(next_corner(side))}, {kNothing, kNothing}}};
  if (const std::uint32_t other = table_.opposite(side); other != kNothing) {
    const std::array second = {wedge_at(next_corner(other)), wedge_at(other)};
    pairs[1] = second != pairs[0] ? second : pairs[1];
  }
  return pairs;
}

ARRIS_ALWAYS_INLINE inline bool CollapseCosts::may_go(std::uint32_t node, std::uint32_t side,
                                                      double span) const {
  const Freedom freedom = table_.freedoms[node];
  if (freedom == Freedom::free || freedom > Freedom::junction ||
      (table_.bits(side) & TriangleTable::kLine) == 0) {
    return freedom == Freedom::free;
  }
  if (freedom == Freedom::junction) {
    return span < double{slacks_[node]} * slacks_[node];
  }
  // Two lines must not become one.
  const auto closes = [&](std::uint32_t c) {
    return c != kNothing &&
           (table_.bits(next_corner(c)) & table_.bits(prev_corner(c)) & TriangleTable::kLine) != 0;
  };
  return !closes(side) && !closes(table_.opposite(side));
}

ARRIS_ALWAYS_INLINE inline CollapseCosts::ValueTerms CollapseCosts::value_terms(std::uint32_t side,
                                                                                Vec3 along) const {
  ValueTerms terms;
  if (width_ == 0 && !table_.has_wedges()) {
    return terms;
  }
  const WedgePairs pairs = wedges_along(side);
  terms.may_blend = pairs[0][0] != pairs[1][0] && pairs[0][1] != pairs[1][1];
  const std::size_t count = terms.may_blend && pairs[1][0] != kNothing ? 2 : 1;
  for (const auto [from, to] : std::span(pairs).first(width_ == 0 ? 0 : count)) {
    const float* start = values_of(from);
    const float* end = values_of(to);
    Slope at_start{};
    Slope at_end{};
    float squares = 0;
    for (std::size_t k = 0; k < width_; ++k) {
      const float change = end[k] - start[k];
      squares += change * change;
      at_start += change * slopes_[(from * width_) + k];
      at_end += change * slopes_[(to * width_) + k];
    }
    const double rest = at_end[3] - dot(gradient_of(at_end), along);
    const double whole = double{end[width_]} * squares;
    terms.slope += gradient_of(at_end);
    terms.constant += (2 * rest) + whole;
    terms.v -= gradient_of(at_start) + gradient_of(at_end);
    terms.b -= at_start[3] + rest + whole;
    terms.a += whole + (double{start[width_]} * squares);
  }
  return terms;
}

float CollapseCosts::estimate(std::uint32_t side) const {
  const std::uint32_t p = table_.node(side);
  const std::uint32_t q = table_.node(next_corner(side));
  const Vec3 along = per_unit_ * (table_.nodes[q].position - table_.nodes[p].position);
  const double span = squared_length(along);
  const bool is_free = table_.freedoms[p] == Freedom::free && table_.freedoms[q] == Freedom::free;
  const bool p_may_go = is_free || may_go(p, side, span);
  const bool q_may_go = is_free || may_go(q, side, span);
  if (!p_may_go && !q_may_go) {
    return kNever;
  }
  const PackedQuadric& first = nodes_[p].quadric;
  const PackedQuadric& second = nodes_[q].quadric;
  const ValueTerms terms = value_terms(side, along);
  const double second_bend = second.bend_along(along);
  const double second_slope = second.slope_along(along);
  const double bend = first.bend_along(along) + second_bend + (2 * dot(terms.v, along)) + terms.a;
  const double slope =
      first.slope_along(along) + second_slope - second_bend + dot(terms.slope, along) + terms.b;
  const double constant =
      first.at_origin() + second.at_origin() + second_bend - (2 * second_slope) + terms.constant;
  const double t =
      std::clamp(-slope / std::max(bend, 1e-200), q_may_go ? 0.0 : 1.0, p_may_go ? 1.0 : 0.0);
  const double error = std::max(0.0, constant + (t * ((2 * slope) + (t * bend))));
  const double area = nodes_[p].area + nodes_[q].area;
  return cost_of(error + (kLengthCost * span * area), area);
}

CollapsePlans CollapseCosts::plans_for(std::uint32_t side) const {
  const std::uint32_t p = table_.node(side);
  const std::uint32_t q = table_.node(next_corner(side));
  const Vec3 along = per_unit_ * (table_.nodes[q].position - table_.nodes[p].position);
  const double span = squared_length(along);
  const bool p_may_go = may_go(p, side, span);
  const bool q_may_go = may_go(q, side, span);
  CollapsePlans plans;
  if (!p_may_go && !q_may_go) {
    return plans;
  }
  const ValueTerms terms = value_terms(side, along);
  const Vec3 v = terms.v;
  const double a = terms.a;
  const double b = terms.b;
  Quadric sum = nodes_[p].quadric.unpacked() + nodes_[q].quadric.unpacked().about(-along);
  sum.add_slope(terms.slope);
  sum.add_constant(terms.constant);
  const double area = nodes_[p].area + nodes_[q].area;
  const auto offer = [&](bool keeps_start, double t, Vec3 offset, double error, double extra) {
    if (error <= area * (most_per_area_ + (kMoveCost * span))) {
      const double cost = std::max(error, 0.0) + ((kLengthCost + extra) * span * area);
      plans.list[plans.count++] = {keeps_start, t, offset, cost_of(cost, area),
                                   32 * error < area * most_per_area_};
    }
  };
  const auto error_at = [&](Vec3 d, double t) {
    return sum.at(d) + (t * ((2 * (dot(v, d) + b)) + (a * t)));
  };
  const bool p_is_junction = table_.freedoms[p] == Freedom::junction;
  const bool q_is_junction = table_.freedoms[q] == Freedom::junction;
  if (p_may_go) {
    offer(false, 1, along, error_at(along, 1), p_is_junction ? kJunctionCost : 0);
  }
  if (q_may_go) {
    offer(true, 0, {}, sum.at_origin(), q_is_junction ? kJunctionCost : 0);
  }
  if (p_may_go && q_may_go && terms.may_blend && !p_is_junction && !q_is_junction && span > 0 &&
      area > 0) {
    Vec3 best;
    double t = 0;
    if (table_.has_wedges() || width_ > 0) {
      // The best share is linear in the offset, which leaves a quadric in that alone.
      const double pull = kValuePull * area;
      const double per_a = 1 / (a + (pull * span));
      const Vec3 w = v - (pull * along);
      Quadric reduced = sum;
      reduced.add_plane(along, pull / span);
      reduced.add_plane(w, -per_a);
      reduced.add_slope(-b * per_a * w);
      best = reduced.minimum_near(0.5 * along);
      t = std::clamp(-(dot(w, best) + b) * per_a, 0.0, 1.0);
    } else {
      best = sum.minimum_near(0.5 * along);
      t = nearest_share(best, {}, along);
    }
    offer(false, t, best, error_at(best, t), kMoveCost);
  }
  return plans;
}

float CollapseCosts::of_retreat(std::uint32_t side, double squared_distance) const {
  const double area = nodes_[table_.node(side)].area + nodes_[table_.node(next_corner(side))].area;
  return cost_of(kRetreat * area * squared_distance * per_unit_ * per_unit_, area);
}

void CollapseCosts::shift_wedge(std::uint32_t wedge, Vec3 offset) {
  const Vec3f d = Vec3f::from(offset);
  for (Slope& slope : std::span(slopes_).subspan(wedge * width_, width_)) {
    slope[3] += (slope[0] * d.x) + (slope[1] * d.y) + (slope[2] * d.z);
  }
}

/// Moves a wedge's values a share of the way to another's.
void CollapseCosts::change_values(std::uint32_t wedge, std::uint32_t toward, double share,
                                  Quadric& quadric) {
  float* own = values_of(wedge);
  const float* other = values_of(toward);
  for (std::size_t k = 0; k < width_; ++k) {
    const float value =
        share == 1 ? other[k] : own[k] + (static_cast<float>(share) * (other[k] - own[k]));
    const double change = double{value} - std::exchange(own[k], value);
    Slope& slope = slopes_[(wedge * width_) + k];
    quadric.add_slope(-change * gradient_of(slope));
    quadric.add_constant(change * ((own[width_] * change) - (2.0 * slope[3])));
    slope[3] -= static_cast<float>(own[width_] * change);
  }
}

void CollapseCosts::merge(std::uint32_t side, const CollapsePlan& plan, float surcharge,
                          std::span<const std::uint32_t> corners) {
  const std::array ends = {table_.node(side), table_.node(next_corner(side))};
  const Vec3 along = per_unit_ * (table_.nodes[ends[1]].position - table_.nodes[ends[0]].position);
  const std::array offsets = {plan.offset, plan.offset - along};
  const std::size_t kept = plan.keeps_start ? 0 : 1;
  Quadric sum = nodes_[ends[0]].quadric.unpacked().about(offsets[0]) +
                nodes_[ends[1]].quadric.unpacked().about(offsets[1]);
  const float area = nodes_[ends[0]].area + nodes_[ends[1]].area;
  sum.add_constant(surcharge > 0 ? surcharge * std::sqrt(area) : 0);
  if (width_ > 0) {
    absl::InlinedVector<std::uint32_t, 8> shifted;
    for (const std::uint32_t c : corners) {
      if (const std::uint32_t wedge = wedge_at(c);
          std::ranges::find(shifted, wedge) == shifted.end()) {
        shift_wedge(shifted.emplace_back(wedge), offsets[table_.node(c) == ends[0] ? 0 : 1]);
      }
    }
    const WedgePairs pairs = wedges_along(side);
    const bool has_two = pairs[1][0] != kNothing && pairs[1][1 - kept] != pairs[0][1 - kept];
    for (const auto& pair : std::span(pairs).first(has_two ? 2 : 1)) {
      const std::uint32_t to = pair[kept];
      const std::uint32_t from = pair[1 - kept];
      if (!plan.keeps_start && plan.t < 1) {
        change_values(to, from, 1 - plan.t, sum);
      }
      change_values(from, to, 1, sum);
      for (std::size_t k = 0; k < width_; ++k) {
        slopes_[(to * width_) + k] += slopes_[(from * width_) + k];
      }
      values_of(to)[width_] += values_of(from)[width_];
    }
  }
  nodes_[ends[kept]] = {PackedQuadric(sum), area};
  if (table_.freedoms[ends[1 - kept]] == Freedom::junction) {
    slacks_[ends[kept]] =
        std::min(slacks_[ends[kept]], slacks_[ends[1 - kept]] - static_cast<float>(length(along)));
    table_.freedoms[ends[kept]] = std::max(table_.freedoms[ends[kept]], Freedom::junction);
  }
}

}  // namespace arris::remodel
