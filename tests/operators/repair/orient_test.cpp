#include <arris/components.h>
#include <arris/io/files.h>
#include <arris/operators/normals.h>
#include <arris/operators/orient.h>
#include <arris/operators/weld.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <random>

#include "kernel/graph/branched_meshes.h"
#include "support/jobs.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

/// Two cubes of volume 8, with the points that coincide merged.
Mesh two_cubes(Vec3 offset) {
  Mesh mesh = bare_cube();
  apply_transform(mesh, Transform::translate(offset));
  EXPECT_OK(append(mesh, bare_cube()));
  std::vector<PointIndex> into;
  for (const Point p : mesh.points()) {
    into.push_back((*std::ranges::find(mesh.points(), mesh.position(p), [&](Point q) {
                     return mesh.position(q);
                   })).index());
  }
  EXPECT_OK(merge_points(mesh, into));
  return mesh;
}

void turn_at_random(Mesh& mesh, double share, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Face> faces = snapshot(mesh.faces());
  std::erase_if(faces, [&](Face /*face*/) { return !std::bernoulli_distribution(share)(random); });
  reverse_faces(mesh, faces);
}

TEST(Orient, TurnsAClosedSurfaceOutwardHoweverItWasWound) {
  for (const double share : {0.1, 0.5, 0.9, 1.0}) {
    for (const double far : {0.0, 1e9}) {
      Mesh prism = l_prism();
      apply_transform(prism, Transform::translate({far, far, far}));
      turn_at_random(prism, share, 7);
      ASSERT_OK(orient(prism));
      EXPECT_THAT(prism, IsClosed());
      EXPECT_EQ(topology(prism).misoriented_edges, 0);
      EXPECT_NEAR(volume(prism), 3, 1e-5);
    }
  }
}

TEST(Orient, WindsAnOpenSurfaceAsMostOfItWas) {
  for (const double share : {0.2, 0.8}) {
    Mesh grid = quad_grid(8);
    turn_at_random(grid, share, 3);
    ASSERT_OK(orient(grid));
    for (const Face face : grid.faces()) {
      EXPECT_EQ(face_normal(grid, face).z, share < 0.5 ? 1 : -1);
    }
  }
}

TEST(Orient, TurnsEachOfTwoCubesThatShareAnEdgeOrAPoint) {
  for (const Vec3 offset : {Vec3{2, 2, 0}, Vec3{2, 2, 2}, Vec3{5, 0, 0}}) {
    for (unsigned seed = 0; seed < 8; ++seed) {
      Mesh mesh = two_cubes(offset);
      turn_at_random(mesh, 0.5, seed);
      EXPECT_EQ(orient(mesh)->count("components"), offset == Vec3(2, 2, 0) ? 1 : 2);
      EXPECT_NEAR(volume(mesh), 16, 1e-12);
    }
  }
}

TEST(Orient, TurnsTwoCubesThatShareAWall) {
  for (unsigned seed = 0; seed < 32; ++seed) {
    Mesh mesh = two_cubes({2, 0, 0});
    turn_at_random(mesh, seed == 0 ? 1 : 0.5, seed);
    ASSERT_OK(orient(mesh));
    EXPECT_NEAR(volume(mesh), 16, 1e-12) << seed;
  }
}

TEST(Orient, LeavesWhatIsRightAloneWithItsHandles) {
  Mesh two_sided = ball(2);
  ASSERT_OK(append_back_faces(two_sided));
  for (const Mesh& before : {two_sided, cut_apart(ball(1)), three_fins(), double_sided_square()}) {
    Mesh mesh = before;
    ASSERT_OK(orient(mesh));
    EXPECT_THAT(mesh, IsIdenticalTo(before));
    EXPECT_TRUE(mesh.contains(*before.faces().begin()));
  }
}

TEST(Orient, LeavesNormalsPointingOutwardWhetherOrNotTheyWereWrongToo) {
  for (const bool normals_were_right : {false, true}) {
    Mesh cube = seamed_cube();
    turn_at_random(cube, 0.5, 1);
    const auto normal = cube.find_attribute(attributes::kNormal);
    for (const Corner c : cube.corners()) {
      if (normals_were_right) {
        cube.value(normal, c) = face_center(cube, cube.face(c)).as<Vec3f>();
      }
    }
    EXPECT_GT(orient(cube)->count("faces_flipped"), 0);
    for (const Corner c : cube.corners()) {
      EXPECT_THAT(cube.value(normal, c), IsWithin(0.0, face_center(cube, cube.face(c))));
    }
  }
}

TEST(Orient, MendsDisplacementNormalsThatClashingFacesSpoiled) {
  Mesh cube = misoriented_cube();
  ASSERT_OK(normals(cube, {.purpose = NormalsFor::displacement}));
  ASSERT_OK(orient(cube));
  for (const Point p : cube.points()) {
    EXPECT_THAT(cube.raw_values(attributes::kDisplacementNormal)[p.index()],
                IsWithin(1e-6, normalized(cube.position(p))));
  }
}

TEST(Orient, RestoresRealSolidsAfterHalfTheirFacesAreTurned) {
  SKIP_WITHOUT_MESHES();
  for (const char* name :
       {"multibody.stl", "featuretype.STL", "spot_control_mesh.obj", "mpi.off"}) {
    SCOPED_TRACE(name);
    Mesh mesh = read_mesh(meshes_dir() / name).value();
    ASSERT_OK(weld(mesh));
    ASSERT_OK(orient(mesh));
    EXPECT_EQ(topology(mesh).misoriented_edges, 0);
    const double whole = volume(mesh);
    EXPECT_GT(whole, 0);
    turn_at_random(mesh, 0.5, 1);
    ASSERT_OK(orient(mesh));
    EXPECT_NEAR(volume(mesh), whole, 1e-9 * whole);
    EXPECT_EQ(orient(mesh)->count("faces_flipped"), 0);
  }
}

TEST(Orient, WarnsOfAMoebiusStripAndDoesNotChaseItsSeam) {
  const Mesh strip = mesh_of({{1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 1, 1}, {-2, 0, 0}, {-1, 0, 0}},
                             {{0, 1, 3, 2}, {2, 3, 5, 4}, {4, 5, 0, 1}});
  Mesh mesh = strip;
  EXPECT_THAT(orient(mesh)->warnings, ::testing::ElementsAre(::testing::HasSubstr("one-sided")));
  EXPECT_THAT(mesh, IsIdenticalTo(strip));
}

TEST(Orient, ACavityStaysOne) {
  Workshop shop;
  EXPECT_NEAR(volume(shop.run(fault_file("orient_hollow_box.obj"), "obj", {"orient"}).mesh), 56,
              1e-9);
  Mesh hollow = ball(1);
  const double whole = volume(hollow);
  Mesh cavity = hollow;
  apply_transform(cavity, Transform::scale({0.5, 0.5, 0.5}));
  reverse_faces(cavity);
  ASSERT_OK(append(hollow, cavity));
  const Asset asset{.meshes = {{"hollow", hollow}}};
  EXPECT_NEAR(volume(shop.run(asset, "obj", {"orient"}).mesh), whole * 7 / 8, 1e-9);
  EXPECT_NEAR(volume(shop.run(asset, "obj", {"orient:keep-cavities=false"}).mesh), whole * 9 / 8,
              1e-9);
}

}  // namespace
}  // namespace arris::testing
