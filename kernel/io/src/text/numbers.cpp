#include "text/numbers.h"

#include <fast_float/fast_float.h>

namespace arris::io {

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) {
    word.remove_prefix(1);
  }
  // A number out of range comes back as zero or infinity.
  double value = 0;
  const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc::invalid_argument || end != word.data() + word.size()) {
    return std::nullopt;
  }
  return value;
}

}  // namespace arris::io
