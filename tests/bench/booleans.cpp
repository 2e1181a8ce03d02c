// The jobs of the booleans. Beside manifold3d they run from arrays to arrays.

#include <absl/strings/str_cat.h>
#include <arris/operators/boolean.h>

#include "harness.h"
#include "oracles/blender/blender.h"
#include "peers/boolean_cases.h"

namespace arris::bench {
namespace {

struct Operands {
  std::string name;
  Mesh first;
  Mesh second;
};

void compare_with_manifold(const char* job, bool is_clean, double target) {
  const std::array pairs = {
      Operands{"spheres", peers::sphere_at({}, 1, 6), peers::sphere_at({0.5, 0.3, 0.2}, 1, 6)},
      Operands{"scans", peers::unit_model(peers::cgal_mesh("armadillo.off")),
               peers::unit_model(peers::cgal_mesh("bunny00.off"))}};
  for (const Operands& pair : pairs) {
    peers::save_solids({peers::triangles_of(pair.first), peers::triangles_of(pair.second)},
                       scratch_dir());
    const std::array arrays = {to_buffers(pair.first), to_buffers(pair.second)};
    Buffers result;
    compare(
        {job, Order::coherent, absl::StrCat("manifold3d, ", pair.name), target, is_clean ? 0 : 1.5,
         7},
        [&](Timer& timer) { timer.ms = peers::run_python_peer("subtract", scratch_dir()); },
        [&](Timer& timer, const Context& context) {
          result = timer.time([&] {
            Mesh mesh = take(from_buffers(arrays[0].view(), nullptr, context));
            const auto other = std::make_shared<const Mesh>(
                take(from_buffers(arrays[1].view(), nullptr, context)));
            take(subtract(mesh, {.with = {other}, .clean = is_clean}, context));
            return to_buffers(mesh, {}, context);
          });
        });
    const double expected = peers::load<double>(scratch_dir() / "volumes").at(0);
    require(std::abs((volume(take(from_buffers(result.view()))) / expected) - 1) < 1e-6,
            "the volumes agree");
  }
}

void bench_coplanar() {
  for (const std::filesystem::path& file :
       {peers::cgal_mesh("fandisk.off"), meshes_dir() / "featuretype.STL"}) {
    const Mesh part = peers::unit_model(file);
    const auto copy =
        std::make_shared<const Mesh>(peers::bare_floats(part, Transform::translate({0.125, 0, 0})));
    blender::Difference peer;
    Mesh result;
    compare(
        {"boolean-coplanar", Order::coherent, "Blender, " + file.stem().string(), 10, 0, 3},
        [&](Timer& timer) {
          peer = blender::subtract(part, *copy, scratch_dir());
          timer.ms = peer.ms;
        },
        [&](Timer& timer, const Context& context) {
          result = part;
          take(timer.time([&] { return subtract(result, {.with = {copy}}, context); }));
        });
    require(std::abs((volume(result) / peer.volume) - 1) < 1e-5, "the volumes agree");
  }
}

const Job kCleanBoolean("boolean-clean", [] { compare_with_manifold("boolean-clean", true, 1.5); });
const Job kBoolean("boolean", [] { compare_with_manifold("boolean", false, 0.7); });
const Job kCoplanarBoolean("boolean-coplanar", bench_coplanar);

}  // namespace
}  // namespace arris::bench
