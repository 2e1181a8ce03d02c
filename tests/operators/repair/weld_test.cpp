#include <arris/edit.h>
#include <arris/operators/normals.h>
#include <arris/operators/weld.h>

#include <random>

#include "support/inspect.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

/// The rule as it is stated, in quadratic time.
std::vector<std::size_t> weld_by_definition(const std::vector<Vec3>& positions, double distance,
                                            std::span<const Vec3f> offsets) {
  std::vector<std::size_t> into;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::size_t first = 0;
    while (first < i && (into[first] != first || offsets[first] != offsets[i] ||
                         squared_length(positions[i] - positions[first]) > distance * distance)) {
      ++first;
    }
    into.push_back(first);
  }
  return into;
}

TEST(Weld, JoinsPointsAcrossAnyGridsCellBorders) {
  Mesh mesh = read_case("weld_cell_border.obj");
  EXPECT_EQ(weld(mesh, {.distance = 0.001})->count("points_merged"), 16U);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.edge_count(), 12U);
  EXPECT_EQ(mesh.face_count(), 6U);
  EXPECT_NEAR(area(mesh), 6, 1e-4);
}

TEST(Weld, JoinsLonePairsUpToTheDistanceWhereverTheyLie) {
  constexpr std::size_t kPairs = 400;
  for (const double apart : {1.0, 1 + 1e-10}) {
    Mesh mesh;
    for (std::size_t pair = 0; pair < kPairs; ++pair) {
      const Vec3 first = static_cast<double>(pair) * Vec3{0.5, 1024, 0};
      add_point(mesh, first);
      add_point(mesh, first + Vec3{apart, 0, 0});
    }
    EXPECT_EQ(weld(mesh, {.distance = 1.0})->count("points_merged"), apart == 1 ? kPairs : 0);
  }
}

TEST(Weld, GivesAPointBetweenTwoKeptOnesToTheFirstWhereverTheyLie) {
  constexpr std::size_t kTriples = 1600;
  Mesh mesh;
  std::vector<std::pair<Point, Point>> first_and_between;
  for (std::size_t triple = 0; triple < kTriples; ++triple) {
    const Vec3 start = static_cast<double>(triple) * Vec3{0.125, 1024, 0};
    const Point first = add_point(mesh, start);
    add_point(mesh, start + Vec3{2, 0, 0});
    first_and_between.emplace_back(first, add_point(mesh, start + Vec3{1, 0, 0}));
  }
  const WeldReport report = *weld(mesh, {.distance = 1.0});
  EXPECT_EQ(mesh.point_count(), 2 * kTriples);
  for (const auto& [first, between] : first_and_between) {
    ASSERT_EQ(report.remap(between), report.remap(first));
  }
}

TEST(Weld, DoesNotCollapseAFinelySampledStrip) {
  Mesh mesh = read_case("weld_chain.obj");
  EXPECT_EQ(weld(mesh, {.distance = 0.01})->count("faces_dropped"), 5U);
  EXPECT_EQ(mesh.point_count(), 12U);
  EXPECT_EQ(mesh.face_count(), 5U);
  EXPECT_EQ(topology(mesh).open_edges, 12U);
  EXPECT_NEAR(area(mesh), 0.06, 1e-7);
}

TEST(Weld, KeepsDigitsFarFromTheOrigin) {
  Mesh mesh = read_case("far_from_origin.obj");
  ASSERT_OK(weld(mesh, {.distance = 0.001}));
  ASSERT_OK(normals(mesh));
  const ScratchDir folder;
  ASSERT_OK(write_mesh(mesh, folder / "far.obj"));
  const Mesh again = *read_mesh(folder / "far.obj");
  EXPECT_THAT(again, IsClosed());
  EXPECT_TRUE(std::ranges::equal(again.raw_positions(), mesh.raw_positions()));
  EXPECT_EQ(again.point_count(), 8U);
  EXPECT_NEAR(area(again), 0.0234375, 1e-8);
}

TEST(Weld, FollowsItsRuleOnRandomClusters) {
  std::mt19937 random(7);
  const auto whole = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  for (const double distance : {0.0, 1.0, 2.0, 3.0, 1e4, 1e300}) {
    for (const unsigned kinds : {1U, 3U}) {
      // Whole numbers put many pairs at just the distance, and many clusters on a cell's wall.
      std::vector<Vec3> positions(400);
      for (Vec3& position : positions) {
        position = 48 * Vec3{whole(7) - 3, whole(5)} + Vec3{whole(5) - 2, whole(2), whole(2)};
      }
      Mesh mesh = *from_buffers({.positions = positions, .points_only = true});
      const auto offsets = mesh.raw_values(
          mesh.add_attribute(AttributeKey<Point, Vec3f>{"morph0.position", {{}, Meaning::offset}}));
      std::ranges::generate(offsets, [&] { return Vec3{whole(kinds)}.as<Vec3f>(); });
      const std::vector<std::size_t> expected = weld_by_definition(positions, distance, offsets);
      const std::vector<Point> points = snapshot(mesh.points());
      const WeldReport report = *weld(mesh, {.distance = distance});
      for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_EQ(report.remap(points[i]), report.remap(points[expected[i]]));
        ASSERT_EQ(mesh.position(report.remap(points[i])), positions[expected[i]]);
      }
      EXPECT_EQ(report.count("points_kept_apart") > 0, kinds > 1);
      EXPECT_EQ(weld(mesh, {.distance = distance})->count("points_merged"), 0U);
    }
  }
}

TEST(Weld, FollowsItsRuleOnScatteredChains) {
  std::mt19937 random(11);
  const auto within = [&](double reach) {
    std::uniform_real_distribution<double> part(-reach, reach);
    return Vec3{part(random), part(random), part(random)};
  };
  // Short chains far apart, so that some cross each kind of cell wall, edge and corner.
  std::vector<Vec3> positions;
  for (int chain = 0; chain < 500; ++chain) {
    Vec3 position = within(1e4);
    position.x = 48 + (96 * std::round(position.x / 96));
    for (int link = 0; link <= chain % 5; ++link) {
      positions.push_back(position += within(0.9));
    }
  }
  std::ranges::shuffle(positions, random);
  const auto expected = weld_by_definition(positions, 1, std::vector<Vec3f>(positions.size()));
  Mesh mesh = *from_buffers({.positions = positions, .points_only = true});
  const std::vector<Point> points = snapshot(mesh.points());
  const WeldReport report = *weld(mesh, {.distance = 1.0});
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_EQ(mesh.position(report.remap(points[i])), positions[expected[i]]);
  }
}

TEST(Weld, PartsPointsByTheirSkinButNotByItsOrder) {
  const std::vector<Vec3> positions = {{0, 0, 0}, {-0.0, 0, 0}, {0, 0, 0}};
  Mesh mesh = *from_buffers({.positions = positions, .points_only = true});
  std::ranges::copy(std::array<Joints, 3>{{{1, 2, 0, 0}, {2, 1, 9, 9}, {2, 1, 0, 0}}},
                    mesh.raw_values(mesh.add_attribute(attributes::kJoints)).begin());
  std::ranges::copy(std::array<Vec4f, 3>{{{0.75F, 0.25F}, {0.25F, 0.75F}, {0.75F, 0.25F}}},
                    mesh.raw_values(mesh.add_attribute(attributes::kWeights)).begin());
  EXPECT_EQ(weld(mesh)->count("points_kept_apart"), 1U);
  EXPECT_EQ(mesh.point_count(), 2U);
  EXPECT_THAT(weld(mesh, {.distance = -1}), HasError("0 or more"));
}

TEST(WeldBuffers, GivesWhatBuildingAndWeldingGive) {
  const Buffers buffers = to_buffers(loose_cube());
  for (const double distance : {0.0, 0.1}) {
    Mesh expected = *from_buffers(buffers.view());
    ASSERT_OK(weld(expected, {.distance = distance}));
    EXPECT_THAT(*weld_buffers(buffers.view(), {.distance = distance}), IsIdenticalTo(expected));
    EXPECT_EQ(to_buffers(expected).positions.size(), 24U);
    EXPECT_THAT(expected, IsClosed());
  }
}

TEST(Weld, APercentageIgnoresAStrayPointAndALargeLossWarns) {
  Workshop shop;
  EXPECT_EQ(shop.run(fault_file("stray_origin.obj"), "obj", {"weld"}).mesh.face_count(), 1280U);
  Asset far{.meshes = {{"ball", ball(2)}}};
  add_point(far.meshes[0].mesh, {1e6, 0, 0});
  EXPECT_EQ(shop.run(far, "obj", {"weld:distance=1%"}).mesh.face_count(),
            far.meshes[0].mesh.face_count());
  EXPECT_THAT(shop.run(far, "obj", {"weld:distance=20%"}).warnings,
              ::testing::StartsWith("mesh 'ball': "));
}

TEST(Weld, ValuesThatDifferByRoundingMakeNoSeam) {
  Workshop shop;
  const JobResult coarse = shop.run(fault_file("weld_normals_differ_by_rounding.gltf"), "glb",
                                    {"weld", "simplify:ratio=0.25"});
  const Mesh written = read_mesh(coarse.file).value();
  Mesh joined = written;
  ASSERT_OK(weld(joined));
  EXPECT_EQ(written.face_count(), 128U);
  EXPECT_EQ(written.point_count(), joined.point_count());
  const auto vertices_with = [&](const std::string& u) {
    return shop
        .run(shop.write("a.obj",
                        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0\nvt " + u +
                            " 0\nf 1/1 2/1 3/1\nf 4/2 5/2 6/2\n"),
             "glb", {"weld"})
        .mesh.point_count();
  };
  EXPECT_EQ(vertices_with("0.5000001"), 4U);
  EXPECT_EQ(vertices_with("0.501"), 6U);
}

}  // namespace
}  // namespace arris::testing
