#include <arris/graph.h>
#include <arris/plugin.h>

#include <algorithm>
#include <boost/graph/dijkstra_shortest_paths.hpp>

struct DistanceOptions {
  arris::Vec3 from = {0, 1, 0};
};

/// Stores how far each point is from a start, along edges; -1 where no path leads.
absl::StatusOr<arris::Report> distance(arris::Mesh& mesh, const DistanceOptions& options,
                                       const arris::Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  if (mesh.point_count() == 0) {
    return arris::Report{};
  }
  const arris::Point start = std::ranges::min(
      mesh.points(), {}, [&](arris::Point p) { return length(mesh.position(p) - options.from); });
  const auto way = mesh.add_attribute(arris::AttributeKey<arris::Point, double>{"distance"});
  boost::dijkstra_shortest_paths(arris::PointGraph(mesh), start,
                                 boost::distance_map(attribute_map(mesh, way)));

  arris::Report report;
  for (const arris::Point point : mesh.points()) {
    if (mesh.value(way, point) == std::numeric_limits<double>::max()) {
      mesh.value(way, point) = -1;
      report.add("points_unreached", 1);
    }
  }
  return report;
}

ARRIS_PLUGIN(registry) {
  registry.add("distance", "Store each point's distance along edges from a start", distance)
      .vector("from", &DistanceOptions::from, "The start is the point nearest to this")
      .changes(arris::Change::attributes);
}
