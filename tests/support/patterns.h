#pragma once

#include <gmock/gmock.h>

#include <string>

namespace arris::testing {

/// Whether text holds a match of an ECMAScript pattern. GoogleTest's own know no classes on
/// Windows.
bool holds_pattern(const std::string& text, const std::string& pattern);

inline auto HasPattern(const std::string& pattern) {
  return ::testing::ResultOf(
      "a match of " + pattern,
      [pattern](const std::string& text) { return holds_pattern(text, pattern); }, true);
}

}  // namespace arris::testing
