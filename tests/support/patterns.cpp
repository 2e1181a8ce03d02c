#include "support/patterns.h"

#include <regex>

namespace arris::testing {

bool holds_pattern(const std::string& text, const std::string& pattern) {
  return std::regex_search(text, std::regex(pattern));
}

}  // namespace arris::testing
