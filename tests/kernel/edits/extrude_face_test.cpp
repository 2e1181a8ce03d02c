#include <arris/plugin.h>
#include <arris/testing/conformance.h>
#include <arris/testing/matchers.h>

namespace arris::testing {
namespace {

TEST(ExtrudeFace, AddsAPrismWhoseCapIsTheOldFace) {
  Mesh cube = seamed_cube();
  const Face top = cube.handle(FaceIndex{1});
  extrude_face(cube, top, {0, 0, 0.5});
  EXPECT_THAT(cube, IsClosed());
  EXPECT_DOUBLE_EQ(volume(cube), 8 + (4 * 0.5));
  EXPECT_DOUBLE_EQ(area(cube), 24 + (8 * 0.5));
  EXPECT_EQ(face_center(cube, top), Vec3(0, 0, 1.5));
  for (const Face face : cube.faces()) {
    if (face_center(cube, face).z <= 1) {
      continue;
    }
    EXPECT_EQ(cube.raw_values(attributes::kMaterial)[face.index()], 1);
    for (const Corner corner : cube.corners(face)) {
      const auto position = cube.position(corner).as<Vec3f>();
      EXPECT_EQ(cube.raw_values(attributes::kUv)[corner.index()],
                Vec2f((position.x + 1) / 2, (position.y + 1) / 2));
    }
  }
}

TEST(ExtrudeFace, MakesAnOperatorThatConforms) {
  struct Options {
    std::uint32_t every = 1;
  };
  const auto extrude = [](Mesh& mesh, const Options& options, const Context& context) {
    for (const Face face : snapshot(mesh.faces())) {
      if (face.index().value % options.every == 0) {
        extrude_face(mesh, face, 0.1 * face_normal(mesh, face));
      }
    }
    return context.checkpoint(1);
  };
  Registry registry;
  registry.add("extrude", "Extrude some faces", extrude)
      .integer("every", &Options::every, "How many faces to each that is extruded")
      .changes(Change::topology | Change::positions)
      .example("every=3");
  EXPECT_TRUE(conforms(registry, "extrude"));
}

}  // namespace
}  // namespace arris::testing
