#pragma once

#include <arris/operators/select.h>
#include <arris/segment_search.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "stage/masks.h"
#include "stage/outlines.h"

namespace arris::detail {

using PointFlags = IndexedArray<PointIndex, std::uint8_t>;
using FaceFlags = IndexedArray<FaceIndex, std::uint8_t>;

/// What one call of `select` chose, fixed in the space that the mesh then had.
class SelectionTerm {
 public:
  static absl::StatusOr<std::shared_ptr<const SelectionTerm>> make(
      Mesh& mesh, const SelectOptions& options, const SelectSurroundings& surroundings,
      const Context& context);

  [[nodiscard]] const SelectOptions& options() const { return options_; }
  void remove_from(Mesh& mesh) const;

  /// The term on the mesh as it now is, before any inversion. Valid until the next edit.
  class Reading {
   public:
    Reading(const SelectionTerm& term, const Mesh& mesh);

    /// The weight is the product of these two. The first fills in the live ones of a run of point
    /// slots. The corner is null for a point that no face uses.
    void by_place(PointIndex first, std::span<float> weights) const;
    [[nodiscard]] float by_corner(PointIndex point, CornerIndex corner) const;
    [[nodiscard]] float at_center(FaceIndex face) const;
    /// Flags the points at which `by_corner` may be below 1, of those that faces use.
    void mark_lowered(PointFlags& is_lowered) const;
    /// Per live face, 1 if it is asked about and the weight reaches that extent of it.
    [[nodiscard]] FaceFlags reaches(Extent extent, const FaceFlags& is_asked,
                                    const Context& context) const;

   private:
    [[nodiscard]] bool has_masks() const { return attribute_ || term_->map_; }
    [[nodiscard]] Vec3 place_of(PointIndex point) const;
    [[nodiscard]] bool reaches_by_masks(Extent extent, FaceIndex face) const;
    [[nodiscard]] float weight_by_choice(FaceIndex face, Vec3 place) const;
    [[nodiscard]] Bounds box_round(FaceIndex face) const;
    [[nodiscard]] bool may_be_in_spread(FaceIndex face) const;
    [[nodiscard]] bool reaches_by_place(Extent extent, FaceIndex face) const;

    const SelectionTerm* term_;
    RawMesh raw_;
    Column<PointIndex, const Vec3> places_;
    Column<FaceIndex, const bool> chosen_;
    Column<CornerIndex, const Vec2f> uvs_;
    std::optional<AttributeMask> attribute_;
    /// The mesh lacks something that the term needs.
    bool is_void_;
  };

 private:
  void choose_faces(Mesh& mesh, const SelectSurroundings& surroundings) const;
  void trace_outline(const Mesh& mesh);
  [[nodiscard]] float ramp(double distance) const;
  [[nodiscard]] float spread(const SegmentSearch& edge, Vec3 place) const;
  [[nodiscard]] float weight_at(Vec3 place) const;
  [[nodiscard]] bool is_in_box(Vec3 place) const { return !box_ || box_->contains(place); }
  [[nodiscard]] double depth_in_bounds(Vec3 place) const {
    const Vec3 low = place - sides_.min;
    const Vec3 high = sides_.max - place;
    return std::min(std::min(std::min(low.x, high.x), std::min(low.y, high.y)),
                    std::min(low.z, high.z));
  }

  SelectOptions options_;
  /// The working attributes, where they are needed: each point's place, and a flag on faces.
  std::string places_name_;
  std::string chosen_name_;
  /// What `away_from` keeps away from; infinite where no side counts.
  Bounds sides_;
  double falloff_ = 0;
  double tolerance_ = 0;
  std::optional<BoxClipper> box_;
  std::optional<ImageMask> map_;
  /// The edge of what is chosen, if there is a falloff; the edges to keep away from.
  SegmentSearch outline_;
  SegmentSearch avoided_;
  /// A term that is inverted or subtracted has its falloff outside these two edges instead, so that
  /// what it names is spared whole.
  bool spreads_ = false;
  SegmentSearch edge_of_chosen_;
  SegmentSearch edge_of_box_;
};

/// Whether a name fits a pattern in which `*` stands for any text.
[[nodiscard]] bool fits_pattern(std::string_view name, std::string_view pattern);

}  // namespace arris::detail
