#include <absl/strings/ascii.h>
#include <arris/detail/contain.h>
#include <arris/detail/names.h>
#include <arris/detail/paths.h>
#include <arris/io/files.h>
#include <arris/steps.h>

#include <algorithm>

namespace arris {
namespace {

constexpr std::string_view kSpaces = " \t\r\n\f\v";
/// An escape's letter, and at the same position what it stands for.
constexpr std::string_view kEscapeLetters = "\"\\nrt";
constexpr std::string_view kEscaped = "\"\\\n\r\t";
constexpr std::size_t kLargestFile = 16 << 20;

bool is_space(char c) { return kSpaces.find(c) != std::string_view::npos; }

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return "'" + std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string hyphenated(std::string name) {
  std::ranges::replace(name, '_', '-');
  return name;
}

/// A Windows path from a drive or a host, with backslashes that cannot all be escapes.
bool is_pasted_path(std::string_view text) {
  if (!text.starts_with(R"(\\)") && text.find(":\\") != 1) {
    return false;
  }
  for (std::size_t at = text.find('\\'); at < text.size() - 1; at = text.find('\\', at + 2)) {
    if (kEscapeLetters.find(text[at + 1]) == std::string_view::npos) {
      return true;
    }
  }
  return false;
}

class StepScanner {
 public:
  StepScanner(std::string_view text, bool has_comments)
      : text_(text), has_comments_(has_comments) {}

  /// Skips spaces, and says whether no more than a comment is left.
  bool at_end() {
    while (at_ < text_.size() && is_space(text_[at_])) {
      ++at_;
    }
    return at_ == text_.size() || at_comment();
  }

  absl::StatusOr<Step> step() {
    Step step{.name = absl::AsciiStrToLower(word(":"))};
    ARRIS_TRY(check_name(step.name));
    while (skip(':')) {
      const std::string key = word(":=");
      // A key with underscores passes here, to get the nearest parameter's name later.
      if (!skip('=') || !detail::is_valid_name(hyphenated(absl::AsciiStrToLower(key)))) {
        const bool in_value = !step.arguments.empty() && key.find_first_of("./\\") != key.npos;
        return absl::InvalidArgumentError(
            "expected key=value after ':' in '" + step.name + "', not " + excerpt(key) +
            (in_value ? "; put a value that holds ':' in double quotes" : ""));
      }
      ARRIS_ASSIGN(std::string value, skip('"') ? rest_of_quote() : word(":"));
      step.arguments.push_back({absl::AsciiStrToLower(key), std::move(value)});
    }
    if (!at_end()) {
      return absl::InvalidArgumentError("unexpected " + excerpt(text_.substr(at_)) +
                                        " after a closing quote");
    }
    return step;
  }

 private:
  [[nodiscard]] bool at_comment() const {
    return has_comments_ && text_[at_] == '#' && (at_ == 0 || is_space(text_[at_ - 1]));
  }

  /// No key starts with a slash.
  [[nodiscard]] bool at_drive_colon() const {
    return text_.substr(at_, 2) == ":\\" || text_.substr(at_, 2) == ":/";
  }

  bool skip(char wanted) {
    const bool found = !at_end() && text_[at_] == wanted;
    at_ += found ? 1 : 0;
    return found;
  }

  /// The text up to one of `stops`, without the spaces round it.
  std::string word(std::string_view stops) {
    const std::size_t start = at_;
    while (at_ < text_.size() && (stops.find(text_[at_]) == stops.npos || at_drive_colon()) &&
           !at_comment()) {
      ++at_;
    }
    return std::string(absl::StripAsciiWhitespace({text_.data() + start, at_ - start}));
  }

  absl::StatusOr<std::string> rest_of_quote() {
    const std::string_view plain = text_.substr(at_, text_.find('"', at_) - at_);
    if (is_pasted_path(plain) && at_ + plain.size() < text_.size()) {
      at_ += plain.size() + 1;
      return std::string(plain);
    }
    std::string value;
    while (at_ < text_.size()) {
      char c = text_[at_++];
      if (c == '"') {
        return value;
      }
      if (c == '\\' && at_ < text_.size()) {
        const std::size_t escape = kEscapeLetters.find(text_[at_++]);
        if (escape == std::string_view::npos) {
          return absl::InvalidArgumentError("unknown escape " + excerpt(text_.substr(at_ - 2, 2)) +
                                            "; within quotes, write a backslash twice");
        }
        c = kEscaped[escape];
      }
      value += c;
    }
    return absl::InvalidArgumentError("a double quote is never closed");
  }

  static absl::Status check_name(const std::string& name) {
    if (detail::is_valid_name(name)) {
      return absl::OkStatus();
    }
    std::string hint = "; a step is name or name:key=value";
    if (name.find('=') != name.npos) {
      hint = "; join a parameter to its step with ':', as in name:key=value";
    } else if (std::ranges::any_of(name, is_space)) {
      hint = "; give one step at a time";
    } else if (detail::is_valid_name(hyphenated(name))) {
      hint = "; did you mean " + excerpt(hyphenated(name)) + '?';
    }
    return absl::InvalidArgumentError(excerpt(name) + " is not a step's name" + hint);
  }

  std::string_view text_;
  bool has_comments_;
  std::size_t at_ = 0;
};

std::string spell(const std::string& value) {
  if (!value.empty() && !std::ranges::any_of(value, is_space) &&
      value.find_first_of(":\"#") == value.npos) {
    return value;
  }
  std::string text = "\"";
  for (const char c : value) {
    const std::size_t escape = kEscaped.find(c);
    text += escape == kEscaped.npos ? std::string{c} : std::string{'\\', kEscapeLetters[escape]};
  }
  return text + '"';
}

}  // namespace

absl::StatusOr<Step> parse_step(std::string_view text) { return StepScanner(text, false).step(); }

absl::StatusOr<std::vector<Step>> parse_steps(std::string_view text,
                                              const std::filesystem::path& file) {
  const std::string name = file.empty() ? "steps" : detail::as_text(file);
  if (text.find('\0') != text.npos) {
    return absl::InvalidArgumentError(name + ": this is not UTF-8 text; save it as UTF-8");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);

  std::vector<Step> steps;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (StepScanner scanner(text.substr(0, end), true); !scanner.at_end()) {
      const std::string origin = name + ": line " + std::to_string(line);
      absl::StatusOr<Step> step = scanner.step();
      ARRIS_TRY(detail::located(origin, step.status()));
      step->folder = file.parent_path();
      step->origin = origin;
      steps.push_back(*std::move(step));
    }
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return steps;
}

absl::StatusOr<std::vector<Step>> read_steps(const std::filesystem::path& file) {
  std::error_code error;
  if (std::filesystem::file_size(file, error) > kLargestFile && !error) {
    return absl::InvalidArgumentError(detail::as_text(file) +
                                      ": a steps file may hold at most 16 MiB");
  }
  const absl::StatusOr<std::string> text = read_file(file);
  if (!text.ok()) {
    return absl::FailedPreconditionError(text.status().message());
  }
  return parse_steps(*text, file);
}

std::string to_string(const Step& step) {
  std::string text = step.name;
  for (const Argument& argument : step.arguments) {
    text += ':' + argument.key + '=' + spell(argument.value);
  }
  return text;
}

}  // namespace arris
