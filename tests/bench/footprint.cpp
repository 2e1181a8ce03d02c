// What a user pays overall: the whole main job, memory, and compile time.

#include <arris/io/files.h>
#include <arris/operators/weld.h>

#include <algorithm>

#include "../oracles/blender/blender.h"
#include "core_work.h"
#include "peers/outside_program.h"

namespace arris::bench {
namespace {

namespace fs = std::filesystem;

/// The scan if it is there, and otherwise a sphere of as many triangles.
fs::path main_job_input() {
  fs::path file = meshes_dir() / "demosthenes-low-res.obj";
  if (!fs::exists(file)) {
    file = scratch_dir() / "input.obj";
    take(write_mesh(noisy_icosphere(Order::coherent, 29).mesh(), file));
  }
  return file;
}

Mesh roughened(const fs::path& input, double max_edge) {
  Mesh mesh = take(read_mesh(input));
  take(weld(mesh));
  finish_main_job(mesh, max_edge, {});
  return mesh;
}

void bench_main_job() {
  const fs::path input = main_job_input();
  const fs::path output = scratch_dir() / "output.obj";
  const auto wanted = static_cast<double>(96 * take(read_mesh(input)).face_count());
  double max_edge = percent(1).resolve(take(read_mesh(input)));
  for (int guess = 0; guess < 3; ++guess) {
    max_edge *= std::sqrt(static_cast<double>(roughened(input, max_edge).face_count()) / wanted);
  }
  Mesh result;
  const double peak =
      peak_bytes([&] { take(write_mesh(result = roughened(input, max_edge), output)); });

  compare(
      {"main-job", Order::coherent, "Blender, all cores", 5, 1.3, 7, true},
      [&](Timer& timer) { timer.ms = blender::roughen(input, scratch_dir()); },
      [&](Timer& timer, const Context& context) {
        fs::remove(output);
        timer.time([&] {
          peers::run_quietly({fs::path(ARRIS_BINARY_DIR) / "bin/arris", "run", input, "-o", output,
                              "--quiet", "--threads", std::to_string(context.threads), "weld",
                              "mark-sharp", "normals",
                              "subdivide:max-edge=" + std::to_string(max_edge),
                              "displace:noise=fbm:amount=1%", "split-fans", "split-seams"});
        });
      });
  const auto faces = static_cast<double>(take(read_mesh(output)).face_count());
  require(std::abs((faces / wanted) - 1) < 0.05, "both make about as many triangles");
  note("the main job makes", faces / 1e6, "million triangles");
  note("its peak memory", peak / static_cast<double>(result.memory_bytes()), "times its final mesh",
       2.5);
}

/// Runs first: a heap that other jobs have used rounds each array up to whole huge pages.
void bench_memory() {
  const Input input = noisy_icosphere(Order::coherent);
  const Mesh mesh = input.mesh();
  const auto triangles = static_cast<double>(mesh.face_count());
  note("a bare mesh", static_cast<double>(mesh.memory_bytes()) / triangles, "bytes per triangle",
       83);
  note("a copy of it, as the system counts",
       peak_bytes([&] { require(Mesh(mesh).face_count() > 0, "it copies"); }) / triangles,
       "bytes per triangle", 83);
}

void compile(Timer& timer, const std::string& source) {
  const fs::path file = scratch_dir() / "user.cpp";
  require(write_file(source, file));
  timer.time([&] {
    peers::run_quietly({ARRIS_COMPILER, "-std=c++20", "-O2", "-I",
                        fs::path(ARRIS_SOURCE_DIR) / "kernel/include", "-c", file, "-o",
                        scratch_dir() / "user.o"});
  });
}

void bench_include() {
  compare(
      {"include", Order::coherent, "OpenMesh", 1 / 0.6, 0, 7},
      [](Timer& timer) {
        compile(timer, "#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>\n");
      },
      [](Timer& timer, const Context& /*context*/) {
        compile(timer, "#include <arris/mesh.h>\n");
      });
}

const std::array kFootprintJobs = {Job("main-job", bench_main_job, 30),
                                   Job("include", bench_include, 31),
                                   Job("memory", bench_memory, 0)};

}  // namespace
}  // namespace arris::bench
