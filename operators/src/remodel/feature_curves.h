#pragma once

#include <absl/container/flat_hash_map.h>
#include <arris/mesh.h>
#include <arris/units.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "remodel/feature_lines.h"

namespace arris::remodel {

/// Ties each `line` point to a distance along the line as it first ran, so that the point can slide
/// without leaving it. A curve runs from pin to pin, in the order of `FeatureLines::along`.
class FeatureCurves {
 public:
  /// Pins the corners that turn by more than `angle`, seen from close by and from `scale` away, and
  /// one point of each closed line. `source` and `lines` must outlive this.
  FeatureCurves(const Mesh& source, const EdgeTraits& traits, FeatureLines& lines, Angle angle,
                double scale);

  /// A place on an edge of the source.
  struct Place {
    HalfEdgeIndex forward;  ///< These two have a face, unless the edge is open on that side.
    HalfEdgeIndex backward;
    double t = 0;
    Vec3 position;
  };

  [[nodiscard]] Place place_at(PointIndex p, double distance) const;
  [[nodiscard]] double distance(PointIndex p) const { return ties_[p].distance; }
  /// The distance halfway between a point's neighbours.
  [[nodiscard]] double midway(PointIndex p) const;
  void slide(PointIndex p, double distance) { ties_[p].distance = distance; }

  /// These two tell the `FeatureLines` as well.
  void note_merge(PointIndex from, PointIndex to);
  void note_split(PointIndex a, PointIndex middle, PointIndex b);

 private:
  struct Segment {
    HalfEdgeIndex forward;
    HalfEdgeIndex backward;
    double start;
    double length;
  };
  struct Tie {
    std::uint32_t curve;
    double distance;
  };
  using Chain = std::vector<PointIndex>;

  [[nodiscard]] Chain chain_through(PointIndex p);
  [[nodiscard]] double turn_at(PointIndex before, PointIndex p, PointIndex after) const;
  void pin_corners(const Chain& chain, Angle angle, double scale);
  void add_curve(std::span<const PointIndex> chain);

  RawMesh source_;
  FeatureLines& lines_;
  std::vector<std::vector<Segment>> curves_;
  IndexedArray<PointIndex, Tie> ties_;
  /// The curves that are now a single edge, by their first and last point.
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> bare_curves_;
};

}  // namespace arris::remodel
