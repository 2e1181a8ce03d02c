#pragma once

#include <arris/array.h>
#include <arris/context.h>
#include <arris/status.h>

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace arris::io {

/// A file's contents, followed by zeros so that a parser may look ahead without a bounds check.
class FileBytes {
 public:
  static constexpr std::size_t kPadding = 64;

  explicit FileBytes(std::string_view contents = {});
  /// Reads a regular file. An error gives the cause alone, without the path.
  static absl::StatusOr<FileBytes> read(const std::filesystem::path& path,
                                        const Context& context = {.threads = 1});

  [[nodiscard]] std::string_view view() const { return {bytes_.data(), bytes_.size() - kPadding}; }

 private:
  Array<char> bytes_;
};

/// Refuses a folder, and a pipe or a device, which might never end. A missing file passes.
absl::Status check_regular(const std::filesystem::path& path);

/// The absolute folder that holds a file, with links resolved.
std::filesystem::path folder_of(const std::filesystem::path& file);

/// Whether a path, which need not exist, leads into a `folder_of` or a folder below it.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The system's error, after `what` and a colon.
absl::Status failure(const std::string& what, std::error_code error);

/// An error with the path in front of its message. Success stays as it is.
absl::Status in_file(const std::filesystem::path& path, const absl::Status& status);

}  // namespace arris::io
