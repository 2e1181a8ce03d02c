// The shapes of `arris make`.

#include <arris/plugin.h>
#include <arris/shapes/cube_sphere.h>
#include <arris/shapes/primitives.h>

namespace arris {
namespace {

void add_spheres(Registry& registry) {
  registry.add("icosphere", "A sphere of nearly equal triangles", icosphere)
      .integer("level", &IcosphereOptions::level, "Each level has four times the triangles")
      .range(0, 10)
      .number("radius", &IcosphereOptions::radius, "From the centre to each point")
      .above(0)
      .details(
          "There is a vertex on each pole. u is longitude and v latitude; along the seam u passes "
          "1, so the texture must repeat.")
      .example("level=2");

  registry.add("uv-sphere", "A sphere of quads between meridians and parallels", uv_sphere)
      .integer("segments", &UvSphereOptions::segments, "Faces round the equator")
      .at_least(3)
      .integer("rings", &UvSphereOptions::rings, "Faces from pole to pole")
      .at_least(2)
      .number("radius", &UvSphereOptions::radius, "From the centre to each point")
      .above(0)
      .example("segments=12:rings=6");

  registry.add("cube-sphere", "A sphere of quads, blown up from a cube", cube_sphere)
      .integer("resolution", &CubeSphereOptions::resolution, "Quads along each edge of the cube")
      .at_least(1)
      .choice("mapping", &CubeSphereOptions::mapping,
              {{"nowell", CubeMapping::nowell},
               {"gnomonic", CubeMapping::gnomonic},
               {"tangent", CubeMapping::tangent},
               {"tuned-tangent", CubeMapping::tuned_tangent},
               {"quadratic", CubeMapping::quadratic},
               {"everitt", CubeMapping::everitt},
               {"sigmoid", CubeMapping::sigmoid},
               {"fifth-order", CubeMapping::fifth_order},
               {"cobe", CubeMapping::cobe},
               {"qsc", CubeMapping::qsc}},
              "How the grid spreads over the sphere; cobe and qsc have the most even areas")
      .choice("layout", &CubeSphereOptions::layout,
              {{"atlas", CubeLayout::atlas},
               {"polar", CubeLayout::polar},
               {"cells", CubeLayout::cells}},
              "UVs as a cross, as three strips from pole to pole, or whole on every quad")
      .number("roundness", &CubeSphereOptions::roundness, "0 is the cube and 1 the sphere")
      .range(0, 1)
      .number("radius", &CubeSphereOptions::radius, "From the centre to the middle of each side")
      .above(0)
      .flag("smooth-cells", &CubeSphereOptions::smooth_cells,
            "Shade the cells layout smooth instead of flat")
      .example("resolution=4:mapping=cobe:layout=polar")
      .example("resolution=4:layout=cells:roundness=0.5");
}

void add_other_shapes(Registry& registry) {
  registry.add("cube", "A cube with the whole texture on each side", cube)
      .integer("resolution", &CubeOptions::resolution, "Quads along each edge")
      .at_least(1)
      .number("radius", &CubeOptions::radius, "Half the width")
      .above(0)
      .example("resolution=3");

  registry.add("plane", "A square that faces up", plane)
      .integer("resolution", &PlaneOptions::resolution, "Quads along each edge")
      .at_least(1)
      .number("radius", &PlaneOptions::radius, "Half the width")
      .above(0)
      .example("resolution=8:radius=5");

  registry.add("cylinder", "An upright cylinder, open or capped", cylinder)
      .integer("segments", &CylinderOptions::segments, "Quads round the axis")
      .at_least(3)
      .number("height", &CylinderOptions::height, "From end to end")
      .above(0)
      .flag("caps", &CylinderOptions::caps, "Close both ends")
      .number("radius", &CylinderOptions::radius, "From the axis to the wall")
      .above(0)
      .integer("rings", &CylinderOptions::rings, "Quads along the axis")
      .at_least(1)
      .example("segments=12:caps=false");

  registry.add("torus", "A ring that lies flat", torus)
      .integer("segments", &TorusOptions::segments, "Quads round the axis")
      .at_least(3)
      .integer("sides", &TorusOptions::sides, "Quads round the tube")
      .at_least(3)
      .number("thickness", &TorusOptions::thickness, "The tube's radius; less than radius")
      .above(0)
      .number("radius", &TorusOptions::radius, "From the axis to the middle of the tube")
      .above(0)
      .example("segments=12:sides=6:thickness=0.4");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_spheres(registry);
  arris::add_other_shapes(registry);
}
