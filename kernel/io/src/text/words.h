#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// @file
/// Comparing words, and putting them into messages and files.

namespace arris::io {

/// Whether two words are equal but for the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);
std::string lower_case(std::string_view text);
/// A short piece of a file in quotes, with control characters escaped, for a message.
std::string excerpt(std::string_view text);
/// "1 face", "2 faces".
std::string count_of(std::size_t count, std::string_view noun);
/// Text that stays one name on one line. Blanks at the ends go; control characters, a '#' that
/// stands alone and a final backslash become '_'. 3ds Max's "Material #25" stays as it is.
std::string single_line(std::string_view text);

}  // namespace arris::io
