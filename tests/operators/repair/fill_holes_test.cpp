#include <arris/io/files.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/split_seams.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

#include "operators/surfaces.h"
#include "support/jobs.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

template <class Predicate>
void remove_faces(Mesh& mesh, const Predicate& at_center) {
  for (const Face face : snapshot(mesh.faces())) {
    if (at_center(face_center(mesh, face))) {
      remove_face(mesh, face);
    }
  }
}

bool is_in_box(Vec3 p, double left, double right, double low, double high) {
  return p.x > left && p.x < right && p.y > low && p.y < high;
}

TEST(FillHoles, ClosesAScan) {
  SKIP_WITHOUT_MESHES();
  Mesh mesh = *read_mesh(meshes_dir() / "demosthenes-low-res.obj");
  ASSERT_OK(fill_holes(mesh));
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(topology(mesh).non_manifold_edges, 0);
}

TEST(FillHoles, CapsATubeFlatWithNormalsOfItsOwn) {
  for (const int segments : {12, 500}) {
    Mesh mesh = *cylinder({.segments = segments, .caps = false});
    const auto report = fill_holes(mesh);
    ASSERT_OK(report);
    EXPECT_THAT(mesh, IsClosed());
    EXPECT_EQ(report->count("holes_filled"), 2);
    EXPECT_EQ(report->count("faces_added"), 2 * (segments - 2));
    EXPECT_NEAR(volume(mesh), segments * std::sin(2 * std::numbers::pi / segments), 1e-9);
    for (const Corner corner : mesh.corners()) {
      const Vec3f normal = mesh.value(mesh.find_attribute(attributes::kNormal), corner);
      const Vec4f tangent = mesh.value(mesh.find_attribute(attributes::kTangent), corner);
      ASSERT_THAT(normal, IsWithin(0.3, face_normal(mesh, mesh.face(corner))));
      ASSERT_NEAR(dot(normal, tangent.xyz()), 0, 1e-5);
    }
  }
}

TEST(FillHoles, RestoresAConcaveHoleWithItsUvsAndLeavesALargerBorder) {
  Mesh mesh = two_islands(16);
  remove_faces(mesh, [](Vec3 p) {
    return is_in_box(p, 0.625, 0.875, 0.25, 0.75) && !is_in_box(p, 0.6875, 1, 0.375, 0.625);
  });
  const auto report = fill_holes(mesh, {.max_edges = 63});
  ASSERT_OK(report);
  EXPECT_EQ(report->count("holes_left"), 1);
  EXPECT_EQ(topology(mesh).open_edges, 64);
  EXPECT_NEAR(area_of_material(mesh, 1), 0.5, 1e-12);
  EXPECT_LT(island_uv_error(mesh), 1e-6);
  for (const Face face : mesh.faces()) {
    ASSERT_EQ(face_normal(mesh, face).z, 1);
  }
}

TEST(FillHoles, TakesUvsFromOneIslandWhereAHoleCrossesACutSeam) {
  Mesh mesh = two_islands(8);
  remove_faces(mesh, [](Vec3 p) { return is_in_box(p, 0.375, 0.875, 0.25, 0.75); });
  ASSERT_OK(split_seams(mesh));
  ASSERT_OK(fill_holes(mesh, {.max_edges = 16}));
  EXPECT_THAT(mesh, IsValid());
  EXPECT_NEAR(area_of_material(mesh, 1), 0.5 + (0.125 * 0.5), 1e-12);
  for (const Corner corner : mesh.corners()) {
    EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kUv), corner).x > 5,
              mesh.value(mesh.find_attribute(attributes::kMaterial), mesh.face(corner)) == 1);
  }
}

TEST(FillHoles, FillsTwoHolesThatTouchAtAPointApart) {
  Mesh mesh = quad_grid(4);
  remove_faces(mesh, [](Vec3 p) {
    return is_in_box(p, 0.25, 0.5, 0.25, 0.5) || is_in_box(p, 0.5, 0.75, 0.5, 0.75);
  });
  const auto report = fill_holes(mesh, {.max_edges = 4});
  ASSERT_OK(report);
  EXPECT_EQ(report->count("holes_filled"), 2);
  EXPECT_EQ(mesh.vertex_count(), 25);
  EXPECT_NEAR(area(mesh), 1, 1e-12);
}

TEST(FillHoles, NeverRepeatsAnEdge) {
  for (Mesh mesh : {triangle_grid(1), triangle_grid(40)}) {
    ASSERT_OK(fill_holes(mesh));
    EXPECT_THAT(mesh, IsClosed());
    EXPECT_EQ(topology(mesh).non_manifold_edges, 0);
  }
}

TEST(FillHoles, DoesNotTakeACutForAHole) {
  Mesh mesh = seamed_cube();
  ASSERT_OK(split_seams(mesh));
  const Mesh before = mesh;
  ASSERT_OK(fill_holes(mesh));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
}

TEST(FillHoles, NestedRimsAreCappedAsARing) {
  Workshop shop;
  for (const char* turn : {"transform:rotate=0,0,0", "transform:rotate=20,30,40"}) {
    const Mesh pipe =
        shop.run(fault_file("fill_holes_pipe_ends.obj"), "obj", {turn, "fill-holes"}).mesh;
    EXPECT_NEAR(area(pipe), 128, 1e-9);
    EXPECT_THAT(pipe, IsClosed());
  }
  EXPECT_NEAR(
      area(
          shop.run(fault_file("fill_holes_pipe_ends.obj"), "obj", {"fill-holes:rings=false"}).mesh),
      144, 1e-9);
}

TEST(FillHoles, FillsTheCracksBetweenTwoPatchesAndNotTheirOutlines) {
  // Two cups share four points of their rims, and the upper has four more between those.
  std::vector<Vec3> points = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}};
  std::vector<std::vector<std::uint32_t>> faces;
  for (std::uint32_t i = 0; i < 4; ++i) {
    const std::uint32_t next = (i + 1) % 4;
    points.push_back((0.52 * (points[i] + points[next])) + Vec3{0, 0, 0.02});
    faces.insert(faces.end(), {{next, i, 4}, {i, 6 + i, 5}, {6 + i, next, 5}});
  }
  Mesh mesh = mesh_of(points, faces);
  const double before = area(mesh);
  EXPECT_EQ(fill_holes(mesh)->count("holes_filled"), 4);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_NEAR(area(mesh) - before, 4 * std::sqrt(2) * std::sqrt(3) * 0.02 / 2, 1e-12);
}

TEST(FillHoles, CapsEachRimByItselfWhereARingWouldBranch) {
  Workshop shop;
  // A tetrahedron in the pipe's wall has an edge from the outer rim to the inner one.
  const auto file =
      shop.altered(fault_file("fill_holes_pipe_ends.obj"), "f 1 2 6 5",
                   "v 2 1 1\nv 1 2 1\nf 1 9 17\nf 9 1 18\nf 1 17 18\nf 9 18 17\nf 1 2 6 5");
  const Mesh capped = shop.run(file, "obj", {"fill-holes"}).mesh;
  EXPECT_THAT(capped, IsClosed());
  EXPECT_NEAR(area(capped) - area(read_mesh(file).value()), (36 + 4) + (36 - 4), 1e-9);
}

}  // namespace
}  // namespace arris::testing
