#include <arris/copy_attributes.h>
#include <arris/edit.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(CopyAttributes, CopiesAndBlendsByHandle) {
  Mesh mesh;
  const auto heat = mesh.add_attribute(AttributeKey<Point, float>{"heat"});
  const std::array points = {add_point(mesh, {}), add_point(mesh, {}), add_point(mesh, {})};
  mesh.value(heat, points[0]) = 8;
  blend_attributes(mesh, points[2], {{points[0], 0.25}, {points[1], 0.75}});
  copy_attributes(mesh, points[1], points[2]);
  EXPECT_EQ(mesh.value(heat, points[1]), 2);
  remove_point(mesh, points[0]);
  EXPECT_THROW(copy_attributes(mesh, points[1], points[0]), StaleHandle);
}

}  // namespace
}  // namespace arris::testing
