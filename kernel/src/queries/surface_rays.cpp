// Watertight rays (Woop, Benthin and Wald, 2013). Each point is sheared into the ray's space in the
// same way for all its triangles, so two of them never both find the ray beyond their shared edge.

#include <arris/surface_search.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "queries/surface_tree.h"

namespace arris {
namespace {

class RayCaster {
 public:
  RayCaster(const detail::SurfaceTree& surface, const SurfaceSearch::Ray& ray)
      : surface_(surface), origin_(ray.origin), start_(ray.start), reach_(ray.end) {
    const Vec3 way = normalized(ray.direction);
    const Vec3 size = {std::abs(way.x), std::abs(way.y), std::abs(way.z)};
    const int main = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    constexpr std::array kAxes = {&Vec3::x, &Vec3::y, &Vec3::z};
    axes_ = {kAxes[(main + 1) % 3], kAxes[(main + 2) % 3], kAxes[main]};
    shear_ = Vec3{way.*axes_[0], way.*axes_[1], 1} / way[main];
    is_sound_ = way != Vec3{} && is_finite(origin_) && start_ <= reach_;

    // Boxes count as larger by more than the shear can round.
    const double slack =
        16 * std::numeric_limits<double>::epsilon() *
        (length(origin_) + length(surface.bounds.center()) + surface.bounds.diagonal());
    for (int axis = 0; axis < 3; ++axis) {
      const double sign = way[axis] < 0 ? -1 : 1;
      slabs_[axis] = {way[axis] < 0 ? 1U : 0U, origin_[axis] + (sign * slack),
                      origin_[axis] - (sign * slack), sign / std::max(size[axis], 1e-300)};
    }
  }

  SurfacePoint cast(const std::function<bool(FaceIndex)>& allows, bool takes_any) {
    SurfacePoint found;
    if (!is_sound_) {
      return found;
    }
    reach_ = std::min(reach_, std::numeric_limits<double>::max());
    surface_.boxes.search(
        reach_, [&](const detail::BoxTree::Node& node) { return entries(node); },
        [&](std::uint32_t n) {
          const detail::SurfaceTree::Triangle& triangle = surface_.triangles[n];
          const Vec3 a = sheared(triangle.positions[0]);
          const Vec3 b = sheared(triangle.positions[1]);
          const Vec3 c = sheared(triangle.positions[2]);
          const double u = (c.x * b.y) - (c.y * b.x);
          const double v = (a.x * c.y) - (a.y * c.x);
          const double w = (b.x * a.y) - (b.y * a.x);
          if (std::min({u, v, w}) < 0 && std::max({u, v, w}) > 0) {
            return;
          }
          const double whole = u + v + w;
          const double distance = ((u * a.z) + (v * b.z) + (w * c.z)) / whole;
          if (distance >= start_ && distance <= reach_ && (!allows || allows(triangle.face))) {
            found = triangle.place({u / whole, v / whole, w / whole}, distance);
            reach_ = takes_any ? -Bounds::kInfinity : distance;
          }
        },
        surface_.triangles.data());
    return found;
  }

 private:
  struct Slab {
    std::size_t side_in;
    double origin_in;
    double origin_out;
    double scale;
  };

  [[nodiscard]] Vec3 sheared(Vec3 position) const {
    const Vec3 p = position - origin_;
    const double along = p.*axes_[2];
    return {p.*axes_[0] - (shear_.x * along), p.*axes_[1] - (shear_.y * along), shear_.z * along};
  }

  /// Where the ray enters each box; infinite if it does not.
  [[nodiscard]] detail::BoxTree::Four entries(const detail::BoxTree::Node& node) const {
    detail::BoxTree::Four entries;
    for (std::size_t lane = 0; lane < entries.size(); ++lane) {
      double in = start_;
      double out = reach_;
      ARRIS_UNROLL(3)
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Slab& slab = slabs_[axis];
        const double own_in = (node.sides[slab.side_in][axis][lane] - slab.origin_in) * slab.scale;
        const double own_out =
            (node.sides[1 - slab.side_in][axis][lane] - slab.origin_out) * slab.scale;
        in = own_in > in ? own_in : in;
        out = own_out < out ? own_out : out;
      }
      entries[lane] = in <= out ? in : Bounds::kInfinity;
    }
    return entries;
  }

  const detail::SurfaceTree& surface_;
  Vec3 origin_;
  double start_;
  double reach_;
  std::array<double Vec3::*, 3> axes_{};
  Vec3 shear_;
  std::array<Slab, 3> slabs_{};
  bool is_sound_;
};

}  // namespace

SurfacePoint SurfaceSearch::first_hit(const Ray& ray,
                                      const std::function<bool(FaceIndex)>& allows) const {
  return RayCaster(tree(), ray).cast(allows, false);
}

bool SurfaceSearch::any_hit(const Ray& ray, const std::function<bool(FaceIndex)>& allows) const {
  return bool{RayCaster(tree(), ray).cast(allows, true).face};
}

}  // namespace arris
