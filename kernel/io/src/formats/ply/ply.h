#pragma once

#include "formats/format.h"

namespace arris::io {

absl::StatusOr<Asset> read_ply(const Source& source);
absl::Status write_ply(const Mesh& mesh, const Asset& asset, const Target& target);

}  // namespace arris::io
