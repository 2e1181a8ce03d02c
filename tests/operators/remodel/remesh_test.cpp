#include <arris/analysis/surface_distance.h>
#include <arris/io/files.h>
#include <arris/operators/remesh.h>
#include <arris/operators/split_fans.h>
#include <arris/shapes/primitives.h>
#include <arris/surface_search.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "operators/surfaces.h"
#include "support/jobs.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

TEST(Remesh, PutsNearlyEveryEdgeOfAScanNearTheTarget) {
  SKIP_WITHOUT_MESHES();
  for (const char* name : {"demosthenes-low-res.obj", "b9_mesh.off"}) {
    const Mesh scan = *read_mesh(meshes_dir() / name);
    for (const double share : {0.75, 2.0}) {
      Mesh mesh = scan;
      ASSERT_OK(remesh(mesh, {.edge = percent(share)}));
      EXPECT_GE(share_of_edges_near(mesh, percent(share).resolve(scan)), 0.95)
          << name << " at " << share << " %";
    }
  }
}

TEST(Remesh, MakesEvenTrianglesOnTheOldSurface) {
  for (const double edge : {0.05, 0.3}) {
    Mesh mesh = *uv_sphere({.segments = 64, .rings = 32});
    ASSERT_OK(remesh(mesh, {.edge = edge}));
    EXPECT_THAT(mesh, IsClosed());
    EXPECT_GT(share_of_edges_near(mesh, edge), 0.95);
    EXPECT_EQ(inward_faces(mesh), 0);
    for (const Point p : mesh.points()) {
      // The old quads sag by at most 1 - cos(pi / 64)^2.
      ASSERT_NEAR(length(mesh.position(p)), 1 - 0.00121, 0.00122);
    }
  }
}

TEST(Remesh, KeepsTheFoldsOfACubeWithOrWithoutFlags) {
  for (const bool is_flagged : {false, true}) {
    Mesh mesh = bare_cube();
    if (is_flagged) {
      ASSERT_OK(split_fans(mesh, {.cut = true}));
    }
    ASSERT_OK(remesh(mesh, {.edge = 0.23, .angle = degrees(is_flagged ? 180 : 60)}));
    EXPECT_THAT(mesh, IsClosed());
    EXPECT_NEAR(volume(mesh), 8, 1e-12);
    EXPECT_GT(share_of_edges_near(mesh, 0.23), 0.95);
  }
}

TEST(Remesh, SamplesEachIslandAndTheSkinFromTheOriginal) {
  for (const double edge : {0.03, 0.2}) {
    Mesh mesh = two_islands(16);
    const auto ridge = [](Vec3 p) { return std::abs(p.y - 0.5); };
    add_skin(mesh, ridge);
    ASSERT_OK(remesh(mesh, {.edge = edge}));
    EXPECT_THAT(mesh, IsValid());
    EXPECT_NEAR(topology(mesh).open_length, 4, 1e-12);
    EXPECT_NEAR(area_of_material(mesh, 1), 0.5, 1e-12);
    EXPECT_LT(island_uv_error(mesh), 1e-5);
    for (const Point p : mesh.points()) {
      ASSERT_NEAR(weight_of_joint_1(mesh, p), ridge(mesh.position(p)), 1e-6);
    }
  }
}

TEST(Remesh, NeverCarriesAPointOverTheSeamOfOneIsland) {
  Mesh mesh = *icosphere({.level = 4});
  ASSERT_OK(remesh(mesh, {.edge = 0.25}));
  const auto uv = mesh.find_attribute(attributes::kUv);
  for (const Corner corner : mesh.corners()) {
    const Corner next = mesh.corner(mesh.next(mesh.half_edge(corner)));
    if (std::abs(mesh.position(corner).y) < 0.7) {
      ASSERT_NEAR(mesh.value(uv, corner).x, mesh.value(uv, next).x, 0.2);
    }
  }
}

TEST(Remesh, SlidesPointsAlongACurvedBorder) {
  Mesh mesh = disc(2000);
  ASSERT_OK(remesh(mesh, {.edge = 0.1}));
  EXPECT_GT(share_of_edges_near(mesh, 0.1), 0.95);
  for (const Vertex v : mesh.vertices()) {
    if (mesh.is_border(v)) {
      EXPECT_NEAR(length(mesh.position(v)), 1, 2e-6);
    }
  }
}

TEST(Remesh, SplitsEveryFaceOfABranchingEdgeAlike) {
  Mesh mesh = three_fins();
  const double open_before = topology(mesh).open_length;
  ASSERT_OK(remesh(mesh, {.edge = 0.1}));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_GT(topology(mesh).non_manifold_edges, 4);
  EXPECT_NEAR(topology(mesh).open_length, open_before, 1e-12);
}

TEST(Remesh, RefusesBadOptionsBeforeAnyChange) {
  const Mesh before = bare_cube();
  Mesh mesh = before;
  EXPECT_THAT(remesh(mesh, {}), HasError("above 0"));
  EXPECT_THAT(remesh(mesh, {.edge = 1e-9}), HasError("max-faces"));
  EXPECT_THAT(remesh(mesh, {.edge = 1, .iterations = 0}), HasError("at least 1"));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
}

TEST(Remesh, TurnsNoFaceOverRoundSmallHoles) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const Mesh source = read_mesh(meshes_dir() / "featuretype.STL").value();
  const SurfaceSearch search(source);
  for (const char* step : {"remesh:edge=3%", "remesh:edge=2%"}) {
    const Mesh mesh = shop.run(meshes_dir() / "featuretype.STL", "obj", {"weld", step}).mesh;
    for (const Face face : mesh.faces()) {
      // Beside a corner, the nearest face may be the one at right angles.
      const Face under = source.handle(search.nearest(face_center(mesh, face)).face);
      EXPECT_GT(dot(face_normal(mesh, face), face_normal(source, under)), -0.25) << step;
    }
  }
}

TEST(Remesh, ShortensEdgesOnlyWhereTheErrorAsks) {
  const Mesh cigar = after(Mesh{}, {"icosphere:level=5", "transform:scale=4,1,1"});
  const Mesh coarse = after(cigar, {"remesh:error=0.02"});
  const Mesh fine = after(cigar, {"remesh:error=0.005"});
  EXPECT_THAT(fine, IsClosed());
  EXPECT_LT(surface_distance(coarse, cigar, {.samples = 10'000})->largest, 1.5 * 0.02);
  EXPECT_LT(surface_distance(fine, cigar, {.samples = 10'000})->largest, 1.5 * 0.005);
  std::array<double, 2> longest{};
  for (const Edge edge : fine.edges()) {
    double& here =
        longest[std::abs(fine.position(fine.origin(fine.half_edge(edge))).x) > 3.9 ? 1 : 0];
    here = std::max(here, edge_length(fine, edge));
  }
  EXPECT_LT(longest[1], 0.75 * longest[0]);
}

}  // namespace
}  // namespace arris::testing
