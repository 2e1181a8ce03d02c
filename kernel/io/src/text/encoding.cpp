#include "text/encoding.h"

#include <boost/locale/encoding_utf.hpp>
#include <string>

#include "formats/format.h"
#include "text/words.h"

namespace arris::io {
namespace {

/// The bytes start with the mark that gives their order.
std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  const auto byte = [&](std::size_t n) { return static_cast<unsigned char>(bytes[n]); };
  std::u16string units;
  for (std::size_t n = 2; n + 1 < bytes.size(); n += 2) {
    units += static_cast<char16_t>((byte(n + high) << 8) | byte(n + 1 - high));
  }
  constexpr const char* kComplaint =
      "the file starts as UTF-16 text, but cannot be decoded as that";
  if (bytes.size() % 2 != 0) {
    throw BadInput(kComplaint);
  }
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw BadInput(kComplaint);
  }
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
