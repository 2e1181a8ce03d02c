#pragma once

#include <arris/status.h>

#include <cstdio>
#include <deque>
#include <filesystem>
#include <string_view>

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
  absl::Status close();

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
  int error_ = 0;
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

  /// Finishes every file, and only then renames them into place, the first one last.
  absl::Status commit();

 private:
  std::deque<OutputFile> files_;
};

}  // namespace arris::io
