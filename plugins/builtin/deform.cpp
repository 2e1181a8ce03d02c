// The operators that move points.

#include <arris/operators/displace.h>
#include <arris/operators/smooth.h>
#include <arris/operators/transform.h>
#include <arris/plugin.h>

namespace arris {
namespace {

enum class Noise : std::uint8_t { none, fbm };

/// The step picks by its parameters what C++ picks by overload.
struct DisplaceStep : DisplaceOptions, Fbm {
  Noise noise = Noise::none;
  std::optional<std::array<double, 2>> band_ends = {};
  std::shared_ptr<const Image> map = {};
  MapProjection projection = MapProjection::uv;
  MapEdges edges = MapEdges::automatic;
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
    report = displace(mesh, HeightMap{*step.map, step.projection, step.frequency, step.edges},
                      options, context);
  } else if (step.noise == Noise::fbm) {
    report = displace(mesh, static_cast<const Fbm&>(step), options, context);
  } else {
    report = displace(mesh, options, context);
  }
  if (report.ok() && tunes_absent_source(step)) {
    report->warn("some parameters have no effect: add noise=fbm or map=IMAGE, or leave them out");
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
      .choice(
          "edges", &DisplaceStep::edges,
          {{"auto", MapEdges::automatic}, {"repeat", MapEdges::repeat}, {"clamp", MapEdges::clamp}},
          "Whether the map repeats; auto clamps where all UVs lie from 0 to 1")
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

void add_smooth(Registry& registry) {
  registry.add("smooth", "Remove noise without shrinking the shape", smooth)
      .integer("iterations", &SmoothOptions::iterations, "More of them remove broader bumps")
      .at_least(0)
      .changes(Change::positions)
      .details("Points on open borders and sharp edges stay.")
      .example("iterations=3");
}

absl::Status check_scale(const TransformOptions& options) {
  const Vec3 scale = options.scale;
  return scale.x == 0 || scale.y == 0 || scale.z == 0
             ? absl::InvalidArgumentError("scale cannot be 0 on any axis")
             : absl::OkStatus();
}

void add_transform(Registry& registry) {
  registry.add("transform", "Scale, then rotate, then translate", transform)
      .vector("scale", &TransformOptions::scale, "Factors about the origin; a negative one mirrors")
      .vector("rotate", &TransformOptions::rotate, "Degrees about x, then y, then z")
      .vector("translate", &TransformOptions::translate, "The offset, in units")
      .check(check_scale)
      .changes(Change::positions | Change::topology | Change::normals | Change::attributes)
      .manages_shading()
      .details("Normals, tangents and morph offsets follow. After a mirror, outside stays outside.")
      .example("scale=0.01:rotate=-90,0,0")
      .example("scale=-1,1,1:translate=0,2,0");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_displace(registry);
  arris::add_smooth(registry);
  arris::add_transform(registry);
}
