// Handles, walks, attributes and the validator.

#include <arris/edit.h>
#include <arris/parallel.h>
#include <arris/remap.h>
#include <arris/report.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/validate.h>

#include <Eigen/Core>
#include <algorithm>
#include <glm/vec3.hpp>
#include <numeric>
#include <ranges>

#include "surgeon.h"

namespace arris {
namespace {

using ::testing::ElementsAre;
using testing::HasError;
using testing::IsValid;

TEST(Handles, RefuseARemovedFaceWhoseSlotIsReused) {
  Mesh mesh = testing::bare_cube();
  const Face old = *mesh.faces().begin();
  const std::vector<Point> points = snapshot(mesh.points(old));
  remove_face(mesh, old);
  const Face added = *add_face(mesh, points);
  EXPECT_EQ(added.index(), old.index());
  EXPECT_FALSE(mesh.contains(old));
  EXPECT_THROW(static_cast<void>(mesh.degree(old)), StaleHandle);
  EXPECT_EQ(mesh.degree(added), 4U);
}

TEST(Handles, RefuseNullAndForeignOnesButWorkOnACopy) {
  const Mesh mesh = testing::bare_cube();
  const Point point = *mesh.points().begin();
  EXPECT_FALSE(testing::bare_cube().contains(point));
  EXPECT_THROW(static_cast<void>(mesh.position(Point{})), StaleHandle);
  Mesh first = mesh;
  Mesh second = mesh;
  EXPECT_EQ(first.position(point), mesh.position(point));
  const Point added = add_point(first, {});
  EXPECT_EQ(add_point(second, {}).index(), added.index());
  EXPECT_FALSE(second.contains(added));
}

TEST(Handles, GoThroughCompactionByItsRemap) {
  Mesh mesh = testing::quad_grid(3);
  const std::vector<Point> points = snapshot(mesh.points());
  const Vec3 last = mesh.position(points.back());
  remove_point(mesh, points.front());
  const Remap remap = compact(mesh);
  EXPECT_EQ(mesh.raw().face_slots(), 8U);
  EXPECT_EQ(mesh.position(remap(points.back())), last);
  EXPECT_FALSE(mesh.contains(points[1]));
  EXPECT_THROW(static_cast<void>(remap(points.front())), StaleHandle);
}

TEST(Walks, WorkWithRangesAndCountACube) {
  const Mesh cube = testing::bare_cube();
  static_assert(std::ranges::forward_range<decltype(cube.faces())>);
  auto upper = cube.points() | std::views::filter([&](Point p) { return cube.position(p).z > 0; });
  EXPECT_EQ(std::ranges::distance(upper), 4);
  EXPECT_EQ(std::ranges::distance(cube.half_edges()), 24);
  for (const Vertex v : cube.vertices()) {
    EXPECT_EQ(std::ranges::distance(cube.faces(v)), 3);
    for (const Vertex neighbor : cube.neighbors(v)) {
      EXPECT_EQ(length(cube.position(neighbor) - cube.position(v)), 2);
    }
  }
  for (const HalfEdge h : cube.half_edges()) {
    EXPECT_EQ(cube.next(cube.prev(h)), h);
  }
}

TEST(Walks, RoundAPointReachAllItsSheets) {
  const Mesh mesh = testing::pinched_tetrahedra();
  const Point pinch = *mesh.points().begin();
  EXPECT_EQ(std::ranges::distance(mesh.vertices(pinch)), 2);
  EXPECT_EQ(std::ranges::distance(mesh.faces(pinch)), 6);
}

TEST(Walks, ThrowWhenTheMeshIsEditedUnderThem) {
  Mesh mesh = testing::bare_cube();
  const auto poke_while_walking = [&] {
    for (const Face face : mesh.faces()) {
      poke_face(mesh, face);
    }
  };
  EXPECT_THROW(poke_while_walking(), StaleHandle);
}

TEST(Attributes, HandlesSurviveGrowthAndEndWithTheirColumn) {
  Mesh mesh = testing::bare_cube();
  const auto first = mesh.add_attribute(AttributeKey<Face, float>{"first"});
  const auto heat = mesh.add_attribute(AttributeKey<Face, double>{"heat", {}, 20});
  const Face face = *mesh.faces().begin();
  mesh.value(heat, face) = 90;
  poke_face(mesh, face);
  mesh.remove_attribute(first);
  EXPECT_EQ(std::ranges::count(mesh.raw_values(heat), 90), 4);
  EXPECT_EQ(std::ranges::count(mesh.raw_values(heat), 20), 5);
  EXPECT_FALSE(mesh.contains(first));
  EXPECT_THROW(static_cast<void>(mesh.value(first, face)), StaleHandle);
}

TEST(Attributes, StartWithTheirInitialValueOnSeveralThreads) {
  Mesh grid = testing::quad_grid(300);
  Mesh other = grid;
  const AttributeKey<Corner, Vec3> key{"wind", {}, {1, 2, 3}};  // Several blocks of memory.
  const auto wind = grid.add_attribute(key, {.threads = 2});
  EXPECT_EQ(std::ranges::count(grid.raw_values(wind), key.initial), 2 * grid.edge_count());

  const AttributeTransfer transfer(other.attributes<Corner>(), grid.attributes<Corner>(),
                                   {.threads = 2});
  EXPECT_EQ(std::ranges::count(other.raw_values(wind), key.initial), 2 * grid.edge_count());
}

TEST(Attributes, RefuseASecondTypeAndUnsuitableRules) {
  Mesh mesh;
  mesh.add_attribute(attributes::kUv);
  EXPECT_THROW(mesh.add_attribute(AttributeKey<Corner, float>{"uv"}), std::invalid_argument);
  EXPECT_FALSE(mesh.find_attribute(AttributeKey<Corner, float>{"uv"}));
  EXPECT_THROW(mesh.add_attribute(AttributeKey<Point, float>{"f", {Interpolation::unit_vector}}),
               std::invalid_argument);
}

TEST(Attributes, BlendByTheirRules) {
  Mesh mesh = testing::mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  const std::vector<Point> p = snapshot(mesh.points());
  const auto direction = mesh.add_attribute(attributes::kDisplacementNormal);
  const auto joints = mesh.add_attribute(attributes::kJoints);
  const auto weights = mesh.add_attribute(attributes::kWeights);
  const auto label = mesh.add_attribute(AttributeKey<Point, std::int32_t>{"label"});
  mesh.value(direction, p[0]) = {1, 0, 0};
  mesh.value(direction, p[1]) = {0, 1, 0};
  mesh.value(joints, p[0]) = {1, 2, 3, 0};
  mesh.value(weights, p[0]) = {0.5F, 0.375F, 0.125F, 0};
  mesh.value(joints, p[1]) = {4, 1, 5, 0};
  mesh.value(weights, p[1]) = {0.5F, 0.25F, 0.25F, 0};
  mesh.value(label, p[1]) = 7;
  mesh.attributes<Point>().blend(2, std::array<WeightedRow, 2>{{{0, 0.5}, {1, 0.5}}});
  EXPECT_THAT(mesh.value(direction, p[2]), testing::IsWithin(1e-7, normalized(Vec3{1, 1, 0})));
  // Joint 3 is the weakest of five, so the others share its sixteenth.
  EXPECT_EQ(mesh.value(joints, p[2]), (Joints{1, 4, 2, 5}));
  EXPECT_EQ(mesh.value(weights, p[2]), (Vec4f{6.0F / 15, 4.0F / 15, 3.0F / 15, 2.0F / 15}));
  mesh.attributes<Point>().blend(2, std::array<WeightedRow, 2>{{{0, 0.4}, {1, 0.6}}});
  EXPECT_EQ(mesh.value(label, p[2]), 7);
}

TEST(Attributes, TransferToAnotherMesh) {
  const Mesh from = testing::seamed_cube();
  Mesh to = testing::tetrahedron();
  AttributeTransfer(to.attributes<Face>(), from.attributes<Face>()).copy(1, 5);
  EXPECT_THAT(to.raw_values(from.find_attribute(attributes::kMaterial)),
              ElementsAre(-1, 5, -1, -1));
}

TEST(Validate, NamesTheInvariantAndTheElement) {
  const auto after = [](void (*harm)(detail::MeshData&)) {
    Mesh mesh = testing::bare_cube();
    EXPECT_THAT(mesh, IsValid());
    harm(detail::Surgeon(mesh).data);
    return validate(mesh);
  };
  using Data = detail::MeshData;
  EXPECT_THAT(after([](Data& d) { d.position[{3}].y = std::nan(""); }),
              HasError("point 3 breaks an invariant: a position is finite"));
  EXPECT_THAT(after([](Data& d) { d.next[{0}] = {99}; }), HasError("half-edge 0 breaks"));
  EXPECT_THAT(after([](Data& d) { std::swap(d.next[{0}], d.next[{1}]); }),
              HasError("the next half-edge leaves"));
  EXPECT_THAT(after([](Data& d) { d.face_half_edge[{2}] = d.face_half_edge[{1}]; }),
              HasError("face 2 breaks"));
  EXPECT_THAT(after([](Data& d) { d.sibling[{4}] = {5}; }), HasError("form a ring"));
  EXPECT_THAT(after([](Data& d) { d.vertex_half_edge[{6}] = d.vertex_half_edge[{0}]; }),
              HasError("vertex 6 breaks"));
}

TEST(Vectors, ConvertToAndFromGlmAndEigen) {
  const Vec3 v = {1, 2, 3};
  EXPECT_EQ(v.as<glm::vec3>(), glm::vec3(1, 2, 3));
  EXPECT_EQ(Vec3::from(glm::dvec3(1, 2, 3)), v);
  EXPECT_EQ(v.as<Eigen::Vector3d>().z(), 3);
  EXPECT_EQ(Vec3::from(Eigen::Vector3f(1, 2, 3)), v);
}

TEST(Parallel, ConsumesBlocksInOrderAndPassesOnExceptions) {
  const Context context;
  std::vector<std::size_t> lanes(lane_count(context));
  std::vector<std::size_t> order;
  parallel_in_order(
      context, 45,
      [&](std::size_t begin, std::size_t /*end*/, std::size_t lane) { lanes[lane] = begin; },
      [&](std::size_t lane) { order.push_back(lanes[lane]); }, 10);
  EXPECT_THAT(order, ElementsAre(0, 10, 20, 30, 40));
  const auto fail = [](std::size_t /*begin*/, std::size_t /*end*/) { throw std::range_error(""); };
  EXPECT_THROW(parallel_for(context, 100, fail, 10), std::range_error);
}

TEST(Context, ReportsProgressCancelsAndLogs) {
  std::atomic<bool> stop = false;
  double done = 0;
  std::vector<std::string> lines;
  const Context context{.cancel = &stop,
                        .on_progress = [&](double share) { done = share; },
                        .log = Log::to_callback([&](LogLevel /*level*/, std::string_view line) {
                          lines.emplace_back(line);
                        })};
  EXPECT_OK(context.checkpoint(0.25));
  EXPECT_EQ(done, 0.25);
  stop = true;
  EXPECT_TRUE(absl::IsCancelled(context.checkpoint(0.5)));
  context.log.write(LogLevel::debug, "too quiet");
  context.log.write(LogLevel::warning, "braces {} stay");
  EXPECT_THAT(lines, ElementsAre("braces {} stay"));
}

TEST(Report, AddsCountsAndKeepsEachWarningOnce) {
  Report report{{{"faces", 2}}, {"careful"}};
  report.merge(Report(report));
  EXPECT_EQ(report.count("faces"), 4U);
  EXPECT_EQ(report.count("edges"), 0U);
  EXPECT_THAT(report.warnings, ElementsAre("careful"));
}

}  // namespace
}  // namespace arris
