#include <arris/image.h>

#include <cstdlib>

#include "io/file_test.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using Reading = FileTest;
using Writing = FileTest;

TEST_F(Reading, ASixteenBitPngKeepsEveryBit) {
  const std::string_view png(
      "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00"
      "\x00\x01\x10\x00\x00\x00\x00\x81\xD9\xFC\x15\x00\x00\x00\x0D\x49\x44\x41\x54\x78\x9C\x63"
      "\x10\x32\xF9\xFF\x0F\x00\x03\xE5\x02\x44\x58\xD5\x1A\x21\x00\x00\x00\x00\x49\x45\x4E\x44"
      "\xAE\x42\x60\x82",
      70);
  EXPECT_THAT(must(read_image(folder.write("a.png", png))).samples, ElementsAre(0x1234, 0xFFFE));
}

TEST_F(Reading, AWebpGivesThePixelsThatCwebpWasGiven) {
  const std::string_view webp(
      "\x52\x49\x46\x46\x22\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4C\x16\x00\x00\x00\x2F\x01"
      "\x00\x00\x10\x0F\x30\x02\x17\xF8\x7F\x84\xFC\x03\xFF\x43\x0B\x15\x88\xE8\x7F\x00",
      42);
  EXPECT_THAT(must(read_image(folder.write("a.webp", webp))).samples,
              ElementsAre(255 * 257, 0, 17 * 257, 255 * 257, 257, 2 * 257, 3 * 257, 128 * 257));
  EXPECT_THAT(read_image(folder.write("cut.webp", webp.substr(0, 32))), HasError("cut.webp"));
}

TEST_F(Writing, APngComesBackWithEachChannelCount) {
  for (std::size_t channels = 1; channels <= 4; ++channels) {
    Image image{3, 2, channels};
    for (std::size_t i = 0; i < 6 * channels; ++i) {
      image.samples.push_back(static_cast<std::uint16_t>(257 * 11 * i));
    }
    ASSERT_OK(write_png(image, folder / "a.png"));
    const Image again = must(read_image(folder / "a.png"));
    EXPECT_EQ(again.width, 3);
    EXPECT_EQ(again.samples, image.samples);
  }
}

TEST(Netpbm, HasItsOwnByteOrderAndWhite) {
  EXPECT_NEAR(read_image(fault_file("ramp16.pgm")).value().pixel(0, 0).x, 0.0039, 1e-4);
  const ScratchDir folder;
  const Image dim =
      read_image(folder.write("a.ppm", "P6\n# 4 bits\n1 1\n15\n\x0F\x05\x03")).value();
  EXPECT_EQ(dim.samples, (std::vector<std::uint16_t>{65535, 21845, 13107}));
  EXPECT_THAT(read_image(folder.write("b.pgm", "P5 2 2 255\nabc")), HasError("cut short"));
}

}  // namespace
}  // namespace arris::testing
