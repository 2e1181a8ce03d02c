#pragma once

#include <optional>
#include <string_view>

namespace arris::io {

/// A whole word as a number in the "C" locale, infinities and NaN included.
std::optional<double> to_number(std::string_view word);
/// Whether a number rounds to a finite `float`. The largest one's shortest digits are just above
/// it.
inline bool fits_float(double value) { return value >= -3.4028235e38 && value <= 3.4028235e38; }

}  // namespace arris::io
