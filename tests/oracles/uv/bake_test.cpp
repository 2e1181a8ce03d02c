// A baked scan, as Blender renders it and beside Blender's own bake.

#include <arris/io/materials.h>
#include <arris/material_look.h>

#include <numbers>

#include "peers/outside_program.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

/// Visits the pixels where `where` is opaque, and returns the mean of a measure of the two.
template <class Measure>
double mean_over(const Image& where, const Image& other, const Measure& measure) {
  double sum = 0;
  double count = 0;
  for (std::size_t y = 0; y < where.height; ++y) {
    for (std::size_t x = 0; x < where.width; ++x) {
      if (where.pixel(x, y).w == 1) {
        sum += measure(where.pixel(x, y).xyz(), other.pixel(x, y).xyz());
        ++count;
      }
    }
  }
  EXPECT_GT(count, 0.1 * static_cast<double>(where.width * where.height));
  return sum / count;
}

TEST(BakedBust, LooksLikeTheScanInBlenderAndHasBlendersNormals) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const std::filesystem::path scan = meshes_dir() / "demosthenes-low-res.obj";
  const JobResult baked = shop.run(scan, "glb",
                                   {"weld", "simplify:faces=2000", "unwrap",
                                    "bake:maps=normal,color,occlusion:from=" + scan.string()});
  std::filesystem::rename(baked.file, shop / "baked.glb");
  std::filesystem::rename(shop.run(scan, "glb", {"weld", "normals"}).file, shop / "source.glb");
  std::filesystem::rename(shop.run(scan, "glb", {"weld", "simplify:faces=2000", "normals"}).file,
                          shop / "plain.glb");
  peers::run_quietly(
      {BLENDER_PYTHON, source_dir() / "tests/oracles/uv/blender_baker.py", shop.path()});

  const auto difference_of = [&](const char* render) {
    return mean_over(read_image(shop / "source.png").value(), read_image(shop / render).value(),
                     [](Vec3f a, Vec3f b) { return length(a - b); });
  };
  const double ratio = difference_of("baked.png") / difference_of("plain.png");
  const double agreeing = mean_over(
      read_image(shop / "normals.png").value(),
      *looks_of(baked.asset)->at(0).map(MaterialLook::Slot::normal).image, [](Vec3f a, Vec3f b) {
        constexpr Vec3f kZero = {0.5F, 0.5F, 0.5F};
        return dot(normalized(a - kZero), normalized(b - kZero)) >=
                       std::cos(3 * std::numbers::pi / 180)
                   ? 1
                   : 0;
      });
  RecordProperty("difference", std::to_string(ratio));
  RecordProperty("agreeing", std::to_string(agreeing));
  EXPECT_LT(ratio, 0.5);
  EXPECT_GE(agreeing, 0.95);
}

}  // namespace
}  // namespace arris::testing
