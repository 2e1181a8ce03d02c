#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

/// @file
/// What the tests need of the system, beyond the standard library.

namespace arris::testing {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

/// An empty value removes it.
void set_environment(const std::string& name, const std::string& value);

/// Starts a program in a folder, with no shell between. Its output goes to two files that exist.
std::intptr_t start_process(std::vector<std::string> words, const std::filesystem::path& folder,
                            const std::filesystem::path& out, const std::filesystem::path& err);
/// The exit status, or minus the signal that ended the process.
int wait_for_process(std::intptr_t process);

/// Holds the address space to 1 GB while it lives, where that can be done: not on Windows, under an
/// emulator, or under a sanitizer, which reserves terabytes.
class MemoryCap {
 public:
  MemoryCap();
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap();

 private:
  std::uint64_t before_;
};

}  // namespace arris::testing
