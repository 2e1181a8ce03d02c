// Unwrapping: its time and its layouts beside xatlas's, and how its time grows.

#include <absl/strings/str_cat.h>
#include <arris/operators/unwrap.h>
#include <arris/pipeline.h>

#include "harness.h"
#include "peers/xatlas.h"

namespace arris::bench {
namespace {

constexpr std::array kScans = {"demosthenes-low-res.obj", "b9_mesh.off"};

Trial unwrapping(const Mesh& mesh) {
  return [&mesh](Timer& timer, const Context& context) {
    Mesh copy = mesh;
    take(timer.time([&] { return unwrap(copy, {}, context); }));
  };
}

void bench_unwrap() {
  for (const std::filesystem::path name : kScans) {
    const Mesh scan = peers::unit_model(meshes_dir() / name);
    compare(
        {"unwrap", Order::coherent, "xatlas, " + name.stem().string(), 1, 1.5},
        [&](Timer& timer) { timer.ms = peers::unwrap_by_xatlas(scan, scratch_dir()).ms; },
        unwrapping(scan));
  }
}

void bench_layouts() {
  for (const char* name :
       {"Mage.glb", "keg_decorated.obj", "featuretype.STL", kScans[0], kScans[1]}) {
    Mesh mesh = peers::unit_model(meshes_dir() / name);
    const auto note_layout = [&](const char* whose, const UvFigures& figures) {
      note(absl::StrCat(name, ", ", whose), static_cast<double>(figures.charts), "charts");
      note("  seams over the root of the area", figures.seam_length / std::sqrt(area(mesh)), "");
      note("  stretch", 100 * (figures.stretch - 1), "% above 1");
      note("  coverage", 100 * figures.coverage, "%");
    };
    note_layout("xatlas", peers::unwrap_by_xatlas(mesh, scratch_dir()).figures);
    take(unwrap(mesh));
    require(flipped_uv_faces(mesh).empty() && take(overlapping_uv_faces(mesh)).empty(),
            "no face is flipped or overlaps");
    note_layout("arris", measure_uvs(mesh));
  }
}

void bench_unwrap_growth() {
  const auto ms_at = [](const char* faces) {
    Mesh mesh = peers::unit_model(meshes_dir() / kScans[0]);
    take(take(Pipeline::create(builtin_registry(),
                               {"loop:levels=3", "displace:noise=fbm:amount=0.2%:frequency=40",
                                absl::StrCat("simplify:faces=", faces)}))
             .run(mesh));
    const double ms = best_ms(unwrapping(mesh), 2);
    note(absl::StrCat("unwrap a rough scan of ", mesh.face_count(), " triangles"), ms, "ms");
    return ms;
  };
  const double small = ms_at("100000");
  note("  against a tenth of that", ms_at("1000000") / small, "times", 15);
}

const std::array kUnwrapJobs = {Job("unwrap", bench_unwrap), Job("unwrap-layouts", bench_layouts),
                                Job("unwrap-growth", bench_unwrap_growth)};

}  // namespace
}  // namespace arris::bench
