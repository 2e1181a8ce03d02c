#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/paths.h"

namespace arris::testing {

/// A plugin that this build makes, by its target's name.
std::filesystem::path plugin_file(const std::string& name);

struct Outcome {
  /// The exit status, or minus the signal that ended the process.
  int status = 0;
  std::string out;
  std::string err;
};

/// The built `arris` program, running in a folder, with no shell between.
class RunningProgram {
 public:
  /// Standard error goes to `terminal`, if that names one.
  RunningProgram(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                 const std::filesystem::path& terminal = {});

  /// Waits until the program has printed something or ended, and then signals it.
  void signal_once_it_prints(int signal) const;
  Outcome finish();

 private:
  ScratchDir streams_;
  pid_t process_ = 0;
};

inline Outcome run_program(const ScratchDir& folder, const std::vector<std::string>& arguments) {
  return RunningProgram(folder.path(), arguments).finish();
}

}  // namespace arris::testing
