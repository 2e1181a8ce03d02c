#include <arris/edit.h>
#include <arris/io/asset.h>
#include <arris/io/files.h>
#include <arris/io/flatten.h>
#include <arris/measure.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/displace.h>
#include <arris/operators/double_side.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/flip.h>
#include <arris/operators/loop.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/noise.h>
#include <arris/operators/normals.h>
#include <arris/operators/orient.h>
#include <arris/operators/project_uv.h>
#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/operators/smooth.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/transform.h>
#include <arris/operators/triangulate.h>
#include <arris/operators/weld.h>
#include <arris/shapes/cube_mapping.h>
#include <arris/shapes/cube_sphere.h>
#include <arris/shapes/parametric.h>
#include <arris/shapes/primitives.h>
#include <arris/shapes/tile_grid.h>
#include <arris/shapes/tile_path.h>
#include <arris/validate.h>
#include <arris/view/defects.h>
#include <arris/view/graphviz.h>
#include <arris/view/marks.h>
#include <arris/view/overlay.h>
#include <arris/view/panel.h>
#include <arris/view/picture.h>

#include "promise.h"

using namespace arris;

namespace compat {
namespace {

/// Runs an operator on a textured cube, and returns the cube.
template <class Operator>
Mesh after(const Operator& apply) {
  Mesh mesh = cube().value();
  const absl::StatusOr<Report> report = apply(mesh);
  PROMISE(report.ok() && validate(mesh).ok());
  return mesh;
}

template <class Options>
Mesh after(absl::StatusOr<Report> (*apply)(Mesh&, const Options&, const Context&),
           const std::type_identity_t<Options>& options) {
  return after([&](Mesh& mesh) { return apply(mesh, options, Context{}); });
}

std::size_t gpu_vertices(const Mesh& mesh) { return to_buffers(mesh).positions.size(); }

void use_core_operators() {
  const Buffers loose = to_buffers(cube().value());
  Mesh mesh = from_buffers(loose.view()).value();
  const Face face = *mesh.faces().begin();
  const WeldReport welded = weld(mesh, WeldOptions{.distance = percent(1)}, Context{}).value();
  PROMISE(welded.count("points_merged") == 16 && mesh.contains(welded.remap(face)));
  PROMISE(weld_buffers(loose.view(), {.distance = 0}, Context{}).value().point_count() == 8);
  PROMISE(weld(mesh).ok() && mark_sharp(mesh).value().count("edges_marked") == 12);
  PROMISE(normals(mesh).ok() && split_fans(mesh).value().count("fans") == 24);
  PROMISE(split_seams(mesh).ok() && tangents(mesh).ok() && refresh_shading(mesh, Context{}).ok());
  PROMISE(triangulate(mesh).ok() && flip(mesh).ok() && orient(mesh).ok());
  PROMISE(about(volume(mesh), 8) && double_side(mesh).value().count("faces_added") == 12);

  PROMISE(after(triangulate, TriangulateOptions{}).face_count() == 12);
  PROMISE(about(volume(after(flip, FlipOptions{})), -8));
  PROMISE(about(volume(after(orient, OrientOptions{})), 8));
  PROMISE(after(double_side, DoubleSideOptions{}).face_count() == 12);
  PROMISE(after(tangents, TangentsOptions{}).find_attribute(attributes::kTangent));
  for (const SharpFrom from : {SharpFrom::angle, SharpFrom::normals}) {
    PROMISE(after(mark_sharp, MarkSharpOptions{.angle = degrees(45), .from = from})
                .find_attribute(attributes::kSharp));
  }
  for (const auto& [weight, purpose] : {std::pair{NormalWeight::angle, NormalsFor::both},
                                        {NormalWeight::area, NormalsFor::displacement},
                                        {NormalWeight::uniform, NormalsFor::shading}}) {
    PROMISE(gpu_vertices(after(normals, NormalsOptions{.weight = weight, .purpose = purpose})) ==
            24);
  }
  PROMISE(after(split_fans, SplitFansOptions{.angle = degrees(30), .cut = true}).vertex_count() ==
          24);
  PROMISE(
      is_closed(after(split_seams, SplitSeamsOptions{.wrap = Wrap::none, .poles = Poles::none})));
  for (const Poles poles : {Poles::x, Poles::y, Poles::z}) {
    mesh = icosphere({.level = 1}).value();
    PROMISE(split_seams(mesh, {poles == Poles::x ? Wrap::v : Wrap::u, poles}).ok());
  }
  for (const NewNormals rule : {NewNormals::interpolate, NewNormals::edge}) {
    const SubdivideOptions options{.max_edge = 2,
                                   .max_area = 1.5,
                                   .normals = rule,
                                   .max_faces = 1000,
                                   .should_split = [](const Mesh&, Face) { return false; }};
    PROMISE(after(subdivide, options).face_count() == 24);
  }
  const TransformOptions placement{
      .scale = {2, 1, 1}, .rotate = {0, 0, 90}, .translate = {1, 0, 0}};
  PROMISE(about(bounds(after(transform, placement)).max, {2, 2, 1}));
}

void use_displace() {
  const auto width = [](const auto&... arguments) {
    return bounds(after([&](Mesh& mesh) { return displace(mesh, arguments...); })).max.x;
  };
  const double one = std::sqrt(3);  // It moves a corner by 1 along each axis.
  PROMISE(about(width(DisplaceOptions{.amount = one, .bias = percent(50)}), 3));
  const Fbm noise{.frequency = 1, .octaves = 3, .lacunarity = 2, .gain = 0.5, .seed = 7};
  const DisplaceOptions banded{
      .amount = one, .band = Band{.low = -1, .high = 1}, .normals = StaleNormals::keep};
  PROMISE(about(width(noise, banded, Context{}), 2));
  const Image white{1, 1, 1, {65535}};
  const DisplaceOptions plain{.amount = one, .normals = StaleNormals::recompute};
  for (const MapProjection projection : {MapProjection::uv, MapProjection::triplanar}) {
    PROMISE(about(width(HeightMap{.image = white, .projection = projection, .frequency = 1}, plain),
                  2));
  }
  PROMISE(about(width(HeightFunction([](Vec3, Vec3) { return 2.0; }), plain), 3));
  PROMISE(about(gradient_noise({0.3, 1.4, -2.5}, 7), 0.158979) &&
          about(noise({0.3, 1.4, -2.5}), 0.238658));
}

void use_remodelling() {
  PROMISE(after(loop, LoopOptions{.levels = 1, .max_faces = 100}).face_count() == 48);
  PROMISE(after(catmull_clark, CatmullClarkOptions{.levels = 2, .max_faces = 100}).face_count() ==
          96);
  PROMISE(after(smooth, SmoothOptions{.iterations = 2}).face_count() == 6);
  PROMISE(is_closed(after(remesh, RemeshOptions{.edge = 1,
                                                .iterations = 2,
                                                .angle = degrees(60),
                                                .keep_seams = true,
                                                .max_faces = 1000})));
  for (const auto& [kind, axis] : {std::pair{UvProjection::sphere, Axis::y},
                                   {UvProjection::cylinder, Axis::x},
                                   {UvProjection::box, Axis::y},
                                   {UvProjection::plane, Axis::z}}) {
    PROMISE(about(area(after(project_uv, ProjectUvOptions{.kind = kind, .axis = axis})), 24));
  }
  Mesh mesh = icosphere({.level = 2}).value();
  const SimplifyOptions fewer{
      .ratio = 0.5, .faces = 160, .error = percent(20), .keep_seams = false, .seam_slack = 0};
  PROMISE(simplify(mesh, fewer, Context{}).ok() && mesh.face_count() == 160);
  remove_face(mesh, *mesh.faces().begin());
  PROMISE(fill_holes(mesh, FillHolesOptions{.max_edges = 3}, Context{}).ok() && is_closed(mesh));
  PROMISE(fill_holes(mesh).ok() && smooth(mesh).ok() && loop(mesh).ok() &&
          catmull_clark(mesh).ok());
}

void use_shapes() {
  const auto faces = [](const absl::StatusOr<Mesh>& mesh) { return mesh.value().face_count(); };
  const Context context;
  PROMISE(faces(icosphere(IcosphereOptions{.level = 1, .radius = 2}, context)) == 80);
  PROMISE(faces(uv_sphere(UvSphereOptions{.segments = 4, .rings = 3, .radius = 2}, context)) == 12);
  PROMISE(faces(cube(CubeOptions{.resolution = 2, .radius = 2}, context)) == 24);
  PROMISE(faces(plane(PlaneOptions{.resolution = 2, .radius = 2}, context)) == 4);
  PROMISE(faces(cylinder(
              CylinderOptions{.segments = 4, .height = 1, .caps = false, .radius = 2, .rings = 2},
              context)) == 8);
  PROMISE(faces(torus(TorusOptions{.segments = 4, .sides = 3, .thickness = 0.5, .radius = 2},
                      context)) == 12);
  PROMISE(faces(icosphere()) == 1280 && faces(uv_sphere()) == 512 && faces(plane()) == 1);
  PROMISE(faces(cylinder()) == 96 && faces(torus()) == 512 && faces(cube_sphere()) == 1536);
  for (const CubeLayout layout : {CubeLayout::atlas, CubeLayout::polar, CubeLayout::cells}) {
    PROMISE(faces(cube_sphere({.resolution = 2,
                               .mapping = CubeMapping::nowell,
                               .layout = layout,
                               .roundness = 0.5,
                               .radius = 2,
                               .smooth_cells = false},
                              context)) == 24);
    PROMISE(about(orientation_of(layout).determinant(), 1));
  }
  const ParametricOptions grid{
      .u_segments = 2, .v_segments = 3, .wrap = Wrap::none, .poles = PoleEnds::none};
  PROMISE(faces(parametric_surface([](double u, double v) { return Vec3{u, v, 0}; }, grid)) == 6);
  const auto flat = [](double u, double v) {
    return SurfaceFrame{.position = {u, v, 0}, .normal = {0, 0, 1}, .tangent = {1, 0, 0}};
  };
  PROMISE(faces(parametric_surface(flat, grid, context)) == 6);
  for (const PoleEnds ends : {PoleEnds::start, PoleEnds::end, PoleEnds::both}) {
    PROMISE(!parametric_surface(flat, {.wrap = Wrap::uv, .poles = ends}).ok());
  }

  using enum CubeMapping;
  for (const CubeMapping mapping : {nowell, gnomonic, tangent, tuned_tangent, quadratic, everitt,
                                    sigmoid, fifth_order, cobe, qsc}) {
    const CubePosition back = sphere_to_cube(
        mapping, cube_to_sphere(mapping, {.face = CubeFace::plus_x, .a = 0.5, .b = -0.25}));
    PROMISE(back.face == CubeFace::plus_x && about(back.a, 0.5) && about(back.b, -0.25));
  }
  using enum CubeFace;
  for (const CubeFace side : {plus_x, minus_x, plus_y, minus_y, plus_z, minus_z}) {
    const CubeFrame frame = frame_of(side);
    PROMISE(cross(frame.a, frame.b) == frame.normal && face_toward(frame.normal) == side);
  }
  const Distortion d = measure_distortion(gnomonic, 4).value();
  PROMISE(d.area_ratio > 1 && d.rms_area_error > 0 && d.aspect > 1 && d.skew.degrees() > 0);
  const auto side = [](double a, double b) { return normalized(Vec3{a, b, 1}); };
  PROMISE(about(measure_distortion(side, 4).value().area_ratio, d.area_ratio));
}

void use_tiles() {
  const CubeSphereOptions options{.resolution = 4};
  const TileGrid grid = TileGrid::create(options).value();
  const Mesh mesh = cube_sphere(options).value();
  const Tile tile{.face = CubeFace::plus_z, .i = 1, .j = 1};
  const Walker walker{.tile = tile, .heading = Heading::plus_i};
  PROMISE(grid.resolution() < TileGrid::kMaxResolution && grid.tile_count() == 96);
  PROMISE(grid.contains(tile) &&
          grid.tile(grid.index(tile)) == grid.tile(mesh, grid.face(mesh, tile)));
  PROMISE(grid.step(walker, 16) == walker && turn_left(walker, 1).heading == Heading::plus_j);
  PROMISE(turn_about(walker).heading == Heading::minus_i &&
          turn_right(walker).heading == Heading::minus_j);
  const Pose pose{.face = CubeFace::plus_z, .x = 1.5, .y = 1.5, .heading = degrees(0)};
  PROMISE(grid.walker_at(grid.advance(pose_of(walker), 1)) == grid.step(walker));
  PROMISE(grid.tile_toward(grid.direction(tile)) == tile && grid.forward(pose).x > 0);
  PROMISE(about(grid.pose_toward(grid.direction(pose)).x, 1.5));
  const TileRing ring = grid.neighbors(tile, Adjacency::eight);
  PROMISE(ring.size() == 8 && count_of(grid.neighbors(tile)) == 4);
  const WindowCell middle = grid.window(walker, 1, 1).at(4);
  PROMISE(middle.tile == tile && middle.up == walker.heading && !middle.in_gap);
  const TilePathOptions terrain{.cost = [](Tile) { return 2.0; },
                                .adjacency = Adjacency::four,
                                .least_cost = 1,
                                .max_tiles = 1000};
  const TilePath path =
      shortest_path(grid, tile, grid.step(walker, 3).tile, terrain, Context{}).value();
  PROMISE(path.tiles.size() == 4 && path.cost == 6);
}

void use_files() {
  const Image grey{2, 1, 1, {0, 65535}};
  const Texture png = encode_png(grey).value();
  PROMISE(png.mime_type == "image/png" && png.file.empty() && !png.bytes.empty() &&
          !png.off_limits);
  PROMISE(decode_image(png).value().samples == grey.samples);
  PROMISE(write_png(grey, "a.png").ok() && read_image("a.png").value().width == 2);
  PROMISE(write_file("text", "a.txt").ok() && read_file("a.txt").value() == "text");

  const Material paint{
      .name = "paint",
      .base_color = {1, 0, 0, 1},
      .emissive = {},
      .metallic = 0,
      .roughness = 1,
      .double_sided = true,
      .base_color_texture = 0,
      .normal_texture = {},
      .emissive_texture = {},
      .mtl_statements = {MtlStatement{.keyword = "Ns", .arguments = "10", .texture = {}}},
      .unlit = false};
  Asset asset{.meshes = {NamedMesh{.name = "crate", .mesh = cube().value()}},
              .instances = {Instance{.mesh = 0, .transform = {}, .name = "here"},
                            {0, Transform::translate({4, 0, 0}), "there"}},
              .materials = {paint},
              .groups = {},
              .objects = {},
              .textures = {png}};
  asset.textures[0].name = "grey";
  asset.ply_types = {PlyPropertyType{.element = "vertex", .property = "x", .type = "float"}};
  asset.lines = {
      LineSet{.name = "axis", .positions = {{}, {0, 1, 0}}, .colors = {}, .dots = false}};
  for (const char* file : {"a.obj", "a.stl", "a.ply", "a.off", "a.gltf", "a.glb"}) {
    PROMISE(check_writable_format(file).ok() && check_readable_format(file).ok());
    PROMISE(
        write_asset(asset, file, WriteOptions{.text = false, .big_endian = false}, Context{}).ok());
    Report report;
    const Mesh back =
        read_mesh(file, ReadOptions{.allow_outside_files = false}, &report, Context{}).value();
    PROMISE(about(area(back), 48) && write_mesh(back, std::string("b") + file).ok());
  }
  const Asset scene = read_asset("a.glb", {}, nullptr, Context{}).value();
  PROMISE(scene.gltf && scene.instances.size() >= 2 && scene.materials.at(0).name == "paint");
  Report report;
  PROMISE(bake_instances(scene, &report, Context{}).value().meshes.size() >= 2);
  const Asset one = flatten(combine({scene, scene}, &report).value(), &report, Context{}).value();
  PROMISE(one.meshes.size() == 1 && about(area(one.meshes[0].mesh), 96));
}

void use_pictures() {
  Mesh mesh = plane().value();
  const DefectOptions strict{.closed = true, .join_equal_positions = false, .max_locations = 1};
  const Finding open = find_defects(mesh, strict, Context{}).value().at(0);
  const Location place = open.locations.at(0);
  PROMISE(open.defect == Defect::open_edges && open.count == 4 && open.is_fault &&
          !open.step.empty());
  PROMISE(place.element == Element::edge && place.index < 4 && length(place.position) == 1);
  using enum Defect;
  for (const Defect defect :
       {coincident_points, non_manifold_edges, Defect::pinched_points, misoriented_edges,
        degenerate_faces, tiny_faces, opposed_normals, bad_tangents, wrapped_faces}) {
    const DefectText text = describe(defect);
    PROMISE(!text.name.empty() && !text.description.empty() && text.step != text.name);
  }
  const Face face = *mesh.faces().begin();
  const GraphvizOptions near{
      .around = ElementIndex(face), .rings = 1, .max_nodes = 99, .title = "t"};
  PROMISE(to_graphviz(mesh, near).ok() && ElementIndex(Element::face, 0).kind == near.around->kind);

  const MarkStyle style{.color = {1, 0, 0}, .arrow = {0, 1, 0}, .label = "up"};
  pin_mark(mesh, *mesh.points().begin());
  pin_mark(mesh, *mesh.edges().begin(), style);
  pin_mark(mesh, face, style);
  PROMISE(pinned_marks(mesh).size() == 3);
  remove_marks(mesh);

  std::vector<Mode> modes = {Show::shaded,    Show::texture,     Show::triplanar, Show::checker,
                             Show::normals,   Show::abs_normals, Show::lights,    Show::lights6,
                             Show::uv,        Show::wire,        Show::arrows,    Show::edges,
                             Show::backfaces, Show::points,      Show::bounds,    Show::defects};
  modes.push_back(Mode::of_attribute("uv.x"));
  for (const Mode& mode : modes) {
    PROMISE(parse_mode(to_string(mode)).value() == mode);
  }
  PROMISE(modes.back().show == Show::attribute && modes.back().attribute == "uv.x" &&
          mode_names().size() >= 17);
  const Asset asset{.meshes = {{"sheet", mesh}}};
  Panel panel(mesh, "mesh", {Mark{.position = {}, .style = style}});
  panel.show = {Show::checker};
  PROMISE(panel.mesh == &mesh && !panel.asset && panel.title == "mesh" && panel.marks.size() == 1);
  const std::vector<Panel> panels = {panel, Panel(asset, "asset")};
  const Camera camera{.yaw = degrees(0),
                      .pitch = degrees(45),
                      .field_of_view = degrees(0),
                      .zoom = 1,
                      .target = Vec3{},
                      .z_up = false};
  const PictureOptions options{.show = {Show::wire},
                               .camera = camera,
                               .width = 64,
                               .height = 64,
                               .columns = 2,
                               .texture = nullptr,
                               .background = {0, 0, 0},
                               .captions = false};
  PROMISE(validate(options).ok() && kMaxPanelSide >= 4096 && kMaxPicturePixels >= kMaxPanelSide);
  PROMISE(render(mesh, options).value().width == 64 && render(panels, options, Context{}).ok());
  PROMISE(write_picture(mesh, "a.png", options).ok() &&
          write_picture(panels, "b.png", options, Context{}).ok());
  const OverlayOptions overlay{.show = {Show::edges}, .texture = nullptr, .captions = true};
  PROMISE(write_overlay(mesh, "a.glb").ok() &&
          write_overlay(panels, "b.glb", overlay, Context{}).ok());
}

}  // namespace

void use_libraries() {
  use_core_operators();
  use_displace();
  use_remodelling();
  use_shapes();
  use_tiles();
  use_files();
  use_pictures();
}

}  // namespace compat
