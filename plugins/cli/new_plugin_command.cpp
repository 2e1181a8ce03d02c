#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <arris/detail/names.h>
#include <arris/version.h>

#include <algorithm>

#include "commands.h"
#include "platform.h"
#include "project_files.h"

namespace arris::cli {
namespace {

namespace fs = std::filesystem;

/// The name also becomes a CMake target's. It is never a C++ identifier, so keywords do no harm.
absl::Status check_name(const std::string& name) {
  constexpr std::size_t kLongestName = 64;
  constexpr std::array kTargetsAndLibraries = {"all",     "clean",      "depend", "help", "install",
                                               "package", "preinstall", "test",   "dl",   "m",
                                               "pthread", "rt",         "atomic", "stb"};
  if (!detail::is_valid_name(name) || name.size() > kLongestName) {
    const std::string mended =
        absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}, {" ", "-"}});
    return wrong_usage(
        "'" + name +
        "' cannot name an operator: use up to 64 lower-case letters, digits and "
        "hyphens, and start with a letter" +
        (mended != name && detail::is_valid_name(mended) ? ", as in '" + mended + "'" : ""));
  }
  if (detail::is_reserved_name(name)) {
    return wrong_usage("'" + name + "' is the name of a built-in; choose another");
  }
  if (std::ranges::count(kTargetsAndLibraries, name) > 0) {
    return wrong_usage("'" + name + "' already means something to CMake; choose another name");
  }
  return absl::OkStatus();
}

/// Its ending keeps it from being a keyword, or from hiding a module such as `random`.
std::string python_name(const std::string& name) {
  return absl::StrReplaceAll(name, {{"-", "_"}}) + "_plugin";
}

absl::Status write_project(const std::string& name, std::span<const ProjectFile> files) {
  const std::string version = absl::StrFormat("%d.%d", ARRIS_VERSION_MAJOR, ARRIS_VERSION_MINOR);
  const auto fill = [&](const char* text) {
    return absl::StrReplaceAll(text, {{"%NAME%", name},
                                      {"%VERSION%", version},
                                      {"%MODULE%", python_name(name)},
                                      {"%EXTENSION%", plugin_extension()}});
  };
  for (const auto& [file, contents] : files) {
    ARRIS_TRY(write_file(fill(contents), fs::path(name) / fill(file)));
  }
  return absl::OkStatus();
}

/// The commands that configure the project against the arris that this program is part of.
std::string configure_commands() {
  std::error_code error;
  const fs::path prefix = program_file().parent_path().parent_path();
  if (prefix.empty() || prefix == "/usr" || prefix == "/usr/local") {
    return "  cmake -B build\n";
  }
  const std::string quoted = shell_word(prefix.string());
  if (fs::exists(prefix / "CMakeCache.txt", error)) {
    return "  cmake --install " + quoted + " --prefix ~/.local\n" +
           "  cmake -B build -DCMAKE_PREFIX_PATH=\"$HOME/.local\"\n";
  }
  return "  cmake -B build -DCMAKE_PREFIX_PATH=" + quoted + '\n';
}

}  // namespace

absl::Status new_plugin_command(const NewPluginArguments& arguments, const Session& session) {
  const std::string& name = arguments.name;
  ARRIS_TRY(check_name(name));
  std::error_code error;
  if (!fs::create_directory(name, error)) {
    return absl::AlreadyExistsError("cannot make ./" + name + ": " +
                                    (error ? error.message() : "it already exists"));
  }
  if (absl::Status status = write_project(
          name, arguments.python ? std::span<const ProjectFile>(kPythonFiles) : kProjectFiles);
      !status.ok()) {
    fs::remove_all(name, error);
    return status;
  }
  if (arguments.python) {
    session.console.print(
        absl::StrFormat("Made ./%1$s, with the operator in %2$s.py. To test and try it:\n\n"
                        "  cd %1$s\n"
                        "  pytest\n"
                        "  arris make cube -o out.glb --plugin %2$s.py %1$s\n",
                        name, python_name(name)));
    return absl::OkStatus();
  }
  session.console.print(
      absl::StrFormat("Made ./%1$s, with the operator in %1$s.cpp. To build, test and try it:\n\n"
                      "  cd %1$s\n"
                      "%2$s"
                      "  cmake --build build\n"
                      "  ctest --test-dir build --output-on-failure\n"
                      "  arris make cube -o out.glb --plugin build/%1$s%3$s %1$s\n",
                      name, configure_commands(), plugin_extension()));
  return absl::OkStatus();
}

}  // namespace arris::cli
