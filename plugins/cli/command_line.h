#pragma once

#include <functional>

#include "session.h"

namespace arris::cli {

struct Invocation {
  SharedArguments shared;
  std::function<absl::Status(const Session&)> command;
};

/// A request for help or the version becomes a command that prints it, and wrong usage one that
/// fails.
Invocation parse_command_line(int count, const char* const* words);

}  // namespace arris::cli
