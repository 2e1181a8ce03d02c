#pragma once

#include <arris/mesh.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace arris::remodel {

/// The triangles that a collapse would stretch, gathered once to judge any place for the new point.
class CollapseRing {
 public:
  struct Triangle {
    CornerIndex corner;  ///< At the end of the edge.
    Vec3 tip;            ///< That corner's position, followed by the other two.
    Vec3 left;
    Vec3 right;

    [[nodiscard]] Vec3 normal_with(Vec3 new_tip) const {
      return cross(left - new_tip, right - new_tip);
    }
  };

  /// Fails round a very busy point: judging each of its edges would take quadratic time, and it
  /// grows quieter as its neighbours merge.
  bool gather(RawMesh raw, HalfEdgeIndex h) {
    triangles_.clear();
    vanishing_.clear();
    for (const HalfEdgeIndex side : {h, twin(h)}) {
      const Vec3 tip = raw.position(side);
      const PointIndex other = raw.point(twin(side));
      for (const CornerIndex corner : raw.corners(raw.point(side))) {
        const PointIndex left = raw.point(twin(corner));
        const PointIndex right = raw.point(twin(raw.next(corner)));
        if (left == other) {
          vanishing_.push_back(corner);
        } else if (right != other) {
          triangles_.push_back({corner, tip, raw.position(left), raw.position(right)});
        }
        if (triangles_.size() + vanishing_.size() > kMostTriangles) {
          return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }
  /// For each triangle on the edge, its half-edge there.
  [[nodiscard]] std::span<const HalfEdgeIndex> vanishing() const { return vanishing_; }

  /// Whether no triangle would turn far or become a sliver.
  [[nodiscard]] bool stays_sound(Vec3 tip) const {
    return std::ranges::all_of(triangles_, [&](const Triangle& triangle) {
      return triangle.tip == tip || stays_sound(triangle, tip);
    });
  }

 private:
  static constexpr std::size_t kMostTriangles = 256;
  static constexpr double kLeastCosine = 0.25;
  /// These two are a triangle's height over its longest side.
  static constexpr double kSliver = 0.01;
  static constexpr double kNoArea = 1e-10;

  /// The square of the height over the longest side.
  static double fatness(const Triangle& triangle, Vec3 tip, Vec3 normal) {
    const double longest =
        std::max({squared_length(triangle.left - tip), squared_length(triangle.right - tip),
                  squared_length(triangle.left - triangle.right)});
    return longest > 0 ? squared_length(normal) / (longest * longest) : 0;
  }

  [[nodiscard]] bool stays_sound(const Triangle& triangle, Vec3 tip) const {
    const Vec3 before = triangle.normal_with(triangle.tip);
    const Vec3 after = triangle.normal_with(tip);
    const double agreement = dot(before, after);
    const bool faces_on =
        agreement * std::abs(agreement) >
        kLeastCosine * kLeastCosine * squared_length(before) * squared_length(after);
    const double fatness_after = fatness(triangle, tip, after);
    if (faces_on && fatness_after > kSliver * kSliver) {
      return true;
    }
    const double fatness_before = fatness(triangle, triangle.tip, before);
    if (fatness_before > kNoArea * kNoArea) {
      return faces_on && fatness_after > fatness_before / 4;
    }
    // A triangle with no area faces nowhere, so its neighbours speak for it.
    Vec3 around;
    for (const Triangle& each : triangles_) {
      around += each.normal_with(each.tip);
    }
    return dot(around, after) >= 0;
  }

  std::vector<Triangle> triangles_;
  std::vector<HalfEdgeIndex> vanishing_;
};

}  // namespace arris::remodel
