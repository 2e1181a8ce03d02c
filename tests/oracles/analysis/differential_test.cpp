#include <arris/analysis/curvatures.h>
#include <arris/analysis/geodesics.h>
#include <arris/analysis/laplacian.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <random>

#include "operators/jobs_on_meshes.h"
#include "peers/outside_program.h"
#include "peers/polygons_of.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

using Column = std::vector<double>;

class OnRealMesh : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_MESHES();
    load({"weld:distance=0", "triangulate"});
  }

  void load(std::initializer_list<std::string_view> steps) {
    mesh = after(read_mesh(meshes_dir() / GetParam()).value(), steps);
    compact(mesh);
    const peers::Polygons polygons = peers::polygons_of(mesh);
    peers::save(polygons.positions, folder / "positions");
    peers::save(polygons.indices, folder / "indices");
  }

  [[nodiscard]] Column peers_column(const char* name) const {
    return peers::load<double>(folder / name);
  }

  void expect_agreement(const Column& ours, const char* name) const {
    const Column theirs = peers_column(name);
    ASSERT_EQ(ours.size(), theirs.size());
    for (std::size_t n = 0; n < ours.size(); ++n) {
      ASSERT_NEAR(ours[n], theirs[n], 1e-5 * (1 + std::abs(theirs[n]))) << name << " " << n;
    }
  }

  ScratchDir folder;
  Mesh mesh;
};

TEST_P(OnRealMesh, MatricesAndCurvaturesAreLibigls) {
  std::mt19937 random(1);
  Column probe(mesh.point_count());
  std::ranges::generate(probe, [&] { return std::normal_distribution<double>()(random); });
  peers::save(probe, folder / "probe");
  peers::run_python_peer("differential", folder.path());

  const Laplacian plain = laplacian(mesh, {.intrinsic = false});
  expect_agreement(plain.cotangents * probe, "cotangents");
  expect_agreement(plain.masses * probe, "masses");
  expect_agreement(laplacian(mesh).cotangents * probe, "intrinsic");

  // On a border, libigl's numbers are those of the border's own bend.
  Column gaussian = peers_column("gaussian");
  Column mean = peers_column("mean");
  const auto ours = curvatures(mesh);
  for (const Vertex vertex : mesh.vertices()) {
    if (const PointIndex p = mesh.point(vertex).index(); !mesh.is_border(vertex)) {
      gaussian[p.value] = ours[p].gaussian;
      mean[p.value] = std::abs(ours[p].mean);
    }
  }
  expect_agreement(gaussian, "gaussian");
  expect_agreement(mean, "mean");
}

TEST_P(OnRealMesh, DistancesAreAsNearToTheExactOnesAsPotpourri3ds) {
  peers::run_python_peer("heat", folder.path());
  peers::run_python_peer("exact", folder.path());
  const Column theirs = peers_column("heat");
  const Column exact = peers_column("exact");
  const auto ours = HeatGeodesics::create(mesh).value().from(PointIndex{0});
  double our_error = 0;
  double their_error = 0;
  double apart = 0;
  double total = 0;
  for (const PointIndex p : mesh.raw().points()) {
    if (std::isfinite(ours[p])) {
      our_error += std::abs(ours[p] - exact[p.value]);
      their_error += std::abs(theirs[p.value] - exact[p.value]);
      apart += std::abs(ours[p] - theirs[p.value]);
      total += exact[p.value];
    }
  }
  std::cout << "off by " << our_error / total << "; potpourri3d by " << their_error / total
            << "; apart " << apart / total << '\n';
  EXPECT_LT(apart, 0.04 * total);
  EXPECT_LT(our_error, 1.15 * their_error);
}

INSTANTIATE_TEST_SUITE_P(Each, OnRealMesh,
                         ::testing::Values("demosthenes-low-res.obj", "b9_mesh.off",
                                           "spot_control_mesh.obj", "featuretype.STL"));

}  // namespace
}  // namespace arris::testing
