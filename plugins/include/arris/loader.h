#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/registry.h>

#include <filesystem>

/// @file
/// Loading plugins at run time. A plugin is native code with all the host's rights, and stays in
/// memory until the process ends.

namespace arris {

/// Adds all of a plugin's operators, or none. It fails, naming the cause, on a file that is no
/// plugin, one built for another minor version or ABI, and whatever `Registry::install` refuses.
/// No folder is searched. Loading one file twice into a registry does nothing more.
/// A file that has changed since the process first loaded it is refused: its old code would run.
ARRIS_API absl::Status load_plugin(Registry& registry, const std::filesystem::path& file);

/// Loads each `.so` file, in order of name, in the folders that `ARRIS_PLUGIN_PATH` lists between
/// colons; on Windows each `.dll`, between semicolons. One that fails becomes a warning. Counts
/// "plugins_loaded".
ARRIS_API Report load_plugin_path(Registry& registry);

}  // namespace arris

#include <arris/detail/restore_macros.h>
