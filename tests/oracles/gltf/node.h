#pragma once

#include <absl/strings/str_split.h>
#include <arris/io/files.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "support/paths.h"

namespace arris::testing {

/// Runs a script of this folder's package with files as the lines of its input. Returns its output.
inline std::string run_node(const ScratchDir& folder, const std::string& script,
                            const std::vector<std::filesystem::path>& files,
                            const std::vector<std::string>& arguments = {}) {
  std::string list;
  for (const std::filesystem::path& file : files) {
    list += file.string() + "\n";
  }
  // Through the environment, no path is read as shell syntax.
  setenv("NODE", NODE, 1);
  setenv("SCRIPT", (NODE_PACKAGE "/" + script).c_str(), 1);
  setenv("LIST", folder.write("list", list).c_str(), 1);
  std::string command = R"("$NODE" "$SCRIPT" < "$LIST" > "$LIST.out")";
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    setenv(("WORD" + std::to_string(n)).c_str(), arguments[n].c_str(), 1);
    command += " \"$WORD" + std::to_string(n) + "\"";
  }
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds only names of variables.
  EXPECT_EQ(std::system(command.c_str()), 0) << script;
  return read_file(folder / "list.out").value();
}

/// The codes of the errors that the Khronos validator finds in each file.
inline std::vector<std::set<std::string>> validate(
    const ScratchDir& folder, const std::vector<std::filesystem::path>& files) {
  const std::vector<std::string> lines =
      absl::StrSplit(run_node(folder, "validate.cjs", files), '\n');
  std::vector<std::set<std::string>> errors;
  for (std::size_t i = 0; i < files.size(); ++i) {
    errors.emplace_back() = absl::StrSplit(lines.at(i), ' ', absl::SkipEmpty());
  }
  return errors;
}

}  // namespace arris::testing
