// Whether time and memory stay in proportion from the usual size to ten times that.

#include <absl/strings/str_cat.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/boolean.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/geodesic.h>
#include <arris/operators/loop.h>
#include <arris/operators/normals.h>
#include <arris/operators/simplify.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>
#include <arris/pipeline.h>
#include <arris/surface_search.h>
#include <arris/transform.h>

#include "core_work.h"
#include "workloads.h"

namespace arris::bench {
namespace {

void bench_growth() {
  const SphereMaker sphere = [](std::uint32_t cells) {
    return noisy_icosphere(Order::coherent, cells);
  };
  for (const auto& [name, make] : sphere_jobs()) {
    note_growth(name + ", 1.3 to 13 million triangles", make(sphere, 256), make(sphere, 808));
  }
}

Mesh ten_side_by_side(const Mesh& mesh) {
  Mesh all;
  for (int n = 0; n < 10; ++n) {
    apply_transform(all, Transform::translate({0, 1, 0}));
    require(append(all, mesh));
  }
  return all;
}

/// An edit whose cost is counted per face that it starts from.
template <class Edit>
Case per_old_face(Mesh start, Edit edit) {
  const std::size_t faces = start.face_count();
  return {std::move(start), [=](Mesh& mesh) {
            take(edit(mesh));
            return faces;
          }};
}

void bench_mixed_growth() {
  const auto grow = [](const std::string& job, const Mesh& start, const auto& edit,
                       int rounds = 3) {
    note_growth(job + ", on ten times as much", per_old_face(start, edit),
                per_old_face(ten_side_by_side(start), edit), rounds);
  };
  const Mesh coarse = mixed(0);
  const double max_edge = std::sqrt(area(coarse) / 2e5);
  grow("subdivide-mixed", coarse,
       [=](Mesh& mesh) { return subdivide(mesh, {.max_edge = max_edge}, kOneThread); });
  grow("loop-mixed", with_uvs_only(coarse),
       [](Mesh& mesh) { return loop(mesh, {.levels = 3}, kOneThread); });
  grow("catmull-clark-mixed", with_uvs_only(coarse),
       [](Mesh& mesh) { return catmull_clark(mesh, {.levels = 3}, kOneThread); });
  const Mesh fine = mixed();
  grow("normals-mixed", fine, [](Mesh& mesh) { return normals(mesh, {}, kOneThread); });
  grow("tangents-mixed", fine, [](Mesh& mesh) { return tangents(mesh, {}, kOneThread); });
  grow("write-glb", fine,
       [](Mesh& mesh) { return write_mesh(mesh, scratch_dir() / "grown.glb", {}, kOneThread); });
  const auto to_a_tenth = [](Mesh& mesh) {
    return simplify(mesh, {.faces = mesh.face_count() / 10}, kOneThread);
  };
  grow("simplify-mixed", with_positions_only(fine), to_a_tenth, 1);
  grow("simplify-attributes", fine, to_a_tenth, 1);
}

/// Work on a file of the mesh, which is written beforehand.
template <class Work>
Case on_file(const Mesh& mesh, const std::string& name, Work work) {
  const std::filesystem::path path = scratch_dir() / name;
  take(write_mesh(mesh, path));
  return {{}, [=](Mesh& /*unused*/) { return work(path); }};
}

void bench_job_growth() {
  const Mesh coarse = mixed(0);
  const Pipeline steps = take(Pipeline::create(
      builtin_registry(),
      {"weld", "mark-sharp", "normals",
       absl::StrCat("subdivide:max-edge=", std::sqrt(area(coarse) / 2e5)),
       "displace:noise=fbm:amount=0.01", "split-fans", "split-seams", "tangents"}));
  const auto main_job = [&](const std::filesystem::path& path) {
    Asset asset = take(read_asset(path, {}, nullptr, kOneThread));
    take(steps.run(asset, {.atomic = false}, kOneThread));
    take(write_asset(asset, scratch_dir() / "grown.glb", {}, kOneThread));
    return asset.meshes.at(0).mesh.face_count();
  };
  note_growth("main-job-glb, on ten times as much", on_file(coarse, "one.glb", main_job),
              on_file(ten_side_by_side(coarse), "ten.glb", main_job));

  const auto read = [](const std::filesystem::path& path) {
    return take(read_mesh(path, {}, nullptr, kOneThread)).face_count();
  };
  const Mesh fine = mixed();
  note_growth("read-obj-mixed, on ten times as much", on_file(fine, "one.obj", read),
              on_file(ten_side_by_side(fine), "ten.obj", read));
  std::filesystem::remove(scratch_dir() / "ten.obj");

  const auto soups = [](std::uint32_t cells) -> Case {
    const Buffers indexed = to_buffers(noisy_icosphere(Order::coherent, cells).mesh());
    std::vector<Vec3f> soup;
    std::ranges::for_each(indexed.indices, [&](auto n) { soup.push_back(indexed.positions[n]); });
    return {{}, [soup](Mesh& mesh) {
              std::size_t faces = 0;
              while (faces < 1'000'000) {
                mesh = take(from_buffers({.float_positions = soup}, nullptr, kOneThread));
                take(weld(mesh, {}, kOneThread));
                take(split_fans(mesh, {}, kOneThread));
                faces += to_buffers(mesh, {}, kOneThread).source_faces.size();
              }
              return faces;
            }};
  };
  note_growth("tiny, from 80 faces to 980", soups(2), soups(7));
}

void bench_query_growth() {
  const auto measure_from_a_point = [](Mesh& mesh) {
    return geodesic(mesh, {.from = mesh.raw().position(PointIndex{0})}, kOneThread);
  };
  note_growth("geodesic, on the scan ten times as fine",
              per_old_face(even_scan(1e5), measure_from_a_point),
              per_old_face(even_scan(1e6), measure_from_a_point), 1);
  for (const bool clean : {false, true}) {
    const auto cut = [=](Mesh& mesh) {
      const auto other = std::make_shared<Mesh>(mesh);
      apply_transform(*other, Transform::translate({0.5, 0.3, 0.2}));
      return subtract(mesh, {.with = {other}, .clean = clean}, kOneThread);
    };
    note_growth(absl::StrCat(clean ? "boolean-clean" : "boolean", ", on spheres ten times as fine"),
                per_old_face(noisy_icosphere(Order::coherent, 64).mesh(), cut),
                per_old_face(noisy_icosphere(Order::coherent, 202).mesh(), cut));
  }
  const auto cast = [](Mesh& mesh) {
    const SurfaceSearch search(mesh);
    const Bounds box = bounds(mesh);
    std::mt19937 random(1);
    for (std::size_t n = 0; n < mesh.face_count(); ++n) {
      static_cast<void>(search.first_hit(ray_through(box, random)));
    }
    return mesh.face_count();
  };
  const Mesh fine = mixed();
  note_growth("raycast, with ten times the faces and rays", {fine, cast},
              {ten_side_by_side(fine), cast}, 1);
}

const std::array kGrowthJobs = {
    Job("growth", bench_growth, 131), Job("growth-mixed", bench_mixed_growth, 130),
    Job("growth-jobs", bench_job_growth, 132), Job("growth-queries", bench_query_growth, 133)};

}  // namespace
}  // namespace arris::bench
