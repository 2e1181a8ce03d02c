#include <arris/analysis/surface_distance.h>
#include <arris/face_triangles.h>
#include <arris/nearest.h>
#include <arris/parallel.h>
#include <arris/surface_search.h>

#include <algorithm>
#include <cmath>

namespace arris {
namespace {

using Triangle = std::array<Vec3, 3>;

struct DistanceSums {
  double weight = 0;
  double sum = 0;
  double squares = 0;
  double largest = -1;
  Vec3 furthest = {};
  /// The triangle that it lies on.
  Triangle cell = {};

  void add(double distance, double area) {
    weight += area;
    sum += area * distance;
    squares += area * distance * distance;
  }
  void offer(double distance, Vec3 place, const Triangle& on) {
    if (distance > largest) {
      largest = distance;
      furthest = place;
      cell = on;
    }
  }
};

/// Measures at the middle of each of `cuts` squared equal cells.
void measure_cells(const SurfaceSearch& to, const Triangle& t, int cuts, DistanceSums& sums) {
  const Vec3 u = (t[1] - t[0]) / cuts;
  const Vec3 v = (t[2] - t[0]) / cuts;
  const double area = length(cross(u, v)) / 2;
  for (int i = 0; i < cuts; ++i) {
    for (int j = 0; j < (2 * (cuts - i)) - 1; ++j) {
      const double shift = j % 2 == 0 ? 1.0 / 3 : 2.0 / 3;
      const int row = j / 2;
      const Vec3 place = t[0] + ((i + shift) * u) + ((row + shift) * v);
      const double distance = to.nearest(place).distance;
      sums.add(distance, area);
      sums.offer(distance, place, t);
    }
  }
}

/// Climbs from the furthest place so far, within its triangle, in ever shorter steps.
void close_in(const SurfaceSearch& to, double step, DistanceSums& sums) {
  const Triangle t = sums.cell;
  const Vec3 u = normalized(t[1] - t[0]);
  const Vec3 v = normalized(cross(u, cross(u, t[2] - t[0])));
  for (int round = 0; round < 48; ++round) {
    const Vec3 start = sums.furthest;
    // Each round tries other directions, as a ridge may run between those of the last.
    for (int way = 0; way < 7; ++way) {
      const double turn = (0.9 * way) + (0.37 * round);
      const Vec3 aim = start + (step * ((std::cos(turn) * u) + (std::sin(turn) * v)));
      const Vec3 place = nearest_on_triangle(aim, t).position;
      sums.offer(to.nearest(place).distance, place, t);
    }
    step /= sums.furthest == start ? 2 : 1;
  }
}

}  // namespace

absl::StatusOr<SurfaceDistance> surface_distance(const Mesh& from, const Mesh& to,
                                                 const SurfaceDistanceOptions& options,
                                                 const Context& context) {
  if (to.face_count() == 0 || from.point_count() == 0) {
    return absl::FailedPreconditionError(
        "there are no faces to measure to, or no points to measure from");
  }
  const RawMesh raw = from.raw();
  const SurfaceSearch search(to);
  const double cell_area =
      area(from) / static_cast<double>(std::max<std::size_t>(options.samples, 1));
  const bool is_cloud = !(cell_area > 0);
  constexpr std::size_t kBlock = 256;
  const std::size_t slots = is_cloud ? raw.point_slots() : raw.face_slots();
  std::vector<DistanceSums> blocks((slots / kBlock) + 1);
  const auto measure = [&](std::size_t begin, std::size_t end) {
    DistanceSums& sums = blocks[begin / kBlock];
    FaceTriangles triangles(raw);
    for (auto n = static_cast<std::uint32_t>(begin); n < end && !context.cancelled(); ++n) {
      if (is_cloud && raw.is_live(PointIndex{n})) {
        const Vec3 p = raw.position(PointIndex{n});
        const double distance = search.nearest(p).distance;
        sums.add(distance, 1);
        sums.offer(distance, p, {p, p, p});
      } else if (!is_cloud && raw.is_live(FaceIndex{n})) {
        for (const auto& corners : triangles.of({n})) {
          const Triangle t = {raw.position(corners[0]), raw.position(corners[1]),
                              raw.position(corners[2])};
          const double cells = length(cross(t[1] - t[0], t[2] - t[0])) / (2 * cell_area);
          measure_cells(search, t, static_cast<int>(std::clamp(std::sqrt(cells) + 1, 1.0, 1e4)),
                        sums);
          for (const CornerIndex c : corners) {
            // Each vertex is measured with one of its faces.
            if (c == *raw.corners(raw.origin(c)).begin()) {
              sums.offer(search.nearest(raw.position(c)).distance, raw.position(c), t);
            }
          }
        }
      }
    }
    if (!is_cloud && sums.largest > 0) {
      close_in(search, std::sqrt(cell_area), sums);
    }
  };
  ARRIS_TRY(context.checkpoint(0.1));
  parallel_for(context, slots, measure, kBlock);
  ARRIS_TRY(context.checkpoint(1));
  DistanceSums all;
  for (const DistanceSums& block : blocks) {
    all = {all.weight + block.weight, all.sum + block.sum, all.squares + block.squares, all.largest,
           all.furthest};
    all.offer(block.largest, block.furthest, block.cell);
  }
  return SurfaceDistance{all.largest, std::sqrt(all.squares / all.weight), all.sum / all.weight,
                         all.furthest};
}

}  // namespace arris
