#include <arris/report.h>

#include <algorithm>
#include <utility>

namespace arris {

void Report::add(std::string_view name, std::size_t amount) {
  if (const auto found = std::ranges::find(counts, name, &Count::name); found != counts.end()) {
    found->value += amount;
  } else {
    counts.push_back({std::string(name), amount});
  }
}

std::size_t Report::count(std::string_view name) const {
  const auto found = std::ranges::find(counts, name, &Count::name);
  return found == counts.end() ? 0 : found->value;
}

void Report::warn(std::string warning) {
  if (std::ranges::find(warnings, warning) == warnings.end()) {
    warnings.push_back(std::move(warning));
  }
}

void Report::merge(const Report& other) {
  for (const Count& entry : other.counts) {
    add(entry.name, entry.value);
  }
  for (const std::string& warning : other.warnings) {
    warn(warning);
  }
}

}  // namespace arris
