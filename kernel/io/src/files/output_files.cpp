#include "files/output_files.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <string>
#include <system_error>

namespace arris::io {
namespace fs = std::filesystem;
namespace {

absl::Status cannot_write(const fs::path& path, int error) {
  return {absl::ErrnoToStatusCode(error), "cannot write " + path.filename().string() + ": " +
                                              std::generic_category().message(error)};
}

fs::path temporary_beside(const fs::path& path) {
  static std::atomic<unsigned> serial = 0;
  return path.parent_path() /
         (".arris-" + std::to_string(getpid()) + "-" + std::to_string(serial++) + ".tmp");
}

}  // namespace

OutputFile::~OutputFile() {
  close().IgnoreError();
  if (!temporary_.empty()) {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }
}

void OutputFile::write(std::string_view bytes) {
  if (error_ == 0 && !bytes.empty() &&
      std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    error_ = errno;
  }
}

absl::Status OutputFile::close() {
  if (stream_ != nullptr && std::fclose(std::exchange(stream_, nullptr)) != 0 && error_ == 0) {
    error_ = errno;
  }
  return error_ == 0 ? absl::OkStatus() : cannot_write(path_, error_);
}

absl::StatusOr<OutputFile*> OutputFiles::create(const fs::path& path) {
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  if (error && existing.type() != fs::file_type::not_found) {
    return cannot_write(path, error.value());
  }
  OutputFile& file = files_.emplace_back();
  file.path_ = path;
  if (fs::exists(existing)) {
    // A rename would replace these without complaint, or fail after other files are in place.
    if (!fs::is_regular_file(existing)) {
      return absl::InvalidArgumentError("cannot write " + path.filename().string() +
                                        ": not a regular file");
    }
    if (access(path.c_str(), W_OK) != 0) {
      return cannot_write(path, errno);
    }
    if (fs::is_symlink(path, error)) {
      file.path_ = fs::canonical(path, error);
    }
  }
  fs::path temporary;
  do {
    temporary = temporary_beside(file.path_);
    file.stream_ = std::fopen(temporary.c_str(), "wbxe");
  } while (file.stream_ == nullptr && errno == EEXIST);
  if (file.stream_ == nullptr) {
    return errno == ENOENT ? absl::NotFoundError("cannot write: there is no folder " +
                                                 path.parent_path().string())
                           : cannot_write(path, errno);
  }
  file.temporary_ = temporary;
  if (fs::exists(existing)) {
    fs::permissions(temporary, existing.permissions(), error);
  }
  return &file;
}

absl::Status OutputFiles::add(const fs::path& path, std::string_view contents) {
  ARRIS_ASSIGN(OutputFile* const file, create(path));
  file->write(contents);
  return file->close();
}

bool OutputFiles::contains(const fs::path& path) const {
  return std::any_of(files_.begin(), files_.end(),
                     [&](const OutputFile& file) { return file.path_ == path; });
}

absl::Status OutputFiles::commit() {
  for (OutputFile& file : files_) {
    ARRIS_TRY(file.close());
  }
  for (; !files_.empty(); files_.pop_back()) {
    OutputFile& file = files_.back();
    if (std::rename(file.temporary_.c_str(), file.path_.c_str()) != 0) {
      return cannot_write(file.path_, errno);
    }
    file.temporary_.clear();
  }
  return absl::OkStatus();
}

}  // namespace arris::io
