// The program under signals, and on a terminal.

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "program_fixture.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

void signal_once_it_prints(const RunningProgram& running, int signal) {
  const auto process = static_cast<pid_t>(running.process());
  siginfo_t ended{};
  while (!running.has_printed() && ended.si_pid == 0) {
    usleep(1000);
    waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT);
  }
  kill(process, signal);
}

TEST_F(Program, LeavesNothingBehindWhenInterrupted) {
  folder.write("out.obj", "precious");
  const Names before = listing();
  for (const int signal : {SIGINT, SIGTERM}) {
    for (const char* output : {"out.obj", "new/"}) {
      RunningProgram running(folder.path(),
                             {"run", "cube.obj", "-o", output, "--report", "r.json", "--plugin",
                              plugin_file("misbehaving").string(), "linger"});
      signal_once_it_prints(running, signal);
      EXPECT_EQ(running.finish().status, -signal);
      EXPECT_EQ(listing(), before);
      EXPECT_EQ(contents("out.obj"), "precious");
    }
  }
}

TEST_F(Program, ShowsProgressOnATerminalOnly) {
  const Words words = {"run", "cube.obj", "-o", "a.obj", "weld", "triangulate"};
  EXPECT_EQ(arris(words).err, "");

  const int screen = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (screen < 0 || grantpt(screen) != 0 || unlockpt(screen) != 0) {
    GTEST_SKIP() << "this machine has no pseudo-terminals";
  }
  setenv("TERM", "xterm", 1);
  EXPECT_EQ(RunningProgram(folder.path(), words, ptsname(screen)).finish().status, 0);
  std::string shown;
  for (char c = 0; read(screen, &c, 1) == 1;) {
    shown += c;
  }
  close(screen);
  EXPECT_THAT(shown, HasSubstr("] triangulate"));
  EXPECT_THAT(shown, ::testing::EndsWith("\r\033[K"));
}

}  // namespace
}  // namespace arris::testing
