// The jobs of rays and of distance along the surface.

#include <arris/measure.h>
#include <arris/operators/geodesic.h>
#include <arris/parallel.h>
#include <arris/surface_search.h>

#include <random>

#include "harness.h"
#include "peers/outside_program.h"
#include "peers/polygons_of.h"

namespace arris::bench {
namespace {

void bench_raycast() {
  const Mesh mesh = mixed();
  const peers::Polygons triangles = peers::polygons_of(mesh);
  const Bounds box = bounds(mesh);
  std::mt19937 random(1);
  std::vector<std::array<double, 6>> rays(1'000'000);
  for (std::array<double, 6>& ray : rays) {
    const auto [from, way, start, end] = ray_through(box, random);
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
  Mesh bust = even_scan(1e5);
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
