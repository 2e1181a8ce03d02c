#pragma once

#include <arris/context.h>
#include <arris/detail/paths.h>
#include <arris/io/files.h>
#include <arris/registry.h>

#include <filesystem>
#include <string>
#include <vector>

#include "console.h"
#include "program.h"

namespace arris::cli {

/// Arguments are text until a file is opened by them.
using detail::as_path;

/// The options that several commands share.
struct SharedArguments {
  std::vector<std::string> plugins;
  ReadOptions read;
  int threads = 0;
  bool quiet = false;
  bool verbose = false;
};

/// What a command works with.
struct Session {
  const SharedArguments& arguments;
  Console& console;
  /// It has the thread limit, the flag that Ctrl-C sets, and the console's log.
  Context context;
  /// Empty unless Python runs the program.
  ScriptLoader load_script;

  /// The built-ins, with the plugins of `--plugin` and `ARRIS_PLUGIN_PATH`.
  [[nodiscard]] absl::StatusOr<Registry> registry() const;
  /// Reads a file, showing progress and warnings.
  [[nodiscard]] absl::StatusOr<Asset> read(const std::filesystem::path& file,
                                           Report* report = nullptr) const;
  void show_warnings(const Report& report) const;
};

/// Marks an error as the command line's fault, which makes the exit status 2 instead of 1.
absl::Status wrong_usage(const std::string& message);
bool is_wrong_usage(const absl::Status& status);

}  // namespace arris::cli
