#include "text/text_scanner.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "files/input_files.h"
#include "formats/format.h"
#include "text/numbers.h"
#include "text/words.h"

namespace arris::io {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// The spellings that C libraries have printed, beyond those that `to_number` knows.
bool is_unusual_nan(std::string_view word) {
  const std::string bare =
      lower_case(word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0));
  return bare.starts_with("1.#") || bare.starts_with("nan0x") || bare.starts_with("nan(") ||
         bare == "nanq" || bare == "nans" || bare == "qnan" || bare == "snan";
}

}  // namespace

const char* TextScanner::after_continuation(const char* at) const {
  if (*at != '\\') {
    return nullptr;
  }
  at = std::find_if_not(at + 1, end_, is_blank);
  if (at == end_) {
    return at;
  }
  return is_line_end(*at) ? at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1) : nullptr;
}

bool TextScanner::ends_word(const char* at) const {
  // Microsoft's C library printed NaN and infinity as "1.#IND" and the like.
  const bool is_comment = *at == '#' && (at == begin_ || at[-1] != '.');
  return at == end_ || is_white(*at) || is_comment || after_continuation(at) != nullptr;
}

bool TextScanner::find_word_on_line() {
  for (;;) {
    while (is_blank(*at_)) {
      ++at_;
    }
    const char* const next_line = after_continuation(at_);
    if (next_line == nullptr) {
      return !at_end() && !is_line_end(*at_) && *at_ != '#';
    }
    at_ = next_line;
  }
}

bool TextScanner::find_word_in_file() {
  while (!find_word_on_line()) {
    skip_line();
    if (at_end()) {
      return false;
    }
    ++at_;
  }
  return true;
}

std::string_view TextScanner::skip_line() {
  const char* const start = at_;
  at_ = std::find_if(at_, end_, is_line_end);
  return {start, at_};
}

void TextScanner::skip_whole_lines(std::size_t bytes) {
  at_ += std::min(bytes, rest().size());
  for (skip_line(); !at_end(); ++at_, skip_line()) {
    const char* last = at_ - (at_[0] == '\n' && at_[-1] == '\r' ? 2 : 1);
    while (last > begin_ && is_blank(*last)) {
      --last;
    }
    if (*last != '\\') {
      return;
    }
  }
}

std::string_view TextScanner::word_here() const {
  const char* end = at_;
  while (*end > '\\' || !ends_word(end)) {
    ++end;
  }
  return {at_, end};
}

std::string_view TextScanner::word() {
  if (!more_on_line()) {
    return {};
  }
  const std::string_view found = word_here();
  at_ += found.size();
  return found;
}

std::string TextScanner::name() {
  std::string text;
  at_ = std::find_if_not(at_, end_, is_blank);
  while (!at_end() && !is_line_end(*at_)) {
    const bool starts_word = text.empty() || is_blank(text.back());
    if (starts_word && *at_ == '#' && (is_white(at_[1]) || at_ + 1 == end_)) {
      skip_line();
    } else if (starts_word && after_continuation(at_) != nullptr) {
      find_word_on_line();
    } else {
      text += *at_++;
    }
  }
  absl::StripTrailingAsciiWhitespace(&text);
  return text;
}

double TextScanner::unusual_number(bool must_be_finite) {
  const std::string_view found = word_here();
  const std::optional<double> number =
      is_unusual_nan(found) ? std::numeric_limits<double>::quiet_NaN() : to_number(found);
  if (!number) {
    fail_expecting(found.find(',') == std::string_view::npos
                       ? "a number"
                       : "a number with a decimal point and no comma");
  }
  if (must_be_finite && !std::isfinite(*number)) {
    fail(excerpt(found) + " is not a finite number");
  }
  at_ += found.size();
  return *number;
}

std::uint64_t TextScanner::whole_number() {
  constexpr std::string_view kWhat = "a whole number from 0 up";
  more_on_line();
  const char* const start = at_;
  std::uint32_t small = 0;
  const std::int64_t value = take_short_integer(small) ? small : integer(kWhat);
  if (value < 0 || !at_word_end()) {
    at_ = start;
    fail_expecting(kWhat);
  }
  return value;
}

std::int64_t TextScanner::integer(std::string_view what) {
  std::int64_t value = 0;
  const char* const start = at_ + (at_[0] == '+' && at_[1] != '-' ? 1 : 0);
  const auto [end, error] = std::from_chars(start, end_, value);
  if (error == std::errc::result_out_of_range) {
    fail(excerpt(word_here()) + " is out of range");
  }
  if (error != std::errc{}) {
    fail_expecting(what);
  }
  at_ = end;
  return value;
}

std::string TextScanner::line_at(std::size_t offset) const {
  std::size_t line = 1;
  for (const char* c = begin_; c != begin_ + offset; ++c) {
    line += *c == '\n' || (*c == '\r' && c[1] != '\n') ? 1 : 0;
  }
  return "line " + std::to_string(line);
}

void TextScanner::fail_at(std::size_t offset, const std::string& cause) const {
  throw BadInput(line_at(offset) + ": " + cause);
}

void TextScanner::fail_expecting(std::string_view what) const {
  const std::string_view word = word_here();
  std::string found = excerpt(word);
  if (word.empty()) {
    found = at_end() ? "the end of the file" : (is_blank(*at_) ? "a blank" : "the end of the line");
  } else if (std::any_of(word.begin(), word.end(), absl::ascii_iscntrl)) {
    found = "binary data";
  } else if (word.find("\xC2\xA0") != std::string_view::npos) {
    found += ", which has a no-break space";
  }
  fail("expected " + std::string(what) + ", but found " + found);
}

}  // namespace arris::io
