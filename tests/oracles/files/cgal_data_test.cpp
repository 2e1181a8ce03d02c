#include "io/declared_faces.h"

namespace arris::testing {
namespace {

TEST(CgalData, LosesNoFace) {
  SKIP_UNLESS(std::filesystem::exists(CGAL_DATA), "CGAL's data.tar.gz (Debian's libcgal-demo)");
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(CGAL_DATA)) {
    if (is_plain_format(entry.path())) {
      expect_no_face_lost(entry.path());
      ++files;
    }
  }
  EXPECT_GE(files, 100);
}

}  // namespace
}  // namespace arris::testing
