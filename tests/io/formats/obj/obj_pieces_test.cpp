// Files long enough for several threads to read a piece each.

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "io/file_test.h"

namespace arris::testing {
namespace {

using LongObj = FileTest;

constexpr int kCells = 12'000;

/// Cell n is a triangle, or in the last third a square, at x = n. Most lines are continued, so
/// pieces start at every kind of place. UVs begin after the first third.
std::string row_of_cells() {
  std::string text;
  for (int n = 0; n < kCells; ++n) {
    absl::StrAppend(&text, "v ", n, " \\\n 0 0\nv ", n + 1, " \\ \n0 0\nv ", n, " 1 0 # or \\\nv ",
                    n + 1, " 1 \\\n0\n");
    absl::StrAppend(&text, "g g", n / 1000, "\nvt ", n, " 0\nf ");
    const char* const uv = 3 * n >= kCells ? "/-1" : "";
    absl::StrAppend(&text, "-4", uv, " \\\n", (4 * n) + 2, uv, " \\\n",
                    3 * n >= 2 * kCells ? "-1/-1 " : "", "-2", uv, "\n");
  }
  return text;
}

TEST_F(LongObj, ReadsAlikeOnAnyThreadsWithAnyLineEnds) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string text = absl::StrReplaceAll(row_of_cells(), {{"\n", line_end}});
    ASSERT_GT(text.size(), 1'000'000);
    const std::filesystem::path file = folder.write("cells.obj", text);
    const Mesh mesh = must(read_mesh(file, {}, nullptr, {.threads = 1}));
    EXPECT_THAT(must(read_mesh(file, {}, nullptr, {.threads = 4})), IsIdenticalTo(mesh));
    ASSERT_EQ(mesh.face_count(), kCells);
    const auto groups = mesh.raw_values(attributes::kGroup);
    const auto uvs = mesh.raw_values(attributes::kUv);
    for (int n = 0; const Face face : mesh.faces()) {
      const CornerIndex first = mesh.half_edge(face).index();
      ASSERT_EQ(mesh.raw().position(first).x, n);
      ASSERT_EQ(face_area(mesh, face), 3 * n >= 2 * kCells ? 1 : 0.5);
      ASSERT_EQ(groups[face.index()], n / 1000);
      ASSERT_EQ(uvs[first].x, 3 * n >= kCells ? n : 0);
      ++n;
    }
  }
}

TEST_F(LongObj, NamesTheFirstFaultOnAnyThreads) {
  const std::string cells = row_of_cells();
  const std::string line = absl::StrCat("line ", std::ranges::count(cells, '\n') + 1, ": ");
  for (const auto& [fault, cause] :
       {std::pair{"f 1 2 -48001\nv x\n", "index -48001 is out of range: the file has 48"},
        {"v 1 2 x\n", "expected a number"}}) {
    const std::filesystem::path file =
        folder.write("bad.obj", absl::StrCat(cells, fault, cells, "f 0 0 0\n"));
    for (const int threads : {1, 4}) {
      EXPECT_THAT(read_mesh(file, {}, nullptr, {.threads = threads}), HasError(line + cause));
    }
  }
}

}  // namespace
}  // namespace arris::testing
