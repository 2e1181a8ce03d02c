#include <arris/bulk_edit.h>
#include <arris/edit.h>
#include <arris/face_triangles.h>
#include <arris/material_look.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/morton.h>
#include <arris/nearest.h>
#include <arris/polygon_holes.h>
#include <arris/predicates.h>
#include <arris/raw_edit.h>
#include <arris/region_edit.h>
#include <arris/resample.h>
#include <arris/seam_points.h>
#include <arris/segment_search.h>
#include <arris/solid_faults.h>
#include <arris/srgb.h>
#include <arris/standard_attributes.h>
#include <arris/surface_bounds.h>
#include <arris/surface_samples.h>
#include <arris/surface_search.h>
#include <arris/tiny_faces.h>
#include <arris/transform.h>
#include <arris/triangle_tree.h>
#include <arris/uv_layout.h>
#include <arris/validate.h>

#include <algorithm>

#include "pins.h"

using namespace arris;

namespace compat {
namespace {

constexpr AttributeKey<Point, float> kWear{"wear"};

void use_meshes() {
  Mesh mesh = sheet();
  PROMISE(mesh.raw().has_polygons() && mesh.raw().borders().size() == 4);
  const std::uint64_t revision = mesh.revision();
  const Point stray = add_point(mesh, {9, 9, 9});
  PROMISE(mesh.revision() > revision && about(surface_bounds(mesh).max, {1, 0, 1}));
  PROMISE(remove_unused_points(mesh) == 1);

  static bool was_told = false;
  const StaleHandle::Handler before =
      StaleHandle::set_handler([](const char*) { was_told = true; });
  try {
    mesh.position(stray) = {};
  } catch (const StaleHandle&) {
    StaleHandle::set_handler(before);
  }
  PROMISE(was_told);

  Mesh worn = sheet(2);
  const auto wear = worn.add_attribute(AttributeKey<Point, float>{"wear", {}, 2}, Context{});
  mesh.attributes<Point>().add_columns_of(worn.attributes<Point>(), Context{});
  PROMISE(mesh.value(wear, *mesh.points().begin()) == 2);
  Mesh bare = sheet();
  const AttributeFilter on_points = [](Element kind, const AttributeColumn& /*column*/) {
    return kind == Element::point;
  };
  PROMISE(resample_attributes(bare, worn, on_points, Context{}).ok());
  PROMISE(about(bare.value(bare.find_attribute(kWear), *bare.points().begin()), 2));

  PROMISE(mesh.add_attribute(attributes::kHeld) && attributes::kHeld.name == "arris.held");
  PROMISE(attributes::kFlatByDefault.name == "flat_by_default");
  PROMISE(attributes::kTangentUvSet.name == "tangent_uv_set");
  PROMISE(mesh.add_attribute(AttributeKey<Corner, Vec3f>{
      "morph_tangent", {Interpolation::linear, Meaning::tangent_offset}}));
  PROMISE(find_seam_points(block(), Context{})[PointIndex{0}] == 1);
}

void use_contexts() {
  double told = 0;
  const std::atomic<bool> stop = true;
  const Context context{.on_progress = [&](double share) { told = share; },
                        .run_tasks =
                            [](std::size_t count, const std::function<void(std::size_t)>& task) {
                              for (std::size_t n = 0; n < count; ++n) {
                                task(n);
                              }
                            }};
  PROMISE(context.part(0.5, 1).checkpoint(0.5).ok() && about(told, 0.75));
  PROMISE(context.without_progress().checkpoint(1).ok() && about(told, 0.75));
  PROMISE(!Context{.cancel = &stop}.unstoppable().cancelled());
  PROMISE(crossing_faces(block(), context).value().empty());
}

void use_region_edits() {
  Mesh mesh = sheet(2);
  PROMISE(extrude_faces(mesh, snapshot(mesh.faces()), {0, 1, 0}).size() == 8);
  PROMISE(about(area(mesh), 12));

  mesh = sheet(2);
  PROMISE(mesh.degree(dissolve_faces(mesh, snapshot(mesh.faces())).value()) == 8);

  mesh = sheet();
  Point middle = poke_face(mesh, *mesh.faces().begin());
  slide_points(mesh, std::array{std::pair{middle, Vec3{0.5, 0, 0}}});
  PROMISE(about(mesh.position(middle), {0.5, 0, 0}));
  PROMISE(detach_vertex(mesh, mesh.vertex(middle)) == middle);
  PROMISE(dissolve_point(mesh, middle).ok() && mesh.face_count() == 1);

  const std::vector<Face> old = snapshot(mesh.faces());
  const std::vector<Point> p = snapshot(mesh.points(old[0]));
  const std::vector<Corner> c = snapshot(mesh.corners(old[0]));
  const std::array halves = {FaceOutline{.points = {p[0], p[1], p[2]}, .like = {c[0], c[1], c[2]}},
                             FaceOutline{.points = {p[0], p[2], p[3]}}};
  PROMISE(replace_faces(mesh, old, halves).value().size() == 2);
  PROMISE(mesh.degree(dissolve_edge(mesh, mesh.edge(find_half_edge(mesh, p[0], p[2]))).value()) ==
          4);
}

void use_bulk_edits() {
  Mesh mesh = sheet();
  FaceTriangles seen(mesh.raw());
  const std::span<const FaceTriangles::Corners> halves = seen.of(FaceIndex{0});
  PROMISE(halves.size() == 2);
  const RawMiddles middles = raw_split_everything(
      mesh, MateTable(mesh), snapshot(mesh.raw().edges()), Triangles::make_quads, Context{});
  PROMISE(mesh.face_count() == 4 && middles.of_edges[EdgeIndex{0}] &&
          middles.of_faces[FaceIndex{0}]);

  mesh = ball();
  std::size_t begin = 0;
  const FaceTriangles::Triangle first = FaceTriangles(mesh.raw()).take(begin, 1).front();
  PROMISE(begin == 1);
  const std::array kept = {RawTriangle{.face = first.face,
                                       .points = first.points,
                                       .corners = first.corners,
                                       .sides = first.corners}};
  PROMISE(raw_relink_triangles(mesh, kept, Context{}).size() == 3 && mesh.point_count() == 3);

  const RawEdgeChooser once = [&](std::span<const FaceIndex> /*changed*/) {
    return mesh.face_count() == 1 ? std::vector{*mesh.raw().edges().begin()}
                                  : std::vector<EdgeIndex>{};
  };
  PROMISE(raw_bisect(mesh, Bounds::kInfinity, 100, once, Context{}).ok() && mesh.face_count() > 1);
  PROMISE(validate(mesh).ok());

  mesh = sheet();
  raw_reverse_values(mesh, {true});
  PROMISE(mesh.value(mesh.find_attribute(attributes::kNormal), *mesh.corners().begin()).y == -1);
}

void use_geometry() {
  const Vec3 x = {1, 0, 0};
  const Vec3 y = {0, 1, 0};
  const Vec3 z = {0, 0, 1};
  PROMISE(side_of_plane({}, x, y, z) == 1 && side_of_line({}, x, y, 2) == 1);
  PROMISE(about(nearest_share(x, {}, 4 * x), 0.25));
  PROMISE(about(squared_distance_to_segment(2 * y, {}, x), 4));
  PROMISE(about(squared_distance_to_box(3 * x, Bounds{{}, {1, 1, 1}}), 4));
  const TrianglePlace place = nearest_on_triangle(3 * x, {Vec3{}, x, y});
  PROMISE(place.weights[1] == 1 && about(place.position, x) && about(place.squared_distance, 4));
  PROMISE(morton_code(1, 1, 1) == 7 && morton_code(Vec3{}, x) == 0 && kMortonSide == 1024);
  PROMISE(has_no_area(0, 1) && is_spread_out(100, 100) && kTinyFaceSize > 0);
  PROMISE(about(Transform::translate(x).inverse().map_position(x), {}));
  PROMISE(!Transform::scale(x).is_invertible());
  PROMISE(Vec3{1 + 1e-12, 0, 0}.rounded_to_floats() == x);

  const std::array<Vec3, 6> frame = {Vec3{}, 9 * x, 9 * y, x + y, 2 * x + y, x + 2 * y};
  PROMISE(triangulate_with_holes(frame, std::array<std::uint32_t, 2>{3, 3}).size() == 6);

  const SegmentSearch segments(std::vector<SegmentSearch::Ends>{{Vec3{}, x}, {5 * y, 6 * y}});
  PROMISE(segments.segments().size() == 2 && SegmentSearch().distance(x, 3) == 3);
  PROMISE(about(segments.distance(z, 9), 1) &&
          segments.within(z, 2) == std::vector<std::size_t>{0});

  const std::array<Vec3, 6> positions = {Vec3{}, 9 * x, 9 * y, x + y - z, x + y + z, 2 * x + y + z};
  const std::array<CornerTriple, 2> triangles = {{{0, 1, 2}, {3, 4, 5}}};
  const TriangleTree tree(positions, triangles, Context{});
  const TriangleTree::Facing facing = tree.facing(0);
  PROMISE(facing.axis == 2 && facing.sign == 1);
  const std::array groups = {TriangleTree::kNoGroup, TriangleTree::kNoGroup};
  const TriangleTree::Meeting meeting = tree.meetings(groups, 9, Context{}).value().at(0);
  PROMISE(meeting.triangles[0] + meeting.triangles[1] == 1 && !meeting.is_coplanar);
  PROMISE(meeting.count == 2 && meeting.contacts().size() == 2);
  const TriangleTree::Contact contact = meeting.contacts()[0];
  PROMISE(std::max(contact[0], contact[1]) == TriangleTree::Feature{7});
  PROMISE(absl::IsResourceExhausted(tree.meetings({}, 0).status()));
  std::vector<std::uint32_t> found;
  tree.find_near(Bounds{{}, {9, 9, 9}}, found);
  PROMISE(found.size() == 2);
}

void use_surfaces() {
  Mesh mesh = block();
  SurfaceSearch search(mesh);
  const SurfaceSearch::Ray down{.origin = {0, 3, 0}, .direction = {0, -2, 0}, .start = 0, .end = 9};
  const SurfacePoint top = search.first_hit(down);
  const auto not_top = [&](FaceIndex face) { return face != top.face; };
  PROMISE(about(top.distance, 2) && about(search.first_hit(down, not_top).distance, 4));
  PROMISE(search.any_hit(down) &&
          !SurfaceSearch(mesh, std::array{top.face}).any_hit(down, not_top));
  PROMISE(search.overlapping(Bounds{{0, 0, 0}, {0.5, 2, 0.5}}) == std::vector{top.face});
  PROMISE(search.winding_number({}) > 0.9 && about(search.signed_distance({}), -1));
  apply_transform(mesh, Transform::scale({2, 2, 2}));
  search.refit(mesh);
  PROMISE(about(search.signed_distance({}), -2));

  const std::vector<SurfacePoint> samples =
      sample_surface(mesh, std::array{mesh.handle(top.face)}, 3, 7);
  PROMISE(samples.size() == 3 && about(samples[0].position.y, 2));
  PROMISE(inside_out_parts(mesh).empty());
  reverse_faces(mesh);
  PROMISE(inside_out_parts(mesh).size() == 1);
}

void use_uvs() {
  const Mesh mesh = sheet();
  PROMISE(uv_set_name(1) == "uv1" && !raw_uvs(mesh, 0).empty() && raw_uvs(mesh, 1).empty());
  const UvFigures figures = measure_uvs(mesh, 0, Transform{});
  PROMISE(figures.charts == 1 && about(figures.seam_length, 0));
  PROMISE(about(figures.stretch, 1) && about(figures.coverage, 1));
  PROMISE(flipped_uv_faces(mesh, 0).empty() && flipped_uv_faces(mesh, 1).size() == 1);
  PROMISE(overlapping_uv_faces(mesh, 0, Context{}).value().empty());
  const std::array<Vec2f, 3> half = {{{0, 0}, {1, 0}, {0, 1}}};
  PROMISE(overlapping_triangles(std::array{half, half}, Context{}).value().size() == 2);
}

void use_looks() {
  using Slot = MaterialLook::Slot;
  using Alpha = MaterialLook::Alpha;
  using Edge = MaterialLook::Map::Edge;
  PROMISE(about(linear_to_srgb(srgb_to_linear(0.5F)), 0.5) && srgb_to_linear(0.5F) < 0.25);
  const Image black{.width = 1, .height = 1, .channels = 1, .samples = {0}};
  PROMISE(about(black.clamped({0, 0}).x, 0.5));

  MaterialLook look{.base_color = {1, 1, 1, 1},
                    .emissive = {},
                    .metallic = 0,
                    .roughness = 1,
                    .alpha = Alpha::mask,
                    .alpha_cutoff = 0.5F,
                    .double_sided = true,
                    .unlit = false,
                    .maps = {}};
  look.map(Slot::occlusion) = {.image = std::make_shared<Image>(black),
                               .uv_set = 0,
                               .transform = {},
                               .edges = {Edge::clamp, Edge::mirror},
                               .strength = 0.5};
  PROMISE(about(look.openness({}), 0.5) && look.alpha != Alpha::opaque &&
          look.alpha != Alpha::blend);
  for (const Slot slot :
       {Slot::color, Slot::metallic_roughness, Slot::emissive, Slot::normal, Slot::height}) {
    PROMISE(look.sample(slot, {}).x == 1 && std::as_const(look).map(slot).edges[0] == Edge::repeat);
    PROMISE(std::ranges::count(MaterialLook::kSlots, slot) == 1);
  }
  look.map(Slot::normal).image = std::make_shared<Image>(Image{1, 1, 3, {32768, 32768, 65535}});
  PROMISE(look.bent_normal({}, {0, 1, 0}, {1, 0, 0}, 1).y > 0.99);
}

}  // namespace

void use_new_kernel() {
  use_meshes();
  use_contexts();
  use_region_edits();
  use_bulk_edits();
  use_geometry();
  use_surfaces();
  use_uvs();
  use_looks();
}

}  // namespace compat
