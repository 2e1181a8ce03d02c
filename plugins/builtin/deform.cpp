// The operators that move points.

#include <arris/detail/mesh_warnings.h>
#include <arris/detail/operator_parts.h>
#include <arris/io/asset.h>
#include <arris/operators/displace.h>
#include <arris/operators/fair.h>
#include <arris/operators/roughen.h>
#include <arris/operators/select.h>
#include <arris/operators/shrinkwrap.h>
#include <arris/operators/smooth.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>
#include <arris/plugin.h>

#include <algorithm>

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
  std::optional<double> diagonal = {};

  [[nodiscard]] std::optional<Band> band_of_ends() const {
    return band_ends ? std::optional(Band{band_ends->front(), band_ends->back()}) : std::nullopt;
  }
  [[nodiscard]] Fbm fbm() const {
    Fbm own = static_cast<const Fbm&>(*this);
    if (!frequency && diagonal > 0) {
      own.frequency = 4 / *diagonal;
    }
    return own;
  }
  [[nodiscard]] HeightMap height_map() const {
    return {*map, projection, fbm().frequency, edges, period};
  }
};

struct RoughenStep : DisplaceStep {
  RoughenStep() { amount = percent(1); }

  std::optional<Noise> chosen_noise = {};
  Length edge = percent(1);
  double curve = 0;
  std::size_t max_faces = RoughenOptions{}.max_faces;

  /// With the noise that it has unless a map is given.
  [[nodiscard]] DisplaceStep settled() const {
    DisplaceStep step = static_cast<const DisplaceStep&>(*this);
    step.noise = chosen_noise.value_or(map ? Noise::none : Noise::fbm);
    return step;
  }
};

absl::Status check_displace(const DisplaceStep& step) {
  if (step.noise != Noise::none && step.map) {
    return absl::InvalidArgumentError("give noise or map, not both");
  }
  if (step.direction == Vec3{}) {
    return absl::InvalidArgumentError("direction cannot be 0,0,0");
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
         (step.noise == Noise::none &&
          (tunes_noise || ((step.frequency || step.period != Vec3{}) && !triplanar)));
}

absl::StatusOr<Report> with_advice(absl::StatusOr<Report> report, const DisplaceStep& step) {
  if (report.ok() && tunes_absent_source(step)) {
    report->warn("some parameters have no effect: add noise=fbm or map=IMAGE, or leave them out");
  }
  return report;
}

absl::StatusOr<Report> displace_step(Mesh& mesh, const DisplaceStep& step, const Context& context) {
  DisplaceOptions options = static_cast<const DisplaceOptions&>(step);
  options.band = step.band_of_ends();
  return with_advice(step.map ? displace(mesh, step.height_map(), options, context)
                     : step.noise == Noise::fbm ? displace(mesh, step.fbm(), options, context)
                                                : displace(mesh, options, context),
                     step);
}

absl::StatusOr<Report> roughen_step(Mesh& mesh, const RoughenStep& step, const Context& context) {
  const DisplaceStep source = step.settled();
  const auto edit = step.diagonal ? detail::roughen_one_of_several : roughen;
  return with_advice(
      edit(mesh,
           {.amount = step.amount,
            .edge = step.edge,
            .curve = step.curve,
            .noise = source.noise == Noise::fbm ? std::optional(step.fbm()) : std::nullopt,
            .map = step.map ? std::optional(step.height_map()) : std::nullopt,
            .bias = step.bias,
            .band = step.band_of_ends(),
            .direction = step.direction,
            .max_faces = step.max_faces,
            .selection = step.selection},
           context),
      source);
}

bool lacks_tangents(const Mesh& mesh, const Asset& asset) {
  const auto materials = mesh.raw_values(attributes::kMaterial);
  return !materials.empty() && mesh.find_attribute(attributes::kUv) &&
         !mesh.find_attribute(attributes::kTangent) &&
         std::ranges::any_of(mesh.raw().faces(), [&](FaceIndex face) {
           const auto material = static_cast<std::size_t>(materials[face]);
           return material < asset.materials.size() && asset.materials[material].normal_texture;
         });
}

absl::StatusOr<Report> conclude_roughen(Asset& asset, const Context& context) {
  std::vector<Mesh*> meshes;
  for (NamedMesh& each : asset.meshes) {
    // Only those that it has roughened have displacement normals for sure.
    if (each.mesh.find_attribute(attributes::kDisplacementNormal) &&
        lacks_tangents(each.mesh, asset)) {
      ARRIS_TRY(tangents(each.mesh, {}, context));
    }
    meshes.push_back(&each.mesh);
  }
  const std::vector<Report> own = detail::check_roughened_layers(meshes);
  detail::MeshWarnings warnings(asset);
  for (std::size_t n = 0; n < own.size(); ++n) {
    Report report = own[n];
    warnings.take_from(report, n);
  }
  Report report;
  warnings.add_to(report);
  return report;
}

/// The parameters that `displace` and `roughen` share.
template <class Step>
Declaration<Step> add_sources(Declaration<Step> declaration) {
  return declaration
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
      .vector("period", &DisplaceStep::period,
              "The lengths after which noise or a triplanar map repeats; 0 is never")
      .at_least(0)
      .vector("direction", &DisplaceStep::direction, "Move along this, not along the normals")
      .selection(&DisplaceStep::selection)
      .diagonal(&DisplaceStep::diagonal)
      .manages_shading();
}

void add_displace(Registry& registry) {
  add_sources(
      registry.add("displace", "Move points along their displacement normals", displace_step)
          .length("amount", &DisplaceStep::amount, "How far a value of 1 moves a point")
          .required()
          .length("bias", &DisplaceStep::bias, "Added to every move")
          .choice("noise", &DisplaceStep::noise, {{"none", Noise::none}, {"fbm", Noise::fbm}},
                  "Take values from fractal noise, from -1 to 1"))
      .choice("normals", &DisplaceStep::normals,
              {{"recompute", StaleNormals::recompute},
               {"keep", StaleNormals::keep},
               {"tilt", StaleNormals::tilt}},
              "What becomes of normals and tangents; tilt turns the file's own with the surface")
      .check(check_displace)
      .changes(Change::positions | Change::normals)
      .old_normals(OldNormals::ignored)
      .details(
          "A point moves by amount * value + bias. With neither noise nor map, the value is 1. "
          "Weld first, or the surface parts wherever the file repeats a point.")
      .example("noise=fbm:amount=1%")
      .example("noise=fbm:amount=0.1:seed=7:band=0.1,0.3");
}

void add_roughen(Registry& registry) {
  add_sources(
      registry
          .add("roughen", "Weld, subdivide and displace, keeping the file's shading", roughen_step)
          .length("amount", &RoughenStep::amount, "How far a value of 1 moves a point")
          .length("edge", &RoughenStep::edge, "The longest edge to leave")
          .above(0)
          .number("curve", &RoughenStep::curve,
                  "At 1, it first rounds the surface as its normals imply")
          .range(0, 2)
          .length("bias", &RoughenStep::bias, "Added to every move")
          .choice("noise", &RoughenStep::chosen_noise, {{"none", Noise::none}, {"fbm", Noise::fbm}},
                  "Take values from fractal noise, as it does unless there is a map"))
      .integer("max-faces", &RoughenStep::max_faces, "Refuse to make more faces than this")
      .at_least(1)
      .face_limit()
      .check([](const RoughenStep& step) { return check_displace(step.settled()); })
      .changes(Change::positions | Change::topology | Change::normals | Change::attributes)
      .in_scene_space()
      .conclude(conclude_roughen)
      .details(
          "It works in the scene's space, closes T-junctions, keeps the file's hard edges or else "
          "finds them by angle, and renews tangents where a material needs them.")
      .example("amount=2%:edge=20%")
      .example("amount=0.02:edge=0.4:curve=1:period=4,0,4");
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

void add_shrinkwrap(Registry& registry) {
  registry.add("shrinkwrap", "Move the points onto another mesh", shrinkwrap)
      .mesh("onto", &ShrinkwrapOptions::onto, "The surface to end on")
      .required()
      .placed()
      .choice("by", &ShrinkwrapOptions::by,
              {{"nearest", ShrinkwrapBy::nearest}, {"normal", ShrinkwrapBy::normal}},
              "To the nearest place, or along each point's normal")
      .length("offset", &ShrinkwrapOptions::offset, "How far in front of it to stop")
      .changes(Change::positions)
      .in_scene_space()
      .example("onto=cube:scale=1.5")
      .example("onto=icosphere:by=normal:offset=1%");
}

void add_fair(Registry& registry) {
  registry.add("fair", "Make the selection as smooth as the rest allows", fair)
      .integer("order", &FairOptions::order,
               "1 is a membrane, 2 a thin plate, and 3 keeps curvature too")
      .range(1, 3)
      .selection(&FairOptions::selection)
      .changes(Change::positions)
      .normals_after(NormalsAfter::recomputed)
      .details("Open borders and what is not selected stay where they are.")
      .example("order=1");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_displace(registry);
  arris::add_roughen(registry);
  arris::add_smooth(registry);
  arris::add_transform(registry);
  arris::add_shrinkwrap(registry);
  arris::add_fair(registry);
}
