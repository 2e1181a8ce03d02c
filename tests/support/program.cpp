#include "support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <system_error>

namespace arris::testing {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

fs::path plugin_file(const std::string& name) { return binary_dir() / "lib" / (name + ".so"); }

RunningProgram::RunningProgram(const fs::path& folder, const std::vector<std::string>& arguments,
                               const fs::path& terminal) {
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program().string());
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    pointers[i] = words[i].data();
  }
  const fs::path out = streams_.write("out", "");
  const fs::path err = terminal.empty() ? streams_.write("err", "") : terminal;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_NOCTTY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error =
      posix_spawn(&process_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), words[0]);
  }
}

void RunningProgram::signal_once_it_prints(int signal) const {
  siginfo_t ended{};
  while (fs::is_empty(streams_ / "out") && ended.si_pid == 0) {
    usleep(1000);
    waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT);
  }
  kill(process_, signal);
}

Outcome RunningProgram::finish() {
  int status = 0;
  waitpid(process_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          contents_of(streams_ / "out"), contents_of(streams_ / "err")};
}

}  // namespace arris::testing
