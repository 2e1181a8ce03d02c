#include "text_scanner.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "format.h"

namespace arris::io {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

std::string from_utf16(std::string_view bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) {
    throw BadInput("the file starts as UTF-16 text, but cannot be decoded as that");
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) {
    return absl::ascii_tolower(x) == absl::ascii_tolower(y);
  });
}

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMostShown = 60;
  return '"' + absl::Utf8SafeCHexEscape(std::string(text.substr(0, kMostShown))) +
         (text.size() > kMostShown ? "...\"" : "\"");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) {
    word.remove_prefix(1);
  }
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc::invalid_argument || end != word.data() + word.size()) {
    return std::nullopt;
  }
  if (error == std::errc::result_out_of_range) {
    const bool is_tiny = word.find('-', 1) != std::string_view::npos;
    return is_tiny ? 0 : std::numeric_limits<double>::infinity();
  }
  return value;
}

std::string_view without_byte_order_mark(std::string_view bytes, FileBytes& storage) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    storage = FileBytes(from_utf16(bytes));
    return storage.view();
  }
  return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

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

double TextScanner::general_number(bool must_be_finite) {
  double value = 0;
  if (const auto [end, error] = std::from_chars(at_, end_, value);
      error == std::errc{} && std::isfinite(value) && is_white(*end)) {
    at_ = end;
    return value;
  }
  const std::string_view found = word_here();
  const std::optional<double> number =
      found.find("1.#") <= 1 ? std::numeric_limits<double>::quiet_NaN() : to_number(found);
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

float TextScanner::finite_float() {
  const double value = finite_number();
  if (!fits_float(value)) {
    fail("a number is too large for a 32-bit float");
  }
  return static_cast<float>(value);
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
