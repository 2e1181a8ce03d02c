#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "input_files.h"

namespace arris::io {

/// Whether two words are equal but for the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);
std::string lower_case(std::string_view text);
/// A short piece of a file in quotes, with control characters escaped, for a message.
std::string excerpt(std::string_view text);
/// "1 face", "2 faces".
std::string count_of(std::size_t count, std::string_view noun);
/// A whole word as a number in the "C" locale, infinities and NaN included.
std::optional<double> to_number(std::string_view word);
/// Whether a number rounds to a finite `float`. The largest one's shortest digits are just above
/// it.
inline bool fits_float(double value) { return value >= -3.4028235e38 && value <= 3.4028235e38; }

/// Padded bytes as padded UTF-8 with no byte order mark. `storage` holds them if they were UTF-16.
std::string_view without_byte_order_mark(std::string_view bytes, FileBytes& storage);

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
  double any_number() {
    double value = 0;
    return more_on_line() && take_plain_decimal(value) ? value : general_number(false);
  }
  double finite_number() {
    double value = 0;
    return more_on_line() && take_plain_decimal(value) ? value : general_number(true);
  }
  /// The next number, which must be finite as a `float`.
  float finite_float();
  /// The next word, which must be a whole number that is not negative.
  std::uint64_t whole_number();

  /// Takes from one to seven digits, if that is all the digits there are.
  bool take_short_integer(std::uint32_t& value) {
    const Digits digits = leading_digits(at_);
    if (digits.count == 0 || digits.count == 8) {
      return false;
    }
    value = digits.value;
    at_ += digits.count;
    return true;
  }
  /// Takes an integer with an optional sign, right here; otherwise fails, expecting `what`.
  std::int64_t integer(std::string_view what);
  /// Whether a word ends here.
  [[nodiscard]] bool at_word_end() const { return is_white(*at_) || ends_word(at_); }

  /// Such as "line 12". It takes time in proportion to the offset.
  [[nodiscard]] std::string line_at(std::size_t offset) const;
  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const;
  [[noreturn]] void fail(const std::string& cause) const { fail_at(offset(), cause); }
  /// Fails with "expected <what>, but found <the word here>".
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  struct Digits {
    std::uint32_t value;
    std::uint32_t count;
  };

  static bool is_white(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  /// The digits among the next eight characters, up to the first other one. All eight are tested
  /// and summed in one word, so that a number's length costs no mispredicted branch.
  static Digits leading_digits(const char* text) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof(word));
    if constexpr (std::endian::native == std::endian::big) {
      word = __builtin_bswap64(word);
    }
    word ^= 0x3030'3030'3030'3030;
    const std::uint64_t others = (word | (word + 0x7676'7676'7676'7676)) & 0x8080'8080'8080'8080;
    const auto count = static_cast<std::uint32_t>(std::countr_zero(others)) / 8;
    if (count == 0) {
      return {0, 0};
    }
    word <<= 64 - 8 * count;
    word = (word * (10 * 0x100 + 1) >> 8) & 0x00FF'00FF'00FF'00FF;
    word = (word * (100 * 0x1'0000 + 1) >> 16) & 0x0000'FFFF'0000'FFFF;
    return {static_cast<std::uint32_t>(word * (10'000 * 0x1'0000'0000 + 1) >> 32), count};
  }

  /// Takes a number such as -12.345 with at most 15 digits. It is then the quotient of two exact
  /// doubles, so one division rounds it as `std::from_chars` would (Clinger, 1990).
  bool take_plain_decimal(double& value) {
    static constexpr std::array<std::int64_t, 16> kPowers = [] {
      std::array<std::int64_t, 16> powers = {1};
      for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = 10 * powers[i - 1];
      }
      return powers;
    }();
    const int negative = *at_ == '-' ? 1 : 0;
    const char* next = at_ + negative;
    const Digits whole = leading_digits(next);
    next += whole.count;
    std::int64_t digits = whole.value;
    std::uint32_t places = 0;
    if (*next == '.') {
      ++next;
      Digits part = {};
      do {
        part = leading_digits(next + places);
        places += part.count;
        if (whole.count + places >= kPowers.size()) {
          return false;
        }
        digits = digits * kPowers[part.count] + part.value;
      } while (part.count == 8);
      next += places;
    }
    if (whole.count == 0 || !is_white(*next)) {
      return false;
    }
    value = static_cast<double>(digits) / static_cast<double>(kPowers[places] * (1 - 2 * negative));
    at_ = next;
    return true;
  }

  bool find_word_on_line();
  bool find_word_in_file();
  double general_number(bool must_be_finite);
  /// Where the next line starts if a backslash at `at` continues this one; otherwise null.
  [[nodiscard]] const char* after_continuation(const char* at) const;
  [[nodiscard]] bool ends_word(const char* at) const;
  [[nodiscard]] std::string_view word_here() const;

  const char* begin_;
  const char* at_;
  const char* end_;
};

}  // namespace arris::io
