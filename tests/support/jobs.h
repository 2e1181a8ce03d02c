#pragma once

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/matchers.h>

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "support/paths.h"

namespace arris::testing {

/// A file in tests/cases/faults: inputs that readers and operators are known to get wrong.
std::filesystem::path fault_file(std::string_view name);
/// A file among the real scenes, which lie beside the real meshes.
std::filesystem::path scene_file(std::string_view name);

/// An output, read back.
struct JobResult {
  std::filesystem::path file;
  Asset asset;
  /// The whole scene as one.
  Mesh mesh;
  /// Of reading, the steps and writing; a line each.
  std::string warnings;
};

/// Does what `arris run` does, in a folder of its own. Any failure throws.
class Workshop : public ScratchDir {
 public:
  /// `format` is an extension with no dot.
  JobResult run(const std::filesystem::path& input, const std::string& format,
                std::initializer_list<std::string_view> steps = {},
                const ReadOptions& options = {});
  JobResult run(Asset asset, const std::string& format,
                std::initializer_list<std::string_view> steps = {});

  /// A copy of a file with each `from` replaced, of which there must be one.
  std::filesystem::path altered(const std::filesystem::path& file, std::string_view from,
                                std::string_view to);

 private:
  int serial_ = 0;
};

}  // namespace arris::testing
