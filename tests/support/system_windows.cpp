#include <arris/detail/paths.h>
#include <windows.h>

#include <system_error>

#include "support/system.h"

namespace arris::testing {
namespace {

std::wstring wide(const std::string& text) { return detail::as_path(text).native(); }

/// As the C runtime reads it: backslashes are special only before a quote.
std::string quoted_word(const std::string& word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    text.append(c == '"' ? backslashes + 1 : 0, '\\');
    text += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + "\" ";
}

HANDLE open_for_child(const std::filesystem::path& file) {
  SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  return CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                     OPEN_EXISTING, 0, nullptr);
}

}  // namespace

void set_environment(const std::string& name, const std::string& value) {
  _wputenv_s(wide(name).c_str(), wide(value).c_str());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): other systems change the words.
std::intptr_t start_process(std::vector<std::string> words, const std::filesystem::path& folder,
                            const std::filesystem::path& out, const std::filesystem::path& err) {
  std::wstring line;
  for (const std::string& word : words) {
    line += wide(quoted_word(word));
  }
  STARTUPINFOW streams{};
  streams.cb = sizeof streams;
  streams.dwFlags = STARTF_USESTDHANDLES;
  streams.hStdOutput = open_for_child(out);
  streams.hStdError = open_for_child(err);
  PROCESS_INFORMATION process{};
  const BOOL has_started = CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr,
                                          folder.c_str(), &streams, &process);
  const auto error = static_cast<int>(GetLastError());
  CloseHandle(streams.hStdOutput);
  CloseHandle(streams.hStdError);
  if (has_started == 0) {
    throw std::system_error(error, std::system_category(), words[0]);
  }
  CloseHandle(process.hThread);
  return reinterpret_cast<std::intptr_t>(process.hProcess);
}

int wait_for_process(std::intptr_t process) {
  auto* const handle = reinterpret_cast<HANDLE>(process);  // NOLINT(performance-no-int-to-ptr)
  DWORD status = 0;
  WaitForSingleObject(handle, INFINITE);
  GetExitCodeProcess(handle, &status);
  CloseHandle(handle);
  return static_cast<int>(status);
}

MemoryCap::MemoryCap() : before_(0) {}
MemoryCap::~MemoryCap() { static_cast<void>(before_); }

}  // namespace arris::testing
