#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/descriptor.h>
#include <arris/detail/compiler.h>

#include <span>
#include <string>
#include <vector>

/// @file
/// Descriptors as words and as JSON, for help texts, editors and bindings.

namespace arris {

/// Such as "shape" and "length".
[[nodiscard]] ARRIS_API std::string word_for(OperatorKind kind);
[[nodiscard]] ARRIS_API std::string word_for(ParameterType type);
/// A word for each flag that is set, such as "displacement-normals".
[[nodiscard]] ARRIS_API std::vector<std::string> words_for(Need needs);
[[nodiscard]] ARRIS_API std::vector<std::string> words_for(Change changes);

/// What `arris ops NAME --json` prints: one object. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] ARRIS_API std::string to_json(const Descriptor& descriptor);
/// What `arris ops --json` prints: an array of those.
[[nodiscard]] ARRIS_API std::string to_json(std::span<const Descriptor* const> descriptors);

}  // namespace arris

#include <arris/detail/restore_macros.h>
