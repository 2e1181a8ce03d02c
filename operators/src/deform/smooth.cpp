#include <arris/operators/smooth.h>
#include <arris/parallel.h>

#include "edge_traits.h"
#include "unwelded.h"

namespace arris {
namespace {

// Taubin's lambda and mu. The usual 0.5 and -0.53 swell a sphere of 320 triangles by over 2 % in
// ten iterations; a narrower pass band keeps its volume.
constexpr double kShrink = 0.6;
constexpr double kSwell = -0.612;

/// Each point's neighbours, once each however the edges are cut. A point that is held has none.
struct Neighbors {
  Array<std::uint32_t> starts;
  Array<PointIndex> points;
};

Neighbors find_neighbors(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const remodel::EdgeTraits traits = remodel::find_creases(mesh, MateTable(mesh));
  const std::vector<bool> is_pinched = remodel::find_pinches(mesh);
  Neighbors neighbors;
  neighbors.starts.reserve(raw.point_slots() + 1);
  neighbors.points.reserve(2 * mesh.edge_count());
  neighbors.starts.push_back(0);
  for (PointIndex p{0}; p.value < raw.point_slots(); ++p.value) {
    if (raw.is_live(p) && !is_pinched[p.value]) {
      for (const HalfEdgeIndex h : raw.outgoing(p)) {
        if ((traits[edge_of(h)] & remodel::kCreases) != 0) {
          neighbors.points.resize(neighbors.starts.back());
          break;
        }
        if (traits[edge_of(h)] != remodel::kEcho) {
          neighbors.points.push_back(raw.point(twin(h)));
        }
      }
    }
    neighbors.starts.push_back(static_cast<std::uint32_t>(neighbors.points.size()));
  }
  return neighbors;
}

void pull_together(const Neighbors& neighbors, double share, const Array<Vec3>& from,
                   Array<Vec3>& to, const Context& context) {
  parallel_for(context, from.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t p = begin; p < end; ++p) {
      const std::uint32_t first = neighbors.starts[p];
      const std::uint32_t last = neighbors.starts[p + 1];
      Vec3 sum;
      for (std::uint32_t i = first; i < last; ++i) {
        sum += from[neighbors.points[i].value] - from[p];
      }
      to[p] = first == last ? from[p] : from[p] + share / (last - first) * sum;
    }
  });
}

}  // namespace

absl::StatusOr<Report> smooth(Mesh& mesh, const SmoothOptions& options, const Context& context) {
  if (options.iterations < 0) {
    return absl::InvalidArgumentError("iterations must be at least 0");
  }
  ARRIS_TRY(context.checkpoint(0));
  const Neighbors neighbors = find_neighbors(mesh);
  const auto positions = mesh.raw_positions();
  Array<Vec3> smoothed(positions.begin(), positions.end());
  Array<Vec3> shrunk(positions.size());
  for (int done = 0; done < options.iterations; ++done) {
    pull_together(neighbors, kShrink, smoothed, shrunk, context);
    pull_together(neighbors, kSwell, shrunk, smoothed, context);
    ARRIS_TRY(context.checkpoint((done + 1.0) / options.iterations));
  }
  std::size_t moved = 0;
  for (const PointIndex p : mesh.raw().points()) {
    if (is_finite(smoothed[p.value]) && smoothed[p.value] != positions[p]) {
      positions[p] = smoothed[p.value];
      ++moved;
    }
  }
  Report report = warn_if_unwelded(mesh);
  report.add("points_moved", moved);
  return report;
}

}  // namespace arris
