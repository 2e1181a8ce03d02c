// The operators that set normals, tangents and sharp flags.

#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/tangents.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_mark_sharp(Registry& registry) {
  registry.add("mark-sharp", "Flag the edges that are to stay sharp", mark_sharp)
      .angle("angle", &MarkSharpOptions::angle, "Faces that bend by more than this are sharp")
      .range(0, 180)
      .choice("from", &MarkSharpOptions::from,
              {{"angle", SharpFrom::angle}, {"normals", SharpFrom::normals}},
              "Judge by the faces, or by where the file's own normals break")
      .changes(Change::attributes)
      .details("A flag outlasts subdivision and displacement, which may soften the angle.")
      .example("angle=45")
      .example("from=normals");
}

void add_normals(Registry& registry) {
  registry.add("normals", "Compute displacement and shading normals", normals)
      .choice("weight", &NormalsOptions::weight,
              {{"angle", NormalWeight::angle},
               {"area", NormalWeight::area},
               {"uniform", NormalWeight::uniform}},
              "How much each face counts")
      .choice("for", &NormalsOptions::purpose,
              {{"both", NormalsFor::both},
               {"displacement", NormalsFor::displacement},
               {"shading", NormalsFor::shading}},
              "Which normals to compute")
      .changes(Change::normals)
      .details(
          "A point has one displacement normal. Each fan has one shading normal, and ends at sharp "
          "flags and at breaks in the normals that the mesh already has.")
      .example("weight=area:for=shading");
}

void add_split_fans(Registry& registry) {
  registry.add("split-fans", "Give each smooth fan a shading normal of its own", split_fans)
      .angle("angle", &SplitFansOptions::angle, "A fan ends where faces bend by more than this")
      .range(0, 180)
      .flag("cut", &SplitFansOptions::cut, "Also make each fan a vertex, on the same point")
      .changes(Change::normals)
      .changes(Change::topology | Change::attributes | Change::cuts,
               [](const SplitFansOptions& options) { return options.cut; })
      .old_normals(OldNormals::replaced)
      .details("A fan also ends at a sharp flag. The old normals play no part.")
      .example("angle=60:cut=true");
}

void add_tangents(Registry& registry) {
  registry.add("tangents", "Compute MikkTSpace tangents for normal maps", tangents)
      .changes(Change::normals)
      .details("Shading normals are computed if missing. A mesh without UVs gets a warning.");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_mark_sharp(registry);
  arris::add_normals(registry);
  arris::add_split_fans(registry);
  arris::add_tangents(registry);
}
