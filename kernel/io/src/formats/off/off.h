#pragma once

#include "formats/format.h"

namespace arris::io {

absl::StatusOr<Asset> read_off(const Source& source);
absl::Status write_off(const Mesh& mesh, const Asset& asset, const Target& target);

}  // namespace arris::io
