#include <arris/testing/fixtures.h>

#include <cstdlib>
#include <fstream>

#include "io/file_test.h"
#include "support/system.h"

namespace arris::testing {
namespace {

using Writing = FileTest;

namespace fs = std::filesystem;

TEST_F(Writing, ReplacesTheFileBehindALinkAndKeepsItsPermissions) {
  if (kIsWindows) {
    GTEST_SKIP() << "Windows lets few users make a link";
  }
  fs::permissions(folder.write("real.obj", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.obj", folder / "link.obj");
  through(bare_cube(), "link.obj");
  EXPECT_TRUE(fs::is_symlink(folder / "link.obj"));
  EXPECT_EQ(must(read_mesh(folder / "real.obj")).face_count(), 6);
  EXPECT_EQ(fs::status(folder / "real.obj").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Writing, ReplacesAFileThatIsOpenElsewhereWholeOrNotAtAll) {
  const fs::path file = folder.write("held.gltf", "old");
  const std::ifstream reader(file);
  EXPECT_EQ(write_mesh(bare_cube(), file).ok(), !kIsWindows);
  EXPECT_EQ(read_file(file).value() == "old", kIsWindows);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), kIsWindows ? 1 : 2);
}

}  // namespace
}  // namespace arris::testing
