#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdint>

#include "files/image_codecs.h"
#include "files/input_files.h"
#include "formats/binary.h"
#include "formats/format.h"
#include "text/text_scanner.h"

namespace arris::io {

bool is_netpbm(std::string_view bytes) {
  return (bytes.starts_with("P5") || bytes.starts_with("P6")) && bytes.size() > 2 &&
         absl::ascii_isspace(bytes[2]);
}

absl::StatusOr<Image> decode_netpbm(std::string_view bytes, const SizeCheck& check) {
  const FileBytes padded(bytes);
  TextScanner header(padded.view());
  Image image{.channels = header.word() == "P5" ? 1U : 3U};
  std::size_t white = 0;
  try {
    for (std::size_t* const number : {&image.width, &image.height, &white}) {
      header.more_in_file();
      *number = header.whole_number();
    }
  } catch (const BadInput& fault) {
    return absl::InvalidArgumentError(fault.what());
  }
  ARRIS_TRY(check(image.width, image.height));
  const std::size_t count = image.width * image.height * image.channels;
  const std::size_t size = white > UINT8_MAX ? 2 : 1;
  // One blank ends the header, or two if it was written as text on Windows.
  const std::string_view rest = header.rest();
  const std::size_t blanks = rest.starts_with("\r\n") && rest.size() >= (count * size) + 2 ? 2 : 1;
  if (count == 0 || white == 0 || white > UINT16_MAX || rest.size() < blanks + (count * size)) {
    return absl::DataLossError("the image is damaged or cut short");
  }
  image.samples.resize(count);
  for (std::size_t n = 0; n < count; ++n) {
    const char* const at = rest.data() + blanks + (n * size);
    const std::size_t value =
        size == 2 ? load<std::uint16_t>(at, std::endian::big) : static_cast<unsigned char>(*at);
    image.samples[n] =
        static_cast<std::uint16_t>(((std::min(value, white) * UINT16_MAX) + (white / 2)) / white);
  }
  return image;
}

}  // namespace arris::io
