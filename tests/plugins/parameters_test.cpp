#include <arris/loader.h>
#include <arris/measure.h>
#include <arris/mesh_setting.h>
#include <arris/pipeline.h>
#include <arris/pipeline_inputs.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include "operators/jobs_on_meshes.h"
#include "support/jobs.h"
#include "support/program.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;

constexpr const char* kRedTriangle =
    "mtllib red.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 0\nusemtl red\nf 1 2 3\n";

struct Guests {
  std::shared_ptr<const Mesh> guest;
  std::filesystem::path notes;
  const MeshSetting* setting = nullptr;
};

/// Has an operator "look", which shows its options to the test.
Registry with_looker(const std::function<void(const Guests&)>& look) {
  Registry registry = builtin_registry();
  registry
      .add("look", "",
           [look](Mesh& /*mesh*/, const Guests& options, const Context& /*context*/) {
             look(options);
             return absl::OkStatus();
           })
      .mesh("guest", &Guests::guest, "")
      .placed()
      .path("notes", &Guests::notes, "")
      .setting(&Guests::setting);
  return registry;
}

TEST(MeshParameter, IsAShapeOrAMeshInMemoryAndCanBePlaced) {
  Bounds seen;
  const Registry registry =
      with_looker([&](const Guests& options) { seen = bounds(*options.guest); });
  Mesh mesh = ball(0);
  mesh = after(mesh, {"look:guest=cube:scale=2:translate=1,0,0"}, registry);
  EXPECT_EQ(seen.max, Vec3(3, 2, 2));
  const Pipeline::Inputs inputs{.meshes = {{"cube", std::make_shared<Mesh>(quad_grid(1))}}};
  ASSERT_OK(Pipeline::create(registry, {"look:guest=cube"}, inputs)->run(mesh));
  EXPECT_EQ(seen.max, Vec3(1, 1, 0));
  EXPECT_THAT(Pipeline::create(registry, {"look:guest=absent.obj"}), HasError("absent.obj"));
}

TEST(ImageParameter, CanComeFromMemory) {
  Image white{.width = 1, .height = 1, .channels = 1, .samples = {65535}};
  const Pipeline::Inputs inputs{.images = {{"hills", std::make_shared<Image>(std::move(white))}}};
  Mesh sheet = quad_grid(1);
  ASSERT_OK(Pipeline::create(builtin_registry(), {"displace:map=hills:amount=2:bias=0"}, inputs)
                .value()
                .run(sheet));
  EXPECT_NEAR(bounds(sheet).min.z, 2, 1e-6);
}

TEST(PathParameter, AndAMeshAreTakenFromTheFolderOfTheStepsFile) {
  const ScratchDir folder;
  folder.write("job/leaf.obj", kRedTriangle);
  const auto steps =
      read_steps(folder.write("job/a.steps", "look:guest=leaf.obj:notes=notes.txt\n"));
  Guests seen;
  const Pipeline pipeline =
      Pipeline::create(with_looker([&](const Guests& options) { seen = options; }), steps.value())
          .value();
  Mesh mesh = ball(0);
  ASSERT_OK(pipeline.run(mesh));
  EXPECT_EQ(seen.notes, folder / "job/notes.txt");
  EXPECT_EQ(area(*seen.guest), 0.5);
  EXPECT_THAT(pipeline.files(), ::testing::Contains(folder / "job/leaf.obj"));
}

TEST(MeshSetting, HasTheNamesAndThePlacesOfTheMesh) {
  Asset asset{.meshes = {{"crate", bare_cube()}}, .materials = {{.name = "oak"}}};
  asset.instances = {{.mesh = 0, .transform = Transform::translate({1, 2, 3})}};
  int calls = 0;
  ASSERT_OK(status_of_steps(asset, {"look"}, with_looker([&](const Guests& options) {
                              ++calls;
                              EXPECT_EQ(options.setting->name, "crate");
                              EXPECT_THAT(options.setting->materials, ElementsAre("oak"));
                              EXPECT_THAT(options.setting->placements,
                                          ElementsAre(Transform::translate({1, 2, 3})));
                            })));
  EXPECT_EQ(calls, 1);
}

TEST(ScatterExample, StandsCopiesOnTheSelectedFacesWithTheirOwnMaterial) {
  const ScratchDir folder;
  folder.write("red.mtl", "newmtl red\nKd 1 0 0\n");
  const std::string step =
      "scatter:count=20:scale=0.1:what=" + folder.write("leaf.obj", kRedTriangle).string();
  Registry registry = builtin_registry();
  ASSERT_OK(load_plugin(registry, plugin_file("scatter")));
  Asset asset{.meshes = {{"rock", bare_cube()}}, .materials = {{.name = "stone"}}};
  ASSERT_OK(Pipeline::create(registry, {"select:facing=1,0,0", step}).value().run(asset));
  const Mesh& mesh = asset.meshes[0].mesh;
  ASSERT_EQ(mesh.face_count(), 6U + 20U);
  for (const Face leaf : std::vector(std::next(mesh.faces().begin(), 6), mesh.faces().end())) {
    EXPECT_NEAR(face_center(mesh, leaf).x, 1, 1e-12);
    EXPECT_THAT(vector_area(mesh, leaf), IsWithin(1e-12, Vec3{0.005, 0, 0}));
    EXPECT_EQ(asset.materials.at(mesh.raw_values(attributes::kMaterial)[leaf.index()]).name, "red");
  }
}

TEST(HostJobs, RunEveryParallelLoopAndGiveTheSameMesh) {
  const Pipeline pipeline =
      Pipeline::create(builtin_registry(), {"roughen:edge=0.7%", "tangents"}).value();
  Mesh expected = seamed_cube();
  ASSERT_OK(pipeline.run(expected));
  std::size_t tasks = 0;
  const auto backwards = [&](std::size_t count, const std::function<void(std::size_t)>& task) {
    for (tasks += count; count > 0;) {
      task(--count);
    }
  };
  Mesh mesh = seamed_cube();
  ASSERT_OK(pipeline.run(mesh, {}, {.threads = 4, .run_tasks = backwards}));
  EXPECT_GT(tasks, 1U);
  EXPECT_THAT(mesh, IsIdenticalTo(expected));
}

}  // namespace
}  // namespace arris::testing
