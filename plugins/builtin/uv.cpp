// The operators that make UVs, cut along their seams, and draw textures for them.

#include <arris/operators/project_uv.h>
#include <arris/operators/select.h>
#include <arris/operators/split_seams.h>
#include <arris/plugin.h>

#include "uv_steps.h"

namespace arris {
namespace {

void add_project_uv(Registry& registry) {
  registry.add("project-uv", "Replace the UVs by a projection, and cut its seams", project_uv)
      .choice("kind", &ProjectUvOptions::kind,
              {{"sphere", UvProjection::sphere},
               {"cylinder", UvProjection::cylinder},
               {"box", UvProjection::box},
               {"plane", UvProjection::plane}},
              "The shape to project from, centred on the mesh's bounds")
      .choice("axis", &ProjectUvOptions::axis, {{"x", Axis::x}, {"y", Axis::y}, {"z", Axis::z}},
              "Which way is up; a plane is seen from there")
      .changes(Change::topology | Change::cuts | Change::uvs | Change::normals)
      .details(
          "A sphere or a cylinder has its seam and poles repaired, so u may pass 1 and the texture "
          "must repeat. Tangents are recomputed if there are some.")
      .example("kind=cylinder:axis=z")
      .example("kind=box")
      .example("kind=plane");
}

absl::Status check_poles(const SplitSeamsOptions& options) {
  const bool one_way = options.wrap == Wrap::u || options.wrap == Wrap::v;
  return options.poles == Poles::none || one_way
             ? absl::OkStatus()
             : absl::InvalidArgumentError("poles needs wrap=u or wrap=v");
}

void add_split_seams(Registry& registry) {
  registry.add("split-seams", "Cut along UV seams, so that each vertex has one UV", split_seams)
      .choice("wrap", &SplitSeamsOptions::wrap,
              {{"none", Wrap::none}, {"u", Wrap::u}, {"v", Wrap::v}, {"uv", Wrap::uv}},
              "First repair these periodic coordinates, as on a sphere or a cylinder")
      .choice("poles", &SplitSeamsOptions::poles,
              {{"none", Poles::none}, {"x", Poles::x}, {"y", Poles::y}, {"z", Poles::z}},
              "The axis on which the periodic coordinate has no value")
      .check(check_poles)
      .needs(Need::unblended_uvs,
             [](const SplitSeamsOptions& options) { return options.wrap != Wrap::none; })
      .changes(Change::topology | Change::cuts | Change::uvs)
      .details(
          "The copies of a vertex share its point. Wrapping is wrong for an atlas, and must come "
          "before any step that interpolates UVs.")
      .example("wrap=u:poles=y");
}

using detail::BakeStep;
using detail::UnwrapStep;

Declaration<UnwrapStep> with_packing(Declaration<UnwrapStep> declaration) {
  return declaration.integer("size", &UnwrapOptions::size, "The side of the texture, in texels")
      .range(1, PackUvOptions::kLargestSize)
      .integer("padding", &UnwrapOptions::padding, "The texels between charts")
      .range(0, PackUvOptions::kLargestSize)
      .integer("set", &UnwrapOptions::set, "The UV set to write; 1 for a light map")
      .range(0, PackUvOptions::kLastSet)
      .flag("blocks", &UnwrapOptions::blocks,
            "Keep charts out of each other's compression blocks of 4 by 4 texels")
      .selection(&UnwrapStep::selections)
      .diagonal(&UnwrapStep::diagonal)
      .changes(Change::uvs | Change::normals)
      .manages_shading();
}

void add_unwrap(Registry& registry) {
  with_packing(
      registry.add("unwrap", "Give any mesh UVs that overlap nowhere", detail::unwrap_asset))
      .number("stretch", &UnwrapOptions::stretch,
              "The most L2 stretch of a chart; more gives fewer charts")
      .range(1, UnwrapOptions::kMostStretch)
      .choice("seams", &UnwrapOptions::seams,
              {{"auto", UnwrapSeams::automatic},
               {"existing", UnwrapSeams::existing},
               {"sharp", UnwrapSeams::sharp},
               {"materials", UnwrapSeams::materials}},
              "Edges to cut along, besides those that it needs")
      .details(
          "Each mesh fills the unit square. After scene they share it, at one texel density. "
          "Tangents are recomputed; textures are not, but bake redraws them.")
      .example("size=128:seams=sharp:set=1");
}

void add_pack_uv(Registry& registry) {
  with_packing(registry.add("pack-uv", "Lay the UVs' charts side by side in the unit square",
                            detail::pack_asset))
      .details(
          "Charts are turned, and scaled to one texel density, but keep their shapes. After scene "
          "all meshes share the square. A set that a mesh lacks starts as a copy of its first.")
      .example("size=128:padding=1:set=1");
}

void add_bake(Registry& registry) {
  registry.add("bake", "Draw a detailed mesh's shape and colour into textures", detail::bake_asset)
      .mesh("from", &BakeStep::source, "The detailed mesh")
      .required()
      .placed()
      .text("maps", &BakeStep::map_names, "A list of normal, color, occlusion and height")
      .integer("size", &BakeOptions::size, "The side of each image, in texels")
      .range(1, BakeOptions::kLargestSize)
      .length("distance", &BakeOptions::distance, "How far to look for the source, on each side")
      .above(0)
      .integer("set", &BakeOptions::set, "The UV set to bake onto")
      .range(0, PackUvOptions::kLastSet)
      .integer("samples", &BakeOptions::samples, "Along each side of a texel")
      .range(1, BakeOptions::kMostSamples)
      .integer("rays", &BakeOptions::rays, "For occlusion, from each texel")
      .range(1, BakeOptions::kMostRays)
      .length("reach", &BakeOptions::reach, "How far away things still occlude")
      .above(0)
      .selection(&BakeStep::selections)
      .check([](const BakeStep& step) { return detail::parse_maps(step.map_names).status(); })
      .changes(Change::normals | Change::uvs | Change::attributes)
      .manages_shading()
      .in_scene_space()
      .details(
          "The images join the materials. With color, the materials become one, which has the "
          "source's metal, roughness and emission too. A normal map comes with its tangents.")
      .example("from=icosphere:maps=normal,color,occlusion,height:size=16:distance=1");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_project_uv(registry);
  arris::add_split_seams(registry);
  arris::add_unwrap(registry);
  arris::add_pack_uv(registry);
  arris::add_bake(registry);
}
