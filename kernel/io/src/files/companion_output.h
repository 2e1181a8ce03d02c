#pragma once

#include <string>
#include <string_view>

#include "formats/format.h"

namespace arris::io {

struct CompanionFile {
  /// In the target's folder.
  std::string name;
  /// A word for the main file to hold. It shows a later run onto the same output that this file is
  /// arris's own and unchanged, and so may be replaced.
  std::string stamp;
};

/// Adds a file that goes with the target, without costing the user a byte. It is "STEM.EXT", or
/// else "STEM.1.EXT" and so on: the first that is free, has these very contents, or was stamped by
/// the output that is being replaced and is of use to no other file.
absl::StatusOr<CompanionFile> add_companion(std::string_view stem, std::string_view extension,
                                            std::string contents, const Target& target);

}  // namespace arris::io
