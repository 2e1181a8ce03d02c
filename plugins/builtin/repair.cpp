// The operators that mend a surface.

#include <arris/mesh_setting.h>
#include <arris/operators/drop_parts.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/orient.h>
#include <arris/operators/repair.h>
#include <arris/operators/select.h>
#include <arris/operators/split_sheets.h>
#include <arris/operators/stitch.h>
#include <arris/operators/weld.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_weld(Registry& registry) {
  registry.add("weld", "Merge points that coincide, and sew the borders between them", weld)
      .length("distance", &WeldOptions::distance, "How far a point may move; 0 is exact")
      .at_least(0)
      .selection(&WeldOptions::selection)
      .changes(Change::topology)
      .details(
          "Corner values stay, and with them UV seams and hard edges. Points whose skin weights or "
          "morph offsets differ stay apart.")
      .example("distance=0");
}

void add_stitch(Registry& registry) {
  registry.add("stitch", "Close T-junctions and hairline cracks", stitch)
      .length("distance", &StitchOptions::distance, "The widest crack to close")
      .at_least(0)
      .selection(&StitchOptions::selection)
      .changes(Change::topology | Change::positions)
      .manages_shading()
      .details(
          "An open edge is split where a point of another border lies on it, and joined to that "
          "point. Otherwise the two would part under displacement.")
      .example("distance=1%");
}

void add_orient(Registry& registry) {
  registry.add("orient", "Wind each component one way, and closed ones outward", orient)
      .flag("keep-cavities", &OrientOptions::keep_cavities,
            "A shell that faces inward inside another stays so")
      .changes(Change::topology | Change::normals)
      .details(
          "An open component takes the winding of most of its area. Weld first, as faces that "
          "share no points do not hang together.");
}

void add_fill_holes(Registry& registry) {
  registry.add("fill-holes", "Close open borders with triangles", fill_holes)
      .integer("max-edges", &FillHolesOptions::max_edges, "Leave a hole with more edges open")
      .at_least(3)
      .flag("rings", &FillHolesOptions::rings,
            "Cap nested rims, as at the end of a pipe, as one ring")
      .changes(Change::topology | Change::positions | Change::normals)
      .manages_shading()
      .details(
          "A patch takes its material, UVs and colours from its rim. A cut is no hole, but a seam "
          "that was never welded is.")
      .example("max-edges=20");
}

void add_split_sheets(Registry& registry) {
  registry
      .add("split-sheets", "Give sheets that meet at non-manifold edges or points their own points",
           split_sheets)
      .changes(Change::topology | Change::cuts)
      .details(
          "Nothing moves and no face is lost, but the sheets can then drift apart, so do this "
          "last. A fin is left with an open border.");
}

void add_drop_parts(Registry& registry) {
  registry.add("drop-parts", "Remove the parts that are small", drop_parts)
      .length("smaller-than", &DropPartsOptions::smaller_than,
              "The least diagonal of a part that stays")
      .at_least(0)
      .required()
      .changes(Change::topology)
      .details("Put scene before it to measure all meshes alike.")
      .example("smaller-than=40%");
}

struct RepairStep : RepairOptions {
  const MeshSetting* setting = nullptr;
};

absl::StatusOr<Report> run_repair(Mesh& mesh, const RepairStep& step, const Context& context) {
  ARRIS_ASSIGN(Report report, repair(mesh, step, context));
  if (step.setting != nullptr && step.setting->turn == 1) {
    report.warn("each mesh is made a solid by itself; --flatten makes one of them all");
  }
  return report;
}

void add_repair(Registry& registry) {
  registry.add("repair", "Make any soup a solid that passes check --solid", run_repair)
      .setting(&RepairStep::setting)
      .selection(&RepairStep::selection)
      .changes(Change::topology | Change::positions | Change::normals | Change::uvs |
               Change::attributes)
      .manages_shading()
      .prefers_one_mesh()
      .details(
          "It welds, stitches, orients, fills, unites and drops debris, as far as each is needed, "
          "and moves no sound surface. "
          "The result is still a solid in a file of floats, so do this last.");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_weld(registry);
  arris::add_stitch(registry);
  arris::add_orient(registry);
  arris::add_fill_holes(registry);
  arris::add_split_sheets(registry);
  arris::add_drop_parts(registry);
  arris::add_repair(registry);
}
