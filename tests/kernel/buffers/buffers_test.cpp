#include <arris/buffers.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>

namespace arris::testing {
namespace {

TEST(FromBuffers, CutsWhatIsNotManifoldAndRefusesNoFace) {
  const Topology fins = topology(three_fins());
  EXPECT_EQ(fins.faces, 3U);
  EXPECT_EQ(fins.non_manifold_edges, 1U);
  EXPECT_EQ(fins.open_edges, 6U);
  EXPECT_EQ(topology(misoriented_cube()).misoriented_edges, 4U);
  EXPECT_EQ(pinched_points(pinched_tetrahedra()).size(), 1U);
  for (const auto& [name, mesh] : all_fixtures()) {
    EXPECT_THAT(mesh, IsValid()) << name;
  }
}

TEST(FromBuffers, DropsOnlyFacesWithoutThreeDistinctPoints) {
  const std::vector<Vec3f> positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const std::vector<std::uint32_t> indices = {0, 1, 0, 0, 1, 1, 2};
  const std::vector<std::uint32_t> sizes = {3, 4};
  BufferMap map;
  const Mesh mesh =
      *from_buffers({.float_positions = positions, .indices = indices, .face_sizes = sizes}, &map);
  EXPECT_EQ(map.dropped_faces, 1U);
  EXPECT_FALSE(map.faces[0]);
  EXPECT_EQ(mesh.raw().point(map.corners[6]).value, 2U);
  EXPECT_EQ(area(mesh), 0.5);
}

TEST(FromBuffers, NamesWhatIsWrongWithItsInput) {
  std::vector<Vec3> positions(3);
  const std::vector<std::uint32_t> far = {0, 1, 7};
  const std::vector<Vec2f> uvs(2);
  EXPECT_THAT(from_buffers({.positions = positions, .indices = far}),
              HasError("index 7 at corner 2"));
  EXPECT_THAT(from_buffers({.positions = positions, .face_sizes = far}), HasError("add up to 8"));
  EXPECT_THAT(from_buffers({.positions = positions, .uvs = uvs}), HasError("2 uvs for 3"));
  positions[1].z = INFINITY;
  EXPECT_THAT(from_buffers({.positions = positions}), HasError("position 1 is not a finite"));
}

TEST(ToBuffers, MakesAVertexPerDistinctCornerAndMapsBack) {
  EXPECT_EQ(to_buffers(bare_cube()).positions.size(), 8U);
  const Mesh cube = seamed_cube();
  const Buffers buffers = to_buffers(cube, {.origin = {1, 1, 1}});
  ASSERT_EQ(buffers.positions.size(), 24U);
  for (std::size_t i = 0; i < buffers.indices.size(); ++i) {
    const std::uint32_t vertex = buffers.indices[i];
    EXPECT_THAT(cube.raw().position(buffers.source_points[vertex]) - (Vec3{1, 1, 1}),
                IsWithin(0, buffers.positions[vertex]));
    EXPECT_THAT(face_normal(cube, cube.handle(buffers.source_faces[i / 3])),
                IsWithin(0, buffers.normals[vertex]));
  }
  EXPECT_DOUBLE_EQ(volume(*from_buffers(buffers.view())), 8);
}

TEST(ToBuffers, MeasuresTheRoundingAlongEachAxis) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Vec3> positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    positions[0][axis] = 2 + 0x1p-30;
    EXPECT_EQ(to_buffers(from_buffers({.positions = positions}).value()).rounding_error, 0x1p-30);
  }
}

}  // namespace
}  // namespace arris::testing
