#include "value_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <arris/detail/names.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace arris {
namespace {

std::string format_number(double number) {
  const double size = std::abs(number);
  const bool plain = size == 0 || (size >= 1e-6 && size < 1e16);
  std::array<char, 64> digits{};
  const auto end = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                 plain ? std::chars_format::fixed : std::chars_format::scientific);
  return {digits.data(), end.ptr};
}

/// A limit that only the field's type sets is not worth a reader's time.
bool is_notable(double limit) { return std::abs(limit) < 0x1p31 - 1; }

std::string limits_of(const Parameter& parameter, bool show_low, bool show_high) {
  const std::string low = format_number(parameter.low);
  const std::string high = format_number(parameter.high);
  if (show_low && parameter.low_is_excluded) {
    return " above " + low + (show_high ? " and at most " + high : "");
  }
  if (show_low) {
    return show_high ? " from " + low + " to " + high : " of at least " + low;
  }
  return show_high ? " of at most " + high : "";
}

std::string noun_of(const Parameter& parameter) {
  switch (parameter.type) {
    case ParameterType::flag:
      return "true or false";
    case ParameterType::integer:
      return "a whole number";
    case ParameterType::number:
      return "a number";
    case ParameterType::length:
      return "a length";
    case ParameterType::angle:
      return "degrees";
    case ParameterType::choice:
      return detail::one_of(parameter.choices);
    case ParameterType::vector:
      return "one number or three";
    case ParameterType::list:
      return parameter.list_size == 0 ? "a list of numbers"
                                      : std::to_string(parameter.list_size) + " numbers";
    case ParameterType::text:
      return "text";
    case ParameterType::mesh:
      return "a mesh file or a shape";
    case ParameterType::path:
      return "a path";
    case ParameterType::image:
      break;
  }
  return "an image file";
}

/// A value that runs on after a space or a comma has most likely swallowed what was meant to follow
/// it.
std::string run_on_hint(std::string_view text) {
  const std::size_t gap = text.find_last_of(" \t,;");
  if (gap == std::string_view::npos) {
    return "";
  }
  const std::string_view tail = text.substr(gap + 1);
  if (tail.find('=') != std::string_view::npos) {
    return "; put ':' between parameters";
  }
  return tail.size() > 3 && detail::is_valid_name(tail) ? "; give one step at a time" : "";
}

absl::Status refusal(const std::string& expected, std::string_view text,
                     const std::string& hint = {}) {
  return absl::InvalidArgumentError("expected " + expected + ", not '" + std::string(text) + "'" +
                                    (hint.empty() ? run_on_hint(text) : hint));
}

std::optional<double> parse_number(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') {
    text.remove_prefix(1);
  }
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole_text = error == std::errc{} && end == text.data() + text.size();
  return whole_text && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool takes_count(const Parameter& parameter, std::size_t count) {
  if (parameter.type == ParameterType::list) {
    return parameter.list_size == 0 || count == parameter.list_size;
  }
  return count == 1 || (count == 3 && parameter.type == ParameterType::vector);
}

absl::StatusOr<detail::Value> parse_numbers(const Parameter& parameter, std::string_view text) {
  detail::Value value;
  value.is_percent = parameter.type == ParameterType::length && text.ends_with('%');
  const absl::string_view digits(text.data(), text.size() - (value.is_percent ? 1 : 0));
  for (const absl::string_view piece : absl::StrSplit(digits, ',')) {
    const std::optional<double> number = parse_number(piece);
    if (!number || (parameter.type == ParameterType::integer && *number != std::trunc(*number))) {
      return refusal(accepted_values(parameter), text);
    }
    value.numbers.push_back(*number);
  }
  if (!takes_count(parameter, value.numbers.size())) {
    return refusal(accepted_values(parameter), text,
                   value.numbers.size() == 2 ? "; the decimal sign is '.'" : "");
  }
  for (const double number : value.numbers) {
    const bool too_low =
        number < parameter.low || (number == parameter.low && parameter.low_is_excluded);
    const bool too_high = number > parameter.high;
    if (too_low || too_high) {
      return refusal(noun_of(parameter) + limits_of(parameter, too_low || is_notable(parameter.low),
                                                    too_high || is_notable(parameter.high)),
                     text);
    }
  }
  if (parameter.type == ParameterType::vector) {
    value.numbers.resize(3, double{value.numbers[0]});
  }
  return value;
}

absl::StatusOr<detail::Value> parse_word(const Parameter& parameter, std::string_view text,
                                         const std::vector<std::string>& words) {
  const std::string typed = absl::AsciiStrToLower(std::string(text));
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (absl::AsciiStrToLower(words[i]) == typed) {
      return detail::Value{.numbers = {static_cast<double>(i)}};
    }
  }
  return refusal(accepted_values(parameter), text, detail::suggestion(text, words));
}

}  // namespace

std::string accepted_values(const Parameter& parameter) {
  return noun_of(parameter) +
         limits_of(parameter, is_notable(parameter.low), is_notable(parameter.high));
}

absl::StatusOr<detail::Value> detail::parse_value(const Parameter& parameter,
                                                  std::string_view text) {
  switch (parameter.type) {
    case ParameterType::flag:
      return parse_word(parameter,
                        text == "1"   ? "true"
                        : text == "0" ? "false"
                                      : text,
                        {"false", "true"});
    case ParameterType::choice:
      return parse_word(parameter, text, parameter.choices);
    case ParameterType::text:
      return Value{.text = std::string(text)};
    case ParameterType::image:
    case ParameterType::mesh:
    case ParameterType::path:
      if (text.empty()) {
        return refusal(accepted_values(parameter), text);
      }
      return Value{.text = std::string(text)};
    default:
      return parse_numbers(parameter, text);
  }
}

double detail::widen(float number) {
  std::array<char, 32> digits{};
  double wide = number;
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  fast_float::from_chars(digits.data(), end, wide);
  return wide;
}

std::string detail::format_value(const Parameter& parameter, const Value& value) {
  if (value.numbers.empty()) {
    return value.text;
  }
  if (parameter.type == ParameterType::flag) {
    return value.numbers[0] != 0 ? "true" : "false";
  }
  if (parameter.type == ParameterType::choice) {
    return parameter.choices[static_cast<std::size_t>(value.numbers[0])];
  }
  std::string text;
  for (const double number : value.numbers) {
    text += (text.empty() ? "" : ",") + format_number(number);
  }
  return value.is_percent ? text + '%' : text;
}

}  // namespace arris
