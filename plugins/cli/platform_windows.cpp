// The manifest makes UTF-8 the code page, so the arguments arrive as that.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <cstdlib>

#include "platform.h"

#ifdef __MINGW32__
// A shell on Windows leaves *.obj for the program to expand.
extern "C" {
int _dowildcard = -1;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
}
#endif

namespace arris::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<ULONGLONG> first_caught_at = 0;

/// Runs on a thread of its own. FALSE lets the system end the process.
BOOL WINAPI on_console_event(DWORD event) {
  const ULONGLONG now = GetTickCount64();
  if (ULONGLONG first = 0; !first_caught_at.compare_exchange_strong(first, now)) {
    return now - first >= 1000 ? FALSE : TRUE;
  }
  interrupted = true;
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
    // The window is closing, and the process ends when this returns.
    Sleep(4000);
  }
  return TRUE;
}

}  // namespace

void prepare_process() {
  // The console outlives the program.
  static const UINT code_page = GetConsoleOutputCP();
  std::atexit([] { SetConsoleOutputCP(code_page); });
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* stream : {stdout, stderr}) {
    if (_isatty(_fileno(stream)) == 0) {
      static_cast<void>(_setmode(_fileno(stream), _O_BINARY));
    }
  }
}

const std::atomic<bool>* catch_interruptions() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
  return &interrupted;
}

void pass_on_interruption() {
  if (interrupted) {
    std::exit(static_cast<int>(CONTROL_C_EXIT));
  }
}

std::optional<std::size_t> terminal_width() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleMode(console, &mode) == 0 ||
      SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0 ||
      GetConsoleScreenBufferInfo(console, &screen) == 0) {
    return std::nullopt;
  }
  return screen.dwSize.X;
}

std::error_code check_may_write_in(const std::filesystem::path& folder) {
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error)) {
    return error ? error : std::make_error_code(std::errc::not_a_directory);
  }
  HANDLE handle = CreateFileW(folder.c_str(), FILE_ADD_FILE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle != INVALID_HANDLE_VALUE) {
    CloseHandle(handle);
  } else if (GetLastError() == ERROR_ACCESS_DENIED) {
    return std::make_error_code(std::errc::permission_denied);
  }
  return {};
}

std::filesystem::path program_file() {
  std::wstring name(1U << 15U, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

// No path holds a double quote.
std::string shell_word(const std::string& text) { return '"' + text + '"'; }

const char* plugin_extension() { return ".dll"; }

}  // namespace arris::cli
