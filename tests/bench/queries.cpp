// The jobs of rays and of distance along the surface.

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/geodesic.h>
#include <arris/operators/remesh.h>
#include <arris/parallel.h>
#include <arris/remap.h>
#include <arris/surface_search.h>

#include <random>

#include "harness.h"
#include "peers/outside_program.h"
#include "peers/polygons_of.h"

namespace arris::bench {
namespace {

/// From random places round the mesh, through random places in its box.
void bench_raycast() {
  const Mesh mesh = mixed();
  const peers::Polygons triangles = peers::polygons_of(mesh);
  const Bounds box = bounds(mesh);
  std::mt19937 random(1);
  const auto inside = [&] {
    std::uniform_real_distribution<double> share(0, 1);
    return box.min + Vec3{share(random) * box.size().x, share(random) * box.size().y,
                          share(random) * box.size().z};
  };
  std::vector<std::array<double, 6>> rays(1'000'000);
  for (std::array<double, 6>& ray : rays) {
    std::normal_distribution<double> normal;
    const Vec3 way = normalized(Vec3{normal(random), normal(random), normal(random)});
    const Vec3 from = inside() - (box.diagonal() * way);
    ray = {from.x, from.y, from.z, way.x, way.y, way.z};
  }
  std::size_t peer_hits = 0;
  std::vector<std::uint8_t> hits(rays.size());
  compare(
      {"raycast", Order::coherent, "CGAL AABB_tree", 3, 0, 3},
      [&](Timer& timer) {
        peer_hits = timer.time([&] { return peers::cast_rays_by_cgal(triangles, rays); });
      },
      [&](Timer& timer, const Context& context) {
        timer.time([&] {
          const SurfaceSearch search(mesh);
          parallel_for(context, rays.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t n = begin; n < end; ++n) {
              const auto [x, y, z, u, v, w] = rays[n];
              hits[n] = search.first_hit({{x, y, z}, {u, v, w}}).face ? 1 : 0;
            }
          });
        });
      });
  require(std::cmp_equal(std::ranges::count(hits, 1), peer_hits), "as many rays hit");
}

void bench_geodesic() {
  Mesh bust = take(read_mesh(meshes_dir() / "demosthenes-low-res.obj"));
  take(remesh(bust, {.edge = std::sqrt(area(bust) / (100'000 * 0.5))}));
  compact(bust);
  const peers::Polygons triangles = peers::polygons_of(bust);
  peers::save(triangles.positions, scratch_dir() / "positions");
  peers::save(triangles.indices, scratch_dir() / "indices");
  note("geodesic: a scan of", static_cast<double>(bust.face_count()), "triangles");
  compare(
      {"geodesic", Order::coherent, "potpourri3d", 1, 0, 3},
      [&](Timer& timer) { timer.ms = peers::run_python_peer("heat", scratch_dir()); },
      [&](Timer& timer, const Context& context) {
        take(timer.time(
            [&] { return geodesic(bust, {.from = bust.raw().position(PointIndex{0})}, context); }));
      });
}

const Job kRaycast("raycast", bench_raycast);
const Job kGeodesicJob("geodesic", bench_geodesic);

}  // namespace
}  // namespace arris::bench
