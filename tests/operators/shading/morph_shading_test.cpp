#include <arris/testing/matchers.h>

#include "support/jobs.h"

namespace arris::testing {
namespace {

Vec3f at_full_weight(const Mesh& mesh, Corner corner) {
  const auto offsets = mesh.raw_values(AttributeKey<Corner, Vec3f>{"morph0.normal"});
  return normalized(mesh.raw_values(attributes::kNormal)[corner.index()] + offsets[corner.index()]);
}

TEST(MorphShading, NormalsFollowWheneverTheBaseOnesOrThePointsChange) {
  Workshop shop;
  for (const char* step : {"split-fans", "normals"}) {
    const Mesh mesh =
        shop.run(fault_file("morph_normals_after_new_normals.gltf"), "glb", {"mark-sharp", step})
            .asset.meshes[0]
            .mesh;
    Mesh morphed = mesh;
    for (const Point point : mesh.points()) {
      morphed.position(point) +=
          Vec3::from(mesh.raw_values(AttributeKey<Point, Vec3f>{"morph0.position"})[point.index()]);
    }
    for (const Corner corner : mesh.corners()) {
      EXPECT_THAT(Vec3::from(at_full_weight(mesh, corner)),
                  IsWithin(1e-5, face_normal(morphed, mesh.face(corner))))
          << step;
    }
  }
}

TEST(MorphShading, TangentOffsetsTurnButDoNotScale) {
  Workshop shop;
  for (const char* step : {"transform:scale=100", "transform:scale=0.01:rotate=0,0,90"}) {
    const Mesh mesh =
        shop.run(fault_file("morph_tangent.gltf"), "glb", {step}).asset.meshes[0].mesh;
    EXPECT_NEAR(length(mesh.raw_values(
                    AttributeKey<Corner, Vec3f>{"morph0.tangent"})[*mesh.raw().corners().begin()]),
                0.2, 1e-6);
  }
}

}  // namespace
}  // namespace arris::testing
