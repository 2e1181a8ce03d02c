#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "platform/file_system.h"

namespace arris {
namespace fs = std::filesystem;

std::string detail::as_text(const fs::path& path) { return path.native(); }
fs::path detail::as_path(std::string_view text) { return text; }

namespace io {
namespace {

std::error_code error_if(bool has_failed) {
  return {has_failed ? errno : 0, std::generic_category()};
}

}  // namespace

std::FILE* open_to_read(const fs::path& file) { return std::fopen(file.c_str(), "rbe"); }
std::FILE* open_new(const fs::path& file) { return std::fopen(file.c_str(), "wbxe"); }

bool read_at(std::FILE* stream, std::size_t offset, std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        pread(fileno(stream), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count == 0 || (count < 0 && errno != EINTR)) {
      return false;
    }
    offset += count > 0 ? count : 0;
    bytes = bytes.subspan(count > 0 ? count : 0);
  }
  return true;
}

void start_syncing([[maybe_unused]] std::FILE* stream) {
#ifdef SYNC_FILE_RANGE_WRITE
  sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

std::error_code sync_to_disk(std::FILE* stream) {
  // Some file systems cannot sync, and say so with EINVAL.
  return error_if(fsync(fileno(stream)) != 0 && errno != EINVAL);
}

std::error_code check_may_write(const fs::path& file) {
  return error_if(access(file.c_str(), W_OK) != 0);
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
  return error_if(std::rename(from.c_str(), to.c_str()) != 0);
}

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

fs::path tidied(const fs::path& path) { return path.lexically_normal(); }

std::uint32_t process_number() { return getpid(); }

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

bool FolderLock::try_take(const fs::path& folder) {
  if (descriptor_ < 0) {
    descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  }
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace io

fs::path detail::resolved(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path canonical = fs::weakly_canonical(absolute, error);
  return error ? io::tidied(absolute) : std::move(canonical);
}

}  // namespace arris
