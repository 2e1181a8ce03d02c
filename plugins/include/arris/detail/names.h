#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <span>
#include <string>
#include <string_view>

/// @file
/// Not API: the spelling of names, and hints on mistyped ones.

namespace arris::detail {

/// Whether this can name an operator or a parameter.
ARRIS_API bool is_valid_name(std::string_view name);

/// Whether a built-in of release 0.1 has this name. No later name is reserved.
ARRIS_API bool is_reserved_name(std::string_view name);

/// Whether a word is spelt as a file's path, which no step is.
ARRIS_API bool is_spelt_as_path(std::string_view word);

/// The end of a message about an unknown word: "; did you mean 'x'?", or nothing if none is near.
ARRIS_API std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// "a", "a or b", "a, b or c".
ARRIS_API std::string one_of(std::span<const std::string> words);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
