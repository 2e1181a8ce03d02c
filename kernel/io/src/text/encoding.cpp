#include "text/encoding.h"

#include <iconv.h>

#include <cstdint>
#include <string>

#include "formats/format.h"
#include "text/words.h"

namespace arris::io {
namespace {

std::string from_utf16(std::string_view bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) {
    throw BadInput("the file starts as UTF-16 text, but cannot be decoded as that");
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view bytes, FileBytes& storage) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    storage = FileBytes(from_utf16(bytes));
    return storage.view();
  }
  return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view without_end_marks(std::string_view text, FileBytes& storage, Report& report) {
  constexpr std::size_t kMostTerminators = 4;
  const std::size_t last = text.find_last_not_of(std::string_view("\0\x1A\r\n", 4));
  const std::size_t end = text.find_first_of(std::string_view("\0\x1A", 2), last + 1);
  if (end == std::string_view::npos) {
    return text;
  }
  if (text.size() - end > kMostTerminators) {
    report.warn("the text ends in " + count_of(text.size() - end, "byte") +
                " of padding; if a crash left them, the rest of the file is lost");
  }
  storage = FileBytes(text.substr(0, end));
  return storage.view();
}

}  // namespace arris::io
