#include <arris/operators/displace.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <hwy/targets.h>

#ifdef ARRIS_TEST_WITH_TBB
#include <tbb/global_control.h>
#endif

#include <map>

#include "support/inspect.h"

namespace arris::testing {
namespace {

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

TEST(MainJob, GivesTheSameBytesOnOneTwoAndEightThreads) {
#ifdef ARRIS_TEST_WITH_TBB
  const tbb::global_control allow_more_than_cores(tbb::global_control::max_allowed_parallelism, 8);
#endif
  std::optional<Mesh> first;
  for (const int threads : {1, 2, 8, 8}) {
    Mesh mesh = loose_cube();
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
  Mesh start = seamed_cube();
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

TEST_P(RealAsset, GoesThroughTheMainJobWholeAndUncracked) {
  SKIP_WITHOUT_MESHES();
  Mesh mesh = *read_mesh(meshes_dir() / GetParam());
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
}  // namespace arris::testing
