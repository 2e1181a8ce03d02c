#pragma once

#include <cstdint>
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

  [[nodiscard]] std::intptr_t process() const { return process_; }
  [[nodiscard]] bool has_printed() const;
  Outcome finish();

 private:
  ScratchDir streams_;
  std::intptr_t process_ = 0;
};

inline Outcome run_program(const ScratchDir& folder, const std::vector<std::string>& arguments) {
  return RunningProgram(folder.path(), arguments).finish();
}

}  // namespace arris::testing
