#include <arris/operators/unwrap.h>

#include "operators/uv/layout_checks.h"
#include "peers/real_meshes.h"
#include "peers/xatlas.h"

namespace arris::testing {
namespace {

TEST_F(RealMeshes, FiveUnwrapWithFewerChartsAndSeamsThanXatlasGives) {
  const ScratchDir folder;
  for (const char* name : {"Mage.glb", "keg_decorated.obj", "featuretype.STL",
                           "demosthenes-low-res.obj", "b9_mesh.off"}) {
    SCOPED_TRACE(name);
    Mesh mesh = peers::unit_model(meshes_dir() / name);
    const UvFigures peer = peers::unwrap_by_xatlas(mesh, folder.path()).figures;
    ASSERT_OK(unwrap(mesh));
    const UvFigures own = measure_uvs(mesh);
    EXPECT_TRUE(has_sound_uvs(mesh));
    EXPECT_LE(2 * own.charts, peer.charts);
    EXPECT_LE(own.seam_length, 0.65 * peer.seam_length);
    EXPECT_LE(own.stretch, 1.03);
    EXPECT_GE(own.coverage, 0.95 * peer.coverage);
  }
}

TEST_F(RealMeshes, AllUnwrapWithNoFlipOrOverlap) {
  each_mesh([](const std::filesystem::path& /*file*/, Mesh mesh) {
    ASSERT_OK(unwrap(mesh));
    EXPECT_TRUE(has_sound_uvs(mesh));
  });
}

}  // namespace
}  // namespace arris::testing
