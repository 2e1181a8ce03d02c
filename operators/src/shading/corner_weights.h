#pragma once

#include <arris/measure.h>
#include <arris/parallel.h>

#include "shading/corner_lanes.h"
#include "shading/smooth_fans.h"

namespace arris::detail {

/// What all the threads that weigh one mesh share.
struct Weighting {
  struct Polygon {
    Vec3f normal;
    /// At every corner, where angles do not count. Negative for a triangle.
    float weight = -1;
  };

  Weighting(const Mesh& mesh, NormalWeight weight, const Context& context)
      : raw(mesh.raw()),
        kind(weight),
        area_scale(weight == NormalWeight::area ? 1 / squared_length(bounds(mesh).size()) : 0) {
    if (raw.has_polygons()) {
      polygons.resize(raw.face_slots());
      parallel_for_each<FaceIndex>(context, raw, [&](FaceIndex f) {
        polygons[f] =
            raw.is_triangle(f)
                ? Polygon{}
                : Polygon{unit_normal(raw, f), plain_weight([&] { return vector_area(raw, f); })};
      });
    }
  }

  template <class Area>
  [[nodiscard]] float plain_weight(const Area& area) const {
    return kind == NormalWeight::area ? static_cast<float>(area_scale * length(area())) : 1;
  }

  /// Turns what a corner would bring by its angle in a triangle into what it does bring.
  void adjust(CornerIndex corner, const SideLanes& sides, std::size_t i, WeightLanes& lanes) const {
    constexpr float kHalfTurn = std::numbers::pi_v<float>;
    float& weight = lanes.weights[0][i];
    const Polygon face = polygons.empty() ? Polygon{} : polygons[raw.face(corner)];
    if (face.weight >= 0) {
      float angle = dot(lanes.normals[i], face.normal) < 0 ? (2 * kHalfTurn) - weight : weight;
      if (const double cosine = dot(sides.ahead[i], sides.behind[i]); weight == 0 && cosine <= 0) {
        angle = cosine < 0 ? kHalfTurn : kHalfTurn / 2;
      }
      lanes.normals.set(i, face.normal);
      weight = face.normal == Vec3f{} ? 0 : (kind == NormalWeight::angle ? angle : face.weight);
    } else if (kind != NormalWeight::angle && weight != 0) {
      weight = plain_weight([&] { return 0.5 * cross(sides.ahead[i], sides.behind[i]); });
    }
  }

  RawMesh raw;
  NormalWeight kind;
  double area_scale;  // Keeps areas within the range of a float.
  /// Empty if there are only triangles.
  IndexedArray<FaceIndex, Polygon> polygons;
};

}  // namespace arris::detail
