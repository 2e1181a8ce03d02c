#include "files/companion_output.h"

#include <absl/strings/str_format.h>
#include <arris/detail/paths.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <system_error>
#include <vector>

#include "files/input_files.h"
#include "files/output_files.h"
#include "text/words.h"

namespace arris::io {
namespace {

namespace fs = std::filesystem;

enum class NameState : std::uint8_t { taken, identical, usable };

std::string stamp_of(const std::string& name, std::string_view contents) {
  const std::hash<std::string_view> hash;
  return absl::StrFormat("arris-%016x", hash(contents) ^ hash(name));
}

bool mentions(const fs::path& file, std::initializer_list<std::string_view> words) {
  const absl::StatusOr<FileBytes> bytes = FileBytes::read(file);
  return bytes.ok() && std::ranges::any_of(words, [&](std::string_view word) {
           return bytes->view().find(word) != std::string_view::npos;
         });
}

/// A copy of the output under another name still needs the output's companions.
bool is_used_by_a_sibling(const fs::path& output, const std::string& name,
                          const std::string& stamp) {
  // Reading them all for each file of a large batch would take quadratic time.
  constexpr std::size_t kMostSiblings = 64;
  std::vector<fs::path> siblings;
  std::error_code error;
  for (fs::directory_iterator entry(folder_of(output), error), end; entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.filename() != output.filename() &&
        same_word(detail::as_text(path.extension()), detail::as_text(output.extension()))) {
      siblings.push_back(path);
    }
  }
  return std::ranges::any_of(siblings, [&](const fs::path& sibling) {
    const bool is_likely =
        detail::as_text(sibling.filename()).find(detail::as_text(output.stem())) !=
        std::string::npos;
    return (is_likely || siblings.size() <= kMostSiblings) && mentions(sibling, {name, stamp});
  });
}

NameState state_of(const std::string& name, std::string_view contents, const Target& target) {
  const fs::path file = folder_of(target.path) / detail::as_path(name);
  std::error_code error;
  const fs::file_status status = fs::symlink_status(file, error);
  if (!fs::exists(status)) {
    return NameState::usable;
  }
  const absl::StatusOr<FileBytes> old = FileBytes::read(file);
  if (old.ok() && old->view() == contents) {
    return NameState::identical;
  }
  if (target.options.replace_companions) {
    return NameState::usable;
  }
  const auto is_this = [&](const fs::path& source) { return fs::equivalent(source, file, error); };
  if (!old.ok() || fs::is_symlink(status) || std::ranges::any_of(target.sources, is_this)) {
    return NameState::taken;
  }
  const std::string stamp = stamp_of(name, old->view());
  const bool is_own = !fs::is_symlink(target.path, error) && mentions(target.path, {stamp}) &&
                      !is_used_by_a_sibling(target.path, name, stamp);
  return is_own ? NameState::usable : NameState::taken;
}

}  // namespace

absl::StatusOr<CompanionFile> add_companion(std::string_view stem, std::string_view extension,
                                            std::string contents, const Target& target) {
  const std::string usual = std::string(stem).append(extension);
  std::string name = usual;
  NameState state = state_of(name, contents, target);
  for (std::size_t number = 1; state == NameState::taken; ++number) {
    name = std::string(stem).append("." + std::to_string(number)).append(extension);
    state = state_of(name, contents, target);
  }
  if (name != usual) {
    target.report.warn("wrote " + excerpt(name) + ", to keep the " + excerpt(usual) +
                       " that is there; --replace-companions replaces it instead");
  }
  const fs::path file = folder_of(target.path) / detail::as_path(name);
  if (state == NameState::usable && !target.files.contains(file)) {
    ARRIS_TRY(target.files.add(file, contents));
  }
  CompanionFile companion{name, stamp_of(name, contents)};
  target.files.require([name, state, target, contents = std::move(contents)] {
    const NameState now = state_of(name, contents, target);
    return now == state || now == NameState::identical;
  });
  return companion;
}

}  // namespace arris::io
