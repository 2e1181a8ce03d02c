#include <arris/buffers.h>
#include <arris/shapes/primitives.h>

#include <climits>
#include <cmath>

#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

TEST(Icosphere, RepeatsOnlyItsSeamAndPoles) {
  const std::array<std::size_t, 5> pairs = {22, 55, 181, 673, 2617};
  for (int level = 0; level < 5; ++level) {
    const Mesh mesh = made(icosphere({level}));
    EXPECT_EQ(mesh.face_count(), 20U << (2 * level));
    EXPECT_EQ(distinct_position_uv_pairs(mesh), pairs[level]);
    EXPECT_EQ(to_buffers(mesh).positions.size(), pairs[level]);
  }
}

TEST(Icosphere, StartsAsARegularIcosahedron) {
  const Mesh mesh = made(icosphere({0}));
  for (const Edge edge : mesh.edges()) {
    EXPECT_NEAR(edge_length(mesh, edge), 1 / std::sin(2 * pi / 5), 1e-15);
  }
}

}  // namespace
}  // namespace arris::testing
