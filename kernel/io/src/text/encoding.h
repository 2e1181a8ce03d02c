#pragma once

#include <arris/report.h>

#include <string_view>

#include "files/input_files.h"

namespace arris::io {

/// Padded bytes as padded UTF-8 with no byte order mark. `storage` holds them if they were UTF-16.
std::string_view without_byte_order_mark(std::string_view bytes, FileBytes& storage);

/// Padded text without the zeros or the Ctrl-Z that some programs end a file with. Many zeros are
/// also what a crash leaves in place of data, so they get a warning.
std::string_view without_end_marks(std::string_view text, FileBytes& storage, Report& report);

}  // namespace arris::io
