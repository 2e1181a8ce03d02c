#pragma once

#include "formats/gltf/document.h"

namespace arris::io::gltf {

/// Whether a buffer only stands for what compressed views unpack to, and need not be there.
[[nodiscard]] bool is_placeholder(const Field& buffer, const Field& root);

/// Reads the document's views and unpacks those that are compressed. `root` is its JSON, which it
/// rewrites as that of a plain file. Returns how many bytes it has unpacked.
std::size_t read_views(Document& document, const Slot& root, std::size_t input_size,
                       Budget& budget);

}  // namespace arris::io::gltf
