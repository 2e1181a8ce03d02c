#pragma once

#include "four_floats.h"
#include "remodel/quadric.h"
#include "remodel/triangle_table.h"
#include "remodel/value_channels.h"

namespace arris::remodel {

/// One channel of one wedge: the sums, by area, of its faces' gradients and of what their functions
/// give at the node less the wedge's value.
using Slope = detail::FourFloats;

/// One way to collapse an edge.
struct CollapsePlan {
  /// Whether the node that its side leaves is the one that stays.
  bool keeps_start;
  /// The share of the way along the side at which values are taken.
  double t;
  /// From the side's start, in the unit of the costs.
  Vec3 offset;
  float cost;
  /// Whether its mean error is far below the limit.
  bool is_slight;
};

/// Each end that may stay put, and the best place between them.
struct CollapsePlans {
  std::array<CollapsePlan, 3> list;
  std::size_t count = 0;
};

/// A collapse is priced by the square of the error, summed over the area that the two nodes stand
/// for. Shape is in quadrics (Garland and Heckbert, 1997). So are values (Hoppe, 1999): each face
/// adds how far they would be from its own linear function. Of that, the node's quadric has the
/// terms in the position alone, and each wedge has those that its values take part in.
class CollapseCosts {
 public:
  static constexpr float kNever = std::numeric_limits<float>::infinity();

  struct Limits {
    /// Lengths count in this unit, so that costs fit floats.
    double unit;
    /// How far a junction of seams may move.
    double slack;
    /// A collapse whose mean error is far above this is no plan.
    double error;
  };

  CollapseCosts(TriangleTable& table, const ValueChannels& channels, Limits limits,
                const Context& context);

  /// The least cost on the edge itself, which is several times quicker to find than the plans.
  [[nodiscard]] float estimate(std::uint32_t side) const;
  [[nodiscard]] CollapsePlans plans_for(std::uint32_t side) const;
  [[nodiscard]] Vec3 position_of(std::uint32_t side, const CollapsePlan& plan) const {
    const Vec3 start = table_.position(side);
    const Vec3 end = table_.position(next_corner(side));
    return plan.offset == per_unit_ * (end - start) ? end : start + (plan.offset / per_unit_);
  }
  ARRIS_ALWAYS_INLINE void fetch(std::uint32_t node) const {
    ARRIS_PREFETCH(&nodes_[node]);
    ARRIS_PREFETCH(&nodes_[node].area);
    // Most nodes' one wedge has their number.
    if (node * width_ < slopes_.size()) {
      ARRIS_PREFETCH(values_of(node));
      ARRIS_PREFETCH(&slopes_[node * width_]);
      ARRIS_PREFETCH(&slopes_[(node * width_) + width_ - 1]);
    }
  }
  /// Of the surface drawing back from an edge's end by a distance, which planes barely resist where
  /// a spike or a ridge shrinks along itself.
  [[nodiscard]] float of_retreat(std::uint32_t side, double squared_distance) const;

  /// Call it just before the collapse. `corners` are those round both ends.
  void merge(std::uint32_t side, const CollapsePlan& plan, float surcharge,
             std::span<const std::uint32_t> corners);

  /// Gives back its memory. Nothing can be priced afterwards.
  void release();

  /// The wedges at a side's start and end, in each of its faces. The second pair is `kNothing` if
  /// it would repeat the first.
  using WedgePairs = std::array<std::array<std::uint32_t, 2>, 2>;
  [[nodiscard]] WedgePairs wedges_along(std::uint32_t side) const;

 private:
  struct NodeCost {
    PackedQuadric quadric;
    float area;
  };

  /// What values add at an offset d and a share t: 2 slope . d + constant + 2 t (v . d + b) + a
  /// t^2.
  struct ValueTerms {
    Vec3 slope;
    double constant = 0;
    Vec3 v;
    double a = 0;
    double b = 0;
    /// Not where a seam ends, as one wedge would have to blend with two.
    bool may_blend = true;
  };

  [[nodiscard]] ValueTerms value_terms(std::uint32_t side, Vec3 along) const;
  void add_fan(std::uint32_t node);
  void add_values(std::uint32_t corner, Vec3 u, Vec3 v, double area, Quadric& quadric);
  void shift_wedge(std::uint32_t wedge, Vec3 offset);
  void change_values(std::uint32_t wedge, std::uint32_t toward, double share, Quadric& quadric);
  [[nodiscard]] bool may_go(std::uint32_t node, std::uint32_t side, double span) const;
  [[nodiscard]] std::uint32_t wedge_at(std::uint32_t corner) const {
    return table_.has_wedges() ? table_.wedges[corner] : table_.node(corner);
  }
  [[nodiscard]] float* values_of(std::uint32_t wedge) { return &values_[wedge * (width_ + 1)]; }
  [[nodiscard]] const float* values_of(std::uint32_t wedge) const {
    return &values_[wedge * (width_ + 1)];
  }

  TriangleTable& table_;
  std::size_t width_;
  double per_unit_;
  double most_per_area_;
  Array<NodeCost> nodes_;
  Array<float> slacks_;
  /// Per wedge, its value in each channel and then its area.
  Array<float> values_;
  Array<Slope> slopes_;
};

}  // namespace arris::remodel
