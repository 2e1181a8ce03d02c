// An operator that only moves points, in bulk and on several threads.

#include <arris/plugin.h>

#include <cmath>

namespace {

struct TwistOptions {
  arris::Angle angle = arris::degrees(90);
};

/// Turns each point about the y axis: not at all at the bottom, and by the whole angle at the top.
absl::StatusOr<arris::Report> twist(arris::Mesh& mesh, const TwistOptions& options,
                                    const arris::Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  arris::Report report;
  const arris::Bounds box = arris::bounds(mesh);
  if (box.size().y == 0) {
    report.warn("it has no height to twist; stand it up with transform:rotate=90,0,0");
    return report;
  }
  const auto positions = mesh.raw_positions();
  arris::parallel_for_each<arris::PointIndex>(context, mesh.raw(), [&](arris::PointIndex point) {
    const auto [x, y, z] = positions[point];
    const double turn = options.angle.radians() * (y - box.min.y) / box.size().y;
    positions[point] = {(x * std::cos(turn)) + (z * std::sin(turn)), y,
                        (z * std::cos(turn)) - (x * std::sin(turn))};
  });
  report.add("points_moved", mesh.point_count());
  return report;
}

}  // namespace

ARRIS_PLUGIN(registry) {
  registry.add("twist", "Twist about the y axis", twist)
      .angle("angle", &TwistOptions::angle, "How far the top turns")
      .range(-3600, 3600)
      .changes(arris::Change::positions)
      .example("angle=45");
}
