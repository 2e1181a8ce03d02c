#pragma once

#include "formats/format.h"

namespace arris::io {

absl::StatusOr<Asset> read_obj(const Source& source);
absl::Status write_obj(const Mesh& mesh, const Asset& asset, const Target& target);

}  // namespace arris::io
