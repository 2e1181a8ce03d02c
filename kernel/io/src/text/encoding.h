#pragma once

#include <string_view>

#include "files/input_files.h"

namespace arris::io {

/// Padded bytes as padded UTF-8 with no byte order mark. `storage` holds them if they were UTF-16.
std::string_view without_byte_order_mark(std::string_view bytes, FileBytes& storage);

}  // namespace arris::io
