#include <absl/strings/ascii.h>
#include <arris/detail/names.h>
#include <arris/detail/paths.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

namespace arris::detail {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the
/// other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> second_last = std::exchange(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], second_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool is_valid_name(std::string_view name) {
  return !name.empty() && absl::ascii_islower(name.front()) &&
         std::ranges::all_of(name, [](char c) {
           return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-';
         });
}

bool is_spelt_as_path(std::string_view word) {
  // After a drive's colon comes a slash, and after a step's comes a key.
  const std::size_t mark = word.find_first_of(".:=/\\");
  return mark != word.npos && word[mark] != '=' &&
         (word[mark] != ':' || word.find_first_of("/\\") == mark + 1);
}

bool is_reserved_name(std::string_view name) {
  constexpr std::array<std::string_view, 28> kReserved = {
      "catmull-clark", "cube",        "cube-sphere",  "cylinder",  "displace",   "double-side",
      "fill-holes",    "flip",        "icosphere",    "loop",      "mark-sharp", "normals",
      "orient",        "plane",       "project-uv",   "remesh",    "simplify",   "smooth",
      "split-fans",    "split-seams", "split-sheets", "subdivide", "tangents",   "torus",
      "transform",     "triangulate", "uv-sphere",    "weld"};
  return std::ranges::count(kReserved, name) > 0;
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestWord = 64;
  const std::string typed = absl::AsciiStrToLower(std::string(word.substr(0, kLongestWord)));
  std::vector<std::string> nearest;
  std::size_t least = (typed.size() + 1) / 3;
  for (const std::string& candidate : candidates) {
    std::size_t distance = edit_distance(typed, candidate);
    if (typed.size() >= 3 && candidate.find(typed) != std::string::npos) {
      distance = std::min<std::size_t>(distance, 1);
    }
    if (distance < least) {
      least = distance;
      nearest.clear();
    }
    if (distance == least) {
      nearest.push_back("'" + candidate + "'");
    }
  }
  return nearest.empty() ? "" : "; did you mean " + one_of(nearest) + '?';
}

std::string one_of(std::span<const std::string> words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == words.size() ? " or " : ", ") + words[i];
  }
  return text;
}

}  // namespace arris::detail
