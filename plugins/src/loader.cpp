#include <absl/strings/str_format.h>
#include <arris/detail/contain.h>
#include <arris/detail/handshake.h>
#include <arris/detail/paths.h>
#include <arris/io/files.h>
#include <arris/loader.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "platform/libraries.h"

namespace arris {
namespace {

namespace fs = std::filesystem;
using detail::Handshake;

constexpr Handshake kHost;

absl::Status not_a_plugin(const std::string& because) {
  return absl::InvalidArgumentError("not an arris plugin: " + because);
}

absl::Status check_agreement(const Handshake& plugin) {
  const auto differs = [](const std::string& theirs, const std::string& ours) {
    return absl::FailedPreconditionError("the plugin was built with " + theirs +
                                         ", but this program with " + ours + "; rebuild it");
  };
  const auto version = [](const Handshake& side) {
    return absl::StrFormat("arris %d.%d", side.major, side.minor);
  };
  const auto library = [](const Handshake& side) {
    const std::string_view padded(side.standard_library, sizeof side.standard_library);
    return std::string(padded.substr(0, padded.find('\0')));
  };
  const auto abseil = [](const Handshake& side) {
    return absl::StrFormat("Abseil %d", side.abseil_release);
  };
  const auto layout = [](const Handshake& side) {
    return absl::StrFormat("a Mesh of %d bytes", side.mesh_size);
  };
  for (const auto describe : {+version, +library, +abseil, +layout}) {
    if (describe(plugin) != describe(kHost)) {
      return differs(describe(plugin), describe(kHost));
    }
  }
  return absl::OkStatus();
}

/// A plugin for another version or ABI mostly fails to link, so it cannot be asked for its
/// handshake. Being plain data, that can still be read from the file, to name the true cause.
absl::Status explain_failure(std::string_view bytes, const absl::Status& failure) {
  const std::string complaint(failure.message());
  if (absl::IsInvalidArgument(failure)) {
    return not_a_plugin(complaint);
  }
  const std::size_t start = bytes.find(std::string_view(kHost.magic, sizeof kHost.magic));
  if (start != std::string::npos && bytes.size() - start >= sizeof(Handshake)) {
    Handshake plugin;
    std::memcpy(&plugin, bytes.data() + start, sizeof plugin);
    ARRIS_TRY(check_agreement(plugin));
  }
  return {failure.code(), "cannot load it: " + complaint};
}

/// A library stays in memory, and the system hands back the old one for a path that it has seen.
absl::Status check_not_rebuilt(const fs::path& file, std::string_view bytes, bool is_loaded) {
  static std::mutex mutex;
  static std::map<fs::path, std::size_t> loaded_contents;
  const std::size_t hash = std::hash<std::string_view>{}(bytes);
  const std::scoped_lock lock(mutex);
  const auto found =
      is_loaded ? loaded_contents.try_emplace(file, hash).first : loaded_contents.find(file);
  return found == loaded_contents.end() || found->second == hash
             ? absl::OkStatus()
             : absl::FailedPreconditionError(
                   "it has changed since this process loaded it, and loaded code cannot be "
                   "replaced; copy it to a new name and load that into a new registry, or restart");
}

absl::StatusOr<Module> open_module(const fs::path& file, std::string_view bytes) {
  const auto loaded = detail::load_library(file, bytes, "arris_plugin_handshake");
  if (!loaded.ok()) {
    return explain_failure(bytes, loaded.status());
  }
  ARRIS_TRY(check_not_rebuilt(file, bytes, true));
  const detail::LibraryEntry entry = *loaded;
  if (entry == nullptr) {
    return not_a_plugin("its source has no ARRIS_PLUGIN");
  }
  const auto* plugin = static_cast<const Handshake*>(entry());
  if (plugin == nullptr || std::memcmp(plugin->magic, kHost.magic, sizeof kHost.magic) != 0) {
    return not_a_plugin("its handshake is malformed");
  }
  ARRIS_TRY(check_agreement(*plugin));
  return plugin->module;
}

std::vector<fs::path> libraries_in(const fs::path& folder, Report& report) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (detail::is_named_as_library(entry->path())) {
      files.push_back(entry->path());
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    report.warn("ARRIS_PLUGIN_PATH: " + detail::as_text(folder) + ": " + error.message());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

absl::Status load_plugin(Registry& registry, const fs::path& file) {
  std::error_code error;
  // With an absolute path, the system searches nowhere.
  const fs::path found = detail::resolved(file);
  const fs::file_status kind = fs::status(found, error);
  if (error) {
    return absl::NotFoundError(detail::as_text(file) + ": " + error.message());
  }
  if (!fs::is_regular_file(kind)) {
    return detail::located(detail::as_text(file), not_a_plugin("it is not a regular file"));
  }
  ARRIS_ASSIGN(const std::string bytes, read_file(file));
  ARRIS_TRY(detail::located(detail::as_text(file), check_not_rebuilt(found, bytes, false)));
  if (std::ranges::count(registry.descriptors(), detail::as_text(found), &Descriptor::origin) > 0) {
    return absl::OkStatus();
  }
  const absl::StatusOr<Module> module = open_module(found, bytes);
  ARRIS_TRY(detail::located(detail::as_text(file), module.status()));
  return registry.install(*module, detail::as_text(found));
}

Report load_plugin_path(Registry& registry) {
  Report report;
  std::vector<fs::path> folders = detail::plugin_folders();
  // Unlike in PATH, an empty entry does not stand for the working directory.
  std::erase(folders, fs::path());
  for (const fs::path& folder : folders) {
    for (const fs::path& file : libraries_in(folder, report)) {
      if (const absl::Status status = load_plugin(registry, file); status.ok()) {
        report.add("plugins_loaded", 1);
      } else {
        report.warn("skipped " + std::string(status.message()));
      }
    }
  }
  return report;
}

}  // namespace arris
