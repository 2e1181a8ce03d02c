#include "text/words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>

namespace arris::io {

bool same_word(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) {
    return absl::ascii_tolower(x) == absl::ascii_tolower(y);
  });
}

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMostShown = 60;
  return '"' + absl::Utf8SafeCHexEscape(std::string(text.substr(0, kMostShown))) +
         (text.size() > kMostShown ? "...\"" : "\"");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string single_line(std::string_view text) {
  std::string line(text);
  std::replace_if(line.begin(), line.end(), absl::ascii_iscntrl, '_');
  absl::StripAsciiWhitespace(&line);
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool is_last = i + 1 == line.size();
    const bool is_alone = (i == 0 || line[i - 1] == ' ') && (is_last || line[i + 1] == ' ');
    if ((line[i] == '#' && is_alone) || (line[i] == '\\' && is_last)) {
      line[i] = '_';
    }
  }
  return line;
}

}  // namespace arris::io
