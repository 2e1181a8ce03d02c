#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "text/numbers.h"

namespace arris::io {

/// Reads words and numbers from lines of text. LF, CRLF and CR end a line, '#' starts a comment,
/// and a backslash at a line's end joins the next to it. Failures throw `BadInput` with the line.
class TextScanner {
 public:
  /// `FileBytes::kPadding` readable bytes, the first of them zero, must follow the text.
  explicit TextScanner(std::string_view text)
      : begin_(text.data()), at_(text.data()), end_(text.data() + text.size()) {}

  [[nodiscard]] std::size_t offset() const { return at_ - begin_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  [[nodiscard]] bool at_end() const { return at_ == end_; }
  [[nodiscard]] char peek(std::size_t ahead = 0) const { return at_[ahead]; }
  /// The share of the text that has been read.
  [[nodiscard]] double progress() const {
    return static_cast<double>(offset()) / static_cast<double>(end_ - begin_ + 1);
  }
  /// Steps over characters that `peek` has shown.
  void advance(std::size_t count) { at_ += count; }
  bool take(char c) {
    if (*at_ != c) {
      return false;
    }
    ++at_;
    return true;
  }

  /// Moves to the next word on this line, and says whether there is one.
  bool more_on_line() {
    at_ += *at_ == ' ' ? 1 : 0;
    if (*at_ >= '+' && *at_ <= '9') [[likely]] {
      return true;
    }
    return *at_ != '\n' && find_word_on_line();
  }
  /// Moves past line ends and comments to the next word, and says whether there is one.
  bool more_in_file() {
    at_ += *at_ == '\r' ? 1 : 0;
    at_ += *at_ == '\n' ? 1 : 0;
    return (*at_ >= '+' && *at_ != '\\') || find_word_in_file();
  }
  /// Moves to the line's end, heeding no backslash, and returns what it passed.
  std::string_view skip_line();
  /// Moves at least so far, if it can, to the end of a line that no backslash continues.
  void skip_whole_lines(std::size_t bytes);
  /// Fails unless only blanks or a comment are left on the line.
  void end_line() {
    if (more_on_line()) {
      fail_expecting("the end of the line");
    }
  }

  /// The next word on the line; empty if there is none.
  std::string_view word();
  /// The rest of the line, trimmed. A '#' that does not stand alone is part of it: "Material #25".
  std::string name();

  /// The next number on the line, which may be infinite or NaN.
  double any_number() { return number(false); }
  double finite_number() { return number(true); }
  /// The next number, or NaN if it is not finite as a `float`.
  float any_float() {
    const double value = any_number();
    return fits_float(value) ? static_cast<float>(value) : std::numeric_limits<float>::quiet_NaN();
  }
  /// The next word, which must be a whole number that is not negative.
  std::uint64_t whole_number();

  /// Takes digits with no sign, if there are some and they fit.
  bool take_short_integer(std::uint32_t& value) {
    const auto [end, error] = std::from_chars(at_, end_, value);
    at_ = error == std::errc{} ? end : at_;
    return error == std::errc{};
  }
  /// Takes an integer with an optional sign, right here; otherwise fails, expecting `what`.
  std::int64_t integer(std::string_view what);
  /// Whether a word ends here.
  [[nodiscard]] bool at_word_end() const {
    return is_white(*at_) || ((*at_ < '+' || *at_ > '9') && ends_word(at_));
  }

  /// Such as "line 12". It takes time in proportion to the offset.
  [[nodiscard]] std::string line_at(std::size_t offset) const;
  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const;
  [[noreturn]] void fail(const std::string& cause) const { fail_at(offset(), cause); }
  /// Fails with "expected <what>, but found <the word here>".
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  static bool is_white(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  double number(bool must_be_finite) {
    double value = 0;
    if (more_on_line()) {
      const auto [end, error] = fast_float::from_chars(at_, end_, value);
      if (error == std::errc{} && is_white(*end) && std::isfinite(value)) [[likely]] {
        at_ = end;
        return value;
      }
    }
    return unusual_number(must_be_finite);
  }

  bool find_word_on_line();
  bool find_word_in_file();
  double unusual_number(bool must_be_finite);
  /// Where the next line starts if a backslash at `at` continues this one; otherwise null.
  [[nodiscard]] const char* after_continuation(const char* at) const;
  [[nodiscard]] bool ends_word(const char* at) const;
  [[nodiscard]] std::string_view word_here() const;

  const char* begin_;
  const char* at_;
  const char* end_;
};

}  // namespace arris::io
