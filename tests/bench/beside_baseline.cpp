// The jobs whose fastest peer is in no package, beside release 0.1.

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/subdivide.h>

#include <algorithm>

#include "harness.h"
#include "peers/outside_program.h"

namespace arris::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBaseline = "arris 0.1";

fs::path program(bool is_baseline, const char* name) {
  const fs::path file = fs::path(ARRIS_BINARY_DIR) / (is_baseline ? "baseline/bin" : "bin") / name;
  require(fs::exists(file), "./dev bench has built release 0.1, for which it needs git's history");
  return file;
}

void write_once(const char* name, int levels) {
  if (!fs::exists(scratch_dir() / name)) {
    take(write_asset(mixed_asset(levels), scratch_dir() / name));
  }
}

/// Runs a job of baseline/timed_call.cpp, and requires that this share of the figures agree.
void compare_calls(const char* job, double target, double two_thread_target, double share) {
  std::array<std::vector<float>, 2> results;
  const auto run = [&](bool is_baseline, int threads) {
    peers::run_quietly(
        {program(is_baseline, "arris_timed_call"), job, scratch_dir(), std::to_string(threads)});
    std::vector<float> result = peers::load<float>(scratch_dir() / "result");
    std::vector<float>& first = results[is_baseline ? 1 : 0];
    require(first.empty() || first == result, "every round gives the same result");
    first = std::move(result);
    return peers::load<double>(scratch_dir() / "ms").at(0);
  };
  compare(
      {job, Order::coherent, kBaseline, target, two_thread_target},
      [&](Timer& timer) { timer.ms = run(true, 1); },
      [&](Timer& timer, const Context& context) { timer.ms = run(false, context.threads); });
  const auto& [ours, theirs] = results;
  require(ours.size() == theirs.size(), "both results are as large");
  double agreeing = 0;
  for (std::size_t n = 0; n < ours.size(); ++n) {
    agreeing += std::abs(ours[n] - theirs[n]) <= 1e-3 * std::max(1.0F, std::abs(ours[n])) ? 1 : 0;
  }
  require(agreeing >= share * static_cast<double>(ours.size()), "the results agree");
}

void bench_write_glb() {
  write_once("mixed.glb", 3);
  compare_calls("write-glb", 3, 0, 1);
}

void bench_normals_mixed() {
  write_once("mixed.glb", 3);
  compare_calls("normals-mixed", 2, 0, 0.9999);
}

void bench_tangents_mixed() {
  write_once("mixed.glb", 3);
  compare_calls("tangents-mixed", 1.5, 0, 0.9999);
}

void bench_read_obj_mixed() {
  write_once("mixed.obj", 3);
  compare_calls("read-obj-mixed", 2, 1.5, 1);
}

/// The limit on edges that gives about so many triangles in all.
double max_edge_for(const Asset& asset, double faces) {
  double max_edge = 1;
  for (const double wanted : {faces / 16, faces / 16, faces / 16, faces, faces}) {
    double made = 0;
    double total_area = 0;
    for (const auto& each : asset.meshes) {
      Mesh mesh = each.mesh;
      take(subdivide(mesh, {.max_edge = max_edge}));
      made += static_cast<double>(mesh.face_count());
      total_area += area(mesh);
    }
    max_edge = std::min(max_edge, std::sqrt(total_area)) * std::sqrt(made / wanted);
  }
  return max_edge;
}

void bench_subdivide_mixed() {
  write_once("coarse.glb", 0);
  peers::save(std::vector{max_edge_for(mixed_asset(0), 1.5e6)}, scratch_dir() / "max-edge");
  compare_calls("subdivide-mixed", 1.5, 0, 1);
  note("it makes", peers::load<float>(scratch_dir() / "result").at(0) / 1e6, "million triangles");
}

/// Soups with UVs, each of the hundred faces round one.
void bench_tiny() {
  constexpr std::uint32_t kMeshes = 10'000;
  constexpr std::size_t kFaces = 100;
  const Mesh mesh = mixed();
  const RawMesh raw = mesh.raw();
  const auto mesh_uvs = mesh.raw_values(attributes::kUv);
  std::vector<Vec3f> positions;
  std::vector<Vec2f> uvs;
  std::vector<std::uint32_t> sizes;
  for (std::uint32_t n = 0; n < kMeshes; ++n) {
    std::vector<FaceIndex> faces = {{n * (raw.face_slots() / kMeshes)}};
    absl::flat_hash_set<std::uint32_t> taken = {faces[0].value};
    for (std::size_t i = 0; i < faces.size(); ++i) {
      for (const CornerIndex c : raw.corners(faces[i])) {
        positions.push_back(raw.position(c).as<Vec3f>());
        uvs.push_back(mesh_uvs[c]);
        if (const FaceIndex beside = raw.face(twin(c));
            beside && faces.size() < kFaces && taken.insert(beside.value).second) {
          faces.push_back(beside);
        }
      }
    }
    sizes.push_back(static_cast<std::uint32_t>(3 * faces.size()));
  }
  peers::save(positions, scratch_dir() / "positions");
  peers::save(uvs, scratch_dir() / "uvs");
  peers::save(sizes, scratch_dir() / "sizes");
  compare_calls("tiny", 2.5, 0, 0.999);
}

void bench_main_job_glb() {
  const fs::path input = scratch_dir() / "input.glb";
  for (const fs::path name : {"keg_decorated.obj", "Mage.glb"}) {
    const Asset asset = take(read_asset(meshes_dir() / name));
    take(write_asset(asset, input));
    const double max_edge = max_edge_for(asset, 1.2e6);
    const auto output = [](bool is_baseline) {
      return scratch_dir() / (is_baseline ? "theirs.glb" : "ours.glb");
    };
    const auto run = [&](Timer& timer, bool is_baseline, int threads) {
      fs::remove(output(is_baseline));
      timer.time([&] {
        peers::run_quietly({program(is_baseline, "arris"), "run", input, "-o", output(is_baseline),
                            "--quiet", "--threads", std::to_string(threads), "weld", "mark-sharp",
                            "normals", absl::StrCat("subdivide:max-edge=", max_edge),
                            "displace:noise=fbm:amount=1%", "split-fans", "split-seams",
                            "tangents"});
      });
    };
    std::string bytes;
    compare(
        {"main-job-glb", Order::coherent, absl::StrCat("0.1, ", name.stem().string()), 2, 1.5},
        [&](Timer& timer) { run(timer, true, 1); },
        [&](Timer& timer, const Context& context) {
          run(timer, false, context.threads);
          const std::string before = std::exchange(bytes, take(read_file(output(false))));
          require(before.empty() || before == bytes, "every round writes the same bytes");
        });
    const Mesh ours = take(read_mesh(output(false)));
    const Mesh theirs = take(read_mesh(output(true)));
    const auto faces = static_cast<double>(ours.face_count());
    require(faces > 1e6 &&
                std::abs((static_cast<double>(theirs.face_count()) / faces) - 1) < 0.01 &&
                std::abs((area(theirs) / area(ours)) - 1) < 0.02,
            "both make as many triangles, with as much area");
    note("it makes", faces / 1e6, "million triangles");
  }
}

const std::array kBaselineJobs = {Job("main-job-glb", bench_main_job_glb, 1),
                                  Job("write-glb", bench_write_glb, 2),
                                  Job("normals-mixed", bench_normals_mixed, 2),
                                  Job("tangents-mixed", bench_tangents_mixed, 2),
                                  Job("subdivide-mixed", bench_subdivide_mixed, 2),
                                  Job("read-obj-mixed", bench_read_obj_mixed, 2),
                                  Job("tiny", bench_tiny, 2)};

}  // namespace
}  // namespace arris::bench
