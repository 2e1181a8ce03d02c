#include <arris/measure.h>
#include <arris/operators/project_uv.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/tangents.h>
#include <arris/parallel.h>
#include <arris/shapes/cube_mapping.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <numbers>

namespace arris {
namespace {

using std::numbers::pi;

/// Turns a vector so that the axis becomes y.
Vec3 upright(Vec3 v, Axis axis) {
  if (axis == Axis::y) {
    return v;
  }
  return axis == Axis::z ? Vec3{v.x, v.z, -v.y} : Vec3{-v.z, v.x, -v.y};
}

class Projector {
 public:
  Projector(const Bounds& box, const ProjectUvOptions& options)
      : options_(options), center_(box.center()) {
    const Vec3 size = upright(box.size(), options.axis);
    const double width = std::max(std::abs(size.x), std::abs(size.z));
    const double extent = options.kind == UvProjection::plane      ? width
                          : options.kind == UvProjection::cylinder ? size.y
                                                                   : std::max(width, size.y);
    extent_ = extent > 0 ? extent : 1;
  }

  /// The side of the box that a face is seen from.
  [[nodiscard]] CubeFace side_of(RawMesh raw, FaceIndex face) const {
    if (options_.kind != UvProjection::box) {
      return CubeFace::plus_y;
    }
    // The bias keeps rounding from scattering the faces of a 45-degree slope between two sides.
    const Vec3 normal = upright(vector_area(raw, face), options_.axis);
    return face_toward({normal.x, normal.y * (1 - 2e-4), normal.z * (1 - 1e-4)});
  }

  [[nodiscard]] Vec2f uv(Vec3 position, CubeFace side) const {
    const Vec3 p = upright(position - center_, options_.axis) / extent_;
    const auto centered = [](double u, double v) {
      return Vec2f{static_cast<float>(0.5 + u), static_cast<float>(0.5 + v)};
    };
    if (options_.kind == UvProjection::box || options_.kind == UvProjection::plane) {
      return centered(dot(p, frame_of(side).a), dot(p, frame_of(side).b));
    }
    const double latitude = options_.kind == UvProjection::sphere
                                ? std::atan2(p.y, std::sqrt((p.x * p.x) + (p.z * p.z))) / pi
                                : p.y;
    return centered(std::atan2(p.x, p.z) / (2 * pi), latitude);
  }

 private:
  ProjectUvOptions options_;
  Vec3 center_;
  double extent_;
};

}  // namespace

absl::StatusOr<Report> project_uv(Mesh& mesh, const ProjectUvOptions& options,
                                  const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  const Projector projector(surface_bounds(mesh), options);
  const RawMesh raw = mesh.raw();
  const auto attribute = mesh.add_attribute(attributes::kUv);
  const auto uvs = mesh.raw_values(attribute);
  parallel_for_each<FaceIndex>(context, raw, [&](FaceIndex face) {
    const CubeFace side = projector.side_of(raw, face);
    for (const CornerIndex corner : raw.corners(face)) {
      uvs[corner] = projector.uv(raw.position(corner), side);
    }
  });

  SplitSeamsOptions repair;
  if (options.kind == UvProjection::sphere || options.kind == UvProjection::cylinder) {
    constexpr std::array kPoles = {Poles::x, Poles::y, Poles::z};
    repair = {.wrap = Wrap::u, .poles = kPoles.at(static_cast<std::size_t>(options.axis))};
  }
  ARRIS_ASSIGN(Report report, split_seams(mesh, repair, context));
  if (options.kind == UvProjection::sphere) {
    // A new pole has the blend of its neighbours' v, which falls short of 0 or 1.
    const auto repaired = mesh.raw_values(attribute);
    parallel_for_each<FaceIndex>(context, raw, [&](FaceIndex face) {
      for (const CornerIndex corner : raw.corners(face)) {
        repaired[corner].y = projector.uv(raw.position(corner), {}).y;
      }
    });
  }
  if (mesh.find_attribute(attributes::kTangent)) {
    ARRIS_TRY(tangents(mesh, {}, context));
  }
  return report;
}

}  // namespace arris
