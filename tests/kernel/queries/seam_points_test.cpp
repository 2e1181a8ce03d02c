#include <arris/edit.h>
#include <arris/seam_points.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(SeamPoints, AreThoseWhoseCornersDifferOnAnyThreads) {
  Mesh grid = triangle_grid(70);
  remove_face(grid, *grid.faces().begin());
  const auto flags = grid.add_attribute(AttributeKey<Corner, bool>{"flag"});
  const auto places = grid.add_attribute(AttributeKey<Corner, Vec3>{"place"});
  for (const Corner c : grid.corners()) {
    grid.value(flags, c) = c.index().value % 97 == 0;
    grid.value(places, c).z = c.index().value % 89 == 0 ? 1 : 0;
  }
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.push_back({"grid", grid});
  for (const Fixture& fixture : fixtures) {
    SCOPED_TRACE(fixture.name);
    const Mesh& mesh = fixture.mesh;
    const RawMesh raw = mesh.raw();
    const auto is_on_seam = find_seam_points(mesh, {.threads = 3});
    for (const PointIndex p : raw.points()) {
      const auto differs = [&](CornerIndex c) {
        return !mesh.attributes<Corner>().equal(c.value, (*raw.corners(p).begin()).value);
      };
      ASSERT_EQ(is_on_seam[p] != 0, std::ranges::any_of(raw.corners(p), differs));
    }
  }
}

TEST(RawMesh, FindsBordersAndPolygonsAsAWalkDoes) {
  std::vector<Fixture> fixtures = all_fixtures();
  fixtures.push_back({"grid", triangle_grid(30)});
  for (Fixture& fixture : fixtures) {
    SCOPED_TRACE(fixture.name);
    const RawMesh raw = fixture.mesh.raw();
    for (int removed = 0; removed < 3 && fixture.mesh.face_count() > 0; ++removed) {
      std::vector<HalfEdgeIndex> borders = snapshot(raw.half_edges());
      std::erase_if(borders, [&](HalfEdgeIndex h) { return !raw.is_border(h); });
      EXPECT_EQ(raw.borders(), borders);
      EXPECT_NE(raw.has_polygons(),
                std::ranges::all_of(raw.faces(), [&](FaceIndex f) { return raw.is_triangle(f); }));
      remove_face(fixture.mesh, *fixture.mesh.faces().begin());
    }
  }
}

}  // namespace
}  // namespace arris::testing
