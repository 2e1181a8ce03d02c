// The steps that set the stage for those after them. A pipeline knows them by name; called bare,
// they only check their values.

#include <arris/operators/select.h>
#include <arris/plugin.h>

#include "asset_selection.h"

namespace arris {
namespace {

struct SceneStep {};

absl::Status scene_step(Asset& /*asset*/, const SceneStep& /*step*/, const Context& context) {
  return context.checkpoint(0);
}

absl::StatusOr<Report> select_step(Asset& asset, const SelectOptions& options,
                                   const Context& context) {
  detail::AssetSelection selection;
  absl::StatusOr<Report> report = selection.select(asset, options, {}, context);
  selection.reset(asset);
  return report;
}

void add_scene(Registry& registry) {
  registry.add("scene", "Make the later steps treat all meshes as one model", scene_step)
      .details(
          "Lengths, directions and noise are then in the scene's space, and percentages of its "
          "diagonal. Borders that meshes share stay shut, a number of faces is for them all, and "
          "transform moves nodes, rigs and animations.");
}

void add_select(Registry& registry) {
  registry.add("select", "Keep the later steps to a part", select_step)
      .text("material", &SelectOptions::material, "Faces of this material; * stands for any text")
      .text("group", &SelectOptions::group, "Faces of this group")
      .text("object", &SelectOptions::object, "Faces of this object")
      .text("mesh", &SelectOptions::mesh, "Meshes of this name, or placed by a node of it")
      .vector("facing", &SelectOptions::facing, "Faces that look this way")
      .angle("within", &SelectOptions::within, "How far from it they may look")
      .range(0, 180)
      .list("box", &SelectOptions::box, "X0,Y0,Z0,X1,Y1,Z1: what lies between these corners")
      .text("attribute", &SelectOptions::attribute, "Weigh by a number, such as color.r")
      .image("map", &SelectOptions::map, "Weigh by an image, looked up by UV")
      .list("range", &SelectOptions::range, "LOW,HIGH: the values of those two that weigh 0 and 1")
      .choice("away-from", &SelectOptions::away_from,
              {{"nothing", SelectAwayFrom::nothing},
               {"borders", SelectAwayFrom::borders},
               {"bounds", SelectAwayFrom::bounds},
               {"sharp", SelectAwayFrom::sharp}},
              "Weigh 0 on open borders, the bounding box or sharp edges")
      .text("axes", &SelectOptions::axes, "The axes across which the box's sides count")
      .length("falloff", &SelectOptions::falloff,
              "The length over which the weight rises from an edge")
      .at_least(0)
      .flag("invert", &SelectOptions::invert, "Take the opposite; alone, of the selection so far")
      .choice("mode", &SelectOptions::mode,
              {{"set", SelectMode::set},
               {"add", SelectMode::add},
               {"subtract", SelectMode::subtract},
               {"intersect", SelectMode::intersect}},
              "How it joins the selection so far")
      .flag("optional", &SelectOptions::optional, "A name or mask that is absent selects nothing")
      .check([](const SelectOptions& options) { return options.validate(); })
      .details(
          "A selection is a weight from 0 to 1 over the surface, which scales every move. Several "
          "criteria multiply. With none, everything is selected again.")
      .example("facing=0,1,0:falloff=5%")
      .example("away-from=bounds:axes=x:falloff=0.2");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_scene(registry);
  arris::add_select(registry);
}
