#include "files/companions.h"

#include <algorithm>
#include <system_error>

#include "files/input_files.h"
#include "files/input_limits.h"
#include "platform/file_system.h"
#include "text/words.h"

namespace arris::io {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kLongestPath = 4096;

fs::path named_path(std::string_view name) {
  if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  std::string text(name.substr(0, std::min(name.find('\0'), kLongestPath)));
  std::replace(text.begin(), text.end(), '\\', '/');
  return detail::as_path(text);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace

Companions::Companions(const Source& source) : source_(source), folder_(folder_of(source.path)) {}

fs::path Companions::in_any_case(const fs::path& base, const fs::path& relative) {
  fs::path path = base;
  for (const fs::path& part : relative.lexically_normal()) {
    const auto [listing, is_new] = listings_.try_emplace(path);
    if (is_new) {
      std::error_code error;
      for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
        const std::string name = detail::as_text(entry->path().filename());
        std::string& chosen = listing->second[lower_case(name)];
        chosen = std::max(chosen, name);  // The listing's own order is arbitrary.
      }
    }
    const auto match = listing->second.find(lower_case(detail::as_text(part)));
    if (match == listing->second.end()) {
      return {};
    }
    path /= detail::as_path(match->second);
  }
  return path;
}

Companions::Found Companions::find(std::string_view name, const fs::path& base) {
  fs::path given = named_path(name);
  // On Windows, even a look at //host/share would call that host.
  if (const std::size_t slashes = given.native().find_first_not_of('/');
      slashes > 1 && slashes != std::string::npos && !source_.options.allow_outside_files) {
    given = given.native().substr(slashes - 1);
  }
  const auto describe = [&](const fs::path& path) {
    source_.sought.push_back(tidied(path));
    return Found{tidied(path), is_file(path),
                 !source_.options.allow_outside_files && !is_inside(path, folder_)};
  };
  Found exact = describe(base / given);
  if (exact.exists) {
    return exact;
  }
  for (const fs::path& relative : {given, given.filename()}) {
    if (const fs::path path = in_any_case(base, relative); is_file(path)) {
      return describe(path);
    }
  }
  return exact;
}

std::size_t Companions::add_texture(std::string_view name, const fs::path& base,
                                    std::vector<Texture>& textures) {
  const Found found = find(name, base);
  const auto [entry, is_new] = texture_positions_.try_emplace(found.path, textures.size());
  if (is_new) {
    check_usable(found, "texture", name);
    textures.push_back({.name = detail::as_text(found.path.stem()),
                        .file = found.path,
                        .off_limits = found.off_limits});
  }
  return entry->second;
}

bool Companions::check_usable(const Found& found, std::string_view kind, std::string_view name) {
  const std::string subject =
      "the " + std::string(kind) + " " + excerpt(detail::as_text(named_path(name)));
  if (!found.exists) {
    warn(subject + " is missing");
  } else if (found.off_limits) {
    warn(subject + " is outside the file's folder, and is not opened unless outside files are " +
         "allowed");
  }
  return found.exists && !found.off_limits;
}

void Companions::warn(const std::string& warning) {
  source_.report.warn(++warnings_ <= kMostWarnings
                          ? warning
                          : "further warnings about materials and textures are left out");
}

}  // namespace arris::io
