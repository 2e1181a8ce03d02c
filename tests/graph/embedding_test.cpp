// What an engine or a plugin of its own leans on: its vertex type in and out, and extrusion.

#include <arris/interleaved.h>
#include <arris/operators/weld.h>
#include <arris/plugin.h>
#include <arris/testing/conformance.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

struct GpuVertex {
  std::uint32_t engines_own = 7;
  Vec2f uv = {};
  Vec3f position = {};
  Vec3f normal = {};

  friend bool operator==(const GpuVertex&, const GpuVertex&) = default;
};

constexpr VertexLayout kLayout = {.stride = sizeof(GpuVertex),
                                  .position = offsetof(GpuVertex, position),
                                  .normal = offsetof(GpuVertex, normal),
                                  .uv = offsetof(GpuVertex, uv),
                                  .v_points_down = true};

constexpr std::array<GpuVertex, 3> kTriangle = {{{7, {0, 1}, {0, 0, 0}, {0, 0, 1}},
                                                 {7, {1, 1}, {1, 0, 0}, {0, 0, 1}},
                                                 {7, {0, 0.25}, {0, 0.75, 0}, {0, 0, 1}}}};
constexpr std::array<std::uint16_t, 3> kIndices = {0, 1, 2};

TEST(Interleaved, ReadsTheEnginesVerticesAndWritesThemBack) {
  const Mesh mesh =
      from_interleaved(std::as_bytes(std::span(kTriangle)), kLayout, kIndices).value();
  for (const Corner corner : mesh.corners()) {
    const auto position = mesh.position(corner).as<Vec3f>();
    EXPECT_EQ(mesh.raw_values(attributes::kUv)[corner.index()], Vec2f(position.x, position.y));
  }
  std::array<GpuVertex, 3> again;
  ASSERT_OK(interleave(to_buffers(mesh), kLayout, std::as_writable_bytes(std::span(again))));
  EXPECT_EQ(again, kTriangle);
}

TEST(Interleaved, ACubeClosesOnTheWayInAndHas24VerticesOnTheWayOut) {
  const Buffers buffers = to_buffers(seamed_cube());
  std::vector<GpuVertex> vertices(24);
  ASSERT_OK(interleave(buffers, kLayout, std::as_writable_bytes(std::span(vertices))));
  Mesh cube =
      from_interleaved(std::as_bytes(std::span(vertices)), kLayout, buffers.indices).value();
  ASSERT_OK(weld(cube));
  EXPECT_THAT(cube, IsClosed());
  EXPECT_DOUBLE_EQ(volume(cube), 8);
  EXPECT_EQ(to_buffers(cube).positions.size(), 24);
}

TEST(Interleaved, NamesWhatIsWrongWithALayoutOrABuffer) {
  const auto read = [](const VertexLayout& layout) {
    return from_interleaved(std::as_bytes(std::span(kTriangle)), layout, kIndices);
  };
  EXPECT_THAT(read({}), HasError("pass the stride of 0"));
  EXPECT_THAT(read({.stride = 36, .uv = SIZE_MAX}), HasError("the uv's 8 bytes"));
  EXPECT_THAT(read({.stride = 36, .normal = 8}), HasError("the normal overlaps the position"));
  EXPECT_THAT(read({.stride = 32}), HasError("108 bytes are not whole vertices"));
  EXPECT_THAT(read({.stride = 54}), HasError("index 2"));

  std::vector<GpuVertex> vertices(8);
  const auto room = std::as_writable_bytes(std::span(vertices));
  EXPECT_THAT(interleave(to_buffers(seamed_cube()), kLayout, room), HasError("room for 8 of 24"));
  EXPECT_THAT(interleave(to_buffers(bare_cube()), kLayout, room), HasError("has a normal"));
  EXPECT_EQ(vertices, std::vector<GpuVertex>(8));
}

TEST(ExtrudeFace, AddsAPrismWhoseCapIsTheOldFace) {
  Mesh cube = seamed_cube();
  const Face top = cube.handle(FaceIndex{1});
  extrude_face(cube, top, {0, 0, 0.5});
  EXPECT_THAT(cube, IsClosed());
  EXPECT_DOUBLE_EQ(volume(cube), 8 + (4 * 0.5));
  EXPECT_DOUBLE_EQ(area(cube), 24 + (8 * 0.5));
  EXPECT_EQ(face_center(cube, top), Vec3(0, 0, 1.5));
  for (const Face face : cube.faces()) {
    if (face_center(cube, face).z <= 1) {
      continue;
    }
    EXPECT_EQ(cube.raw_values(attributes::kMaterial)[face.index()], 1);
    for (const Corner corner : cube.corners(face)) {
      const auto position = cube.position(corner).as<Vec3f>();
      EXPECT_EQ(cube.raw_values(attributes::kUv)[corner.index()],
                Vec2f((position.x + 1) / 2, (position.y + 1) / 2));
    }
  }
}

TEST(ExtrudeFace, MakesAnOperatorThatConforms) {
  struct Options {
    std::uint32_t every = 1;
  };
  const auto extrude = [](Mesh& mesh, const Options& options, const Context& context) {
    for (const Face face : snapshot(mesh.faces())) {
      if (face.index().value % options.every == 0) {
        extrude_face(mesh, face, 0.1 * face_normal(mesh, face));
      }
    }
    return context.checkpoint(1);
  };
  Registry registry;
  registry.add("extrude", "Extrude some faces", extrude)
      .integer("every", &Options::every, "How many faces to each that is extruded")
      .changes(Change::topology | Change::positions)
      .example("every=3");
  EXPECT_TRUE(conforms(registry, "extrude"));
}

}  // namespace
}  // namespace arris::testing
