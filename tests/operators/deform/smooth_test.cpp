#include <arris/mates.h>
#include <arris/operators/smooth.h>
#include <arris/shapes/primitives.h>
#include <arris/testing/matchers.h>

#include <random>

#include "operators/surfaces.h"

namespace arris::testing {
namespace {

double rms_radial_error(const Mesh& mesh) {
  double sum = 0;
  for (const Point p : mesh.points()) {
    sum += std::pow(length(mesh.position(p)) - 1, 2);
  }
  return std::sqrt(sum / static_cast<double>(mesh.point_count()));
}

TEST(Smooth, HalvesTheNoiseOfASphereAndKeepsItsVolume) {
  for (const int level : {2, 3, 4, 5}) {
    SCOPED_TRACE(level);
    Mesh mesh = *icosphere({.level = level});
    std::mt19937 random(7);
    for (const Point p : mesh.points()) {
      mesh.position(p) *=
          1 + (0.06 * ((static_cast<double>(random()) / std::mt19937::max()) - 0.5));
    }
    const double noise = rms_radial_error(mesh);
    const double volume_before = volume(mesh);
    ASSERT_OK(smooth(mesh));
    EXPECT_LT(rms_radial_error(mesh), noise / 2);
    EXPECT_NEAR(volume(mesh) / volume_before, 1, 0.01);
  }
}

TEST(Smooth, HoldsBordersAndSharpEdges) {
  Mesh mesh = triangle_grid(6);
  for (const Point p : mesh.points()) {
    mesh.position(p).z = p.index().value % 3;
  }
  const Edge crease =
      mesh.edge(find_half_edge(mesh, mesh.handle(PointIndex{24}), mesh.handle(PointIndex{25})));
  mesh.value(mesh.add_attribute(attributes::kSharp), crease) = true;
  const Mesh before = mesh;
  const auto report = smooth(mesh);
  ASSERT_OK(report);
  EXPECT_EQ(report->count("points_moved"), 25 - 2);
  for (const Vertex v : mesh.vertices()) {
    const std::uint32_t number = mesh.point(v).index().value;
    EXPECT_EQ(mesh.position(v) == before.position(v),
              mesh.is_border(v) || number == 24 || number == 25);
  }
}

}  // namespace
}  // namespace arris::testing
