// The jobs of simplify, remesh, the subdivision surfaces, smooth and fill-holes.

#include <arris/edit.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/fill_holes.h>
#include <arris/operators/loop.h>
#include <arris/operators/remesh.h>
#include <arris/operators/simplify.h>
#include <arris/operators/smooth.h>
#include <meshoptimizer.h>

#include "harness.h"
#include "peers/polygons_of.h"

namespace arris::bench {
namespace {

using peers::CgalSurface;
using peers::polygons_of;

/// 81,920 triangles. CGAL would take minutes over the usual input.
constexpr std::uint32_t kCells = 64;
constexpr double kTarget = 3;
constexpr int kRounds = 3;

struct Subject {
  /// Follows the job's name.
  std::string suffix;
  Order order;
  Mesh mesh;
};

std::vector<Subject> sphere_and_scans() {
  std::vector<Subject> subjects;
  subjects.reserve(4);
  for (const Order order : kOrders) {
    subjects.push_back({"", order, noisy_icosphere(order, kCells).mesh()});
  }
  for (const auto& [suffix, file] :
       {std::pair{"-bust", "demosthenes-low-res.obj"}, {"-terrain", "b9_mesh.off"}}) {
    if (std::filesystem::exists(meshes_dir() / file)) {
      subjects.push_back({suffix, Order::coherent, take(read_mesh(meshes_dir() / file))});
    }
  }
  return subjects;
}

/// A trial that leaves in `result` what the operator makes of a copy of `source`.
template <class Options>
Trial applying(absl::StatusOr<Report> (*apply)(Mesh&, const Options&, const Context&),
               const Options& options, const Mesh& source, Mesh& result) {
  return [apply, options, &source, &result](Timer& timer, const Context& context) {
    result = source;
    take(timer.time([&] { return apply(result, options, context); }));
  };
}

template <class Work>
PeerTrial applying(const Work& work, const CgalSurface& source, CgalSurface& result) {
  return [work, &source, &result](Timer& timer) {
    result = source;
    timer.time([&] { work(result); });
  };
}

peers::Polygons simplify_by_meshoptimizer(peers::Polygons polygons, std::size_t faces,
                                          Timer& timer) {
  std::vector<Vec3f> positions(polygons.positions.size());
  std::ranges::transform(polygons.positions, positions.begin(), Vec3f::from<std::array<double, 3>>);
  std::vector<std::uint32_t> kept(polygons.indices.size());
  kept.resize(timer.time([&] {
    return meshopt_simplify(kept.data(), polygons.indices.data(), polygons.indices.size(),
                            &positions.front().x, positions.size(), sizeof(Vec3f), 3 * faces, 1, 0,
                            nullptr);
  }));
  // A soup, since the result need not be a manifold and leaves points unused.
  peers::Polygons soup;
  for (const std::uint32_t index : kept) {
    soup.indices.push_back(static_cast<std::uint32_t>(soup.positions.size()));
    soup.positions.push_back(polygons.positions[index]);
  }
  soup.face_sizes.assign(kept.size() / 3, 3);
  return soup;
}

void bench_simplify() {
  for (const Subject& subject : sphere_and_scans()) {
    const std::string job = "simplify" + subject.suffix;
    const std::size_t faces = subject.mesh.face_count() / 10;
    const peers::Polygons polygons = polygons_of(subject.mesh);
    const CgalSurface source(polygons);
    Mesh by_arris;
    CgalSurface by_cgal = source;
    peers::Polygons by_meshoptimizer;
    const Trial trial = applying(simplify, {.faces = faces}, subject.mesh, by_arris);
    compare({job, subject.order, "CGAL Garland-Heckbert", kTarget, 0, kRounds},
            applying([&](CgalSurface& peer) { peer.simplify(faces); }, source, by_cgal), trial);
    compare(
        {job + "-meshopt", subject.order, "meshopt_simplify", 0, 0, kRounds},
        [&](Timer& timer) { by_meshoptimizer = simplify_by_meshoptimizer(polygons, faces, timer); },
        trial);
    require(by_arris.face_count() <= faces, "simplify reaches its target");
    if (subject.order == Order::coherent) {
      const double unit = percent(1).resolve(subject.mesh);
      const auto error = [&](const CgalSurface& result) {
        return source.distance_to(result, unit / 2) / unit;
      };
      const double of_cgal = error(by_cgal);
      const std::string what = job + ": Hausdorff distance, ";
      note(what + "CGAL", of_cgal, "% of the diagonal");
      note(what + "meshoptimizer", error(CgalSurface(by_meshoptimizer)), "% of the diagonal");
      note(what + "arris", error(CgalSurface(polygons_of(by_arris))), "% of the diagonal",
           1.2 * of_cgal);
    }
  }
}

double percent_of_uneven_edges(const peers::Polygons& triangles, double target) {
  double uneven = 0;
  for (std::size_t i = 0; i < triangles.indices.size(); ++i) {
    const Vec3 from = Vec3::from(triangles.positions[triangles.indices[i]]);
    const Vec3 to = Vec3::from(triangles.positions[triangles.indices[i % 3 == 2 ? i - 2 : i + 1]]);
    uneven += std::abs((length(to - from) / target) - 1) > 0.5 ? 1 : 0;
  }
  return 100 * uneven / static_cast<double>(triangles.indices.size());
}

void bench_remesh() {
  for (const Subject& subject : sphere_and_scans()) {
    const std::string job = "remesh" + subject.suffix;
    const RemeshOptions options{.edge = percent(1).resolve(subject.mesh)};
    const double edge = options.edge.value();
    const CgalSurface source(polygons_of(subject.mesh));
    Mesh by_arris;
    CgalSurface by_cgal = source;
    compare({job, subject.order, "CGAL isotropic_remeshing", kTarget, 0, kRounds},
            applying([&](CgalSurface& peer) { peer.remesh(edge, options.iterations); }, source,
                     by_cgal),
            applying(remesh, options, subject.mesh, by_arris));
    if (subject.order == Order::coherent) {
      const std::string what = job + ": edges not 0.5 to 1.5 times the target, ";
      note(what + "CGAL", percent_of_uneven_edges(by_cgal.polygons(), edge), "%");
      note(what + "arris", percent_of_uneven_edges(polygons_of(by_arris), edge), "%", 5);
    }
  }
}

template <class Options>
void bench_surface(const char* job,
                   absl::StatusOr<Report> (*apply)(Mesh&, const Options&, const Context&),
                   void (CgalSurface::*peer_apply)(int)) {
  for (const Order order : kOrders) {
    const Mesh mesh = noisy_icosphere(order, kCells).mesh();
    const CgalSurface source(polygons_of(mesh));
    Mesh by_arris;
    CgalSurface by_cgal = source;
    compare({job, order, "CGAL Subdivision_method_3", 0, 0, kRounds},
            applying([&](CgalSurface& peer) { (peer.*peer_apply)(2); }, source, by_cgal),
            applying(apply, {.levels = 2}, mesh, by_arris));
    require(by_arris.face_count() == by_cgal.face_count(), "the face counts agree");
  }
}

void bench_loop() { bench_surface("loop", loop, &CgalSurface::loop); }

void bench_catmull_clark() {
  bench_surface("catmull-clark", catmull_clark, &CgalSurface::catmull_clark);
}

void bench_smooth() {
  const Mesh mesh = noisy_icosphere(Order::coherent).mesh();
  Mesh result;
  note("smooth: 10 iterations", best_ms(applying(smooth, {}, mesh, result)), "ms");
}

void bench_fill_holes() {
  Mesh mesh = noisy_icosphere(Order::coherent).mesh();
  for (PointIndex p{0}; p.value < mesh.raw().point_slots(); p.value += 100) {
    remove_point(mesh, mesh.handle(p));
  }
  const std::size_t holes = open_borders(mesh).size();
  Mesh result;
  note("fill-holes: " + std::to_string(holes) + " holes",
       best_ms(applying(fill_holes, {}, mesh, result)), "ms");
  require(is_closed(result), "every hole is filled");
}

const Job kSimplify("simplify", bench_simplify);
const Job kRemesh("remesh", bench_remesh);
const Job kLoop("loop", bench_loop);
const Job kCatmullClark("catmull-clark", bench_catmull_clark);
const Job kSmooth("smooth", bench_smooth);
const Job kFillHoles("fill-holes", bench_fill_holes);

}  // namespace
}  // namespace arris::bench
