#include <arris/measure.h>
#include <arris/operators/slice.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surface_checks.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(Slice, HalvesATorusWithARingForACap) {
  const Mesh torus = after(Mesh{}, {"torus:segments=48:sides=18"});
  Mesh half = torus;
  EXPECT_EQ(made(slice(half)).count("caps"), 1U);
  EXPECT_THAT(half, IsClosed());
  EXPECT_NEAR(volume(half), volume(torus) / 2, 1e-12);
  EXPECT_EQ(topology(half).euler_characteristic(), 0);
  double cap = 0;
  for (const Face face : half.faces()) {
    cap += face_normal(half, face).y > 0.999 ? face_area(half, face) : 0;
  }
  EXPECT_NEAR(cap, 24 * std::sin(pi / 24) * ((1.25 * 1.25) - (0.75 * 0.75)), 1e-9);
  EXPECT_TRUE(has_sound_frames(half));
}

TEST(Slice, KeepsEitherSideOrBothAtAnySlant) {
  const Mesh torus = after(Mesh{}, {"torus"});
  for (const Vec3 normal : {Vec3{1, 0, 0}, Vec3{0.1, 1, 0.2}, Vec3{3, 2, 1}}) {
    std::vector<double> volumes;
    for (const SliceKeep keep : {SliceKeep::below, SliceKeep::above, SliceKeep::both}) {
      Mesh mesh = torus;
      ASSERT_OK(slice(mesh, {.normal = normal, .offset = 0.1, .keep = keep}));
      EXPECT_THAT(mesh, IsClosed());
      volumes.push_back(volume(mesh));
    }
    EXPECT_GT(volumes[0], volumes[1]);
    EXPECT_NEAR(volumes[0] + volumes[1], volume(torus), 1e-12);
    EXPECT_NEAR(volumes[2], volume(torus), 1e-12);
  }
}

TEST(Slice, TakesAFaceInThePlaneWithTheSideThatItBounds) {
  for (const auto& [step, left] :
       {std::pair{"slice:offset=1", 2.0}, {"slice:offset=1:keep=above", 1.0}}) {
    const Mesh block = after(l_prism(), {step});
    EXPECT_THAT(block, IsClosed());
    EXPECT_NEAR(volume(block), left, 1e-12);
  }
}

TEST(Slice, CapsAcrossUnweldedSeamsAndSaysWhereItCannot) {
  EXPECT_NEAR(volume(after(loose_cube(), {"slice:offset=0.5"})), 6, 1e-12);
  EXPECT_NEAR(area(after(bare_cube(), {"slice:cap=false"})), 12, 1e-12);
  Mesh sheet = two_islands(3);
  EXPECT_THAT(made(slice(sheet, {.offset = 0.5})).warnings, ::testing::SizeIs(1));
  EXPECT_NEAR(area(sheet), 0.5, 1e-12);
  EXPECT_LT(island_uv_error(sheet), 1e-6);
}

TEST(Slice, RefusesWhatIsNoPlane) {
  expect_refusal(slice, {.normal = {}}, "normal");
  expect_refusal(slice, {.offset = kNan}, "offset");
}

TEST(Slice, PartsBothPiecesByAGap) {
  const Mesh parted = after(bare_cube(), {"slice:keep=both:gap=0.5"});
  EXPECT_NEAR(volume(parted), 8, 1e-12);
  EXPECT_EQ(bounds(parted).min, (Vec3{-1, -1, -1}));
  EXPECT_EQ(bounds(parted).max, (Vec3{1, 1.5, 1}));
  expect_refusal(slice, {.gap = 1}, "keep=both");
}

TEST(Slice, MakesNoSliverBesidePointsThatNearlyLieInThePlane) {
  const Mesh half = after(Mesh{}, {"torus", "slice:offset=0.00001"});
  for (const Edge edge : half.edges()) {
    ASSERT_GT(edge_length(half, edge), 1e-3);
  }
}

TEST(Slice, SaysWhereTheMeshLiesIfThePlaneMisses) {
  using ::testing::HasSubstr;
  Asset asset{.meshes = {{"cube", bare_cube()}}};
  EXPECT_THAT(Workshop().run(asset, "obj", {"slice:offset=3"}).warnings, HasSubstr("from -1 to 1"));
  asset.meshes.push_back({"high", after(bare_cube(), {"transform:translate=0,5,0"})});
  EXPECT_THAT(Workshop().run(asset, "obj", {"scene", "slice"}).warnings,
              ::testing::Not(HasSubstr("misses")));
  EXPECT_THAT(Workshop().run(asset, "obj", {"scene", "slice:offset=9"}).warnings,
              HasSubstr("mesh 'high': the plane misses"));
  const auto reports = Pipeline::create(builtin_registry(), {"slice:offset=-3"}).value().run(asset);
  EXPECT_THAT(reports.value().back().warnings, ::testing::Contains(HasSubstr("nothing is left")));
}

}  // namespace
}  // namespace arris::testing
