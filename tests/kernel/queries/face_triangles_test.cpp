#include <arris/edit.h>
#include <arris/face_triangles.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(FaceTriangles, TakesEachLiveFaceInOrderAsTrianglesThatAddUpToIt) {
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.push_back({"grid", triangle_grid(30)});
  for (Fixture& fixture : fixtures) {
    SCOPED_TRACE(fixture.name);
    if (fixture.mesh.face_count() > 1) {
      remove_face(fixture.mesh, *fixture.mesh.faces().begin());
    }
    const RawMesh raw = fixture.mesh.raw();
    std::vector<FaceIndex> faces;
    IndexedArray<FaceIndex, Vec3> areas(raw.face_slots(), Vec3{});
    FaceTriangles triangles(raw);
    for (std::size_t slot = 0; slot < raw.face_slots();) {
      for (const auto& [face, corners, points] : triangles.take(slot, raw.face_slots())) {
        faces.push_back(face);
        for (std::size_t k = 0; k < 3; ++k) {
          ASSERT_EQ(raw.face(corners[k]), face);
          ASSERT_EQ(raw.point(corners[k]), points[k]);
        }
        const Vec3 base = raw.position(points[0]);
        areas[face] += 0.5 * cross(raw.position(points[1]) - base, raw.position(points[2]) - base);
      }
    }
    std::vector<FaceIndex> expected;
    for (const FaceIndex face : raw.faces()) {
      expected.insert(expected.end(), std::ranges::distance(raw.corners(face)) - 2, face);
      EXPECT_LE(length(areas[face] - vector_area(raw, face)), 1e-9 * (1 + length(areas[face])));
    }
    EXPECT_EQ(faces, expected);
  }
}

}  // namespace
}  // namespace arris::testing
