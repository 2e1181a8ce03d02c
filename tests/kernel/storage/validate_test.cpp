#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/validate.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris::testing {
namespace {

TEST(Validate, NamesTheInvariantAndTheElement) {
  const auto after = [](void (*harm)(detail::MeshData&)) {
    Mesh mesh = bare_cube();
    EXPECT_THAT(mesh, IsValid());
    harm(detail::Surgeon(mesh).data);
    return validate(mesh);
  };
  using Data = detail::MeshData;
  EXPECT_THAT(after([](Data& d) { d.position[{3}].y = std::nan(""); }),
              HasError("point 3 breaks an invariant: a position is finite"));
  EXPECT_THAT(after([](Data& d) { d.next[{0}] = {99}; }), HasError("half-edge 0 breaks"));
  EXPECT_THAT(after([](Data& d) { std::swap(d.next[{0}], d.next[{1}]); }),
              HasError("the next half-edge leaves"));
  EXPECT_THAT(after([](Data& d) { d.face_half_edge[{2}] = d.face_half_edge[{1}]; }),
              HasError("face 2 breaks"));
  EXPECT_THAT(after([](Data& d) { d.sibling[{4}] = {5}; }), HasError("form a ring"));
  EXPECT_THAT(after([](Data& d) { d.vertex_half_edge[{6}] = d.vertex_half_edge[{0}]; }),
              HasError("vertex 6 breaks"));
}

}  // namespace
}  // namespace arris::testing
