// The operators that get a mesh ready for an engine.

#include <arris/operators/double_side.h>
#include <arris/operators/flip.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>
#include <arris/plugin.h>

namespace {

absl::Status check_scale(const arris::TransformOptions& options) {
  const arris::Vec3 scale = options.scale;
  return scale.x == 0 || scale.y == 0 || scale.z == 0
             ? absl::InvalidArgumentError("scale cannot be 0 on any axis")
             : absl::OkStatus();
}

}  // namespace

ARRIS_PLUGIN(registry) {
  using arris::Change;
  using arris::TransformOptions;

  registry.add("triangulate", "Divide every polygon into triangles", arris::triangulate)
      .changes(Change::topology)
      .details("Concave and bent polygons are divided too. No point is added or moved.");

  registry.add("tangents", "Compute MikkTSpace tangents for normal maps", arris::tangents)
      .changes(Change::normals)
      .details("Shading normals are computed if missing. A mesh without UVs gets a warning.");

  registry.add("transform", "Scale, then rotate, then translate", arris::transform)
      .vector("scale", &TransformOptions::scale, "Factors about the origin; a negative one mirrors")
      .vector("rotate", &TransformOptions::rotate, "Degrees about x, then y, then z")
      .vector("translate", &TransformOptions::translate, "The offset, in units")
      .check(check_scale)
      .changes(Change::positions | Change::topology | Change::normals | Change::attributes)
      .manages_shading()
      .details("Normals, tangents and morph offsets follow. After a mirror, outside stays outside.")
      .example("scale=0.01:rotate=-90,0,0")
      .example("scale=-1,1,1:translate=0,2,0");

  registry.add("flip", "Turn every face over, with its normals and tangents", arris::flip)
      .changes(Change::topology | Change::normals);

  registry.add("double-side", "Give every face a back", arris::double_side)
      .changes(Change::topology | Change::normals)
      .details("The two sides share their points, so later steps move them as one.");
}
