#include <arris/analysis/curvatures.h>
#include <arris/analysis/geodesics.h>
#include <arris/analysis/laplacian.h>
#include <arris/analysis/sparse.h>
#include <arris/analysis/surface_distance.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/operators/authored_normals.h>
#include <arris/operators/bake.h>
#include <arris/operators/bevel.h>
#include <arris/operators/boolean.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/curvature.h>
#include <arris/operators/delete_faces.h>
#include <arris/operators/displace.h>
#include <arris/operators/dissolve.h>
#include <arris/operators/drop_parts.h>
#include <arris/operators/extrude.h>
#include <arris/operators/fair.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/geodesic.h>
#include <arris/operators/hollow.h>
#include <arris/operators/inset.h>
#include <arris/operators/loop.h>
#include <arris/operators/new_faces.h>
#include <arris/operators/noise.h>
#include <arris/operators/normals.h>
#include <arris/operators/orient.h>
#include <arris/operators/pack_uv.h>
#include <arris/operators/part_edit.h>
#include <arris/operators/placed_mesh.h>
#include <arris/operators/remesh.h>
#include <arris/operators/repair.h>
#include <arris/operators/roughen.h>
#include <arris/operators/select.h>
#include <arris/operators/shrinkwrap.h>
#include <arris/operators/simplify.h>
#include <arris/operators/simplify_together.h>
#include <arris/operators/slice.h>
#include <arris/operators/stitch.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/transfer.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/unwrap.h>
#include <arris/operators/weld.h>
#include <arris/uv_layout.h>

#include "pins.h"

using namespace arris;

namespace compat {
namespace {

const Context kContext;

std::shared_ptr<const Mesh> moved(Mesh mesh, Vec3 offset) {
  apply_transform(mesh, Transform::translate(offset));
  return std::make_shared<const Mesh>(std::move(mesh));
}

SurfaceSelection top_of(Mesh& mesh) {
  SurfaceSelection top;
  PROMISE(top.select(mesh, {.facing = Vec3{0, 1, 0}}).ok());
  return top;
}

void use_analysis() {
  const Mesh mesh = ball();
  const PointIndex first{0};
  const PointCurvature bend = curvatures(mesh)[first];
  PROMISE(bend.area > 0 && bend.angle_defect > 0 && bend.mean > 0.8 && bend.gaussian > 0.8);
  PROMISE(bend.principal().first <= bend.principal().second);
  const HeatGeodesics::Distances distances =
      HeatGeodesics::create(mesh, kContext).value().from(first);
  PROMISE(about(distances[first], 0) && distances[PointIndex{1}] > 0);
  PROMISE(
      HeatGeodesics::from_nearest(mesh, std::array{mesh.handle(first)}, kContext).value()[first] ==
      0);
  const Laplacian both = laplacian(mesh, LaplacianOptions{.intrinsic = false});
  const std::vector<double> ones(both.masses.size, 1);
  PROMISE(about((both.cotangents * ones)[0], 0) && about((both.masses * ones)[0], bend.area));

  SparseMatrix matrix{.size = 2,
                      .entries = {SparseMatrix::Entry{.row = 0, .column = 0, .value = 1}}};
  matrix.add(SparseMatrix::diagonal(std::array{1.0, 1.0}), 2);
  const auto x =
      SparseSolver::factor(matrix * matrix, {false, true}).value().solve(std::array{18.0, 5.0});
  PROMISE(about(x[0], 2) && about(x[1], 5));

  const SurfaceDistance apart = surface_distance(sheet(), *moved(sheet(), {0, 2, 0}),
                                                 SurfaceDistanceOptions{.samples = 9}, kContext)
                                    .value();
  PROMISE(about(apart.largest, 2) && about(apart.rms, 2) && about(apart.mean, 2) &&
          about(apart.furthest.y, 0));
}

void use_selections() {
  Mesh mesh = block();
  const SelectOptions all{.material = "",
                          .group = "",
                          .object = "",
                          .mesh = "cra*",
                          .facing = Vec3{0, 1, 0},
                          .within = degrees(10),
                          .box = std::array<double, 6>{-2, -2, -2, 2, 2, 2},
                          .attribute = "",
                          .map = nullptr,
                          .range = {0, 1},
                          .away_from = SelectAwayFrom::nothing,
                          .axes = "xyz",
                          .falloff = 0,
                          .invert = false,
                          .mode = SelectMode::set,
                          .optional = false};
  const SelectSurroundings around{
      .materials = {}, .groups = {}, .objects = {}, .names = {"crate"}, .bounds = bounds(mesh)};
  SurfaceSelection top;
  PROMISE(all.has_criterion() && all.validate().ok() &&
          top.select(mesh, all, around, kContext).ok());
  PROMISE(absl::IsNotFound(top.select(mesh, {.material = "none"})) && !top.is_everything());
  const Face face = top.whole_faces(mesh).at(0);
  const Corner corner = *mesh.corners(face).begin();
  PROMISE(top.faces(mesh, kContext)[face.index()] == 1 &&
          top.corner_weights(mesh)[corner.index()] == 1);
  PROMISE(top.weights(mesh, kContext)[mesh.point(corner).index()] == 0);
  for (const auto& [mode, faces] :
       {std::pair{SelectMode::add, 2U}, {SelectMode::intersect, 1U}, {SelectMode::subtract, 0U}}) {
    PROMISE(top.select(mesh, {.facing = Vec3{1, 0, 0}, .mode = mode}).ok() &&
            top.whole_faces(mesh).size() == faces);
  }
  for (const auto from : {SelectAwayFrom::borders, SelectAwayFrom::bounds, SelectAwayFrom::sharp}) {
    PROMISE(top.select(mesh, {.away_from = from, .falloff = 0.1}).ok());
  }
  top.reset(mesh);
  PROMISE(top.is_everything() && selection_or_all(nullptr).is_everything());

  top = top_of(mesh);
  const PartEditOptions dividing{.changes_topology = true,
                                 .moves_points = false,
                                 .may_open = false,
                                 .keeps_normals = false,
                                 .keeps_points = true};
  PROMISE(PartEdit::run(
              mesh, top, [](Mesh& part) { return triangulate(part); }, dividing, kContext)
              .ok());
  PartEdit begun(mesh, top);
  PartEdit edit(std::move(begun));
  PROMISE(mesh.face_count() == 2 && edit.finish(mesh).ok() && mesh.face_count() == 7);
  const Report gone = delete_faces(mesh, DeleteFacesOptions{.selection = &top}, kContext).value();
  PROMISE(gone.count("faces_removed") == 2 && gone.count("points_removed") == 0);
  PROMISE(fill_holes(mesh, {.max_edges = 4, .rings = false}).ok() && is_closed(mesh));
}

void use_modelling() {
  Mesh mesh = block();
  SurfaceSelection top = top_of(mesh);
  Report did =
      extrude(mesh, ExtrudeOptions{.distance = 1, .each = true, .selection = &top}, kContext)
          .value();
  PROMISE(did.count("faces_lifted") == 1 && did.count("faces_added") == 4 &&
          about(volume(mesh), 12));
  mesh = block();
  top = top_of(mesh);
  did = inset(mesh, InsetOptions{.width = 0.5, .depth = 0, .each = false, .selection = &top},
              kContext)
            .value();
  PROMISE(did.count("faces_added") == 4 && did.count("points_clamped") == 0);
  mesh = block();
  did = bevel(mesh,
              BevelOptions{.width = 0.1,
                           .segments = 1,
                           .angle = degrees(30),
                           .selection = nullptr,
                           .max_faces = 999},
              kContext)
            .value();
  PROMISE(did.count("edges_bevelled") == 12 && is_closed(mesh) && volume(mesh) < 8);
  for (const auto& [keep, left] :
       {std::pair{SliceKeep::below, 6}, {SliceKeep::above, 2}, {SliceKeep::both, 8}}) {
    mesh = block();
    did = slice(mesh,
                SliceOptions{.normal = {0, 1, 0},
                             .offset = 0.5,
                             .keep = keep,
                             .cap = true,
                             .gap = keep == SliceKeep::both ? 1 : 0},
                kContext)
              .value();
    PROMISE(did.count("edges_split") == 4 && did.count("caps") > 0 && about(volume(mesh), left));
  }
  mesh = sheet(2);
  did =
      dissolve(mesh, DissolveOptions{.angle = degrees(1), .selection = nullptr}, kContext).value();
  PROMISE(did.count("faces_removed") == 3 && did.count("points_removed") == 5);

  const Point middle = poke_face(mesh, *mesh.faces().begin());
  mesh.position(middle).y = 1;
  did = fair(mesh, FairOptions{.order = 1, .selection = nullptr}, kContext).value();
  PROMISE(did.count("points_moved") == 1 && about(mesh.position(middle).y, 0));
  for (const ShrinkwrapBy by : {ShrinkwrapBy::nearest, ShrinkwrapBy::normal}) {
    mesh = plane({.radius = 0.5}).value();
    did = shrinkwrap(mesh,
                     ShrinkwrapOptions{.onto = moved(sheet(), {0, 1, 0}), .by = by, .offset = 0.5},
                     kContext)
              .value();
    PROMISE(did.count("points_moved") == 4 && did.count("points_missed") == 0 &&
            about(bounds(mesh).min.y, 1.5));
  }

  mesh = sheet();
  const HalfEdge side = mesh.half_edge(*mesh.faces().begin());
  const Point from = mesh.point(mesh.origin(side));
  const Point to = mesh.point(mesh.target(side));
  const Face flap = add_face(mesh, {to, from, add_point(mesh, {0, 3, 0})}).value();
  map_new_faces(mesh,
                std::array{FlatPatch{.faces = {flap}, .from = find_half_edge(mesh, from, to)}});
  shade_new_faces(mesh, std::array{flap}, degrees(30));
  PROMISE(flipped_uv_faces(mesh).empty() && is_flat_shaded(mesh));
}

void use_solids() {
  const BooleanOptions options{.with = {moved(block(), {1, 1, 1})},
                               .snap = 0,
                               .clean = true,
                               .inside = BooleanInside::positive,
                               .max_faces = 999,
                               .selection = nullptr};
  Mesh mesh = block();
  PROMISE(unite(mesh, options, kContext).value().count("crossings") > 0 && about(volume(mesh), 15));
  PROMISE(subtract(mesh, options, kContext).ok() && about(volume(mesh), 7));
  mesh = block();
  PROMISE(
      intersect(mesh, {.with = options.with, .inside = BooleanInside::nonzero}, kContext).ok() &&
      about(volume(mesh), 1));

  mesh = block();
  remove_face(mesh, *mesh.faces().begin());
  Report did = repair(mesh, RepairOptions{.selection = nullptr}, kContext).value();
  PROMISE(did.count("holes_filled") == 1 && did.count("faces_at_fault") == 0 &&
          about(volume(mesh), 8));
  did = hollow(mesh, HollowOptions{.thickness = 0.7, .max_faces = 99'999, .selection = nullptr},
               kContext)
            .value();
  PROMISE(did.count("faces_added") > 0 && volume(mesh) < 8);
  PROMISE(orient(mesh, {.keep_cavities = false}).ok() && volume(mesh) > 8);
  did = drop_parts(mesh, DropPartsOptions{.smaller_than = 3}, kContext).value();
  PROMISE(did.count("parts_dropped") == 1 && did.count("faces_removed") > 0 &&
          about(volume(mesh), 8));

  mesh = sheet();
  PROMISE(append(mesh, *moved(sheet(2), {2, 0, 0})).ok());
  did = stitch(mesh, StitchOptions{.distance = 0.01, .selection = nullptr}, kContext).value();
  PROMISE(did.count("points_merged") == 2 && did.count("edges_split") == 1);
  PROMISE(weld(mesh, {.distance = 0, .selection = nullptr}).ok());
}

void use_refinement() {
  const Image white{.width = 1, .height = 1, .channels = 1, .samples = {65535}};
  Mesh mesh = sheet();
  for (const MapEdges edges : {MapEdges::automatic, MapEdges::repeat, MapEdges::clamp}) {
    PROMISE(displace(mesh, HeightMap{.image = white, .edges = edges, .period = {}},
                     {.amount = 1,
                      .normals = StaleNormals::tilt,
                      .direction = Vec3{2, 0, 0},
                      .selection = nullptr})
                .ok());
  }
  PROMISE(about(bounds(mesh).center(), {3, 0, 0}));
  const Fbm tiling{.frequency = 1, .period = {4, 0, 0}};
  PROMISE(about(tiling({0.3, 0.2, 0.1}), tiling({4.3, 0.2, 0.1})));
  mesh = sheet();
  const RoughenOptions lift{.amount = 1,
                            .edge = 1,
                            .curve = 0,
                            .noise = std::nullopt,
                            .map = HeightMap{white},
                            .bias = 0,
                            .band = {},
                            .direction = Vec3{0, 1, 0},
                            .max_faces = 999,
                            .selection = nullptr};
  PROMISE(roughen(mesh, lift, kContext).value().count("faces_added") > 0 &&
          about(bounds(mesh).min.y, 1));

  note_facing(mesh, kContext);
  for (const Point point : mesh.points()) {
    mesh.position(point).y = mesh.position(point).x;
  }
  PROMISE(!is_flat_shaded(mesh) && tilt_shading(mesh, kContext).ok() && is_flat_shaded(mesh));
  forget_facing(mesh);
  renew_facets(mesh, kContext);
  PROMISE(normals(mesh, {.purpose = NormalsFor::shading, .as_shown = true}).ok());

  mesh = icosphere({.level = 0}).value();
  const double before = volume(mesh);
  PROMISE(subdivide(mesh, {.max_edge = 1, .curve = 1, .exact_normals = true, .selection = nullptr})
              .ok() &&
          volume(mesh) > before);
  PROMISE(remesh(mesh, {.iterations = 1, .error = percent(5)}).ok() && is_closed(mesh));
  mesh = sheet();
  PROMISE(catmull_clark(mesh, {.levels = 1, .smooth_uvs = true}).ok());
  PROMISE(loop(mesh, {.levels = 1, .smooth_uvs = true}).ok());
  const Report did = simplify(mesh, {.faces = 2, .lock_borders = true, .prune = 0}).value();
  PROMISE(topology(mesh).open_edges == 16 && did.count("faces_over_target") > 0);
  Mesh a = sheet(2);
  Mesh b = sheet(2);
  const std::array both = {MeshToSimplify{.mesh = &a, .poses = {}}, MeshToSimplify{.mesh = &b}};
  PROMISE(simplify_together(both, {.faces = 8}, kContext).ok() &&
          a.face_count() + b.face_count() <= 8);
}

void use_values() {
  Mesh source = ball();
  const Point first = *source.points().begin();
  PROMISE(curvature(source, CurvatureOptions{}, kContext).ok());
  PROMISE(source.value(source.find_attribute(attributes::kMeanCurvature), first) > 0.8);
  PROMISE(source.value(source.find_attribute(attributes::kGaussianCurvature), first) > 0.8);
  const GeodesicOptions start{.from = source.position(first), .selection = nullptr};
  PROMISE(geodesic(source, start, kContext).value().count("points_unreached") == 0);
  Mesh mesh = block();
  const TransferOptions one{.from = moved(source, {}), .attributes = {"geodesic"}};
  PROMISE(transfer(mesh, one, kContext).value().count("attributes") == 1 &&
          mesh.find_attribute(attributes::kGeodesic));
}

void use_textures() {
  static_assert(PackUvOptions::kLargestSize >= 16384 && PackUvOptions::kLastSet >= 7 &&
                UnwrapOptions::kMostStretch >= 2);
  static_assert(BakeOptions::kLargestSize >= 8192 && BakeOptions::kMostSamples >= 8 &&
                BakeOptions::kMostRays >= 4096);
  Mesh mesh = sheet();
  for (const UnwrapSeams seams : {UnwrapSeams::automatic, UnwrapSeams::existing, UnwrapSeams::sharp,
                                  UnwrapSeams::materials}) {
    const UnwrapOptions options{.size = 16,
                                .padding = 1,
                                .set = 1,
                                .blocks = false,
                                .stretch = 1.1,
                                .seams = seams,
                                .selection = nullptr};
    PROMISE(unwrap(mesh, options, kContext).value().count("charts") == 1 &&
            options.packing().set == 1);
  }
  const PackUvOptions packing{
      .size = 16, .padding = 1, .set = 0, .blocks = true, .selection = nullptr};
  PROMISE(pack_uv(mesh, packing, kContext).value().count("charts") == 1);
  const std::array placed = {PlacedMesh{.mesh = &mesh, .placement = {}, .selection = nullptr}};
  PROMISE(unwrap_together(placed, {.size = 16}, kContext).ok() &&
          pack_uv_together(placed, packing, kContext).ok());

  const BakeOptions options{
      .from = moved(sheet(), {0, 0.1, 0}),
      .looks = {},
      .has_linear_colors = true,
      .maps = BakeOptions::Maps{.normal = true, .color = true, .occlusion = true, .height = true},
      .size = 16,
      .distance = 1,
      .set = 0,
      .samples = 1,
      .rays = 2,
      .reach = 1,
      .selection = nullptr};
  const BakeReport baked = bake(mesh, options, kContext).value();
  PROMISE(baked.count("atlases") == 1 && baked.count("texels") > 0);
  PROMISE(baked.atlases.at(0).look.map(MaterialLook::Slot::normal).image->width == 16);
  std::vector<BakedAtlas::Owner> owners;
  const auto take = [&](BakedAtlas atlas) {
    owners = std::move(atlas.faces);
    return absl::OkStatus();
  };
  PROMISE(bake_together(placed, options, take, kContext).ok() && owners.at(0).mesh == 0);
  PROMISE(mesh.handle(owners[0].face) && owners[0].alpha == MaterialLook::Alpha::opaque);
}

}  // namespace

void use_new_operators() {
  use_analysis();
  use_selections();
  use_modelling();
  use_solids();
  use_refinement();
  use_values();
  use_textures();
}

}  // namespace compat
