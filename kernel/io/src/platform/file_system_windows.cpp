#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

#include <cerrno>

#include "platform/file_system.h"

namespace arris {
namespace fs = std::filesystem;

std::string detail::as_text(const fs::path& path) {
  const auto convert = [&](std::string& text) {
    return WideCharToMultiByte(CP_UTF8, 0, path.c_str(), static_cast<int>(path.native().size()),
                               text.data(), static_cast<int>(text.size()), nullptr, nullptr);
  };
  std::string text(3 * path.native().size(), '\0');
  text.resize(convert(text));
  return text;
}

fs::path detail::as_path(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its size goes with it.
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

namespace io {
namespace {

std::error_code error_unless(BOOL has_succeeded) {
  return {has_succeeded != 0 ? 0 : static_cast<int>(GetLastError()), std::system_category()};
}

/// A virus scanner, or another run onto the same output, may hold a file for a moment.
template <class Attempt>
std::error_code with_patience(const Attempt& attempt) {
  for (DWORD milliseconds = 1;; milliseconds *= 2) {
    const std::error_code error = error_unless(attempt());
    if (milliseconds > 512 ||
        (error.value() != ERROR_SHARING_VIOLATION && error.value() != ERROR_ACCESS_DENIED)) {
      return error;
    }
    Sleep(milliseconds);
  }
}

bool is_on_network(const fs::path& path) {
  return path.native().size() > 2 && path.native().find_first_not_of(L"\\/") == 2;
}

/// Empty if there is no such file or folder.
std::wstring final_name_of(const fs::path& path) {
  HANDLE handle =
      CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    return {};
  }
  std::wstring name(GetFinalPathNameByHandleW(handle, nullptr, 0, 0), L'\0');
  name.resize(GetFinalPathNameByHandleW(handle, name.data(), static_cast<DWORD>(name.size()), 0));
  CloseHandle(handle);
  if (name.starts_with(LR"(\\?\UNC\)")) {
    return name.erase(2, 6);
  }
  return name.erase(0, name.starts_with(LR"(\\?\)") ? 4 : 0);
}

}  // namespace

std::FILE* open_to_read(const fs::path& file) { return _wfsopen(file.c_str(), L"rbN", _SH_DENYNO); }

std::FILE* open_new(const fs::path& file) {
  int descriptor = -1;
  const int error = _wsopen_s(&descriptor, file.c_str(),
                              _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _SH_DENYNO,
                              _S_IREAD | _S_IWRITE);
  return error == 0 ? _fdopen(descriptor, "wb") : nullptr;
}

bool read_at(std::FILE* stream, std::size_t offset, std::span<char> bytes) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  DWORD count = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  HANDLE file = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  return ReadFile(file, bytes.data(), static_cast<DWORD>(bytes.size()), &count, &place) != 0 &&
         count == bytes.size();
}

void start_syncing(std::FILE* /*stream*/) {}

std::error_code sync_to_disk(std::FILE* stream) {
  return {_commit(_fileno(stream)) != 0 ? errno : 0, std::generic_category()};
}

std::error_code check_may_write(const fs::path& file) {
  // A file that another program holds open cannot be replaced, and other files may be in place by
  // the time that a rename finds that out.
  return with_patience([&] {
    HANDLE handle = CreateFileW(file.c_str(), GENERIC_WRITE | DELETE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                OPEN_EXISTING, 0, nullptr);
    return static_cast<BOOL>(handle != INVALID_HANDLE_VALUE && CloseHandle(handle) != 0);
  });
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  return with_patience(
      [&] { return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); });
}

// MinGW's standard library knows neither links nor network paths.

bool is_link(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

fs::path tidied(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return is_on_network(path) && !is_on_network(normal) ? fs::path(L'\\' + normal.native()) : normal;
}

std::uint32_t process_number() { return GetCurrentProcessId(); }

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) {
    _close(descriptor_);
  }
}

bool FolderLock::try_take(const fs::path& folder) {
  // The lock is a file that only one may open, and that goes when it is closed.
  const int error = _wsopen_s(&descriptor_, (folder / L".arris-lock.tmp").c_str(),
                              _O_WRONLY | _O_CREAT | _O_TEMPORARY | _O_NOINHERIT, _SH_DENYRW,
                              _S_IREAD | _S_IWRITE);
  return error != EACCES;
}

}  // namespace io

fs::path detail::resolved(const fs::path& path) {
  std::wstring whole(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  whole.resize(
      GetFullPathNameW(path.c_str(), static_cast<DWORD>(whole.size()), whole.data(), nullptr));
  for (std::size_t end = whole.size(); end > 2 && end != whole.npos;
       end = whole.rfind(L'\\', end - 1)) {
    if (const fs::path known = io::final_name_of(whole.substr(0, end)); !known.empty()) {
      return end + 1 < whole.size() ? known / whole.substr(end + 1) : known;
    }
  }
  return whole;
}

}  // namespace arris
