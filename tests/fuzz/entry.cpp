// The entry of every fuzzer. A program called fuzz_<extension> feeds that format's reader.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "checks.h"

namespace {

namespace fs = std::filesystem;

std::string target;
std::string folder;

absl::Status check(std::string_view bytes) {
#ifdef ARRIS_FUZZ_STEPS
  return arris::fuzz::check_steps(bytes);
#else
  absl::Status status = arris::fuzz::check_file(target, bytes, folder);
  // Nothing that one input wrote, such as a texture, may be found by the next.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    fs::remove(entry);
  }
  return status;
#endif
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  const std::string program = (*arguments)[0];
  target = program.substr(program.rfind('_') + 1);
  folder = fs::temp_directory_path() / "arris-fuzz-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    std::perror(folder.c_str());
    std::abort();
  }
  return std::atexit([] { std::remove(folder.c_str()); });
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const absl::Status status = check({reinterpret_cast<const char*>(data), size});
      !status.ok()) {
    std::fprintf(stderr, "FAULT: %s\n", status.ToString().c_str());
    std::abort();
  }
  return 0;
}
