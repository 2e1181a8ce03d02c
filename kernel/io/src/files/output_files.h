#pragma once

#include <arris/status.h>
#include <system_error>

#include <cstdio>
#include <deque>
#include <filesystem>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace arris::io {

/// A buffered stream into a temporary file. A failed write shows in `OutputFiles::commit`.
class OutputFile {
 public:
  OutputFile() = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

 private:
  friend class OutputFiles;
  /// Puts the bytes on the disk, and closes the stream.
  absl::Status finish();

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
  std::error_code error_;
  std::size_t unsynced_ = 0;
};

/// Files that appear together or not at all. Until `commit`, each is a temporary file beside its
/// destination, which the destructor removes.
class OutputFiles {
 public:
  /// Starts a file, which lasts as long as this set.
  absl::StatusOr<OutputFile*> create(const std::filesystem::path& path);
  /// Adds a whole file.
  absl::Status add(const std::filesystem::path& path, std::string_view contents);
  [[nodiscard]] bool contains(const std::filesystem::path& path) const;

  /// Adds something that must still be true of the folder when the files go into it.
  void require(std::function<bool()> condition) { conditions_.push_back(std::move(condition)); }

  /// Syncs every file, and only then renames them into place, the first one last. Other runs that
  /// commit several files to the folder wait. Fails with `kAborted` if a condition no longer holds.
  absl::Status commit();

 private:
  std::filesystem::path folder_;
  std::deque<OutputFile> files_;
  std::vector<std::function<bool()>> conditions_;
};

}  // namespace arris::io
