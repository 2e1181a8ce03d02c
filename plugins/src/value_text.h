#pragma once

#include <arris/descriptor.h>
#include <arris/detail/binding.h>

#include <string>
#include <string_view>

namespace arris::detail {

/// Reads a value of the parameter's type and within its limits. The name of a file stays as
/// written. The error does not name the parameter.
absl::StatusOr<Value> parse_value(const Parameter& parameter, std::string_view text);

/// The text that `parse_value` reads back. Empty for a field that is unset.
std::string format_value(const Parameter& parameter, const Value& value);

}  // namespace arris::detail
