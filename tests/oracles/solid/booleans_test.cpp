#include <random>

#include "operators/solids.h"
#include "peers/boolean_cases.h"
#include "peers/cgal_solid.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

using peers::triangles_of;
using peers::unit_model;

/// Checks by CGAL that a mesh is closed and has just so many crossings, and returns its volume.
double checked_volume(const Mesh& mesh, std::size_t crossings = 0) {
  const peers::SolidFacts facts = peers::solid_facts_by_cgal(triangles_of(mesh));
  EXPECT_TRUE(facts.is_closed);
  EXPECT_EQ(facts.crossings, crossings);
  return facts.volume;
}

Mesh unit_cube() { return block({-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}); }

// These volumes are from Manifold and Blender or, where faces cross, from summing winding along
// rays.
TEST(BooleanOracle, GivesTheKnownVolumesOfRealModels) {
  SKIP_WITHOUT_MESHES();
  SKIP_UNLESS(std::filesystem::exists(CGAL_DATA), "CGAL's data.tar.gz (Debian's libcgal-demo)");
  const auto rest = [](const Mesh& a, const Mesh& b, std::size_t crossings = 0) {
    return checked_volume(combined(subtract, a, {b}), crossings);
  };
  const auto less_copy = [&](const Mesh& a) {
    return rest(a, peers::bare_floats(a, Transform::translate({0.125, 0, 0})));
  };
  EXPECT_NEAR(rest(peers::sphere_at({}, 1, 6), peers::sphere_at({0.5, 0.3, 0.2}, 1, 6)), 1.875108,
              1e-6);
  EXPECT_NEAR(rest(unit_model(peers::cgal_mesh("armadillo.off")),
                   unit_model(peers::cgal_mesh("bunny00.off"))),
              0.01201641, 1e-8);
  EXPECT_NEAR(less_copy(unit_model(peers::cgal_mesh("fandisk.off"))), 0.01765598, 1e-8);
  EXPECT_NEAR(less_copy(unit_model(meshes_dir() / "featuretype.STL")), 0.01511420, 1e-8);
  const Mesh bite = peers::sphere_at({0.1, 0.05, 0.1}, 0.2, 4);
  EXPECT_NEAR(rest(unit_model(meshes_dir() / "boat.glb"), bite), 0.0009655, 1e-7);
  // One double-sided triangle lies outside its solid, and so stays.
  EXPECT_NEAR(rest(unit_model(meshes_dir() / "cycloidal.ply"), bite, 1), 0.05852, 1e-5);
}

TEST(BooleanOracle, UnitesAChainOfCubesThatEachTurnOneDegreeMore) {
  Mesh chain = unit_cube();
  for (int k = 1; k < 20; ++k) {
    const auto about = [&](Vec3 axis) { return Transform::rotate(axis, degrees(k)); };
    chain = combined(unite, chain,
                     {placed(unit_cube(), about({0, 0, 1}) * about({0, 1, 0}) * about({1, 0, 0}))});
  }
  EXPECT_NEAR(checked_volume(chain), 1.297165, 1e-6);
}

/// A block on a lattice, where many touch or share a plane; or else a hair off it, or well turned.
Transform random_place(std::mt19937& random) {
  const auto whole = [&](int range) {
    return Vec3::from(std::array{random() % range, random() % range, random() % range});
  };
  const Vec3 size = (whole(3) + Vec3{1, 1, 1}) / 2;
  const Transform on_lattice =
      Transform::translate((whole(7) - Vec3{3, 3, 3}) / 4) * Transform::scale(size);
  const Vec3 way = normalized(whole(2001) - Vec3{1000, 1000, 1000});
  const double hair = std::pow(10, -static_cast<double>(random() % 17));
  const std::array nudges = {Transform{}, Transform::translate(hair * way),
                             Transform::rotate(way, degrees(hair)),
                             Transform::rotate(way, degrees(static_cast<double>(random() % 90)))};
  return nudges[random() % 4] * on_lattice;
}

class BooleanChain : public ::testing::TestWithParam<int> {};

TEST_P(BooleanChain, IsASolidOfTheRightVolumeAfterEachOfFiftySteps) {
  std::mt19937 random(GetParam());
  // In a turned frame, no two faces are quite coplanar.
  const Transform frame = Transform::rotate({1, 2, 3}, degrees(GetParam() % 2 * 33));
  Mesh result = placed(unit_cube(), frame);
  std::vector<peers::Polygons> operands = {triangles_of(result)};
  std::vector<peers::Polygons> results;
  std::vector<std::int32_t> kinds;
  std::vector<double> volumes;
  for (int step = 0; step < 50; ++step) {
    SCOPED_TRACE(step);
    kinds.push_back(step % 10 == 9 ? 2 : (random() % 5 < 3 ? 0 : 1));
    const Transform place =
        random_place(random) * Transform::scale((kinds.back() == 2 ? 2 : 1) * Vec3{1, 1, 1});
    const Mesh other = placed(unit_cube(), frame * place);
    result = combined(std::array<BooleanCall, 3>{unite, subtract, intersect}[kinds.back()], result,
                      {other});
    volumes.push_back(checked_volume(result));
    operands.push_back(triangles_of(other));
    results.push_back(triangles_of(result));
  }
  const ScratchDir folder;
  peers::save(kinds, folder / "kinds");
  for (const auto& [job, solids] :
       {std::pair{"chain", &operands}, std::pair{"measure", &results}}) {
    peers::save_solids(*solids, folder.path());
    peers::run_python_peer(job, folder.path());
    EXPECT_THAT(peers::load<double>(folder / "volumes"),
                ::testing::Pointwise(::testing::DoubleNear(1e-8), volumes))
        << job;
  }
}
INSTANTIATE_TEST_SUITE_P(Seeded, BooleanChain, ::testing::Range(0, 4));

}  // namespace
}  // namespace arris::testing
