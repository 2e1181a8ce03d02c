#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <system_error>

#include "support/system.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace arris::testing {
namespace {

constexpr std::string_view kEmulator = ARRIS_EMULATOR;

#if defined(__SANITIZE_ADDRESS__)
constexpr bool kIsSanitized = true;
#elif defined(__has_feature)
constexpr bool kIsSanitized =
    __has_feature(address_sanitizer) + __has_feature(thread_sanitizer) > 0;
#else
constexpr bool kIsSanitized = false;
#endif

/// Returns the limit before.
std::uint64_t limit_address_space(std::uint64_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  const rlimit capped{bytes, limit.rlim_max};
  if (!kIsSanitized && kEmulator.empty()) {
    setrlimit(RLIMIT_AS, &capped);
  }
  return limit.rlim_cur;
}

}  // namespace

void set_environment(const std::string& name, const std::string& value) {
  if (value.empty()) {
    unsetenv(name.c_str());
  } else {
    setenv(name.c_str(), value.c_str(), 1);
  }
}

std::intptr_t start_process(std::vector<std::string> words, const std::filesystem::path& folder,
                            const std::filesystem::path& out, const std::filesystem::path& err) {
  if (!kEmulator.empty()) {
    words.emplace(words.begin(), kEmulator);
  }
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    pointers[i] = words[i].data();
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_NOCTTY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), words[0]);
  }
  return process;
}

int wait_for_process(std::intptr_t process) {
  int status = 0;
  waitpid(static_cast<pid_t>(process), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

MemoryCap::MemoryCap() : before_(limit_address_space(1U << 30U)) {}
MemoryCap::~MemoryCap() { limit_address_space(before_); }

}  // namespace arris::testing
