#include "request.h"

#include <absl/strings/ascii.h>
#include <arris/detail/names.h>

#include "platform.h"

namespace arris::cli {
namespace {

namespace fs = std::filesystem;

/// A script from before such a built-in may have a folder of its name.
bool is_newer_than_folders(const std::string& word, const Registry& registry) {
  const auto found = registry.find(word);
  return found.ok() && !(*found)->family.empty() && !detail::is_reserved_name(word);
}

/// Where the file system ignores case, a capital letter must still make a step of a folder's name.
bool is_here_as_spelt(const std::string& word, const Registry& registry) {
  std::error_code error;
  if (!registry.find(absl::AsciiStrToLower(word)).ok()) {
    return fs::exists(as_path(word), error);
  }
  for (fs::directory_iterator entry(".", error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename() == as_path(word)) {
      return fs::exists(entry->path(), error);
    }
  }
  return false;
}

/// A bare word is an operator first, and only then a folder.
bool names_an_input(const std::string& word, const Registry& registry) {
  return detail::is_spelt_as_path(word) ||
         ((!registry.find(word).ok() || is_newer_than_folders(word, registry)) &&
          is_here_as_spelt(word, registry));
}

}  // namespace

absl::Status blame_steps(const absl::Status& status) {
  return absl::IsInvalidArgument(status) ? wrong_usage(std::string(status.message())) : status;
}

absl::StatusOr<Request> sort_words(const std::vector<Word>& words, const Registry& registry,
                                   const Session& session) {
  Request request;
  for (const Word& word : words) {
    if (word.is_steps_file) {
      const auto steps = read_steps(as_path(word.text));
      ARRIS_TRY(blame_steps(steps.status()));
      if (steps->empty()) {
        session.console.say(LogLevel::warning, word.text + " holds no steps");
      }
      request.steps.insert(request.steps.end(), steps->begin(), steps->end());
    } else if (names_an_input(word.text, registry)) {
      if (is_newer_than_folders(word.text, registry)) {
        session.console.say(
            LogLevel::warning,
            "'" + word.text +
                "' is read as a folder; for the step, write it with a capital letter");
      }
      if (as_path(word.text).extension() == ".steps") {
        return wrong_usage("a file of steps goes after --steps, as in --steps " + word.text);
      }
      request.inputs.emplace_back(as_path(word.text));
    } else {
      auto step = parse_step(word.text);
      ARRIS_TRY(blame_steps(step.status()));
      request.steps.push_back(*std::move(step));
    }
  }
  return request;
}

bool names_a_folder(const fs::path& output) {
  std::error_code ignored;
  return !output.empty() && (!output.has_filename() || fs::is_directory(output, ignored));
}

absl::Status check_folder_of(const fs::path& file) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  if (names_a_folder(file)) {
    return wrong_usage(file.string() + " is a folder, where a file is needed");
  }
  if (const std::error_code error = check_may_write_in(folder)) {
    return absl::FailedPreconditionError(file.string() + ": cannot write in " + folder.string() +
                                         ": " + error.message());
  }
  return absl::OkStatus();
}

}  // namespace arris::cli
