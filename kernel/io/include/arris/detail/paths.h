#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>

#include <filesystem>
#include <string>
#include <string_view>

/// @file
/// Not API: what differs between systems in paths.

namespace arris::detail {

/// arris's text is UTF-8. On Windows a path's own conversions would use the host's code page, and
/// throw for what that lacks.
ARRIS_API std::string as_text(const std::filesystem::path& path);
ARRIS_API std::filesystem::path as_path(std::string_view text);

/// Absolute, with links followed as far as it exists.
ARRIS_API std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
