#include <absl/strings/str_replace.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "platform.h"

namespace arris::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> caught_signal = 0;
std::atomic<std::int64_t> first_caught_at = 0;

void end_by(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t milliseconds = (now.tv_sec * 1000) + (now.tv_nsec / 1'000'000);
  // `timeout` and others signal twice at once, which must not cut the cleaning up short.
  if (std::int64_t first = 0; first_caught_at.compare_exchange_strong(first, milliseconds)) {
    caught_signal = number;
    interrupted = true;
  } else if (milliseconds - first >= 1000) {
    end_by(number);
  }
}

}  // namespace

const std::atomic<bool>* catch_interruptions() {
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  struct sigaction hangup = {};
  if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  // A write past the file size limit then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  return &interrupted;
}

void pass_on_interruption() {
  if (interrupted) {
    end_by(caught_signal);
  }
}

void prepare_process() {
#ifdef __GLIBC__
  // glibc would keep freed arrays of up to 32 MB in its heap, where later ones fit badly.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

std::optional<std::size_t> terminal_width() {
  const char* const kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) {
    return std::nullopt;
  }
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::error_code check_may_write_in(const std::filesystem::path& folder) {
  return {access((folder / "").c_str(), W_OK) != 0 ? errno : 0, std::generic_category()};
}

std::filesystem::path program_file() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> name{};
  auto size = static_cast<std::uint32_t>(name.size());
  _NSGetExecutablePath(name.data(), &size);
  return std::filesystem::canonical(name.data(), ignored);
#else
  return std::filesystem::canonical("/proc/self/exe", ignored);
#endif
}

std::string shell_word(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

const char* plugin_extension() { return ".so"; }

}  // namespace arris::cli
