// The operators that turn, add and remove faces, as a modeller would.

#include <arris/io/asset.h>
#include <arris/operators/bevel.h>
#include <arris/operators/delete_faces.h>
#include <arris/operators/dissolve.h>
#include <arris/operators/double_side.h>
#include <arris/operators/extrude.h>
#include <arris/operators/flip.h>
#include <arris/operators/inset.h>
#include <arris/operators/select.h>
#include <arris/operators/slice.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_flip(Registry& registry) {
  registry.add("flip", "Turn every face over, with its normals and tangents", flip)
      .changes(Change::topology | Change::normals);
}

void add_double_side(Registry& registry) {
  registry.add("double-side", "Give every face a back", double_side)
      .changes(Change::topology | Change::cuts | Change::normals)
      .details("The two sides share their points, so later steps move them as one.");
}

constexpr Change kNewFaces = Change::topology | Change::normals | Change::uvs | Change::attributes;

void add_extrude(Registry& registry) {
  registry.add("extrude", "Lift the selected faces on new walls", extrude)
      .length("distance", &ExtrudeOptions::distance,
              "How far, along the normals; negative is inward")
      .required()
      .flag("each", &ExtrudeOptions::each, "Give every face walls of its own")
      .selection(&ExtrudeOptions::selection)
      .changes(kNewFaces | Change::positions)
      .manages_shading()
      .details("The walls get the texture of the faces above them, unstretched, and hard edges.")
      .example("distance=5%")
      .example("distance=-1%:each=true");
}

void add_inset(Registry& registry) {
  registry.add("inset", "Put a ring of faces inside the selection's rim", inset)
      .length("width", &InsetOptions::width, "Of the ring")
      .above(0)
      .required()
      .length("depth", &InsetOptions::depth, "How far the inner faces rise; negative sinks them")
      .flag("each", &InsetOptions::each, "Give every face a ring of its own")
      .selection(&InsetOptions::selection)
      .changes(kNewFaces | Change::positions)
      .manages_shading()
      .details("The texture stays where it was. A width that does not fit is narrowed there.")
      .example("width=2%")
      .example("width=5%:depth=-2%:each=true");
}

void add_bevel(Registry& registry) {
  registry.add("bevel", "Chamfer or round the hard edges", bevel)
      .length("width", &BevelOptions::width, "How far each face draws back")
      .above(0)
      .required()
      .integer("segments", &BevelOptions::segments, "1 is a chamfer, and more are round")
      .range(1, 100)
      .angle("angle", &BevelOptions::angle, "Take the edges that bend by more than this")
      .range(0, 180)
      .integer("max-faces", &BevelOptions::max_faces, "Refuse to make more faces than this")
      .at_least(1)
      .face_limit()
      .selection(&BevelOptions::selection)
      .changes(kNewFaces | Change::positions)
      .manages_shading()
      .details(
          "Edges that are flagged sharp count too. Both faces of an edge must be selected, and it "
          "tapers off at an unselected one. A width that does not fit is narrowed there. Weld "
          "first if the file repeats its points.")
      .example("width=2%")
      .example("width=0.1:segments=3");
}

void add_dissolve(Registry& registry) {
  registry.add("dissolve", "Join coplanar faces into polygons", dissolve)
      .angle("angle", &DissolveOptions::angle, "How far from flat they may be")
      .range(0, 90)
      .selection(&DissolveOptions::selection)
      .changes(Change::topology | Change::positions)
      .manages_shading()
      .details(
          "It crosses no seam, sharp edge or border between materials, and keeps the points that "
          "UVs, colours, skin or morphs need.")
      .example("angle=5");
}

absl::StatusOr<Report> conclude_slice(Asset& asset, const Context& /*context*/) {
  Report report;
  if (asset.meshes.size() > 1 && std::ranges::all_of(asset.meshes, [](const NamedMesh& each) {
        return each.mesh.face_count() == 0;
      })) {
    report.warn("nothing is left; `arris info` gives the bounds to place the plane in");
  }
  return report;
}

void add_slice(Registry& registry) {
  registry.add("slice", "Cut by a plane, and cap the cut", slice)
      .vector("normal", &SliceOptions::normal, "The way that the plane faces")
      .length("offset", &SliceOptions::offset, "Its distance from the origin, that way")
      .choice("keep", &SliceOptions::keep,
              {{"below", SliceKeep::below}, {"above", SliceKeep::above}, {"both", SliceKeep::both}},
              "The side to keep")
      .flag("cap", &SliceOptions::cap, "Close the cut")
      .length("gap", &SliceOptions::gap, "With keep=both, how far to part the pieces")
      .at_least(0)
      .conclude(conclude_slice)
      .changes(kNewFaces | Change::borders)
      .changes(Change::cuts,
               [](const SliceOptions& options) { return options.keep == SliceKeep::both; })
      .manages_shading()
      .details("Put scene before it to cut all meshes by one plane.")
      .example("normal=1,1,0:offset=5%:keep=both")
      .example("offset=0.5:keep=above:cap=false");
}

void add_delete(Registry& registry) {
  registry.add("delete", "Remove the selected faces", delete_faces)
      .selection(&DeleteFacesOptions::selection)
      .changes(Change::topology | Change::borders)
      .details("It needs a select before it.");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_flip(registry);
  arris::add_double_side(registry);
  arris::add_extrude(registry);
  arris::add_inset(registry);
  arris::add_bevel(registry);
  arris::add_dissolve(registry);
  arris::add_slice(registry);
  arris::add_delete(registry);
}
