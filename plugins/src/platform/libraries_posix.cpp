#include <absl/strings/str_split.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

#ifdef __ELF__
#include <link.h>
#endif

#include "platform/libraries.h"

namespace arris::detail {
namespace {

#ifdef __ELF__
/// `dlopen` maps whatever the headers promise, so a half-copied file would end the host by SIGBUS.
absl::Status check_whole_library(std::string_view bytes) {
  ElfW(Ehdr) header{};
  bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return absl::InvalidArgumentError("it is not a shared library");
  }
  if (header.e_phentsize != sizeof(ElfW(Phdr))) {
    return absl::InvalidArgumentError("it is not a shared library for this machine");
  }
  std::string_view table = bytes.substr(std::min<std::size_t>(header.e_phoff, bytes.size()));
  for (int i = 0; i < header.e_phnum; ++i, table.remove_prefix(sizeof(ElfW(Phdr)))) {
    ElfW(Phdr) segment{};
    if (table.copy(reinterpret_cast<char*>(&segment), sizeof segment) != sizeof segment ||
        segment.p_offset + segment.p_filesz > bytes.size()) {
      return absl::InvalidArgumentError("the file is cut short");
    }
  }
  return absl::OkStatus();
}
#else
/// macOS checks the rest itself. These start a 64-bit library, and one for several processors.
absl::Status check_whole_library(std::string_view bytes) {
  return bytes.starts_with("\xCF\xFA\xED\xFE") || bytes.starts_with("\xCA\xFE\xBA\xBE")
             ? absl::OkStatus()
             : absl::InvalidArgumentError("it is not a shared library");
}
#endif

}  // namespace

std::vector<std::filesystem::path> plugin_folders() {
  const char* const list = std::getenv("ARRIS_PLUGIN_PATH");
  const std::vector<std::string> names = absl::StrSplit(list != nullptr ? list : "", ':');
  return {names.begin(), names.end()};
}

bool is_named_as_library(const std::filesystem::path& file) {
#ifdef __APPLE__
  return file.extension() == ".so" || file.extension() == ".dylib";
#else
  return file.extension() == ".so";
#endif
}

absl::StatusOr<LibraryEntry> load_library(const std::filesystem::path& file, std::string_view bytes,
                                          const char* function) {
  ARRIS_TRY(check_whole_library(bytes));
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) {
    return absl::FailedPreconditionError(dlerror());
  }
  return reinterpret_cast<LibraryEntry>(dlsym(library, function));
}

}  // namespace arris::detail
