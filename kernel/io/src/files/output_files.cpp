#include "files/output_files.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <string>
#include <system_error>
#include <thread>

#include "files/input_files.h"
#include "platform/file_system.h"

namespace arris::io {
namespace fs = std::filesystem;
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

absl::Status cannot_write(const fs::path& path, std::error_code error) {
  return failure("cannot write " + detail::as_text(path.filename()), error);
}

fs::path temporary_beside(const fs::path& path) {
  static std::atomic<unsigned> serial = 0;
  return path.parent_path() /
         (".arris-" + std::to_string(process_number()) + "-" + std::to_string(serial++) + ".tmp");
}

/// Someone else may hold the folder for reasons of their own, so the wait is bounded.
void wait_for(FolderLock& lock, const fs::path& folder) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  while (!lock.try_take(folder) && std::chrono::steady_clock::now() < limit) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

OutputFile::~OutputFile() {
  if (stream_ != nullptr) {
    std::fclose(stream_);
  }
  if (!temporary_.empty()) {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }
}

void OutputFile::write(std::string_view bytes) {
  // The disk takes each stretch while the next is made, which leaves `finish` little to wait for.
  constexpr std::size_t kStretch = std::size_t{4} << 20U;
  while (!error_ && !bytes.empty()) {
    const std::size_t count = std::min(bytes.size(), kStretch - unsynced_);
    if (std::fwrite(bytes.data(), 1, count, stream_) != count) {
      error_ = last_error();
    }
    bytes.remove_prefix(count);
    unsynced_ = (unsynced_ + count) % kStretch;
    if (unsynced_ == 0) {
      start_syncing(stream_);
    }
  }
}

absl::Status OutputFile::finish() {
  if (stream_ != nullptr && !error_) {
    error_ = std::fflush(stream_) != 0 ? last_error() : sync_to_disk(stream_);
  }
  if (stream_ != nullptr && std::fclose(std::exchange(stream_, nullptr)) != 0 && !error_) {
    error_ = last_error();
  }
  return error_ ? cannot_write(path_, error_) : absl::OkStatus();
}

absl::StatusOr<OutputFile*> OutputFiles::create(const fs::path& path) {
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  if (error && existing.type() != fs::file_type::not_found) {
    return cannot_write(path, error);
  }
  if (files_.empty()) {
    folder_ = folder_of(path);
  }
  OutputFile& file = files_.emplace_back();
  file.path_ = path;
  if (fs::exists(existing)) {
    // A rename would replace these without complaint, or fail after other files are in place.
    if (!fs::is_regular_file(existing)) {
      return absl::InvalidArgumentError("cannot write " + detail::as_text(path.filename()) +
                                        ": not a regular file");
    }
    if (const std::error_code refusal = check_may_write(path)) {
      return cannot_write(path, refusal);
    }
    if (is_link(path)) {
      file.path_ = resolved(path);
    }
  }
  fs::path temporary;
  do {
    temporary = temporary_beside(file.path_);
    file.stream_ = open_new(temporary);
  } while (file.stream_ == nullptr && errno == EEXIST);
  if (file.stream_ == nullptr) {
    return errno == ENOENT ? absl::NotFoundError("cannot write: there is no folder " +
                                                 detail::as_text(path.parent_path()))
                           : cannot_write(path, last_error());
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
  FolderLock lock;
  if (!conditions_.empty()) {
    wait_for(lock, folder_);
  }
  if (!std::ranges::all_of(conditions_, [](const auto& holds) { return holds(); })) {
    return absl::AbortedError("cannot write: other programs keep taking the names of its files");
  }
  for (; !files_.empty(); files_.pop_back()) {
    OutputFile& file = files_.back();
    if (const std::error_code error = replace_file(file.temporary_, file.path_)) {
      return cannot_write(file.path_, error);
    }
    file.temporary_.clear();
  }
  return absl::OkStatus();
}

}  // namespace arris::io
