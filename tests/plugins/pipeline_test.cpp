#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/pipeline.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct None {};
struct Sized {
  double size = 1;
};

/// Slides each point along z by its x, which tilts the plane z = 0 by 45 degrees.
absl::Status shear(Mesh& mesh, const None& /*options*/, const Context& /*context*/) {
  for (const Point point : mesh.points()) {
    mesh.position(point).z += mesh.position(point).x;
  }
  return absl::OkStatus();
}

absl::Status idle(Mesh& /*mesh*/, const None& /*options*/, const Context& /*context*/) {
  return absl::OkStatus();
}

absl::Status refuse_open(Mesh& mesh, const None& /*options*/, const Context& /*context*/) {
  return is_closed(mesh) ? absl::OkStatus() : absl::UnavailableError("it leaks");
}

absl::Status paint(Asset& asset, const None& /*options*/, const Context& /*context*/) {
  const auto material = static_cast<std::int32_t>(asset.materials.size());
  asset.materials.push_back({.name = "paint"});
  for (NamedMesh& named : asset.meshes) {
    const auto materials = named.mesh.add_attribute(attributes::kMaterial);
    for (const Face face : named.mesh.faces()) {
      named.mesh.value(materials, face) = material;
    }
  }
  return absl::OkStatus();
}

Mesh wedge(const Sized& options, const Context& /*context*/) {
  return mesh_of({{0, 0, 0}, {options.size, 0, 0}, {0, options.size, 0}}, {{0, 1, 2}});
}

Pipeline pipeline_of(std::initializer_list<std::string_view> steps) {
  Registry registry = builtin_registry();
  registry.add("shear", "", shear).changes(Change::positions);
  registry.add("sly-shear", "", shear);
  registry.add("idle", "", idle).changes(Change::positions);
  registry.add("refuse-open", "", refuse_open);
  registry.add("paint", "", paint).changes(Change::attributes);
  registry.add("wedge", "", wedge).length("size", &Sized::size, "");
  registry.add("prepared", "", idle)
      .needs(Need::triangles | Need::normals | Need::displacement_normals);
  registry.add("textured", "", idle).needs(Need::uvs);
  registry.add("solid", "", idle).needs(Need::closed);
  return Pipeline::create(registry, steps).value();
}

Asset cube_and_sheet() { return {.meshes = {{"crate", seamed_cube()}, {"sheet", quad_grid(2)}}}; }

void expect_everywhere(const Mesh& mesh, Vec3 normal, Vec3 tangent) {
  for (const Corner corner : mesh.corners()) {
    EXPECT_THAT(mesh.value(mesh.find_attribute(attributes::kNormal), corner),
                IsWithin(1e-6, normal));
    EXPECT_THAT(mesh.value(mesh.find_attribute(attributes::kTangent), corner).xyz(),
                IsWithin(1e-6, tangent));
  }
}

TEST(Pipeline, ReportsEachStepSummedOverTheMeshes) {
  Asset asset = cube_and_sheet();
  std::vector<std::string> logged;
  const Context context{
      .log = Log::to_callback([&](LogLevel, std::string_view line) { logged.emplace_back(line); })};
  const auto reports = pipeline_of({"mark-sharp:Angle=45", "triangulate"}).run(asset, {}, context);
  ASSERT_OK(reports);
  ASSERT_EQ(reports->size(), 2U);
  EXPECT_EQ(reports->front().step, "mark-sharp:angle=45");
  EXPECT_EQ(reports->front().count("edges_marked"), 12U);
  EXPECT_EQ(reports->front().faces, 10U);
  EXPECT_EQ(reports->back().count("faces_split"), 10U);
  EXPECT_EQ(reports->back().faces, 20U);
  EXPECT_EQ(reports->back().points, 17U);
  EXPECT_THAT(logged, ::testing::Contains(HasSubstr("triangulate: 17 points and 20 faces")));
}

TEST(Pipeline, RestoresTheWholeAssetWhenALaterMeshFails) {
  Asset asset = cube_and_sheet();
  const Asset before = asset;
  const Mesh& crate = asset.meshes[0].mesh;
  const Face face = *crate.faces().begin();
  EXPECT_THAT(pipeline_of({"weld", "paint", "triangulate", "refuse-open"}).run(asset),
              HasError("step 4 (refuse-open): mesh 'sheet': it leaks"));
  ASSERT_EQ(&asset.meshes[0].mesh, &crate);
  EXPECT_THAT(crate, IsIdenticalTo(before.meshes[0].mesh));
  EXPECT_THAT(asset.meshes[1].mesh, IsIdenticalTo(before.meshes[1].mesh));
  EXPECT_THAT(asset.materials, IsEmpty());
  EXPECT_EQ(crate.degree(face), 4U);
}

TEST(Pipeline, GivesTheSameMeshInOneRunAsStepByStep) {
  const std::string_view rough = "displace:noise=fbm:amount=5%";
  for (const char* first : {"normals", "tangents"}) {
    for (const char* last : {"split-fans", "tangents", "idle"}) {
      Mesh together = seamed_cube();
      ASSERT_OK(pipeline_of({"normals", first}).run(together));
      Mesh apart = together;
      const auto normals = together.find_attribute(attributes::kNormal);
      const std::initializer_list<std::string_view> steps = {"subdivide:max-edge=20%", rough, last};
      ASSERT_OK(pipeline_of(steps).run(together));
      for (const std::string_view step : steps) {
        ASSERT_OK(pipeline_of({step}).run(apart));
      }
      EXPECT_THAT(together, IsIdenticalTo(apart)) << first << ", " << last;
      EXPECT_NEAR(length(together.value(normals, *together.corners().begin())), 1, 1e-6);
    }
  }
}

TEST(Pipeline, CarriesNormalsOnlyWhereALaterStepMayReadThem) {
  Registry registry = builtin_registry();
  bool had_normals = false;
  registry
      .add("peek", "",
           [&](Mesh& mesh, const None&, const Context&) {
             had_normals = static_cast<bool>(mesh.find_attribute(attributes::kNormal));
             return absl::OkStatus();
           })
      .old_normals(OldNormals::ignored);
  for (const auto& [last, is_read] : {std::pair{"split-fans", false}, {"split-seams", true}}) {
    Mesh cube = bare_cube();
    ASSERT_OK(Pipeline::create(registry, {"normals", "peek", last})->run(cube));
    EXPECT_EQ(had_normals, is_read) << last;
    EXPECT_TRUE(cube.find_attribute(attributes::kNormal));
  }
}

TEST(Pipeline, RefusesAHandleFromARunThatWasRolledBack) {
  Registry registry;
  Point leaked;
  registry.add("leak", "", [&](Mesh& mesh, const None&, const Context&) {
    leaked = add_point(mesh, {});
    return absl::AbortedError("no");
  });
  Mesh cube = bare_cube();
  EXPECT_FALSE(Pipeline::create(registry, {"leak"})->run(cube).ok());
  const Point successor = add_point(cube, {});
  EXPECT_EQ(successor.index(), leaked.index());
  EXPECT_FALSE(cube.contains(leaked));
}

TEST(Pipeline, RollsBackWhereverItIsCancelled) {
  const Pipeline pipeline = pipeline_of({"weld", "subdivide:max-edge=20%", "shear", "split-fans"});
  const Mesh before = loose_cube();
  for (const double moment : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    std::atomic<bool> cancel = false;
    Mesh cube = before;
    const auto reports = pipeline.run(
        cube, {}, {.cancel = &cancel, .on_progress = [&](double s) { cancel = s >= moment; }});
    EXPECT_TRUE(absl::IsCancelled(reports.status())) << moment;
    EXPECT_THAT(cube, IsIdenticalTo(before));
  }
}

TEST(Pipeline, ShowsProgressThatOnlyRises) {
  Asset asset = cube_and_sheet();
  std::vector<double> shares;
  std::vector<std::string> names;
  ASSERT_OK(pipeline_of({"subdivide:max-edge=10%", "normals", "shear"})
                .run(asset, {.on_step = [&](auto, auto name) { names.emplace_back(name); }},
                     {.on_progress = [&](double share) { shares.push_back(share); }}));
  EXPECT_THAT(names, ElementsAre("subdivide", "normals", "shear"));
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
}

TEST(Pipeline, SharesAScenesMeshesAmongThreadsWithTheSameOutcome) {
  Asset scene;
  for (int n = 0; n < 9; ++n) {
    scene.meshes.push_back({std::to_string(n), n % 2 == 0 ? seamed_cube() : quad_grid(n)});
  }
  const Pipeline steps = pipeline_of(
      {"weld", "subdivide:max-edge=8%", "displace:noise=fbm:amount=2%", "smooth", "remesh:edge=9%",
       "loop", "slice:normal=1,0,0:offset=0.3", "split-fans", "tangents"});
  Asset alone = scene;
  Asset shared = scene;
  const auto expected = steps.run(alone, {}, {.threads = 1});
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<double> shares;
  const auto note = [&](double share) {
    ASSERT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(share);
  };
  const auto reports = steps.run(shared, {}, {.threads = 4, .on_progress = note});
  ASSERT_OK(expected);
  ASSERT_OK(reports);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  for (std::size_t n = 0; n < scene.meshes.size(); ++n) {
    EXPECT_THAT(shared.meshes[n].mesh, IsIdenticalTo(alone.meshes[n].mesh));
  }
  for (std::size_t n = 0; n < steps.size(); ++n) {
    EXPECT_EQ(reports->at(n).faces, expected->at(n).faces);
    EXPECT_EQ(reports->at(n).warnings, expected->at(n).warnings);
  }
  EXPECT_THAT(pipeline_of({"loop:levels=3:max-faces=1000"}).run(scene, {}, {.threads = 4}),
              HasError("mesh '3'"));
}

TEST(Pipeline, CallsAPluginForOneMeshAtATimeOnTheCallersThread) {
  std::vector<std::size_t> seen;
  Registry registry;
  registry.add("note", "",
               [&, caller = std::this_thread::get_id()](Mesh& mesh, const None&, const Context&) {
                 EXPECT_EQ(std::this_thread::get_id(), caller);
                 seen.push_back(mesh.face_count());
                 std::this_thread::sleep_for(std::chrono::milliseconds(2));
                 return absl::OkStatus();
               });
  Asset scene{.meshes = {{"", quad_grid(3)}, {"", quad_grid(1)}, {"", quad_grid(2)}}};
  ASSERT_OK(Pipeline::create(registry, {"note"}).value().run(scene, {}, {.threads = 4}));
  EXPECT_THAT(seen, ElementsAre(9, 1, 4));
}

TEST(Pipeline, RecomputesShadingAfterPointsMoveWhetherDeclaredOrNot) {
  const double half = std::sqrt(0.5);
  for (const char* step : {"shear", "sly-shear"}) {
    Mesh sheet = quad_grid(2);
    ASSERT_OK(pipeline_of({"tangents", step}).run(sheet));
    expect_everywhere(sheet, {-half, 0, half}, {half, 0, half});
  }
}

TEST(Pipeline, KeepsShadingWhenToldToOrWhenNothingMoved) {
  Mesh sheet = quad_grid(2);
  ASSERT_OK(pipeline_of({"tangents", "shear"}).run(sheet, {.keep_normals = true}));
  expect_everywhere(sheet, {0, 0, 1}, {1, 0, 0});
  ASSERT_OK(pipeline_of({"idle", "triangulate", "displace:amount=1:normals=keep"}).run(sheet));
  expect_everywhere(sheet, {0, 0, 1}, {1, 0, 0});
}

TEST(Pipeline, KeepsHardEdgesHardWhenItRecomputes) {
  Mesh cube = seamed_cube();
  ASSERT_OK(pipeline_of({"shear"}).run(cube));
  for (const Corner corner : cube.corners()) {
    EXPECT_THAT(cube.value(cube.find_attribute(attributes::kNormal), corner),
                IsWithin(1e-6, face_normal(cube, cube.face(corner))));
  }
}

TEST(Pipeline, SeesToWhatAnOperatorNeeds) {
  Mesh cube = bare_cube();
  EXPECT_THAT(pipeline_of({"textured"}).run(cube), HasError("it needs UVs"));
  ASSERT_OK(pipeline_of({"solid", "prepared"}).run(cube));
  EXPECT_EQ(cube.face_count(), 12U);
  EXPECT_TRUE(cube.find_attribute(attributes::kNormal));
  EXPECT_TRUE(cube.find_attribute(attributes::kDisplacementNormal));
  Mesh sheet = quad_grid(1);
  EXPECT_THAT(pipeline_of({"textured", "solid"}).run(sheet), HasError("step 2 (solid): it needs"));
}

TEST(Pipeline, WarnsOfWrappingAfterUvsWereInterpolated) {
  const auto last_warnings = [](std::initializer_list<std::string_view> steps) {
    Mesh sheet = quad_grid(4);
    return pipeline_of(steps).run(sheet).value().back().warnings;
  };
  EXPECT_THAT(last_warnings({"subdivide:max-edge=0.2", "split-seams:wrap=u"}),
              ElementsAre(HasSubstr("should come before subdivide")));
  EXPECT_THAT(last_warnings({"subdivide:max-edge=0.2", "split-seams"}), IsEmpty());
  EXPECT_THAT(last_warnings({"weld", "triangulate", "split-seams:wrap=u"}), IsEmpty());
}

TEST(Pipeline, TakesAPercentageOfEachMeshAsTheStepStarts) {
  Asset asset{.meshes = {{"small", wedge({3}, {})}, {"large", wedge({6}, {})}}};
  ASSERT_OK(pipeline_of({"transform:scale=2", "displace:amount=50%"}).run(asset));
  EXPECT_NEAR(bounds(asset.meshes[0].mesh).max.z, 3 * std::sqrt(2.0), 1e-6);
  EXPECT_NEAR(bounds(asset.meshes[1].mesh).max.z, 6 * std::sqrt(2.0), 1e-6);
}

TEST(Pipeline, RunsShapesAndAssetOperators) {
  Asset asset;
  ASSERT_OK(pipeline_of({"wedge:size=4", "paint"}).run(asset));
  ASSERT_EQ(asset.meshes.size(), 1U);
  EXPECT_EQ(area(asset.meshes[0].mesh), 8);
  EXPECT_EQ(asset.materials.at(0).name, "paint");

  Mesh mesh;
  ASSERT_OK(pipeline_of({"wedge"}).run(mesh));
  EXPECT_THAT(pipeline_of({"wedge"}).run(mesh), HasError("several meshes"));
  EXPECT_EQ(area(mesh), 0.5);
}

}  // namespace
}  // namespace arris::testing
