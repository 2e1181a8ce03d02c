#pragma once

#include "formats/format.h"

namespace arris::io {

/// Reads FBX, COLLADA or 3MF by the extension, or says that this build cannot.
absl::StatusOr<Asset> read_with_assimp(const Source& source);

}  // namespace arris::io
