// The shapes that are parametric surfaces.

#include <absl/strings/str_cat.h>
#include <arris/shapes/primitives.h>

#include "shapes/patch.h"

namespace arris {
namespace {

using detail::check_at_least;
using detail::check_positive;
using detail::eastward;
using detail::outward_at;

/// The unit vector that is some turns above `outward`.
Vec3 raised(Vec3 outward, double turns) {
  const Vec3 circle = outward_at(0.5 + turns);
  return circle.z * outward + Vec3{0, circle.x, 0};
}

/// Closes the bottom (`side` is -1) or the top (1) of a cylinder's tube.
void add_cap(detail::Patch& patch, const CylinderOptions& options, int side) {
  detail::Polygons& polygons = patch.polygons;
  const auto segments = static_cast<std::uint32_t>(options.segments);
  const auto center = static_cast<std::uint32_t>(polygons.positions.size());
  const auto first_sample = static_cast<std::uint32_t>(patch.samples.size());
  const std::uint32_t rim = side > 0 ? segments * options.rings : 0;
  polygons.positions.push_back({0, side * options.height / 2, 0});
  for (std::uint32_t i = 0; i <= segments; ++i) {
    const Vec3 p = i < segments ? outward_at(static_cast<double>(i) / segments) : Vec3{};
    const Vec2f uv = {static_cast<float>((1 + p.x) / 2), static_cast<float>((1 - side * p.z) / 2)};
    patch.samples.push_back({{0, static_cast<float>(side), 0}, {1, 0, 0}, uv});
  }
  for (std::uint32_t i = 0; i < segments; ++i) {
    const std::uint32_t from = side > 0 ? i : (i + 1) % segments;
    const std::uint32_t to = side > 0 ? (i + 1) % segments : i;
    polygons.face_sizes.push_back(3);
    polygons.indices.insert(polygons.indices.end(), {center, rim + from, rim + to});
    patch.corner_samples.insert(patch.corner_samples.end(),
                                {first_sample + segments, first_sample + from, first_sample + to});
  }
}

}  // namespace

absl::StatusOr<Mesh> uv_sphere(const UvSphereOptions& options, const Context& context) {
  ARRIS_TRY(check_at_least("segments", options.segments, 3));
  ARRIS_TRY(check_at_least("rings", options.rings, 2));
  ARRIS_TRY(check_positive("radius", options.radius));
  const auto surface = [&](double u, double v) {
    const Vec3 outward = outward_at(u);
    const Vec3 normal = raised(outward, (v - 0.5) / 2);
    return SurfaceFrame{options.radius * normal, normal, eastward(outward)};
  };
  return parametric_surface(surface, {options.segments, options.rings, Wrap::u, PoleEnds::both},
                            context);
}

absl::StatusOr<Mesh> plane(const PlaneOptions& options, const Context& context) {
  ARRIS_TRY(check_at_least("resolution", options.resolution, 1));
  ARRIS_TRY(check_positive("radius", options.radius));
  const auto surface = [&](double u, double v) {
    return SurfaceFrame{options.radius * Vec3{2 * u - 1, 0, 1 - 2 * v}, {0, 1, 0}, {1, 0, 0}};
  };
  return parametric_surface(surface, {options.resolution, options.resolution}, context);
}

absl::StatusOr<Mesh> cylinder(const CylinderOptions& options, const Context& context) {
  ARRIS_TRY(check_at_least("segments", options.segments, 3));
  ARRIS_TRY(check_at_least("rings", options.rings, 1));
  ARRIS_TRY(check_positive("height", options.height));
  ARRIS_TRY(check_positive("radius", options.radius));
  ARRIS_TRY(
      detail::check_face_count(options.segments * (options.rings + (options.caps ? 2. : 0.))));
  const auto surface = [&](double u, double v) {
    const Vec3 outward = outward_at(u);
    return SurfaceFrame{options.radius * outward + Vec3{0, (v - 0.5) * options.height, 0}, outward,
                        eastward(outward)};
  };
  ARRIS_ASSIGN(detail::Patch patch,
               detail::sample_patch(surface, {options.segments, options.rings, Wrap::u}, context));
  if (options.caps) {
    add_cap(patch, options, -1);
    add_cap(patch, options, 1);
  }
  return detail::assemble(patch, context);
}

absl::StatusOr<Mesh> torus(const TorusOptions& options, const Context& context) {
  ARRIS_TRY(check_at_least("segments", options.segments, 3));
  ARRIS_TRY(check_at_least("sides", options.sides, 3));
  ARRIS_TRY(check_positive("thickness", options.thickness));
  ARRIS_TRY(check_positive("radius", options.radius));
  if (options.thickness >= options.radius) {
    return absl::InvalidArgumentError(absl::StrCat("thickness (", options.thickness,
                                                   ") must be less than radius (", options.radius,
                                                   "), or the torus has no hole"));
  }
  const auto surface = [&](double u, double v) {
    const Vec3 outward = outward_at(u);
    const Vec3 normal = raised(outward, v - 0.5);
    return SurfaceFrame{options.radius * outward + options.thickness * normal, normal,
                        eastward(outward)};
  };
  return parametric_surface(surface, {options.segments, options.sides, Wrap::uv}, context);
}

}  // namespace arris
