#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/simplify.h>
#include <arris/operators/triangulate.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>

#include "peers/polygons_of.h"
#include "support/paths.h"

namespace arris::testing {
namespace {

using peers::CgalSurface;
using peers::polygons_of;

constexpr std::array kScans = {"demosthenes-low-res.obj", "b9_mesh.off"};

std::vector<Fixture> closed_meshes() {
  std::vector<Fixture> meshes = {{"tetrahedron", tetrahedron()},
                                 {"L prism", l_prism()},
                                 {"UV sphere", *uv_sphere({.segments = 11, .rings = 5})},
                                 {"torus", *torus({.segments = 7, .sides = 5})}};
  for (const char* name : {"spot_control_mesh.obj", "mpi.off"}) {
    if (std::filesystem::exists(meshes_dir() / name)) {
      meshes.push_back({name, *read_mesh(meshes_dir() / name)});
    }
  }
  return meshes;
}

/// The two number their points differently, so each point of one must find its like in the other.
void expect_same_points(const Mesh& mesh, const CgalSurface& peer) {
  constexpr double kTolerance = 1e-9;
  auto expected = peer.polygons().positions;
  ASSERT_EQ(mesh.point_count(), expected.size());
  EXPECT_EQ(mesh.face_count(), peer.face_count());
  std::ranges::sort(expected);
  std::vector<bool> is_taken(expected.size());
  for (const Point p : mesh.points()) {
    const Vec3 own = mesh.position(p);
    std::size_t i = std::ranges::lower_bound(expected, std::array{own.x - kTolerance, 0.0, 0.0}) -
                    expected.begin();
    while (i < expected.size() &&
           (is_taken[i] || length(Vec3::from(expected[i]) - own) > kTolerance)) {
      ++i;
    }
    ASSERT_LT(i, expected.size()) << "CGAL has nothing at " << ::testing::PrintToString(own);
    is_taken[i] = true;
  }
}

TEST(Loop, MatchesCgalOnClosedMeshes) {
  for (auto& [name, mesh] : closed_meshes()) {
    SCOPED_TRACE(name);
    ASSERT_OK(triangulate(mesh));
    CgalSurface peer(polygons_of(mesh));
    peer.loop(2);
    ASSERT_OK(loop(mesh, {.levels = 2}));
    expect_same_points(mesh, peer);
  }
}

TEST(CatmullClark, MatchesCgalOnClosedMeshes) {
  for (auto& [name, mesh] : closed_meshes()) {
    SCOPED_TRACE(name);
    CgalSurface peer(polygons_of(mesh));
    peer.catmull_clark(2);
    ASSERT_OK(catmull_clark(mesh, {.levels = 2}));
    expect_same_points(mesh, peer);
  }
}

TEST(Simplify, StaysAsCloseToAScanAsCgalsGarlandHeckbert) {
  SKIP_WITHOUT_MESHES();
  for (const char* name : kScans) {
    SCOPED_TRACE(name);
    Mesh mesh = *read_mesh(meshes_dir() / name);
    const double spacing = percent(0.5).resolve(mesh);
    const CgalSurface original(polygons_of(mesh));
    const std::size_t faces = mesh.face_count() / 10;
    CgalSurface peer = original;
    peer.simplify(faces);
    ASSERT_OK(simplify(mesh, {.faces = faces}));
    EXPECT_LE(mesh.face_count(), faces);
    EXPECT_LE(original.distance_to(CgalSurface(polygons_of(mesh)), spacing),
              1.2 * original.distance_to(peer, spacing));
  }
}

TEST(Simplify, KeepsItsErrorAsCgalMeasuresIt) {
  SKIP_WITHOUT_MESHES();
  for (const char* name : kScans) {
    SCOPED_TRACE(name);
    Mesh mesh = *read_mesh(meshes_dir() / name);
    const double error = percent(0.3).resolve(mesh);
    const CgalSurface original(polygons_of(mesh));
    ASSERT_OK(simplify(mesh, {.error = error}));
    EXPECT_LT(mesh.face_count(), original.face_count() / 2);
    // CGAL also samples between the places that `simplify` measures.
    EXPECT_LE(original.distance_to(CgalSurface(polygons_of(mesh)), error), 1.5 * error);
  }
}

}  // namespace
}  // namespace arris::testing
