#include "support/program.h"

#include <fstream>
#include <sstream>

#include "support/system.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

fs::path plugin_file(const std::string& name) {
  return binary_dir() / "lib" / (name + ARRIS_PLUGIN_SUFFIX);
}

RunningProgram::RunningProgram(const fs::path& folder, const std::vector<std::string>& arguments,
                               const fs::path& terminal) {
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program().string());
  process_ = start_process(std::move(words), folder, streams_.write("out", ""),
                           terminal.empty() ? streams_.write("err", "") : terminal);
}

bool RunningProgram::has_printed() const { return !fs::is_empty(streams_ / "out"); }

Outcome RunningProgram::finish() {
  return {wait_for_process(process_), contents_of(streams_ / "out"), contents_of(streams_ / "err")};
}

}  // namespace arris::testing
