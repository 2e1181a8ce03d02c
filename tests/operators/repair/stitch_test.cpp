#include <arris/operators/stitch.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"

namespace arris::testing {
namespace {

TEST(Stitch, ClosesTJunctionsAndKeepsTheShape) {
  Mesh box = read_mesh(fault_file("t_junction_box.obj")).value();
  const double before = area(box);
  ASSERT_FALSE(is_closed(box));
  ASSERT_OK(stitch(box));
  EXPECT_THAT(box, IsClosed());
  EXPECT_NEAR(area(box), before, 1e-12);
}

TEST(Stitch, ClosesCracksNoWiderThanTheDistance) {
  Mesh pair = quad_grid(2);
  Mesh other = quad_grid(3);
  apply_transform(other, Transform::translate({1.001, 0, 0}));
  ASSERT_OK(append(pair, other));
  ASSERT_OK(stitch(pair, {.distance = 0.0009}));
  EXPECT_EQ(open_borders(pair).size(), 2U);
  const Report report = stitch(pair, {.distance = 0.0011}).value();
  EXPECT_EQ(open_borders(pair).size(), 1U);
  EXPECT_EQ(report.count("points_merged"), 2U);
  EXPECT_EQ(report.count("edges_split"), 3U);
  EXPECT_EQ(pair.face_count(), 13U);
}

TEST(Stitch, TakesOutATriangleThatOnlyPlugsAJunction) {
  Mesh plugged = mesh_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, -1, 0}},
                         {{0, 1, 3}, {1, 2, 3}, {0, 2, 1}, {0, 4, 2}});
  ASSERT_OK(stitch(plugged));
  EXPECT_EQ(open_borders(plugged).size(), 1U);
  for (const Face face : plugged.faces()) {
    EXPECT_EQ(face_area(plugged, face), 0.5);
  }
}

}  // namespace
}  // namespace arris::testing
