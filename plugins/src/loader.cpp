#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <arris/detail/contain.h>
#include <arris/detail/handshake.h>
#include <arris/io/files.h>
#include <arris/loader.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>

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
    return std::string(side.standard_library,
                       strnlen(side.standard_library, sizeof side.standard_library));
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

/// `dlopen` maps whatever the headers promise, so a half-copied file would end the host by SIGBUS.
absl::Status check_whole_library(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) {
    return not_a_plugin("it is not a regular file");
  }
  std::ifstream in(file, std::ios::binary);
  if (!in) {
    return absl::ErrnoToStatus(errno, "cannot open it");
  }
  ElfW(Ehdr) header{};
  in.read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return not_a_plugin("it is not a shared library");
  }
  if (header.e_phentsize != sizeof(ElfW(Phdr))) {
    return not_a_plugin("it is not a shared library for this machine");
  }
  in.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (int i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    if (!in.read(reinterpret_cast<char*>(&segment), sizeof segment) ||
        segment.p_offset + segment.p_filesz > size) {
      return not_a_plugin("the file is cut short");
    }
  }
  return absl::OkStatus();
}

/// A plugin for another version or ABI mostly fails to link, so it cannot be asked for its
/// handshake. Being plain data, that can still be read from the file, to name the true cause.
absl::Status explain_link_failure(const fs::path& file, const std::string& complaint) {
  ARRIS_ASSIGN(const std::string bytes, read_file(file));
  const std::size_t start = bytes.find(std::string_view(kHost.magic, sizeof kHost.magic));
  if (start != std::string::npos && bytes.size() - start >= sizeof(Handshake)) {
    Handshake plugin;
    std::memcpy(&plugin, bytes.data() + start, sizeof plugin);
    ARRIS_TRY(check_agreement(plugin));
  }
  return absl::FailedPreconditionError("cannot load it: " + complaint);
}

/// A library stays in memory, and `dlopen` hands back the old one for a path that it has seen.
absl::Status check_not_rebuilt(const fs::path& file, bool is_loaded) {
  static std::mutex mutex;
  static std::map<fs::path, std::size_t> loaded_contents;
  ARRIS_ASSIGN(const std::string bytes, read_file(file));
  const std::size_t hash = std::hash<std::string>{}(bytes);
  const std::scoped_lock lock(mutex);
  const auto found =
      is_loaded ? loaded_contents.try_emplace(file, hash).first : loaded_contents.find(file);
  return found == loaded_contents.end() || found->second == hash
             ? absl::OkStatus()
             : absl::FailedPreconditionError(
                   "it has changed since this process loaded it, and loaded code cannot be "
                   "replaced; copy it to a new name and load that into a new registry, or restart");
}

absl::StatusOr<Module> open_module(const fs::path& file) {
  ARRIS_TRY(check_whole_library(file));
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) {
    return explain_link_failure(file, dlerror());
  }
  ARRIS_TRY(check_not_rebuilt(file, true));
  const auto entry = reinterpret_cast<const void* (*)()>(dlsym(library, "arris_plugin_handshake"));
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
    if (entry->path().extension() == ".so") {
      files.push_back(entry->path());
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    report.warn("ARRIS_PLUGIN_PATH: " + folder.string() + ": " + error.message());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

absl::Status load_plugin(Registry& registry, const fs::path& file) {
  std::error_code error;
  // With an absolute path, dlopen searches nowhere.
  const fs::path found = fs::canonical(file, error);
  if (error) {
    return absl::NotFoundError(file.string() + ": " + error.message());
  }
  if (fs::is_regular_file(found, error)) {
    ARRIS_TRY(detail::located(file.string(), check_not_rebuilt(found, false)));
  }
  if (std::ranges::count(registry.descriptors(), found.string(), &Descriptor::origin) > 0) {
    return absl::OkStatus();
  }
  const absl::StatusOr<Module> module = open_module(found);
  ARRIS_TRY(detail::located(file.string(), module.status()));
  return registry.install(*module, found.string());
}

Report load_plugin_path(Registry& registry) {
  Report report;
  const char* folders = std::getenv("ARRIS_PLUGIN_PATH");
  // Unlike in PATH, an empty entry does not stand for the working directory.
  for (const absl::string_view folder :
       absl::StrSplit(folders != nullptr ? folders : "", ':', absl::SkipEmpty())) {
    for (const fs::path& file : libraries_in(std::string(folder), report)) {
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
