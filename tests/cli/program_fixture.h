#pragma once

#include <arris/detail/paths.h>
#include <arris/io/files.h>
#include <arris/testing/matchers.h>

#include <set>

#include "support/program.h"

namespace arris::testing {

using Words = std::vector<std::string>;
using Names = std::set<std::string>;

/// Six quads from -1 to 1, each with the whole UV square.
inline constexpr const char* kCubeObj =
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    "f 1/1 4/2 3/3 2/4\nf 5/1 6/2 7/3 8/4\nf 1/1 2/2 6/3 5/4\n"
    "f 2/1 3/2 7/3 6/4\nf 3/1 4/2 8/3 7/4\nf 4/1 1/2 5/3 8/4\n";

/// A folder, with cube.obj in it, to run the program in.
class Program : public ::testing::Test {
 protected:
  Program() { folder.write("cube.obj", kCubeObj); }

  [[nodiscard]] Outcome arris(const Words& words) const { return run_program(folder, words); }

  /// What a run that must succeed prints.
  std::string succeed(const Words& words) const {
    const Outcome outcome = arris(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  [[nodiscard]] std::string contents(const std::string& name) const {
    return read_file(folder / name).value();
  }
  [[nodiscard]] Mesh mesh(const std::string& name) const {
    return read_mesh(folder / detail::as_path(name)).value();
  }

  /// Every file and folder, at any depth and hidden or not.
  [[nodiscard]] Names listing(const std::string& under = ".") const {
    Names names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / under)) {
      names.insert(entry.path().lexically_relative(folder / under).generic_string());
    }
    return names;
  }

  /// The run ends with this status and one line that holds `cause`, and leaves no trace.
  void expect_failure(const Words& words, int status, const std::string& cause) const {
    SCOPED_TRACE(::testing::PrintToString(words));
    folder.write("out.obj", "precious");
    const Names before = listing();
    const Outcome outcome = arris(words);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, ::testing::StartsWith("arris: error: "));
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause));
    EXPECT_EQ(outcome.err.find('\n'), outcome.err.size() - 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(contents("out.obj"), "precious");
    EXPECT_EQ(listing(), before);
  }

  ScratchDir folder;
};

}  // namespace arris::testing
