#include "files/input_files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

namespace arris::io {
namespace fs = std::filesystem;
namespace {

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path canonical = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : std::move(canonical);
}

absl::Status cannot_read(std::error_code error) {
  return {absl::ErrnoToStatusCode(error.value()), "cannot read: " + error.message()};
}

}  // namespace

FileBytes::FileBytes(std::string_view contents) : bytes_(contents.size() + kPadding, '\0') {
  std::copy(contents.begin(), contents.end(), bytes_.begin());
}

absl::StatusOr<FileBytes> FileBytes::read(const fs::path& path) {
  // This also refuses pipes and devices, which might never end.
  std::error_code error;
  const std::size_t size = fs::file_size(path, error);
  if (error) {
    return error == std::errc::not_supported
               ? absl::InvalidArgumentError("cannot read: not a regular file")
               : cannot_read(error);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"),
                                                               std::fclose);
  if (!stream) {
    return cannot_read({errno, std::generic_category()});
  }
  FileBytes file;
  file.bytes_.resize(size + kPadding);
  if (std::fread(file.bytes_.data(), 1, size, stream.get()) != size) {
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

absl::Status in_file(const fs::path& path, const absl::Status& status) {
  if (status.ok()) {
    return status;
  }
  return {status.code(), path.string() + ": " + std::string(status.message())};
}

}  // namespace arris::io
