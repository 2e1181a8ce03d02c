#pragma once

#include <arris/io/asset.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"

namespace arris::io {

/// Finds the files that an OBJ, MTL or PLY names, as people type them: in quotes, with backslashes,
/// in another letter case, or by a path from another machine.
class Companions {
 public:
  struct Found {
    /// Absolute. Where the file should have been, if it does not exist.
    std::filesystem::path path;
    bool exists = false;
    bool off_limits = false;
  };

  explicit Companions(const Source& source);

  /// The folder of the source.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// A relative name counts from `base`.
  Found find(std::string_view name, const std::filesystem::path& base);
  /// The position in `textures` of the image of that name, which is added if it is new.
  std::size_t add_texture(std::string_view name, const std::filesystem::path& base,
                          std::vector<Texture>& textures);

  /// Warns that a `kind` of file is missing or off limits, if it is; otherwise returns true.
  bool check_usable(const Found& found, std::string_view kind, std::string_view name);
  /// Adds a warning, until there have been too many to read.
  void warn(const std::string& warning);

 private:
  std::filesystem::path in_any_case(const std::filesystem::path& base,
                                    const std::filesystem::path& relative);

  const Source& source_;
  std::filesystem::path folder_;
  /// Per folder, its entries by their lower-case names.
  std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;
  std::map<std::filesystem::path, std::size_t> texture_positions_;
  std::size_t warnings_ = 0;
};

}  // namespace arris::io
