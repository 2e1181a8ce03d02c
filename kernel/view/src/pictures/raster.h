#pragma once

#include <arris/view/picture.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "pictures/samples.h"
#include "pictures/scene.h"

namespace arris::view {

/// Maps a scene onto a panel. The eye is always outside the scene, and zooming narrows the lens,
/// so nothing needs clipping.
class Projection {
 public:
  /// Fits all the cells into a panel, leaving `margin` pixels free on each side.
  Projection(std::span<const Cell* const> cells, const Camera& camera, Vec2f size, Vec2f margin);

  /// x and y in pixels, and a nearness that is linear across the picture.
  [[nodiscard]] Vec3f project(Vec3 position) const {
    const Vec3 seen = in_view(position);
    return Vec3f::from(Vec3{origin_.x + (scale_ * seen.x), origin_.y - (scale_ * seen.y), seen.z});
  }
  /// What perspective multiplies sizes by, at some nearness.
  [[nodiscard]] float magnification(float nearness) const {
    return 1 + (static_cast<float>(convergence_) * nearness);
  }
  /// How much nearness equals a pixel's width.
  [[nodiscard]] float pixel_depth() const { return static_cast<float>(1 / scale_); }
  /// A direction with x to the right, y up and z towards the eye.
  [[nodiscard]] Vec3 turn(Vec3 v) const { return {dot(v, right_), dot(v, up_), dot(v, back_)}; }

 private:
  [[nodiscard]] Vec3 in_view(Vec3 position) const {
    const Vec3 seen = inverse_radius_ * turn(position - center_);
    return (1 / (1 - (convergence_ * seen.z))) * seen;
  }

  Vec3 right_;
  Vec3 up_;
  Vec3 back_;
  Vec3 center_;
  double inverse_radius_ = 1;
  /// One over the eye's distance, in radii.
  double convergence_ = 0;
  double scale_ = 1;
  Vec3 origin_;
};

/// A place on a scene's surface.
struct Hit {
  std::size_t part = 0;
  std::size_t triangle = 0;
  bool is_back = false;
  /// Of the triangle's corners.
  Vec3f weights = {1, 0, 0};
};

/// The nearest triangle at each of several samples in every pixel. Colours come later, so hidden
/// triangles cost no shading.
class Raster {
 public:
  /// Names a side of a triangle.
  using Id = std::uint32_t;
  static constexpr Id kNothing = std::numeric_limits<Id>::max();

  /// Stops early if cancelled.
  Raster(const Scene& scene, const Projection& projection, int width, int height,
         const Context& context);

  /// Along each side of a pixel.
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] Id id_at(int column, int row) const { return cells_[offset(column, row)].id; }
  /// Leaves the weights to `weigh`.
  [[nodiscard]] Hit hit_of(Id id) const;
  /// Sets the weights for a place given in samples.
  void weigh(Hit& hit, Vec2f place) const;
  /// Whether the surface lies more than `slack` pixels in front of a projected position.
  [[nodiscard]] bool hides(Vec3f projected, float slack) const;

 private:
  /// A triangle that spans many tiles.
  struct Large {
    std::array<Vec3f, 3> corners;
    Id id;
  };

  [[nodiscard]] std::size_t offset(int column, int row) const {
    return (static_cast<std::size_t>(row) * columns_) + column;
  }
  void draw_band(Interval band, const Context& context);
  void draw_large(std::vector<Large>& triangles, Interval band, const Context& context);
  void draw_triangle(Vec3f a, Vec3f b, Vec3f c, Id id, Interval band, Interval columns);

  const Scene& scene_;
  const Projection& projection_;
  int samples_;
  int columns_;
  int rows_;
  Array<Sample> cells_;
  /// Every part's points in turn. Samples lie at whole coordinates.
  Array<Vec3f> projected_;
  std::vector<std::size_t> first_point_;
  std::vector<std::size_t> first_triangle_;
};

}  // namespace arris::view
