#include "files/output_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <optional>
#include <string>
#include <system_error>
#include <thread>

#include "files/input_files.h"

namespace arris::io {
namespace fs = std::filesystem;
namespace {

absl::Status cannot_write(const fs::path& path, int error) {
  return {absl::ErrnoToStatusCode(error), "cannot write " + path.filename().string() + ": " +
                                              std::generic_category().message(error)};
}

/// Returns the error, or 0. Some file systems cannot sync, and say so with EINVAL.
int sync_to_disk(int descriptor) { return fsync(descriptor) != 0 && errno != EINVAL ? errno : 0; }

fs::path temporary_beside(const fs::path& path) {
  static std::atomic<unsigned> serial = 0;
  return path.parent_path() /
         (".arris-" + std::to_string(getpid()) + "-" + std::to_string(serial++) + ".tmp");
}

/// Advisory. Someone else may hold the folder for reasons of their own, so the wait is bounded.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    constexpr int kMostMilliseconds = 3000;
    for (int waited = 0; flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                         waited < kMostMilliseconds;
         ++waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    if (descriptor_ >= 0) {
      close(descriptor_);
    }
  }

 private:
  int descriptor_;
};

}  // namespace

OutputFile::~OutputFile() {
  if (syncing_.valid()) {
    syncing_.wait();
  }
  if (stream_ != nullptr) {
    std::fclose(stream_);
  }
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
  unsynced_ += bytes.size();
}

void OutputFile::sync_behind() {
  constexpr std::size_t kLeastBytes = std::size_t{8} << 20U;
  if (unsynced_ >= kLeastBytes && (!syncing_.valid() || syncing_.wait_for(std::chrono::seconds(
                                                            0)) == std::future_status::ready)) {
    await_sync();
    unsynced_ = 0;
    syncing_ = std::async(sync_to_disk, fileno(stream_));
  }
}

void OutputFile::await_sync() {
  if (const int error = syncing_.valid() ? syncing_.get() : 0; error_ == 0) {
    error_ = error;
  }
}

absl::Status OutputFile::finish() {
  await_sync();
  if (stream_ != nullptr && error_ == 0) {
    error_ = std::fflush(stream_) != 0 ? errno : sync_to_disk(fileno(stream_));
  }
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
  if (files_.empty()) {
    folder_ = folder_of(path);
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
  return file->finish();
}

bool OutputFiles::contains(const fs::path& path) const {
  return std::any_of(files_.begin(), files_.end(),
                     [&](const OutputFile& file) { return file.path_ == path; });
}

absl::Status OutputFiles::commit() {
  for (OutputFile& file : files_) {
    ARRIS_TRY(file.finish());
  }
  std::optional<FolderLock> lock;
  if (!conditions_.empty()) {
    lock.emplace(folder_);
  }
  if (!std::ranges::all_of(conditions_, [](const auto& holds) { return holds(); })) {
    return absl::AbortedError("cannot write: other programs keep taking the names of its files");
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
