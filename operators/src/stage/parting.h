#pragma once

#include <arris/mesh.h>
#include <arris/status.h>

#include <array>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace arris::detail {

/// Where each point was before an edit. A new point has the place that it was made at; one that was
/// made from nothing has NaN.
inline constexpr AttributeKey<Point, Vec3> kStart{
    "arris.start", {}, {std::numeric_limits<double>::quiet_NaN(), 0, 0}};

/// Takes the unselected faces out of a mesh for the length of an edit, and joins them on again.
/// Each way, it copies the smaller side.
class Parting {
 public:
  /// Leaves the selected faces in `mesh`, which must have `kStart` if the edit moves points. Their
  /// rim is marked, and `kHeld`, unless the edit keeps every point as it is numbered.
  Parting(Mesh& mesh, const IndexedArray<FaceIndex, std::uint8_t>& is_selected, bool keeps_points);

  /// Finds the rim again in what the edit made of the part, and lists its points, new ones too. It
  /// fails if the rim is broken, unless `may_open`.
  absl::Status find_rim(const Mesh& part, bool may_open);
  [[nodiscard]] std::vector<PointIndex> rim_points() const;
  /// Makes `part` the whole mesh again, with the rest's edges split at the rim's new points.
  void rejoin(Mesh& part);

 private:
  using Starts = Column<PointIndex, const Vec3>;
  struct RimPoint {
    PointIndex in_rest;
    PointIndex in_part = {};
    std::vector<std::size_t> edges = {};
  };
  struct RimEdge {
    std::array<std::size_t, 2> ends;
    /// In the part.
    bool was_open;
    /// The part's new points on it, by their shares of the way along.
    std::vector<std::pair<double, PointIndex>> between = {};
  };

  void list_rim_edges(const Mesh& part);
  void find_rim_points(const Mesh& part, Starts starts);
  /// Fills in `between`, if a chain of the part's edges still runs from end to end.
  bool trace(RawMesh part, Starts starts, bool along_borders, std::vector<bool>& is_taken,
             RimEdge& edge) const;
  [[nodiscard]] Vec3 place_of(std::size_t rim_point) const {
    return rest_.raw().position(points_[rim_point].in_rest);
  }

  bool keeps_points_;
  Mesh rest_;
  std::vector<RimPoint> points_;
  std::vector<RimEdge> edges_;
};

}  // namespace arris::detail
