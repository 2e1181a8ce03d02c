#include <arris/bulk_edit.h>
#include <arris/operators/normals.h>
#include <arris/raw_edit.h>

#include <array>
#include <atomic>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "support/inspect.h"

namespace arris::testing {
namespace {

constexpr std::size_t kNoLimit = kMaxElements;

constexpr AttributeKey<Vertex, double> kWarmth{"warmth"};

constexpr AttributeKey<HalfEdge, std::int32_t> kLane{"lane"};

constexpr AttributeKey<Corner, std::int32_t> kOwner{"owner"};

/// A lumpy ball with a hole, free slots, and values on every kind of element.
Mesh decorated_ball(std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> share(0, 1);
  Mesh mesh = ball(1 + static_cast<int>(seed % 2));
  for (Vec3& position : mesh.raw_positions()) {
    position += 0.2 * Vec3{share(random), share(random), share(random)};
  }
  for (const Face face : snapshot(mesh.faces(*mesh.vertices().begin()))) {
    remove_face(mesh, face);
  }
  EXPECT_OK(normals(mesh));
  const auto fill = [&](const auto& key, auto&& elements, const auto& value_at) {
    const auto values = mesh.raw_values(mesh.add_attribute(key));
    for (const auto element : elements) {
      values[element] = value_at(element);
    }
  };
  const RawMesh raw = mesh.raw();
  const auto number = [](auto index) { return static_cast<std::int32_t>(index.value); };
  fill(kWarmth, raw.vertices(), [&](VertexIndex) { return share(random); });
  fill(attributes::kSharp, raw.edges(), [&](EdgeIndex) { return share(random) < 0.5; });
  fill(kLane, raw.half_edges(), [&](HalfEdgeIndex h) { return 1 + number(h); });
  fill(attributes::kMaterial, raw.faces(), number);
  fill(attributes::kUv, raw.corners(),
       [&](CornerIndex) { return Vec2f{share(random), share(random)}; });
  fill(kOwner, raw.corners(), [&](CornerIndex c) { return number(raw.point(c)); });
  return mesh;
}

/// Each half-edge, by where it starts and ends.
std::map<std::array<long, 6>, HalfEdge> by_place(const Mesh& mesh) {
  std::map<std::array<long, 6>, HalfEdge> found;
  for (const HalfEdge h : mesh.half_edges()) {
    const Vec3 a = 1e5 * mesh.position(mesh.origin(h));
    const Vec3 b = 1e5 * mesh.position(mesh.target(h));
    found[{std::lround(a.x), std::lround(a.y), std::lround(a.z), std::lround(b.x), std::lround(b.y),
           std::lround(b.z)}] = h;
  }
  return found;
}

void expect_same_values(const Mesh& a, HalfEdge in_a, const Mesh& b, HalfEdge in_b) {
  EXPECT_THAT(
      value_of(a, attributes::kDisplacementNormal, a.point(a.origin(in_a))),
      IsWithin(1e-6, value_of(b, attributes::kDisplacementNormal, b.point(b.origin(in_b)))));
  EXPECT_NEAR(value_of(a, kWarmth, a.origin(in_a)), value_of(b, kWarmth, b.origin(in_b)), 1e-12);
  EXPECT_EQ(value_of(a, attributes::kSharp, a.edge(in_a)),
            value_of(b, attributes::kSharp, b.edge(in_b)));
  EXPECT_EQ(value_of(a, kLane, in_a), value_of(b, kLane, in_b));
  EXPECT_EQ(a.raw_values(attributes::kUv)[in_a.index()],
            b.raw_values(attributes::kUv)[in_b.index()]);
  EXPECT_THAT(a.raw_values(attributes::kNormal)[in_a.index()],
              IsWithin(1e-6, b.raw_values(attributes::kNormal)[in_b.index()]));
  ASSERT_EQ(a.is_border(in_a), b.is_border(in_b));
  if (!a.is_border(in_a)) {
    EXPECT_EQ(value_of(a, attributes::kMaterial, a.face(in_a)),
              value_of(b, attributes::kMaterial, b.face(in_b)));
  }
}

/// The definition: single edits, each of the longest edge of all.
void halve_one_by_one(Mesh& mesh, double max_edge) {
  const auto span = [&](Edge e) { return edge_length(mesh, e); };
  std::multimap<double, Edge> queue;
  std::ranges::for_each(mesh.edges(), [&](Edge e) { queue.emplace(-span(e), e); });
  while (-queue.begin()->first > max_edge) {
    if (const Edge longest = queue.extract(queue.begin()).mapped(); mesh.contains(longest)) {
      for (const HalfEdge h : mesh.outgoing(split_edge(mesh, longest))) {
        queue.emplace(-span(mesh.edge(h)), mesh.edge(h));
      }
    }
  }
}

TEST(BisectLongEdges, GivesTheTrianglesAndValuesThatSingleEditsGive) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const double max_edge = 0.12 * (1 + seed);
    Mesh at_once = decorated_ball(seed);
    Mesh singly = at_once;
    ASSERT_TRUE(try_bisect_long_edges(at_once, max_edge, kNoLimit));
    halve_one_by_one(singly, max_edge);
    ASSERT_THAT(at_once, IsValid());
    ASSERT_EQ(at_once.edge_count(), singly.edge_count());
    const auto expected = by_place(singly);
    for (const auto& [place, h] : by_place(at_once)) {
      ASSERT_TRUE(expected.contains(place));
      expect_same_values(at_once, h, singly, expected.at(place));
    }
  }
}

/// Triangles at random among a few points, so that many share an edge or all three.
Mesh tangle(std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> share(0, 1);
  std::vector<Vec3> positions(5 + (seed % 4));
  std::ranges::generate(positions,
                        [&] { return Vec3{share(random), share(random), share(random)}; });
  std::vector<std::vector<std::uint32_t>> faces(2 + seed);
  std::vector<std::uint32_t> points(positions.size());
  std::iota(points.begin(), points.end(), 0);
  for (std::vector<std::uint32_t>& face : faces) {
    std::ranges::shuffle(points, random);
    face.assign(points.begin(), points.begin() + 3);
  }
  return mesh_of(positions, faces);
}

TEST(BisectLongEdges, SharesPointsAmongMatesAndAmongFacesOnTheSamePointsOnAnyThreads) {
  for (std::uint32_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Mesh at_once = tangle(seed);
    Mesh singly = at_once;
    Mesh shared = at_once;
    const double max_edge = seed % 8 == 7 ? 0.03 : 0.15;
    ASSERT_TRUE(try_bisect_long_edges(at_once, max_edge, kNoLimit, {.threads = 1}));
    ASSERT_TRUE(try_bisect_long_edges(shared, max_edge, kNoLimit, {.threads = 4}));
    halve_one_by_one(singly, max_edge);
    ASSERT_THAT(at_once, IsValid());
    EXPECT_THAT(shared, IsIdenticalTo(at_once));
    EXPECT_EQ(at_once.point_count(), singly.point_count());
    EXPECT_EQ(at_once.vertex_count(), singly.vertex_count());
    EXPECT_EQ(topology(at_once).edges, topology(singly).edges);
    EXPECT_NEAR(area(at_once), area(singly), 1e-9);
  }
}

TEST(RawBisect, HalvesAnyChosenEdgesWithTheirMates) {
  for (std::uint32_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Mesh mesh = tangle(seed);
    const Mesh before = mesh;
    std::size_t points = mesh.point_count();
    int rounds = 0;
    const auto choose = [&](std::span<const FaceIndex> changed) {
      EXPECT_EQ(mesh.point_count(), points);
      std::vector<EdgeIndex> edges;
      std::set<std::pair<PointIndex, PointIndex>> ends;
      for (std::size_t n = 0; n < changed.size() && rounds < 4; n += 2) {
        const HalfEdgeIndex h = mesh.raw().half_edge(changed[n]);
        edges.push_back(edge_of(h));
        ends.emplace(std::minmax({mesh.raw().point(h), mesh.raw().point(twin(h))}));
      }
      points += ends.size();
      ++rounds;
      return edges;
    };
    ASSERT_OK(raw_bisect(mesh, std::numeric_limits<double>::infinity(), kNoLimit, choose));
    ASSERT_THAT(mesh, IsValid());
    EXPECT_EQ(rounds, 5);
    EXPECT_NEAR(area(mesh), area(before), 1e-9);
    EXPECT_NEAR(topology(mesh).open_length, topology(before).open_length, 1e-9);
  }
}

TEST(BisectLongEdges, OpensNoSeamInValuesThatDoNotMix) {
  Mesh mesh = decorated_ball(0);
  ASSERT_TRUE(try_bisect_long_edges(mesh, 0.15, kNoLimit));
  for (const Corner c : mesh.corners()) {
    ASSERT_EQ(value_of(mesh, kOwner, c),
              value_of(mesh, kOwner, *mesh.corners(mesh.point(c)).begin()));
  }
}

TEST(BisectLongEdges, GivesTheSameMeshOnAnyThreads) {
  Mesh alone = decorated_ball(1);
  Mesh shared = alone;
  ASSERT_TRUE(try_bisect_long_edges(alone, 0.04, kNoLimit, {.threads = 1}));
  ASSERT_TRUE(try_bisect_long_edges(shared, 0.04, kNoLimit, {.threads = 4}));
  EXPECT_THAT(shared, IsIdenticalTo(alone));
}

TEST(BisectLongEdges, MakesOnlySplitEdgesStale) {
  Mesh square = triangle_grid(1);
  const std::vector<Edge> edges = snapshot(square.edges());
  const std::vector<Face> faces = snapshot(square.faces());
  ASSERT_TRUE(try_bisect_long_edges(square, 1, kNoLimit));
  EXPECT_EQ(square.face_count(), 4U);
  EXPECT_EQ(std::ranges::count_if(edges, [&](Edge e) { return square.contains(e); }), 4);
  EXPECT_TRUE(square.contains(faces[0]) && square.contains(faces[1]));
}

TEST(BisectLongEdges, LeavesAloneWhatItCannotFinish) {
  const auto expect_declined = [](const Mesh& original, double max_edge, std::size_t max_faces,
                                  const Context& context = {}) {
    Mesh mesh = original;
    EXPECT_FALSE(try_bisect_long_edges(mesh, max_edge, max_faces, context));
    EXPECT_THAT(mesh, IsIdenticalTo(original));
  };
  const Mesh square = triangle_grid(1);
  const std::atomic<bool> cancelled = true;
  expect_declined(bare_cube(), 1, kNoLimit);
  expect_declined(square, 1, 3);
  expect_declined(square, 1e-100, 1000);
  expect_declined(square, 0, kNoLimit);
  expect_declined(square, 0.1, kNoLimit, {.cancel = &cancelled});
}

}  // namespace
}  // namespace arris::testing
