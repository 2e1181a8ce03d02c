// The operators that make UVs, and cut along their seams.

#include <arris/operators/project_uv.h>
#include <arris/operators/split_seams.h>
#include <arris/plugin.h>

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

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_project_uv(registry);
  arris::add_split_seams(registry);
}
