// Whether time and memory stay in proportion from the usual size to ten times that.

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/operators/normals.h>
#include <arris/operators/simplify.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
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
  grow(
      "simplify-attributes", fine,
      [](Mesh& mesh) { return simplify(mesh, {.faces = mesh.face_count() / 10}, kOneThread); }, 1);
}

const std::array kGrowthJobs = {Job("growth", bench_growth, 131),
                                Job("growth-mixed", bench_mixed_growth, 130)};

}  // namespace
}  // namespace arris::bench
