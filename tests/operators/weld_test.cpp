// weld, and the main job that starts with it.

#include <arris/edit.h>
#include <arris/operators/displace.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>

#include <map>
#include <random>

#include "inspect.h"

namespace arris {
namespace {

using testing::HasError;
using testing::IsClosed;
using testing::IsIdenticalTo;
using testing::IsValid;
using testing::read_case;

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
  const testing::ScratchDir folder;
  ASSERT_OK(write_mesh(mesh, folder / "far.obj"));
  const Mesh again = *read_mesh(folder / "far.obj");
  EXPECT_THAT(again, IsClosed());
  EXPECT_TRUE(std::ranges::equal(again.raw_positions(), mesh.raw_positions()));
  EXPECT_EQ(again.point_count(), 8U);
  EXPECT_NEAR(area(again), 0.0234375, 1e-8);
}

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
  const Buffers buffers = to_buffers(testing::loose_cube());
  for (const double distance : {0.0, 0.1}) {
    Mesh expected = *from_buffers(buffers.view());
    ASSERT_OK(weld(expected, {.distance = distance}));
    EXPECT_THAT(*weld_buffers(buffers.view(), {.distance = distance}), IsIdenticalTo(expected));
    EXPECT_EQ(to_buffers(expected).positions.size(), 24U);
    EXPECT_THAT(expected, IsClosed());
  }
}

absl::Status refine(Mesh& mesh, const Context& context = {}) {
  ARRIS_TRY(mark_sharp(mesh, {}, context));
  ARRIS_TRY(normals(mesh, {}, context));
  return subdivide(mesh, {.max_edge = percent(1)}, context).status();
}

absl::Status roughen(Mesh& mesh, const Context& context = {}) {
  ARRIS_TRY(displace(mesh, Fbm{}, {.amount = percent(1)}, context));
  ARRIS_TRY(split_fans(mesh, {}, context));
  ARRIS_TRY(split_seams(mesh, {}, context));
  return tangents(mesh, {}, context).status();
}

TEST(MainJob, GivesTheSameBytesOnOneTwoAndEightThreads) {
  const tbb::global_control allow_more_than_cores(tbb::global_control::max_allowed_parallelism, 8);
  std::optional<Mesh> first;
  for (const int threads : {1, 2, 8, 8}) {
    Mesh mesh = testing::loose_cube();
    const Context context{.threads = threads};
    ASSERT_OK(weld(mesh, {}, context));
    ASSERT_OK(refine(mesh, context));
    ASSERT_OK(roughen(mesh, context));
    ASSERT_OK(normals(mesh, {}, context));
    ASSERT_OK(weld(mesh, {.distance = 1e-3}, context));
    ASSERT_GT(mesh.point_count(), 40000U);
    EXPECT_THAT(mesh, IsIdenticalTo(first ? *first : first.emplace(mesh))) << threads;
  }
}

TEST(MainJob, GivesTheSameBytesAtEveryVectorWidth) {
  Mesh start = testing::seamed_cube();
  ASSERT_OK(subdivide(start, {.max_edge = 0.1}));
  std::optional<Mesh> first;
  for (auto left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left & -left);
    Mesh mesh = start;
    ASSERT_OK(roughen(mesh));
    EXPECT_THAT(mesh, IsIdenticalTo(first ? *first : first.emplace(mesh)))
        << hwy::TargetName(left & -left);
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Per material, the integrals of 1, of the UVs and of the colours over the surface.
std::map<int, std::array<double, 4>> integrals(const Mesh& mesh) {
  const Buffers buffers = to_buffers(mesh);
  const auto materials = mesh.raw_values(attributes::kMaterial);
  std::map<int, std::array<double, 4>> sums;
  for (std::size_t i = 0; i < buffers.indices.size(); ++i) {
    const auto place = [&](std::size_t k) {
      return mesh.raw().position(buffers.source_points[buffers.indices[(i / 3 * 3) + k]]);
    };
    const double share = length(cross(place(1) - place(0), place(2) - place(0))) / 6;
    const std::uint32_t vertex = buffers.indices[i];
    auto& sum = sums[materials.empty() ? 0 : materials[buffers.source_faces[i / 3]]];
    sum[0] += share;
    sum[1] += buffers.uvs.empty() ? 0 : share * buffers.uvs[vertex].x;
    sum[2] += buffers.uvs.empty() ? 0 : share * buffers.uvs[vertex].y;
    sum[3] += buffers.colors.empty() ? 0 : share * buffers.colors[vertex].y;
  }
  return sums;
}

class RealAsset : public ::testing::TestWithParam<const char*> {};

TEST_P(RealAsset, GoesThroughTheMainJobWholeAndUncracked) {
  SKIP_WITHOUT_MESHES();
  Mesh mesh = *read_mesh(testing::meshes_dir() / GetParam());
  const Mesh input = mesh;
  const Remap remap = weld(mesh)->remap;
  const auto expected = integrals(mesh);
  const Topology welded = topology(mesh);
  ASSERT_OK(refine(mesh));
  for (const auto& [material, sums] : integrals(mesh)) {
    EXPECT_THAT(sums,
                ::testing::Pointwise(::testing::DoubleNear(1e-5 * sums[0]), expected.at(material)));
  }
  const Topology refined = topology(mesh);
  EXPECT_NEAR(refined.open_length, welded.open_length, 1e-9 * welded.open_length);

  ASSERT_OK(roughen(mesh));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(topology(mesh).open_edges, refined.open_edges);
  const auto shading = mesh.raw_values(attributes::kNormal);
  EXPECT_TRUE(std::ranges::all_of(mesh.raw().corners(), [&](CornerIndex c) {
    return std::abs(length(shading[c]) - 1) < 1e-5;
  }));
  std::map<std::tuple<double, double, double>, Vec3> moved;
  for (const Point p : input.points()) {
    const auto [x, y, z] = input.position(p);
    ASSERT_EQ(moved.try_emplace({x, y, z}, mesh.position(remap(p))).first->second,
              mesh.position(remap(p)));
  }
}

INSTANTIATE_TEST_SUITE_P(MainJob, RealAsset,
                         ::testing::Values("keg_decorated.obj", "box.obj", "spot_control_mesh.obj",
                                           "wallhole.obj", "demosthenes-low-res.obj",
                                           "featuretype.STL", "angle_block.STL", "multibody.stl",
                                           "cycloidal.ply", "mpi.off", "b9_mesh.off"));

}  // namespace
}  // namespace arris
