#include "files/input_files.h"

#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "platform/file_system.h"

namespace arris::io {
namespace fs = std::filesystem;

FileBytes::FileBytes(std::string_view contents) : bytes_(contents.size() + kPadding, '\0') {
  std::copy(contents.begin(), contents.end(), bytes_.begin());
}

absl::Status check_regular(const fs::path& path) {
  std::error_code error;
  if (const fs::file_status kind = fs::status(path, error); !error && !fs::is_regular_file(kind)) {
    return absl::InvalidArgumentError(std::string("cannot read: ") +
                                      (fs::is_directory(kind) ? "it is a folder, " : "") +
                                      "not a regular file");
  }
  return absl::OkStatus();
}

absl::StatusOr<FileBytes> FileBytes::read(const fs::path& path, const Context& context) {
  ARRIS_TRY(check_regular(path));
  std::error_code error;
  const std::size_t size = fs::file_size(path, error);
  if (error) {
    return failure("cannot read", error);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(open_to_read(path), std::fclose);
  if (!stream) {
    return failure("cannot read", {errno, std::generic_category()});
  }
  FileBytes file;
  file.bytes_.resize(size + kPadding);
  std::atomic<bool> is_whole = true;
  const auto read_block = [&](std::size_t begin, std::size_t end) {
    if (!read_at(stream.get(), begin, {&file.bytes_[begin], end - begin})) {
      is_whole = false;
    }
  };
  parallel_for(context, size, read_block, std::size_t{4} << 20U);
  if (!is_whole) {
    return absl::DataLossError("cannot read the whole file");
  }
  std::fill_n(file.bytes_.data() + size, kPadding, '\0');
  return file;
}

fs::path folder_of(const fs::path& file) {
  return resolved(file.has_parent_path() ? file.parent_path() : ".");
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = resolved(path).lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

absl::Status failure(const std::string& what, std::error_code error) {
  return {absl::ErrnoToStatusCode(error.default_error_condition().value()),
          what + ": " + error.message()};
}

absl::Status in_file(const fs::path& path, const absl::Status& status) {
  if (status.ok()) {
    return status;
  }
  return {status.code(), detail::as_text(path) + ": " + std::string(status.message())};
}

}  // namespace arris::io
