#include "program.h"

#include <arris/detail/contain.h>

#include <cstdio>

#include "command_line.h"
#include "platform.h"

namespace arris::cli {
namespace {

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
  prepare_process();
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
