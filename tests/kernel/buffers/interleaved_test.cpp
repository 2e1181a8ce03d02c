#include <arris/interleaved.h>
#include <arris/operators/weld.h>
#include <arris/plugin.h>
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

}  // namespace
}  // namespace arris::testing
