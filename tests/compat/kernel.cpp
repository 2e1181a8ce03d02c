#include <arris/array.h>
#include <arris/attribute.h>
#include <arris/attribute_table.h>
#include <arris/buffers.h>
#include <arris/components.h>
#include <arris/context.h>
#include <arris/copy_attributes.h>
#include <arris/edit.h>
#include <arris/equal_positions.h>
#include <arris/handle.h>
#include <arris/image.h>
#include <arris/interleaved.h>
#include <arris/log.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/parallel.h>
#include <arris/polygon.h>
#include <arris/raw_edit.h>
#include <arris/raw_mesh.h>
#include <arris/remap.h>
#include <arris/report.h>
#include <arris/standard_attributes.h>
#include <arris/status.h>
#include <arris/surface_search.h>
#include <arris/transform.h>
#include <arris/units.h>
#include <arris/validate.h>
#include <arris/vec.h>

#include <unordered_set>

#include "promise.h"

using namespace arris;

namespace compat {
namespace {

Face first_face(const Mesh& mesh) { return *mesh.faces().begin(); }
Edge first_edge(const Mesh& mesh) { return *mesh.edges().begin(); }

void use_values() {
  Vec3 v = Vec3::from(std::array{3, 0, 4});
  PROMISE(length(v) == 5 && squared_length(v) == 25 && dot(v, -v) == -25 && is_finite(v));
  v += Vec3{.x = 1, .y = 2, .z = 0};
  v -= Vec3{0, 2, 4};
  v *= 3;
  v /= 2;
  PROMISE(v[0] == 6 && (2 * v) - (v * 1) + v / 2 == Vec3{9, 0, 0} && v.as<Vec3f>().x == 6);
  PROMISE(normalized(v) == cross(Vec3{0, 1, 0}, Vec3{0, 0, 1}) && normalized(Vec3{}, v) == v);
  PROMISE(about(angle_between(v, perpendicular(v)), degrees(90).radians()));
  PROMISE(2 * Vec2f{1, 2} + Vec2f{1, 1} - Vec2f{.x = 0, .y = 1} == Vec2f{3, 4});
  PROMISE(Vec4f{.x = 1, .y = 2, .z = 3, .w = 4}.xyz() == Vector3<float>{1, 2, 3});
  PROMISE(about(radians(std::acos(-1)).degrees(), 180) && Angle() == degrees(0));
  PROMISE(percent(50).resolve(4) == 2 && percent(2).is_percent() && Length(3).value() == 3);
  PROMISE(about(percent(50).resolve(box_of_quads()), std::sqrt(3)));

  const Image image{.width = 1, .height = 1, .channels = 1, .samples = {65535}};
  PROMISE(image.is_valid() && image.pixel(0, 0).x == 1 && image.sample(0.5, 0.5).w == 1);

  Report report;
  report.add("n", 2);
  report.warn("mind");
  report.merge(Report{.counts = {Report::Count{.name = "n", .value = 1}}, .warnings = {"mind"}});
  PROMISE(report.count("n") == 3 && report.warnings.size() == 1);

  const std::vector<Vec3> line = {{0, 0, 0}, {1, 0, 0}, {0, 0, 0}};
  const std::vector<Vec3f> narrow = {{1, 0, 0}, {1, 0, 0}};
  Array<std::uint32_t> first = first_equal_positions(line);
  Array<std::uint32_t> first_narrow = first_equal_positions(narrow);
  PROMISE(first[2] == 0 && keep_first_positions(line, first).size() == 2);
  PROMISE(keep_first_positions(narrow, first_narrow).size() == 1);
  std::vector<CornerTriple> triangles;
  triangulate_polygon(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, triangles);
  PROMISE(triangles.size() == 2);
}

absl::StatusOr<std::size_t> faces_built(const BufferView& view, const Context& context) {
  ARRIS_TRY(validate(view));
  ARRIS_ASSIGN(const Mesh mesh, from_buffers(view, nullptr, context));
  return mesh.face_count();
}

void use_buffers() {
  const std::vector<Vec3f> positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const std::vector<Vec3f> normals(3, {0, 0, 1});
  const std::vector<Vec2f> uvs(3);
  const std::vector<Vec4f> ones(3, {1, 0, 0, 1});
  BufferMap map;
  const Mesh mesh = from_buffers({.float_positions = positions,
                                  .normals = normals,
                                  .uvs = uvs,
                                  .tangents = ones,
                                  .colors = ones},
                                 &map)
                        .value();
  PROMISE(map.faces.size() == 1 && map.corners.size() == 3 && map.dropped_faces == 0);
  const Buffers out = to_buffers(mesh, ToBuffersOptions{.origin = {0, 0, 1}}, Context{});
  PROMISE(out.positions[0].z == -1 && out.normals == normals && out.uvs == uvs);
  PROMISE(out.tangents == ones && out.colors == ones && out.indices.size() == 3);
  PROMISE(out.source_points.size() == 3 && out.source_corners.size() == 3);
  PROMISE(out.source_faces.size() == 1 && out.rounding_error == 0);
  PROMISE(out.view().position_count() == 3 && faces_built(out.view(), {}).value() == 1);
  PROMISE(faces_built({.float_positions = positions, .points_only = true}, {}).value() == 0);
  PROMISE(!faces_built({.float_positions = positions, .uvs = {uvs.data(), 2}}, {}).ok());

  const VertexLayout layout{.stride = 64,
                            .position = 0,
                            .normal = 12,
                            .uv = 24,
                            .tangent = 32,
                            .color = 48,
                            .v_points_down = true};
  std::vector<std::byte> bytes(3 * layout.stride);
  PROMISE(interleave(out, layout, bytes).ok());
  PROMISE(to_buffers(from_interleaved(bytes, layout, out.indices, Context{}).value()).uvs == uvs);
  PROMISE(area(from_interleaved(bytes, layout, std::vector<std::uint16_t>{0, 1, 2}).value()) ==
          0.5);
}

void use_handles_and_walks() {
  Mesh mesh = box_of_quads();
  mesh.reserve(100);
  PROMISE(mesh.point_count() == 8 && mesh.vertex_count() == 8 && mesh.edge_count() == 12);
  PROMISE(mesh.memory_bytes() > 0 && mesh.face_count() < kMaxElements);
  const Face f = first_face(mesh);
  const HalfEdge h = mesh.half_edge(f);
  const Corner c = mesh.corner(h);
  const Edge e = mesh.edge(h);
  const Vertex v = mesh.origin(h);
  const Point p = mesh.point(v);
  PROMISE(mesh.prev(mesh.next(h)) == h && mesh.target(mesh.twin(h)) == v && mesh.face(h) == f);
  PROMISE(mesh.edge(mesh.half_edge(e)) == e && mesh.origin(mesh.half_edge(v)) == v);
  PROMISE(mesh.half_edge(c) == h && mesh.face(c) == f && mesh.vertex(c) == v);
  PROMISE(mesh.vertex(p) == v && mesh.point(c) == p && mesh.position(v) == mesh.position(c));
  PROMISE(!mesh.is_border(h) && !mesh.is_border(e) && !mesh.is_border(v) && !mesh.is_triangle(f));
  PROMISE(mesh.degree(f) == 4 && mesh.degree(v) == 3 && mesh.handle(mesh.index(f)) == f);
  PROMISE(Face(f.index(), f.generation()) == f && !Face() && !FaceIndex() && f <= f);
  PROMISE(to_string(f) == to_string(Element::face, f.index().value) &&
          name_of(Face::kElement) == "face");
  PROMISE(std::unordered_set<Point>{p}.contains(p) && std::unordered_set{p.index()}.size() == 1);

  const auto counts = [](const auto&... walks) { return std::vector{count_of(walks)...}; };
  using Counts = std::vector<std::size_t>;
  PROMISE(counts(mesh.points(), mesh.vertices(), mesh.edges(), mesh.half_edges(), mesh.faces(),
                 mesh.corners()) == Counts{8, 8, 12, 24, 6, 24});
  PROMISE(counts(mesh.points(f), mesh.vertices(f), mesh.edges(f), mesh.half_edges(f),
                 mesh.corners(f), mesh.loop(h)) == Counts(6, 4));
  PROMISE(counts(mesh.outgoing(v), mesh.neighbors(v), mesh.edges(v), mesh.faces(v), mesh.corners(v),
                 mesh.outgoing(p), mesh.faces(p), mesh.corners(p)) == Counts(8, 3));
  PROMISE(snapshot(mesh.vertices(p)) == std::vector{v});

  const RawMesh raw = mesh.raw();
  const FaceIndex rf = f.index();
  const HalfEdgeIndex rh = raw.half_edge(rf);
  const VertexIndex rv = raw.origin(rh);
  const PointIndex rp = raw.point(rv);
  const EdgeIndex re = edge_of(rh);
  PROMISE(raw.point_slots() == 8 && raw.vertex_slots() == 8 && raw.edge_slots() == 12);
  PROMISE(raw.half_edge_slots() == 24 && raw.face_slots() == raw.slots<FaceIndex>());
  PROMISE(raw.is_live(re) && raw.prev(raw.next(rh)) == rh && raw.target(twin(rh)) == rv);
  PROMISE(raw.face(rh) == rf && raw.point(CornerIndex{raw.half_edge(rv)}) == rp);
  PROMISE(raw.vertex(rp) == raw.sibling(rv) && twin(half_edge_of(re)) == half_edge_of(re, 1));
  PROMISE(raw.position(rp) == raw.position(rv) && raw.position(rh) == mesh.raw_positions()[rp]);
  PROMISE(!raw.is_border(rh) && !raw.is_border(re) && !raw.is_border(rv) && !raw.is_triangle(rf));
  PROMISE(counts(raw.points(), raw.vertices(), raw.edges(), raw.half_edges(), raw.faces(),
                 raw.corners()) == Counts{8, 8, 12, 24, 6, 24});
  PROMISE(counts(raw.points(rf), raw.vertices(rf), raw.corners(rf), raw.loop(rh)) == Counts(4, 4));
  PROMISE(counts(raw.outgoing(rv), raw.neighbors(rv), raw.faces(rv), raw.corners(rv),
                 raw.outgoing(rp), raw.faces(rp), raw.corners(rp)) == Counts(7, 3));
  PROMISE(count_of(raw.vertices(rp)) == 1);

  const Mesh copy = mesh;
  remove_point(mesh, p);
  PROMISE(copy.contains(p) && !mesh.contains(p));
  bool refused = false;
  try {
    mesh.position(p) = {};
  } catch (const StaleHandle&) {
    refused = true;
  }
  PROMISE(refused);
}

void use_attributes() {
  namespace standard = attributes;
  Mesh mesh = box_of_quads();
  const auto add = [&](const auto&... keys) { (mesh.add_attribute(keys), ...); };
  add(standard::kDisplacementNormal, standard::kJoints, standard::kWeights, standard::kNormal,
      standard::kTangent, standard::kUv, standard::kColor, standard::kSharp, standard::kMaterial,
      standard::kGroup, standard::kObject, standard::kSmoothingGroup, standard::kFaceColor);
  PROMISE(standard::kUv.name == "uv" && standard::kMaterial.initial == -1);
  PROMISE(standard::kNormal.rules == AttributeRules{Interpolation::unit_vector, Meaning::normal});
  PROMISE(std::array{Interpolation::copy, Interpolation::joints, Interpolation::weights}.size() ==
          3);
  PROMISE(std::array{Meaning::position, Meaning::offset, Meaning::normal_offset, Meaning::tangent}
              .size() == 4);
  std::size_t bytes = 0;
  for (const ValueType type :
       {ValueType::flag, ValueType::int32, ValueType::uint32, ValueType::float32,
        ValueType::float64, ValueType::vec2f, ValueType::vec3f, ValueType::vec4f, ValueType::vec3,
        value_type_of<Joints>()}) {
    bytes += visit(type, [](auto zero) { return sizeof zero; });
  }
  PROMISE(bytes == 89);

  const AttributeKey<Point, double> key{
      .name = "heat",
      .rules = {.interpolation = Interpolation::linear, .meaning = Meaning::none},
      .initial = 1};
  const Attribute<Point, double> heat = mesh.add_attribute(key);
  const std::vector<Point> p = snapshot(mesh.points());
  mesh.value(heat, p[0]) = 5;
  blend_attributes(mesh, p[1], {{p[0], 0.5}, {p[2], 0.5}});
  copy_attributes(mesh, p[3], p[1]);
  const Column<PointIndex, double> values = mesh.raw_values(mesh.find_attribute(key));
  PROMISE(values[p[3].index()] == 3 && mesh.raw_values(key).size() == 8);

  AttributeTable& table = mesh.attributes<Point>();
  table.copy(4, 0);
  table.blend(5, std::array{WeightedRow{.row = 4, .weight = 1}});
  table.reset(0);
  const AttributeColumn& column = *table.find("heat");
  PROMISE(column.name() == "heat" && column.type() == ValueType::float64 && column.equal(4, 5));
  PROMISE(column.rules() == key.rules && column.bytes(0).size() == 8 && !table.equal(0, 5));
  Mesh other = box_of_quads();
  const AttributeTransfer transfer(other.attributes(Element::point), table);
  transfer.copy(0, 5);
  transfer.blend(1, std::array{WeightedRow{5, 0.5}, WeightedRow{0, 0.5}});
  PROMISE(other.attributes<Point>().find("heat")->values<double>()[1] == 3);
  mesh.remove_attribute(heat);
  PROMISE(!mesh.contains(heat) && mesh.attributes<Edge>().remove("sharp"));
  std::size_t columns = 0;
  for (const Element kind : kAllElements) {
    columns += mesh.attributes(kind).columns().size();
  }
  PROMISE(columns == 12 && mesh.attributes(Element::half_edge).empty());
}

void use_edits() {
  Mesh mesh;
  const std::array p = {add_point(mesh, {0, 0, 0}), add_point(mesh, {1, 0, 0}),
                        add_point(mesh, {1, 1, 0}), add_point(mesh, {0, 1, 0})};
  remove_face(mesh, add_face(mesh, {p[0], p[1], p[2]}).value());
  const std::vector<Corner> corners = snapshot(mesh.corners(add_face(mesh, p).value()));
  Edge diagonal = mesh.edge(split_face(mesh, corners[0], corners[2]).value());
  PROMISE(can_flip(mesh, diagonal));
  diagonal = flip_edge(mesh, diagonal).value();
  const auto [a, b] = cut_edge(mesh, diagonal).value();
  PROMISE(is_cut(mesh, a) && !is_open(mesh, a) && mates(mesh, a) == std::vector{b});
  const HalfEdge h = mesh.half_edge(a);
  const MateTable table(mesh, MateTable::Scope::borders);
  PROMISE(across(mesh, h) == mesh.half_edge(b) && table.next(a.index()) == b.index());
  PROMISE(table.across(h.index()) == across(mesh.raw(), h.index()) && !table.is_open(a.index()));
  std::vector<HalfEdgeIndex> found;
  find_half_edges(mesh.raw(), p[1].index(), p[3].index(), found);
  PROMISE(found.size() == 2 && find_half_edge(mesh.raw(), p[1].index(), p[3].index()));
  PROMISE(open_borders(mesh).size() == 1 && components(mesh).count == 1);
  const Point middle = split_edge(mesh, sew_edges(mesh, a, b).value(), Triangles::bisect);
  const HalfEdge spoke = find_half_edge(mesh, middle, p[0]);
  PROMISE(can_collapse(mesh, spoke) && collapse_edge(mesh, spoke, 1).value() == p[0]);
  PROMISE(MateTable(mesh, MateTable::Scope::all).empty() && about(area(mesh), 1));

  mesh = box_of_quads();
  extrude_face(mesh, first_face(mesh), face_normal(mesh, first_face(mesh)));
  PROMISE(mesh.face_count() == 10 && about(volume(mesh), 12));

  mesh = box_of_quads();
  PROMISE(mesh.degree(mesh.vertex(poke_face(mesh, first_face(mesh)))) == 4);
  split_edge(mesh, mesh.half_edge(first_edge(mesh)), 0.25, Triangles::make_quads);
  for (const Face face : snapshot(mesh.faces())) {
    PROMISE(triangulate_face(mesh, face) == 0);
  }
  const RawMesh raw = mesh.raw();
  const HalfEdgeIndex side = raw.half_edge(first_face(mesh).index());
  const PointIndex added = raw_add_point_between(mesh, raw.point(side), raw.point(twin(side)), 0.5);
  const HalfEdgeIndex second = raw_split_edge(mesh, side, added, 0.5, Triangles::make_quads);
  raw_split_face(mesh, side, raw.next(second));
  PROMISE(raw.point(second) == added && cut_edges(mesh, std::array{first_edge(mesh)}) == 1);
  PROMISE(validate(mesh).ok() && is_closed(mesh) && about(volume(mesh), 8));
}

void use_whole_mesh_edits() {
  Mesh mesh = box_of_quads();
  const Transform shift{.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}, .translation = {3, 0, 0}};
  const Transform map =
      shift * Transform::rotate({0, 0, 1}, degrees(90)) * Transform::scale({2, 1, 1});
  PROMISE(shift == Transform::translate({3, 0, 0}) && map.determinant() == 2);
  PROMISE(map.map_position({1, 0, 0}) == Vec3{3, 2, 0} && map.map_offset({0, 0, 1}).z == 1);
  apply_transform(mesh, map);
  Bounds box = bounds(mesh);
  PROMISE(box.center() == Vec3{3, 0, 0} && box.size() == box.max - box.min && !box.empty());
  box.add({2, 2, 3});
  PROMISE(box.diagonal() == 6);
  reverse_faces(mesh);
  PROMISE(about(volume(mesh), -16));
  const Face face = first_face(mesh);
  const Remap reversed = reverse_faces(mesh, snapshot(mesh.faces()));
  const Remap compacted = compact(mesh);
  PROMISE(mesh.contains(compacted(reversed(face))) && about(volume(mesh), 16));

  mesh = box_of_quads();
  PROMISE(append(mesh, box_of_quads()).ok() && components(mesh).of_face[FaceIndex{6}] == 1);
  IndexedArray<PointIndex, PointIndex> into(16);
  for (const PointIndex point : mesh.raw().points()) {
    into[point] = point.value == 8 ? PointIndex{0} : point;
  }
  PROMISE(merge_points(mesh, into, Context{}).value().dropped_faces() == 0);
  const Topology t = topology(mesh);
  PROMISE(t.points == 15 && t.edges == 24 && t.faces == 12 && t.triangles == 24);
  PROMISE(t.open_edges + t.non_manifold_edges + t.misoriented_edges == 0 && t.open_length == 0);
  PROMISE(t.pinched_points == pinched_points(mesh).size() && t.euler_characteristic() == 3);
  PROMISE(append_back_faces(mesh).ok() && mesh.face_count() == 24);
}

void use_measures_and_threads() {
  const Mesh mesh = box_of_quads();
  const Face f = first_face(mesh);
  PROMISE(face_area(mesh, f) == 4 && face_normal(mesh, f) == face_center(mesh, f));
  PROMISE(vector_area(mesh, f) == vector_area(mesh.raw(), f.index()));
  PROMISE(edge_length(mesh, first_edge(mesh)) == 2);
  const SurfacePoint found = SurfaceSearch(mesh).nearest({0, 0, 3}, [](FaceIndex) { return true; });
  PROMISE(found.face && about(found.distance, 2) && about(found.position, {0, 0, 1}));
  PROMISE(about(found.corners[0].weight + found.corners[1].weight + found.corners[2].weight, 1));

  std::atomic<bool> cancel = false;
  double share = 0;
  std::string heard;
  const Context context{
      .threads = 2,
      .cancel = &cancel,
      .on_progress = [&](double done) { share = done; },
      .log = Log::to_callback([&](LogLevel, std::string_view text) { heard += text; },
                              LogLevel::warning)};
  context.log.write(LogLevel::error, "loud");
  context.log.write(LogLevel::info, "soft");
  Log::to_stderr(LogLevel::error).write(LogLevel::debug, "unheard");
  PROMISE(heard == "loud" && context.checkpoint(0.5).ok() && share == 0.5);

  std::atomic<std::size_t> total = 0;
  parallel_for(
      context, 10, [&](std::size_t begin, std::size_t end) { total += end - begin; },
      kDefaultBlockSize);
  parallel_for_each<FaceIndex>(context, mesh.raw(), [&](FaceIndex) { ++total; });
  std::vector<std::size_t> lanes(lane_count(context));
  std::vector<std::size_t> order;
  parallel_in_order(
      context, 3, [&](std::size_t begin, std::size_t, std::size_t lane) { lanes[lane] = begin; },
      [&](std::size_t lane) { order.push_back(lanes[lane]); }, 1);
  PROMISE(total == 16 && order == std::vector<std::size_t>{0, 1, 2});
  cancel = true;
  PROMISE(context.cancelled() && absl::IsCancelled(context.checkpoint(1)));
}

}  // namespace

Mesh box_of_quads() {
  const std::vector<Vec3> positions = {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
                                       {-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1}};
  const std::vector<std::uint32_t> indices = {0, 3, 2, 1, 4, 5, 6, 7, 0, 1, 5, 4,
                                              1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7};
  const std::vector<std::uint32_t> sizes(6, 4);
  return from_buffers({.positions = positions, .indices = indices, .face_sizes = sizes}).value();
}

void use_kernel() {
  use_values();
  use_buffers();
  use_handles_and_walks();
  use_attributes();
  use_edits();
  use_whole_mesh_edits();
  use_measures_and_threads();
}

}  // namespace compat
