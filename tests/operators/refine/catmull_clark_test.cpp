#include <arris/operators/catmull_clark.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surfaces.h"

namespace arris::testing {
namespace {

TEST(CatmullClark, GivesACubeItsTextbookPoints) {
  Mesh mesh = bare_cube();
  ASSERT_OK(catmull_clark(mesh));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), 26);
  EXPECT_EQ(mesh.face_count(), 24);
  for (const Vec3 expected : {Vec3{1, 0, 0}, {0.75, -0.75, 0}, Vec3{5, 5, -5} / 9}) {
    EXPECT_LT(distance_to_nearest_point(mesh, expected), 1e-15);
  }
}

TEST(CatmullClark, MakesAQuadOfEachCornerOfAHugeFace) {
  std::vector<Vec3> outline;
  std::vector<std::uint32_t> face;
  for (std::uint32_t i = 0; i < 50'000; ++i) {
    outline.push_back({std::cos(i / 7958.0), std::sin(i / 7958.0), 0});
    face.push_back(i);
  }
  Mesh mesh = mesh_of(outline, {face});
  ASSERT_OK(catmull_clark(mesh));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(mesh.face_count(), 50'000);
  EXPECT_EQ(topology(mesh).triangles, 100'000);
}

TEST(CatmullClark, SmoothUvsDoNotSlide) {
  Workshop shop;
  const auto drift = [&](const char* step) {
    const Mesh mesh = shop.run(fault_file("catmull_clark_uv_drift.obj"), "obj", {step}).mesh;
    double worst = 0;
    for (const Corner corner : mesh.corners()) {
      const auto [x, y, z] = mesh.position(corner);
      const Vec2f uv = mesh.raw_values(attributes::kUv)[corner.index()];
      worst = std::min(x, y) > 0.9 && std::max(x, y) < 2.5
                  ? std::max(worst, std::hypot(uv.x - (x / 4), uv.y - (y / 4)))
                  : worst;
    }
    return worst;
  };
  EXPECT_GT(drift("catmull-clark:levels=2"), 0.05);
  EXPECT_LT(drift("catmull-clark:levels=2:uv=smooth"), 1e-6);
  EXPECT_LT(drift("loop:levels=2:uv=smooth"), 1e-6);
}

TEST(CatmullClark, PinsTheEndsOfABranchingEdgeAsOpenSubdivDoes) {
  const Mesh fin = Workshop().run(fault_file("fin.obj"), "obj", {"catmull-clark"}).mesh;
  EXPECT_EQ(fin.raw().position(PointIndex{0}), (Vec3{0, 0, 0}));
  EXPECT_EQ(fin.raw().position(PointIndex{1}), (Vec3{1, 0, 0}));
}

}  // namespace
}  // namespace arris::testing
