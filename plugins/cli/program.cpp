// The process: its signals, its heap and its exit status.

#include "program.h"

#include <arris/detail/contain.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <ctime>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "command_line.h"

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

/// Makes Ctrl-C, SIGTERM and SIGHUP set the flag that it returns, so that the job can clean up. For
/// a job that never looks, another of them a second or more later ends the process.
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

/// Ends the process by the signal that was caught, if one was, so that a shell's loop stops too.
void pass_on_interruption() {
  if (interrupted) {
    end_by(caught_signal);
  }
}

/// glibc would keep freed arrays of up to 32 MB in its heap, where later ones fit badly.
void return_freed_arrays_to_the_system() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

absl::Status execute(const Invocation& invocation, const ScriptLoader& load_script) {
  const SharedArguments& shared = invocation.shared;
  Console console(shared.quiet     ? Verbosity::quiet
                  : shared.verbose ? Verbosity::verbose
                                   : Verbosity::normal);
  const Context context{
      .threads = shared.threads, .cancel = catch_interruptions(), .log = console.log()};
  ARRIS_TRY(invocation.command({shared, console, context, load_script}));
  return std::ferror(stdout) == 0 ? absl::OkStatus()
                                  : absl::DataLossError("cannot write to standard output");
}

}  // namespace

int run_program(std::span<const char* const> words, const ScriptLoader& load_script) {
  return_freed_arrays_to_the_system();
  const absl::Status status = detail::contain([&] {
    return execute(parse_command_line(static_cast<int>(words.size()), words.data()), load_script);
  });
  if (status.ok()) {
    return 0;
  }
  if (!status.message().empty()) {
    Console().say(LogLevel::error, std::string(status.message()));
  }
  pass_on_interruption();
  return is_wrong_usage(status) ? 2 : 1;
}

}  // namespace arris::cli
