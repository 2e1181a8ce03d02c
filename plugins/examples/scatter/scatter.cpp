#include <arris/operators/select.h>
#include <arris/plugin.h>
#include <arris/resample.h>
#include <arris/surface_samples.h>
#include <arris/transform.h>

using namespace arris;

struct ScatterOptions {
  std::shared_ptr<const Mesh> what;
  std::uint16_t count = 100;
  std::uint32_t seed = 0;
  const SurfaceSelection* selection = nullptr;
};

/// Stands copies of a mesh on the selected faces, with their y axes along the normals.
absl::Status scatter(Mesh& mesh, const ScatterOptions& options, const Context& context) {
  const std::vector<Face> faces = selection_or_all(options.selection).whole_faces(mesh);
  Mesh copies;
  for (const SurfacePoint& place : sample_surface(mesh, faces, options.count, options.seed)) {
    const Vec3 up = face_normal(mesh, mesh.handle(place.face));
    const Vec3 side = perpendicular(up);
    Mesh copy = *options.what;
    apply_transform(copy, {side, up, cross(side, up), place.position});
    ARRIS_TRY(append(copies, copy));
  }
  // What the copies lack, such as skin weights, they take from the ground under them.
  const auto is_lacking = [&](Element kind, const AttributeColumn& column) {
    return copies.attributes(kind).find(column.name()) == nullptr;
  };
  ARRIS_TRY(resample_attributes(copies, mesh, is_lacking, context));
  return append(mesh, copies);
}

ARRIS_PLUGIN(registry) {
  registry.add("scatter", "Stand copies of a mesh on the selected faces", scatter)
      .mesh("what", &ScatterOptions::what, "The mesh to copy")
      .required()
      .with_materials()
      .placed()
      .integer("count", &ScatterOptions::count, "How many copies on each mesh")
      .integer("seed", &ScatterOptions::seed, "Picks their places")
      .selection(&ScatterOptions::selection)
      .changes(Change::topology | Change::positions | Change::normals | Change::uvs)
      .manages_shading()
      .in_scene_space()
      .example("what=cube:scale=0.05:count=9");
}
