#include "peers/outside_program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

namespace arris::peers {

pid_t start_quietly(std::vector<std::string> words, int input) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    arguments[i] = words[i].data();
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? process : 0;
}

void run_quietly(const std::vector<std::string>& words) {
  const pid_t process = start_quietly(words, STDIN_FILENO);
  if (int status = 0; process == 0 || waitpid(process, &status, 0) != process || status != 0) {
    throw std::runtime_error("the command that starts with " + words[0] + " failed");
  }
}

double run_python_peer(const std::string& job, const std::filesystem::path& folder) {
  run_quietly({PEER_PYTHON, PEER_SCRIPT, job, folder});
  return load<double>(folder / "ms").at(0);
}

}  // namespace arris::peers
