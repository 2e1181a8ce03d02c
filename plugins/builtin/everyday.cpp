// The operators that remodel a surface: coarser, finer, smoother, more even, or closed.

#include <arris/operators/catmull_clark.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/loop.h>
#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/operators/smooth.h>
#include <arris/plugin.h>

namespace arris {
namespace {

constexpr const char* kKeepSeamsHelp = "Keep UV seams, hard normals and material borders in shape";
constexpr const char* kMaxFacesHelp = "Refuse to make more faces than this";

void add_simplify(Registry& registry) {
  registry.add("simplify", "Collapse the edges that matter least", simplify)
      .number("ratio", &SimplifyOptions::ratio, "The share of the triangles to keep")
      .range(0, 1)
      .integer("faces", &SimplifyOptions::faces, "The number of triangles to keep, in each mesh")
      .length("error", &SimplifyOptions::error, "How far the surface may move")
      .at_least(0)
      .flag("keep-seams", &SimplifyOptions::keep_seams, kKeepSeamsHelp)
      .length("seam-slack", &SimplifyOptions::seam_slack, "How far a junction of seams may move")
      .at_least(0)
      .any_of({"ratio", "faces", "error"})
      .changes(Change::topology | Change::positions)
      .details(
          "The first limit reached ends it. Open borders, sharp edges and seams lose points only "
          "along their length, and no face turns over. Weld first if the file repeats its points.")
      .example("ratio=0.5")
      .example("ratio=0.8:error=1%")
      .example("faces=100:keep-seams=false");
}

template <class Options>
void add_levels(Declaration<Options> declaration) {
  declaration.integer("levels", &Options::levels, "How many times to subdivide")
      .at_least(0)
      .integer("max-faces", &Options::max_faces, kMaxFacesHelp)
      .at_least(1)
      .changes(Change::topology | Change::positions)
      .details(
          "Open borders and sharp edges become smooth curves, and a point where three meet stays. "
          "UVs are interpolated within their islands.")
      .example("levels=2");
}

void add_smooth(Registry& registry) {
  registry.add("smooth", "Remove noise without shrinking the shape", smooth)
      .integer("iterations", &SmoothOptions::iterations, "More of them remove broader bumps")
      .at_least(0)
      .changes(Change::positions)
      .details("Points on open borders and sharp edges stay.")
      .example("iterations=3");
}

void add_remesh(Registry& registry) {
  registry.add("remesh", "Cover the surface with even triangles", remesh)
      .length("edge", &RemeshOptions::edge, "The length to aim for")
      .above(0)
      .required()
      .integer("iterations", &RemeshOptions::iterations, "More of them make it more even")
      .at_least(1)
      .angle("angle", &RemeshOptions::angle, "Keep folds and corners that bend by more than this")
      .range(0, 180)
      .flag("keep-seams", &RemeshOptions::keep_seams, kKeepSeamsHelp)
      .integer("max-faces", &RemeshOptions::max_faces, kMaxFacesHelp)
      .at_least(1)
      .changes(Change::topology | Change::positions)
      .details(
          "Every point ends on the original surface and takes its attributes from there. Open "
          "borders, sharp edges and seams stay as lines of edges.")
      .example("edge=10%");
}

void add_fill_holes(Registry& registry) {
  registry.add("fill-holes", "Close open borders with triangles", fill_holes)
      .integer("max-edges", &FillHolesOptions::max_edges, "Leave a hole with more edges open")
      .at_least(3)
      .changes(Change::topology | Change::positions | Change::normals)
      .manages_shading()
      .details(
          "A patch takes its material, UVs and colours from its rim. A cut is no hole, but a seam "
          "that was never welded is.")
      .example("max-edges=20");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_simplify(registry);
  arris::add_levels(registry.add("loop", "Subdivide triangles into a smooth surface", arris::loop));
  arris::add_levels(registry.add(
      "catmull-clark", "Subdivide polygons into a smooth surface of quads", arris::catmull_clark));
  arris::add_smooth(registry);
  arris::add_remesh(registry);
  arris::add_fill_holes(registry);
}
