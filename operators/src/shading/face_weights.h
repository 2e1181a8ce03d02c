#pragma once

#include <arris/mesh.h>
#include <arris/operators/normals.h>

#include <span>
#include <vector>

#include "shading/normal_lanes.h"
#include "shading/triangle_batch.h"

namespace arris::detail {

/// A face's unit normal, or zero if its area is lost in rounding.
Vec3f unit_normal(RawMesh raw, FaceIndex face);

/// How triangles are gathered. All but the first need a closed mesh of triangles, and rule out
/// `WeighedFaces::visit`.
enum class Route : std::uint8_t { corners, points, points_by_edges };

/// What all the threads that weigh one mesh share.
struct Weighting {
  Weighting(const Mesh& mesh, NormalWeight weight);

  RawMesh raw;
  std::span<const Vec3> positions;
  NormalWeight kind;
  double area_scale;  // Keeps areas within the range of a float.
  Route route = Route::corners;
};

/// The normals of a run of faces, and how much each counts at its corners.
class WeighedFaces {
 public:
  /// A run of this many slots stays in the second-level cache.
  static constexpr std::size_t kBestSize = 1024;

  /// The slots are those of edges if the route goes by them.
  void weigh(const Weighting& weighting, std::size_t begin, std::size_t end);

  /// Calls `sink(face, corner, point, normal, weight)` for each corner. A face with no area has a
  /// zero normal and zero weights.
  template <class Sink>
  void visit(const Sink& sink) const {
    for (const auto& [links, out] : batches_) {
      for (std::size_t i = 0, size = links.size; i < size; ++i) {
        const Vec3f normal = out.normals[i];
        sink(links.faces[i], links.corners[0][i], links.points[0][i], normal, out.weights[0][i]);
        sink(links.faces[i], links.corners[1][i], links.points[1][i], normal, out.weights[1][i]);
        sink(links.faces[i], links.corners[2][i], links.points[2][i], normal, out.weights[2][i]);
      }
    }
    for (const PolygonCorner& each : polygon_corners_) {
      sink(each.face, each.corner, each.point, each.normal, each.weight);
    }
  }

  /// Adds each corner's weighted normal to its point's sum.
  void add_to(SumRun& sums) const;

 private:
  struct Batch {
    TriangleBatch links;
    WeightLanes out;
  };
  struct PolygonCorner {
    FaceIndex face;
    CornerIndex corner;
    PointIndex point;
    Vec3f normal;
    float weight = 0;
  };

  void weigh_triangles(const Weighting& weighting, Batch& batch);
  void weigh_polygon(const Weighting& weighting, FaceIndex face);

  SideLanes sides_;
  std::vector<Batch> batches_;
  std::vector<FaceIndex> polygons_;
  std::vector<PolygonCorner> polygon_corners_;
};

/// The normal of a point or fan that has no face with an area.
inline constexpr Vec3f kFallbackNormal = {0, 0, 1};

}  // namespace arris::detail
