#pragma once

#include <memory>
#include <span>
#include <vector>

#include "stage/selection_term.h"

namespace arris::detail {

/// The terms of a selection, joined, on a mesh as it now is. Valid until the next edit.
class SelectionField {
 public:
  SelectionField(std::span<const std::shared_ptr<const SelectionTerm>> terms, const Mesh& mesh);

  /// 1 where the weight may be above 0 somewhere on the face.
  [[nodiscard]] FaceFlags faces(const Context& context) const;
  /// The least weight round each point.
  [[nodiscard]] IndexedArray<PointIndex, float> point_weights(const Context& context) const;
  [[nodiscard]] IndexedArray<CornerIndex, float> corner_weights() const;
  [[nodiscard]] float at_center(FaceIndex face) const;

 private:
  struct Level {
    SelectionTerm::Reading reading;
    SelectMode mode;
    bool inverts;
    bool inverts_the_rest;
  };
  /// What each level makes of the places of some consecutive points.
  struct Run {
    PointIndex first;
    std::vector<std::vector<float>> by_place;
  };

  [[nodiscard]] Run weigh_places(std::size_t begin, std::size_t end) const;
  /// `own_weight(n)` is that of level n alone.
  template <class Own>
  [[nodiscard]] float joined(const Own& own_weight) const;
  template <class ByCorner>
  [[nodiscard]] float joined(const Run& run, PointIndex point, const ByCorner& by_corner) const;
  [[nodiscard]] float at_corner(const Run& run, PointIndex point, CornerIndex corner) const;
  [[nodiscard]] float least_round(const Run& run, PointIndex point) const;

  RawMesh raw_;
  std::vector<Level> levels_;
};

}  // namespace arris::detail
