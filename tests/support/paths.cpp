#include "support/paths.h"

#include <cstdlib>
#include <fstream>
#include <random>
#include <string>
#include <system_error>

namespace arris::testing {

namespace fs = std::filesystem;

fs::path source_dir() { return ARRIS_SOURCE_DIR; }
fs::path binary_dir() { return ARRIS_BINARY_DIR; }
fs::path program() { return binary_dir() / "bin" / "arris" ARRIS_PROGRAM_SUFFIX; }
fs::path case_file(std::string_view name) { return source_dir() / "tests" / "cases" / name; }
fs::path meshes_dir() { return fs::absolute(ARRIS_MESHES_DIR).lexically_normal(); }

bool is_in_ci() { return std::getenv("CI") != nullptr; }

ScratchDir::ScratchDir() {
  std::random_device random;
  do {
    path_ = fs::temp_directory_path() / ("arris-test-" + std::to_string(random()));
  } while (!fs::create_directory(path_));
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchDir::write(const fs::path& name, std::string_view contents) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

}  // namespace arris::testing
