#pragma once

#include <arris/detail/paths.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <system_error>

/// @file
/// What readers and writers need of the system, beyond the standard library.

namespace arris::io {

using detail::resolved;

/// These give a binary stream that no child process inherits, or null with `errno` set.
std::FILE* open_to_read(const std::filesystem::path& file);
/// It fails with `EEXIST` if the name is taken.
std::FILE* open_new(const std::filesystem::path& file);

/// Fills all the bytes from an offset in the file, or fails. Threads may share the stream.
bool read_at(std::FILE* stream, std::size_t offset, std::span<char> bytes);
/// Lets the disk start on what was flushed, where the system can do so without waiting.
void start_syncing(std::FILE* stream);
/// Waits until the disk has what was flushed.
std::error_code sync_to_disk(std::FILE* stream);
std::error_code check_may_write(const std::filesystem::path& file);
/// Renames in one step, over any file that is there.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

bool is_link(const std::filesystem::path& path);
/// Without `.` and `..`, by its spelling alone.
std::filesystem::path tidied(const std::filesystem::path& path);

std::uint32_t process_number();

/// Advisory, among processes. It is given up when this object or the process ends.
class FolderLock {
 public:
  FolderLock() = default;
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// False if someone else holds it; true too for a folder that cannot be locked at all.
  bool try_take(const std::filesystem::path& folder);

 private:
  int descriptor_ = -1;
};

}  // namespace arris::io
