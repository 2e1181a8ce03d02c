#include <arris/io/files.h>
#include <arris/parallel.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#ifdef ARRIS_TEST_WITH_TBB
#include <oneapi/tbb/task_group.h>
#endif

// The host's own copy, which it exports.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

#include <atomic>

#include "support/jobs.h"

namespace arris::testing {
namespace {

#ifdef ARRIS_TEST_WITH_TBB
TEST(HostState, ACancelledTaskGroupOfTheHostCutsNothingShort) {
  const ScratchDir folder;
  const Mesh grid = triangle_grid(100);
  tbb::task_group group;
  std::atomic<std::size_t> covered = 0;
  group.run_and_wait([&] {
    group.cancel();
    parallel_for({}, 100'000, [&](std::size_t begin, std::size_t end) { covered += end - begin; });
    EXPECT_OK(write_mesh(grid, folder / "grid.obj"));
  });
  EXPECT_EQ(covered, 100'000U);
  EXPECT_EQ(read_mesh(folder / "grid.obj").value().face_count(), grid.face_count());
}
#endif

TEST(HostState, TheHostsStbSettingsDoNotTurnImagesOver) {
  const Image column{1, 2, 1, {65535, 0}};
  stbi_set_flip_vertically_on_load(1);
  const Image read = read_image(fault_file("top_white.png")).value();
  stbi_set_flip_vertically_on_load(0);
  EXPECT_GT(read.pixel(0, 0).x, read.pixel(0, read.height - 1).x);
  stbi_flip_vertically_on_write(1);
  EXPECT_EQ(decode_image(encode_png(column).value()).value().samples, column.samples);
  stbi_flip_vertically_on_write(0);
}

}  // namespace
}  // namespace arris::testing
