// The operators that divide faces.

#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/select.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/triangulate.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_triangulate(Registry& registry) {
  registry.add("triangulate", "Divide every polygon into triangles", triangulate)
      .changes(Change::topology)
      .details("Concave and bent polygons are divided too. No point is added or moved.");
}

void add_subdivide(Registry& registry) {
  const auto curves = [](const SubdivideOptions& options) { return options.curve != 0; };
  registry.add("subdivide", "Bisect triangles until none is too large", subdivide)
      .length("max-edge", &SubdivideOptions::max_edge, "The longest edge to leave")
      .above(0)
      .number("max-area", &SubdivideOptions::max_area, "The largest triangle to leave")
      .above(0)
      .choice("normals", &SubdivideOptions::normals,
              {{"interpolate", NewNormals::interpolate}, {"edge", NewNormals::edge}},
              "New displacement normals: interpolate rounds a box, edge keeps its sides flat")
      .integer("max-faces", &SubdivideOptions::max_faces, "Refuse to make more faces than this")
      .at_least(1)
      .face_limit()
      .number("curve", &SubdivideOptions::curve,
              "At 1, new points lie on the surface that the shading normals imply")
      .range(0, 2)
      .flag("exact-normals", &SubdivideOptions::exact_normals,
            "Give new corners the very normals that a renderer shows there")
      .any_of({"max-edge", "max-area"})
      .selection(&SubdivideOptions::selection)
      .changes(Change::topology)
      .changes(Change::positions, curves)
      .manages_shading()
      .old_normals(OldNormals::ignored, curves)
      .details(
          "Polygons are triangulated first. With no curve, the surface keeps its shape. It gains "
          "no crack.")
      .example("max-edge=20%:curve=1")
      .example("max-edge=20%")
      .example("max-area=0.1:normals=edge");
}

template <class Options>
void add_levels(Declaration<Options> declaration) {
  declaration.integer("levels", &Options::levels, "How many times to subdivide")
      .at_least(0)
      .integer("max-faces", &Options::max_faces, "Refuse to make more faces than this")
      .at_least(1)
      .face_limit()
      .choice("uv", &Options::smooth_uvs, {{"linear", false}, {"smooth", true}},
              "Whether UVs follow the points' rules, except on seams")
      .changes(Change::topology | Change::positions)
      .normals_after(NormalsAfter::recomputed)
      .details(
          "Open borders and sharp edges become smooth curves, and a point where three meet stays. "
          "UVs are interpolated within their islands.")
      .example("levels=2")
      .example("uv=smooth");
}

void add_subdivision_surfaces(Registry& registry) {
  add_levels(registry.add("loop", "Subdivide triangles into a smooth surface", loop));
  add_levels(registry.add("catmull-clark", "Subdivide polygons into a smooth surface of quads",
                          catmull_clark));
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_triangulate(registry);
  arris::add_subdivide(registry);
  arris::add_subdivision_surfaces(registry);
}
