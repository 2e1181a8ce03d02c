#pragma once

#include <filesystem>
#include <string_view>

namespace arris::testing {

std::filesystem::path source_dir();
std::filesystem::path binary_dir();
/// The built `arris` program.
std::filesystem::path program();
/// A file in tests/cases.
std::filesystem::path case_file(std::string_view name);
/// The folder of real assets, which may be absent.
std::filesystem::path meshes_dir();

/// Whether the environment variable `CI` is set.
bool is_in_ci();

/// A new, empty folder that is removed with this object.
class ScratchDir {
 public:
  ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Makes a file, and the folders above it.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace arris::testing

/// Ends a test whose input is absent: as skipped, but in CI as failed.
#define SKIP_UNLESS(is_present, what)                                    \
  do {                                                                   \
    if (!(is_present)) {                                                 \
      ASSERT_FALSE(::arris::testing::is_in_ci()) << "CI lacks " << what; \
      GTEST_SKIP() << "this machine lacks " << what;                     \
    }                                                                    \
  } while (false)

#define SKIP_WITHOUT_MESHES()                                                        \
  SKIP_UNLESS(std::filesystem::exists(::arris::testing::meshes_dir() / "facts.tsv"), \
              "the real assets in " << ::arris::testing::meshes_dir())
