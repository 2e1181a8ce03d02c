#include <arris/detail/operator_parts.h>
#include <arris/operators/transform.h>
#include <arris/transform.h>

namespace arris {

Transform detail::as_transform(const TransformOptions& options) {
  const auto& [scale, rotate, translate] = options;
  return Transform::translate(translate) * Transform::rotate({0, 0, 1}, degrees(rotate.z)) *
         Transform::rotate({0, 1, 0}, degrees(rotate.y)) *
         Transform::rotate({1, 0, 0}, degrees(rotate.x)) * Transform::scale(scale);
}

absl::StatusOr<Report> transform(Mesh& mesh, const TransformOptions& options,
                                 const Context& context) {
  if (!is_finite(options.scale) || !is_finite(options.rotate) || !is_finite(options.translate)) {
    return absl::InvalidArgumentError("scale, rotate and translate must be finite numbers");
  }
  if (options.scale.x == 0 || options.scale.y == 0 || options.scale.z == 0) {
    return absl::InvalidArgumentError("a scale of 0 would flatten the mesh");
  }
  const Transform map = detail::as_transform(options);
  for (const PointIndex p : mesh.raw().points()) {
    if (!is_finite(map.map_position(mesh.raw().position(p)))) {
      return absl::OutOfRangeError("the transform would take a point beyond the largest number");
    }
  }
  ARRIS_TRY(context.checkpoint(0));
  apply_transform(mesh, map);
  return Report{};
}

}  // namespace arris
