#include <arris/io/files.h>
#include <arris/view/picture.h>

#include "harness.h"

namespace arris::bench {
namespace {

void bench_render() {
  const std::filesystem::path path = scratch_dir() / "rendered.obj";
  for (const Order order : kOrders) {
    const Mesh mesh = noisy_icosphere(order).mesh();
    require(write_mesh(mesh, path).status());
    compare(
        {.job = "render", .order = order, .peer = "arris reading it as OBJ", .target = 0.8},
        [&](Timer& timer) {
          take(timer.time([&] { return read_mesh(path, {}, nullptr, {.threads = 1}); }));
        },
        [&](Timer& timer, const Context& context) {
          const Image image = take(timer.time([&] { return render(mesh, {}, context); }));
          require(image.pixel(image.width / 2, image.height / 2) != image.pixel(0, 0),
                  "the sphere is in the middle");
        });
  }
}

const Job kRender("render", bench_render);

}  // namespace
}  // namespace arris::bench
