// The operators of the main job, from welding to splitting vertices for a GPU.

#include <arris/operators/displace.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/weld.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_weld(Registry& registry) {
  registry.add("weld", "Merge points that coincide, and sew the borders between them", weld)
      .length("distance", &WeldOptions::distance, "How far a point may move; 0 is exact")
      .at_least(0)
      .changes(Change::topology)
      .details(
          "Corner values stay, and with them UV seams and hard edges. Points whose skin weights or "
          "morph offsets differ stay apart.")
      .example("distance=0");
}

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
      .changes(Change::normals | Change::topology | Change::attributes)
      .old_normals(OldNormals::replaced)
      .details("A fan also ends at a sharp flag. The old normals play no part.")
      .example("angle=60:cut=true");
}

void add_subdivide(Registry& registry) {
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
      .any_of({"max-edge", "max-area"})
      .changes(Change::topology)
      .old_normals(OldNormals::ignored)
      .details("Polygons are triangulated first. The surface keeps its shape, and gains no crack.")
      .example("max-edge=20%")
      .example("max-area=0.1:normals=edge");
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
      .changes(Change::topology | Change::uvs)
      .details(
          "The copies of a vertex share its point. Wrapping is wrong for an atlas, and must come "
          "before any step that interpolates UVs.")
      .example("wrap=u:poles=y");
}

enum class Noise : std::uint8_t { none, fbm };

/// The step picks by its parameters what C++ picks by overload.
struct DisplaceStep : DisplaceOptions, Fbm {
  Noise noise = Noise::none;
  std::optional<std::array<double, 2>> band_ends = {};
  std::shared_ptr<const Image> map = {};
  MapProjection projection = MapProjection::uv;
};

absl::Status check_displace(const DisplaceStep& step) {
  if (step.noise != Noise::none && step.map) {
    return absl::InvalidArgumentError("give noise or map, not both");
  }
  if (step.band_ends && step.band_ends->front() > step.band_ends->back()) {
    return absl::InvalidArgumentError("band is LOW,HIGH, with the lower number first");
  }
  return absl::OkStatus();
}

/// Whether the step sets something that only a source which it does not name would read.
bool tunes_absent_source(const DisplaceStep& step) {
  const Fbm plain;
  const bool tunes_noise = step.octaves != plain.octaves || step.lacunarity != plain.lacunarity ||
                           step.gain != plain.gain || step.seed != plain.seed;
  const bool triplanar = step.projection == MapProjection::triplanar;
  return (triplanar && !step.map) ||
         (step.noise == Noise::none && (tunes_noise || (step.frequency && !triplanar)));
}

absl::StatusOr<Report> displace_step(Mesh& mesh, const DisplaceStep& step, const Context& context) {
  DisplaceOptions options = static_cast<const DisplaceOptions&>(step);
  if (step.band_ends) {
    options.band = Band{step.band_ends->front(), step.band_ends->back()};
  }
  absl::StatusOr<Report> report;
  if (step.map) {
    report =
        displace(mesh, HeightMap{*step.map, step.projection, step.frequency}, options, context);
  } else if (step.noise == Noise::fbm) {
    report = displace(mesh, static_cast<const Fbm&>(step), options, context);
  } else {
    report = displace(mesh, options, context);
  }
  if (report.ok() && tunes_absent_source(step)) {
    report->warn("some parameters have no effect: is noise=fbm or map=IMAGE missing?");
  }
  return report;
}

void add_displace(Registry& registry) {
  registry.add("displace", "Move points along their displacement normals", displace_step)
      .length("amount", &DisplaceStep::amount, "How far a value of 1 moves a point")
      .required()
      .length("bias", &DisplaceStep::bias, "Added to every move")
      .choice("noise", &DisplaceStep::noise, {{"none", Noise::none}, {"fbm", Noise::fbm}},
              "Take values from fractal noise, from -1 to 1")
      .number("frequency", &DisplaceStep::frequency,
              "Cycles of noise or triplanar repeats per unit; by default 4 per diagonal")
      .above(0)
      .integer("octaves", &DisplaceStep::octaves, "Layers of noise")
      .range(1, 32)
      .number("lacunarity", &DisplaceStep::lacunarity, "Each layer's frequency over the last one's")
      .above(0)
      .number("gain", &DisplaceStep::gain, "Each layer's strength over the last one's")
      .at_least(0)
      .integer("seed", &DisplaceStep::seed, "Picks the noise, which is the same in every release")
      .list("band", &DisplaceStep::band_ends, "LOW,HIGH: values inside become 1 and others 0")
      .image("map", &DisplaceStep::map, "Take values from a height image, from 0 to 1")
      .choice("projection", &DisplaceStep::projection,
              {{"uv", MapProjection::uv}, {"triplanar", MapProjection::triplanar}},
              "How the map lies on the surface; triplanar needs no UVs")
      .choice("normals", &DisplaceStep::normals,
              {{"recompute", StaleNormals::recompute}, {"keep", StaleNormals::keep}},
              "What becomes of normals and tangents afterwards")
      .check(check_displace)
      .changes(Change::positions | Change::normals)
      .manages_shading()
      .old_normals(OldNormals::ignored)
      .details(
          "A point moves by amount * value + bias. With neither noise nor map, the value is 1. "
          "Weld first, or the surface parts wherever the file repeats a point.")
      .example("noise=fbm:amount=1%")
      .example("noise=fbm:amount=0.1:seed=7:band=0.1,0.3");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_weld(registry);
  arris::add_mark_sharp(registry);
  arris::add_normals(registry);
  arris::add_split_fans(registry);
  arris::add_subdivide(registry);
  arris::add_split_seams(registry);
  arris::add_displace(registry);
}
