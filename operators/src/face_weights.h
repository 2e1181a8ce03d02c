#pragma once

#include <arris/mesh.h>
#include <arris/operators/normals.h>

#include <algorithm>
#include <array>
#include <vector>

#include "triangle_batch.h"

namespace arris::detail {

/// A face's unit normal, or zero if its area is lost in rounding.
Vec3f unit_normal(RawMesh raw, FaceIndex face);

/// Finds each face's normal, and how much it counts at each of its corners. One per thread.
class FaceWeigher {
 public:
  /// What all threads share.
  struct Rule {
    Rule(const Mesh& mesh, NormalWeight kind);

    NormalWeight weight;
    double area_scale;  // Keeps areas within the range of a float.
  };

  FaceWeigher(const Mesh& mesh, Rule rule) : raw_(mesh.raw()), rule_(rule) {}

  /// Calls `sink(face, corner, point, normal, weight)` for each corner in a run of face slots. A
  /// face with no area has a zero normal and zero weights.
  template <class Sink>
  void weigh(std::size_t begin, std::size_t end, const Sink& sink) {
    for (; begin < end; begin += kBatchSize) {
      batch_.gather(raw_, begin, std::min(end, begin + kBatchSize), [&](FaceIndex face) {
        const Vec3f normal = weigh_polygon(face);
        for (std::size_t i = 0; const CornerIndex corner : raw_.corners(face)) {
          sink(face, corner, raw_.point(corner), normal, polygon_weights_[i++]);
        }
      });
      weigh_triangles();
      for (std::size_t i = 0; i < batch_.size; ++i) {
        const Vec3f normal = normals_[i];
        sink(batch_.faces[i], batch_.corners[0][i], batch_.points[0][i], normal, weights_[0][i]);
        sink(batch_.faces[i], batch_.corners[1][i], batch_.points[1][i], normal, weights_[1][i]);
        sink(batch_.faces[i], batch_.corners[2][i], batch_.points[2][i], normal, weights_[2][i]);
      }
    }
  }

 private:
  void weigh_triangles();
  Vec3f weigh_polygon(FaceIndex face);

  RawMesh raw_;
  Rule rule_;
  TriangleBatch batch_;
  VectorLanes<double> first_side_;
  VectorLanes<double> last_side_;
  VectorLanes<float> normals_;
  Lanes<float> areas_{};
  std::array<Lanes<float>, 3> weights_{};
  std::vector<float> polygon_weights_;
};

/// A weighted sum of unit normals.
struct alignas(16) NormalSum {
  Vec3f sum;
  float weight = 0;

  void add(Vec3f normal, float amount) {
    sum += amount * normal;
    weight += amount;
  }
  /// Whether so little is left that its direction is rounding noise.
  [[nodiscard]] bool vanishes() const {
    constexpr float kShare = 1e-4F;
    return !(weight > 0 && squared_length((1 / weight) * sum) > kShare * kShare);
  }
  [[nodiscard]] Vec3f unit() const {
    const Vec3f mean = (1 / weight) * sum;
    return (1 / length(mean)) * mean;
  }
};

/// The normal of a point or fan that has no face with an area.
inline constexpr Vec3f kFallbackNormal = {0, 0, 1};

}  // namespace arris::detail
