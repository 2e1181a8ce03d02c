#include <arris/io/files.h>

#include "operators/surface_checks.h"
#include "support/program.h"

namespace arris::testing {
namespace {

TEST(Planet, IsATexturedGlbWithNoSeamAndWithItsSeaWhereItIsLow) {
  const ScratchDir folder;
  const Outcome outcome =
      run_program(folder, {"make", "planet:level=4:texture-width=512", "--plugin",
                           plugin_file("planet").string(), "-o", "planet.glb"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Asset asset = made(read_asset(folder / "planet.glb"));
  const Image image =
      made(decode_image(asset.textures.at(asset.materials.at(0).base_color_texture.value())));
  ASSERT_EQ(image.width, 512);

  const auto change_after = [&](std::size_t column) {
    double sum = 0;
    for (std::size_t row = 0; row < image.height; ++row) {
      sum += length(image.pixel(column, row).xyz() - image.pixel((column + 1) % 512, row).xyz());
    }
    return sum;
  };
  EXPECT_LT(change_after(511), 1.5 * std::max(change_after(510), change_after(0)));
  for (std::size_t column = 0; column < image.width; ++column) {
    ASSERT_EQ(image.pixel(column, 0), image.pixel(0, image.height - 1));
    ASSERT_GT(image.pixel(column, 0).x, 0.9);
  }

  const Mesh& mesh = asset.meshes.at(0).mesh;
  std::size_t at_sea = 0;
  std::size_t on_land = 0;
  for (const Corner corner : mesh.corners()) {
    const Vec3 p = mesh.position(corner);
    const Vec4f color = image.sample(uv_at(mesh, corner).x, uv_at(mesh, corner).y);
    if (std::abs(p.y) < 0.75 && color.z > 1.8 * color.y) {
      ASSERT_NEAR(length(p), 1, 1e-6);
      ++at_sea;
    } else if (std::abs(p.y) < 0.75 && color.y > 2 * color.z) {
      ASSERT_GT(length(p), 1 + 1e-6);
      ++on_land;
    }
  }
  EXPECT_GT(std::min(at_sea, on_land), 500);
}

}  // namespace
}  // namespace arris::testing
