// simplify on real assets, beside the fastest peer.

#include <arris/analysis/surface_distance.h>
#include <arris/buffers.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/normals.h>
#include <arris/operators/simplify.h>
#include <arris/operators/weld.h>
#include <dlfcn.h>

#include "harness.h"
#include "peers/outside_program.h"

namespace arris::bench {
namespace {

/// From conda-forge, and kept apart from Debian's, which the program links.
template <class Function>
Function* from_meshoptimizer_1(const char* name) {
  void* library = dlopen(ARRIS_BINARY_DIR "/meshoptimizer/lib/libmeshoptimizer.so",
                         RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  require(library != nullptr,
          "./dev bench has installed meshoptimizer 1, for which it needs micromamba");
  return reinterpret_cast<Function*>(dlsym(library, name));
}

void bench_against_meshoptimizer(const char* job, const Mesh& mesh) {
  using Floats = const float*;
  using Size = std::size_t;
  auto* const peer =
      from_meshoptimizer_1<Size(unsigned*, const unsigned*, Size, Floats, Size, Size, Floats, Size,
                                Floats, Size, const unsigned char*, Size, float, unsigned, float*)>(
          "meshopt_simplifyWithAttributes");
  const Buffers buffers = to_buffers(mesh);
  std::vector<float> values;
  for (Size n = 0; n < buffers.uvs.size(); ++n) {
    const auto [x, y, z] = buffers.normals[n];
    values.insert(values.end(), {x, y, z, buffers.uvs[n].x, buffers.uvs[n].y});
  }
  constexpr std::array kWeights = {0.5F, 0.5F, 0.5F, 1.0F, 1.0F};
  const Size faces = mesh.face_count() / 10;
  std::vector<std::uint32_t> kept;
  Mesh result;
  const auto trial = [&](const SimplifyOptions& options) {
    return [&, options](Timer& timer, const Context& context) {
      result = mesh;
      take(timer.time([&] { return simplify(result, options, context); }));
    };
  };
  compare(
      {job, Order::coherent, "meshoptimizer 1", 0.8, 1.5, 3},
      [&](Timer& timer) {
        kept.resize(buffers.indices.size());
        kept.resize(timer.time([&] {
          return peer(kept.data(), buffers.indices.data(), buffers.indices.size(),
                      &buffers.positions.front().x, buffers.positions.size(), sizeof(Vec3f),
                      values.data(), sizeof(kWeights), kWeights.data(),
                      values.empty() ? 0 : kWeights.size(), nullptr, 3 * faces, 1, 0, nullptr);
        }));
      },
      trial({.faces = faces}));
  require(result.face_count() <= faces, "simplify reaches its target");
  const std::string what = std::string(job) + ": ";
  const SurfaceDistance ours = take(surface_distance(result, mesh));
  const double theirs =
      take(surface_distance(
               take(from_buffers({.float_positions = buffers.positions, .indices = kept})), mesh))
          .rms;
  note(what + "RMS distance, beside meshoptimizer's", ours.rms / theirs, "times", 1);

  const double by_ratio = best_ms(trial({.faces = faces}));
  note(what + "with an error to keep", best_ms(trial({.error = 8 * ours.rms})) / by_ratio,
       "times as long", 3);
  note(what + "and then it leaves", static_cast<double>(result.face_count()), "faces");
}

/// GNU time stands between, since a child of this process would start from its peak.
double peak_megabytes(std::vector<std::string> command) {
  const std::filesystem::path report = scratch_dir() / "peak";
  command.insert(command.begin(), {"time", "--format=%M", "--output", report});
  peers::run_quietly(command);
  double kilobytes = 0;
  std::ifstream(report) >> kilobytes;
  return kilobytes / 1000;
}

void note_memory_beside_gltfpack(const std::string& job, const std::filesystem::path& input) {
  const std::filesystem::path built = ARRIS_BINARY_DIR;
  const std::filesystem::path output = scratch_dir() / "simple.glb";
  const double theirs = peak_megabytes({"node", built / "gltfpack/node_modules/gltfpack/cli.js",
                                        "-i", input, "-o", output, "-si", "0.1"});
  const double ours = peak_megabytes(
      {built / "bin/arris", "run", input, "-o", output, "--quiet", "simplify:ratio=0.1"});
  note(job + ": from GLB to GLB, it peaks at", ours, "MB");
  note(job + ": beside gltfpack's peak", ours / theirs, "times", 2);
}

void bench_positions() {
  const Mesh bare = with_positions_only(mixed());
  bench_against_meshoptimizer("simplify-mixed", bare);
  take(write_mesh(bare, scratch_dir() / "bare.glb"));
  note_memory_beside_gltfpack("simplify-mixed", scratch_dir() / "bare.glb");
}

void bench_attributes() {
  Asset asset = mixed_asset();
  Mesh& mesh = asset.meshes[0].mesh;
  take(normals(mesh));
  mesh.attributes<Point>().remove(attributes::kDisplacementNormal.name);
  bench_against_meshoptimizer("simplify-attributes", mesh);
  // Two of the assets bring tangents, which are no part of this job.
  mesh.attributes<Corner>().remove(attributes::kTangent.name);
  take(write_asset(asset, scratch_dir() / "textured.glb"));
  note_memory_beside_gltfpack("simplify-attributes", scratch_dir() / "textured.glb");
}

const Job kSimplifyMixed("simplify-mixed", bench_positions, 4);
const Job kSimplifyAttributes("simplify-attributes", bench_attributes, 4);

}  // namespace

}  // namespace arris::bench
