#include <absl/strings/match.h>
#include <arris/detail/paths.h>
#include <windows.h>

#include <sstream>
#include <system_error>

#include "platform/libraries.h"

namespace arris::detail {

std::vector<std::filesystem::path> plugin_folders() {
  constexpr const wchar_t* kName = L"ARRIS_PLUGIN_PATH";
  std::wstring list(GetEnvironmentVariableW(kName, nullptr, 0), L'\0');
  list.resize(GetEnvironmentVariableW(kName, list.data(), static_cast<DWORD>(list.size())));
  std::wistringstream names(list);
  std::vector<std::filesystem::path> folders;
  for (std::wstring name; std::getline(names, name, L';');) {
    folders.emplace_back(name);
  }
  return folders;
}

bool is_named_as_library(const std::filesystem::path& file) {
  return absl::EqualsIgnoreCase(as_text(file.extension()), ".dll");
}

absl::StatusOr<LibraryEntry> load_library(const std::filesystem::path& file, std::string_view bytes,
                                          const char* function) {
  if (!bytes.starts_with("MZ")) {
    return absl::InvalidArgumentError("it is not a shared library");
  }
  // A failure must not open a dialog, nor a search for its own DLLs reach the working directory.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE library = LoadLibraryExW(
      file.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const auto error = static_cast<int>(GetLastError());
  SetThreadErrorMode(mode, nullptr);
  if (library != nullptr) {
    const auto untyped = reinterpret_cast<void (*)()>(GetProcAddress(library, function));
    return reinterpret_cast<LibraryEntry>(untyped);
  }
  switch (error) {
    case ERROR_BAD_EXE_FORMAT:
      return absl::InvalidArgumentError(
          "the file is cut short, or is not a shared library for this machine");
    case ERROR_MOD_NOT_FOUND:
      return absl::FailedPreconditionError(
          "a DLL that it needs is neither beside it nor beside the program");
    default:
      return absl::FailedPreconditionError(std::system_category().message(error));
  }
}

}  // namespace arris::detail
