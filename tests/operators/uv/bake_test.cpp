#include <arris/io/materials.h>
#include <arris/material_look.h>
#include <arris/operators/bake.h>
#include <arris/srgb.h>

#include "operators/jobs_on_meshes.h"
#include "operators/solids.h"
#include "support/inspect.h"

namespace arris::testing {
namespace {

using Slot = MaterialLook::Slot;
using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;

BakeOptions baking(Mesh source, BakeOptions::Maps maps, std::uint32_t size = 32) {
  return {.from = std::make_shared<const Mesh>(std::move(source)), .maps = maps, .size = size};
}

MaterialLook baked(Mesh& mesh, const BakeOptions& options, const Context& context = {}) {
  return bake(mesh, options, context).value().atlases.at(0).look;
}

MaterialLook baked_onto_square(const BakeOptions& options) {
  Mesh square = quad_grid(1);
  return baked(square, options);
}

/// The mean of a value over a face's corners.
template <class T>
T at_center(const Mesh& mesh, const AttributeKey<Corner, T>& key, Face face) {
  T sum{};
  for (const Corner corner : mesh.corners(face)) {
    sum = sum + ((1.0F / static_cast<float>(mesh.degree(face))) * value_of(mesh, key, corner));
  }
  return sum;
}

/// The unit square, rising by a tenth along x about its middle.
Mesh ramp() {
  Mesh mesh = quad_grid(2);
  for (const Point point : mesh.points()) {
    mesh.position(point).z = 0.1 * (mesh.position(point).x - 0.5);
  }
  return mesh;
}

TEST(Bake, FindsAMeshFlatOnItselfAndAConvexSolidOpen) {
  for (const Mesh& solid : {bare_cube(), after(ball(1), {"split-fans:angle=0"})}) {
    Mesh mesh = after(solid, {"unwrap:size=32"});
    const MaterialLook look = baked(mesh, baking(solid, {.normal = true, .occlusion = true}));
    const Image& normals = *look.map(Slot::normal).image;
    for (std::size_t n = 0; n < normals.samples.size(); ++n) {
      ASSERT_NEAR(normals.samples[n] / 257.0, n % 3 == 2 ? 255 : 128, 1);
    }
    EXPECT_THAT(look.map(Slot::occlusion).image->samples, Each(65535));
  }
}

TEST(Bake, WritesASlopeWithRedAlongUAndItsHeightIn16Bits) {
  BakeOptions options = baking(ramp(), {.normal = true, .height = true});
  options.distance = 0.1;
  const MaterialLook look = baked_onto_square(options);
  const Vec3 normal = normalized(Vec3{-0.1, 0, 1});
  EXPECT_THAT(look.sample(Slot::normal, {0.3F, 0.6F}).xyz(),
              IsWithin(1e-3, (0.5 * normal) + Vec3{0.5, 0.5, 0.5}));
  EXPECT_EQ(look.map(Slot::height).strength, 0.1);
  for (const float u : {0.1F, 0.5F, 0.77F}) {
    EXPECT_NEAR(look.sample(Slot::height, {u, 0.5F}).x, 0.5 + (0.5 * (u - 0.5)), 1e-4);
  }
}

TEST(Bake, GivesACoarseBallTheNormalsOfASphereInTheFrameOfTangents) {
  for (const float mirror : {1.0F, -1.0F}) {
    Mesh mesh =
        after(ball(1), {"mark-sharp:angle=0", "normals", "unwrap:size=128:padding=4:seams=sharp"});
    for (Vec2f& uv : mesh.raw_values(mesh.find_attribute(attributes::kUv))) {
      uv.x = 0.5F + (mirror * (uv.x - 0.5F));
    }
    BakeOptions options = baking(after(ball(4), {"normals"}), {.normal = true}, 128);
    options.distance = 0.3;
    const MaterialLook look = baked(mesh, options);
    const Mesh framed = after(mesh, {"tangents"});
    EXPECT_THAT(mesh, IsIdenticalTo(framed));
    // At a point the two surfaces meet, and a look-up there reaches into the gutter.
    for (const Corner corner : mesh.corners()) {
      const Vec4f tangent = value_of(mesh, attributes::kTangent, corner);
      const Vec3 shown = look.bent_normal(value_of(mesh, attributes::kUv, corner),
                                          widened(value_of(mesh, attributes::kNormal, corner)),
                                          widened(tangent.xyz()), tangent.w);
      EXPECT_THAT(normalized(shown), IsWithin(0.05, mesh.position(corner)));
    }
  }
}

TEST(Bake, ShadesTheFootOfAWallByAHalf) {
  const Mesh wall = mesh_of({{0, -50, 0}, {0, 50, 0}, {0, 50, 50}, {0, -50, 50}}, {{0, 1, 2, 3}});
  BakeOptions options = baking(side_by_side(quad_grid(1), wall), {.occlusion = true});
  options.rays = 64;
  options.reach = 100;
  EXPECT_NEAR(baked_onto_square(options).openness({0.2F, 0.5F}), 0.5, 0.02);
  options.reach = 0.3;
  EXPECT_EQ(baked_onto_square(options).openness({0.6F, 0.5F}), 1);
}

TEST(Bake, LetsLightThroughAWallThatIsNotOpaque) {
  Mesh pane = mesh_of({{0, -50, 0}, {0, 50, 0}, {0, 50, 50}, {0, -50, 50}}, {{0, 1, 2, 3}});
  pane.value(pane.add_attribute(attributes::kMaterial), *pane.faces().begin()) = 0;
  BakeOptions options = baking(side_by_side(quad_grid(1), pane), {.occlusion = true});
  options.looks = {{.alpha = MaterialLook::Alpha::blend}};
  options.reach = 100;
  EXPECT_EQ(baked_onto_square(options).openness({0.2F, 0.5F}), 1);
}

TEST(Bake, CarriesOverTheSourcesOwnNormalMap) {
  Mesh source = after(quad_grid(1), {"normals", "tangents"});
  source.value(source.add_attribute(attributes::kMaterial), *source.faces().begin()) = 0;
  BakeOptions options = baking(source, {.normal = true});
  // The normal (0.6, 0, 0.8).
  options.looks.emplace_back().map(Slot::normal).image =
      std::make_shared<Image>(Image{1, 1, 3, {52428, 32768, 58982}});
  EXPECT_THAT(baked_onto_square(options).sample(Slot::normal, {0.5F, 0.5F}).xyz(),
              IsWithin(0.01, Vec3{0.8, 0.5, 0.9}));
}

TEST(Bake, MixesColoursInLinearLight) {
  Mesh source = quad_grid(2);
  const auto colors = source.add_attribute(attributes::kFaceColor);
  for (const Face face : source.faces()) {
    const float grey = at_center(source, attributes::kUv, face).x < 0.5F ? 0 : 0.8F;
    source.value(colors, face) = {grey, grey, grey, 1};
  }
  BakeOptions options = baking(source, {.color = true}, 1);
  EXPECT_NEAR(baked_onto_square(options).sample(Slot::color, {}).x, srgb_to_linear(0.8F) / 2, 1e-3);
  options.has_linear_colors = true;
  EXPECT_NEAR(baked_onto_square(options).sample(Slot::color, {}).x, 0.4, 1e-3);
}

TEST(Bake, TakesTheNearSideOfAThinPlateThatFacesTheSameWay) {
  BakeOptions options = baking(block({-1, -1, 0.01}, {2, 2, 0.04}), {.height = true});
  options.distance = 0.1;
  EXPECT_NEAR(baked_onto_square(options).sample(Slot::height, {0.5F, 0.5F}).x, 0.7, 1e-4);
}

TEST(Bake, SaysWhereTheSourceIsOutOfReachAndWhatElseItLacks) {
  const Mesh before = quad_grid(4);
  Mesh mesh = before;
  EXPECT_THAT(bake(mesh, baking(placed(before, Transform::translate({0, 0, 1})), {.normal = true})),
              HasError("out of reach: it lies 1 to 1 from the surface, and distance is 0.0283"));
  EXPECT_THAT(bake(mesh, {}), HasError("no faces"));
  EXPECT_THAT(bake(mesh, baking(before, {}, 9000)), HasError("size"));
  EXPECT_THAT(mesh, IsIdenticalTo(before));
  const Mesh part = placed(before, Transform::scale({0.8, 1, 1}));
  EXPECT_THAT(bake(mesh, baking(part, {.normal = true}))->warnings,
              Contains(HasSubstr("out of reach of 17")));
  EXPECT_THAT(bake(mesh, baking(after(before, {"flip"}), {.normal = true}))->warnings,
              Contains(HasSubstr("faces the other way")));
  Mesh bare = bare_cube();
  EXPECT_THAT(bake(bare, baking(bare, {})), HasError("put unwrap before it"));
  EXPECT_THAT(status_of_steps({.meshes = {{"", before}}}, {"bake:from=cube:maps=normal,bump"}),
              HasError("not 'bump'"));
}

TEST(Bake, GivesTheSameImagesOnAnyThreadsAndCanBeStopped) {
  Mesh mesh = after(ball(2), {"unwrap:size=96"});
  BakeOptions options =
      baking(after(ball(3), {"displace:noise=fbm:amount=0.1"}), {true, true, true, true}, 96);
  options.distance = 0.3;
  options.samples = 1;
  options.rays = 2;
  std::vector<double> shares;
  const MaterialLook one = baked(
      mesh, options, {.threads = 1, .on_progress = [&](double share) { shares.push_back(share); }});
  const MaterialLook three = baked(mesh, options, {.threads = 3});
  for (const Slot slot : {Slot::color, Slot::normal, Slot::occlusion, Slot::height}) {
    EXPECT_TRUE(one.map(slot).image->samples == three.map(slot).image->samples);
  }
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_GE(shares.size(), 4);
  std::atomic<bool> stop = false;
  EXPECT_TRUE(absl::IsCancelled(
      bake(mesh, options,
           {.cancel = &stop, .on_progress = [&](double share) { stop = share > 0.3; }})
          .status()));
}

/// A cube whose sides have six materials, as a file and as the step that bakes from it.
class BakedCube : public ::testing::Test {
 protected:
  BakedCube() {
    for (const float n : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) {
      cube.materials.push_back(
          {.name = std::to_string(n), .base_color = {n / 5, 0.2F, 1, 1}, .roughness = 1 - (n / 8)});
    }
  }

  JobResult run(const std::string& format, std::string_view first, const std::string& parameters) {
    const std::filesystem::path file = shop.run(cube, "glb").file;
    return shop.run(file, format, {first, "bake:size=64:from=" + file.string() + ":" + parameters});
  }

  Workshop shop;
  Asset cube{.meshes = {{"cube", seamed_cube()}}};
};

TEST_F(BakedCube, HasOneMaterialThatLooksLikeTheSix) {
  const JobResult result = run("glb", "unwrap:size=64", "maps=color");
  ASSERT_EQ(result.asset.materials.size(), 1);
  EXPECT_EQ(result.warnings, "");
  const MaterialLook look = looks_of(result.asset).value().at(0);
  const Mesh& source = cube.meshes[0].mesh;
  const SurfaceSearch search(source);
  for (const Face face : result.mesh.faces()) {
    const Material& expected = cube.materials.at(source.raw_values(
        attributes::kMaterial)[search.nearest(face_normal(result.mesh, face)).face]);
    const Vec2f uv = at_center(result.mesh, attributes::kUv, face);
    EXPECT_THAT(look.sample(Slot::color, uv).xyz(), IsWithin(0.01, expected.base_color.xyz()));
    EXPECT_NEAR(look.roughness * look.sample(Slot::metallic_roughness, uv).y, expected.roughness,
                0.01);
  }
}

TEST_F(BakedCube, KeepsWhatIsClearApartFromWhatIsOpaque) {
  cube.materials[2].base_color.w = 0.25F;
  const JobResult result = run("glb", "unwrap:size=64", "maps=color");
  const std::vector<MaterialLook> looks = looks_of(result.asset).value();
  ASSERT_EQ(looks.size(), 2);
  int clear = 0;
  for (const Face face : result.mesh.faces()) {
    const MaterialLook& look = looks.at(value_of(result.mesh, attributes::kMaterial, face));
    if (look.alpha == MaterialLook::Alpha::blend) {
      EXPECT_NEAR(look.sample(Slot::color, at_center(result.mesh, attributes::kUv, face)).w, 0.25,
                  0.01);
      ++clear;
    }
  }
  EXPECT_EQ(clear, 2);
}

TEST_F(BakedCube, KeepsItsMaterialsAndAddsTheOtherMapsInEitherFormat) {
  for (const char* format : {"glb", "obj"}) {
    const JobResult result = run(format, "unwrap:size=64", "maps=normal,occlusion,height");
    EXPECT_EQ(result.asset.textures.size(), 3);
    const std::vector<MaterialLook> looks = looks_of(result.asset).value();
    ASSERT_EQ(looks.size(), 6);
    for (const MaterialLook& look : looks) {
      EXPECT_TRUE(look.map(Slot::normal).image && look.map(Slot::occlusion).image) << format;
      EXPECT_NEAR(look.base_color.y, 0.2, 1e-3);
    }
  }
}

TEST_F(BakedCube, GetsAnImageForEachMaterialWhereTheirUvsCollide) {
  EXPECT_EQ(run("glb", "weld", "maps=normal").asset.textures.size(), 6);
}

TEST_F(BakedCube, ChangesOnlyTheSelectedSide) {
  const JobResult result = run("glb", "select:facing=0,1,0", "maps=normal");
  EXPECT_EQ(std::ranges::count_if(result.asset.materials,
                                  [](const Material& each) { return !!each.normal_texture; }),
            1);
}

TEST(Bake, CarriesATextureOverToNewUvsWithNoWarning) {
  SKIP_WITHOUT_MESHES();
  Workshop shop;
  const std::filesystem::path file = meshes_dir() / "keg_decorated.obj";
  const JobResult before = shop.run(file, "glb");
  const JobResult result = shop.run(
      file, "glb", {"unwrap:size=256", "bake:maps=color:size=256:samples=1:from=" + file.string()});
  EXPECT_THAT(result.warnings, ::testing::Not(HasSubstr("bake")));
  ASSERT_EQ(result.mesh.face_count(), before.mesh.face_count());
  EXPECT_EQ(result.asset.textures.size(), 1);
  const MaterialLook old_look = looks_of(before.asset).value().at(0);
  const MaterialLook new_look = looks_of(result.asset).value().at(0);
  const std::vector<Face> old_faces = snapshot(before.mesh.faces());
  double error = 0;
  for (std::size_t n = 0; const Face face : result.mesh.faces()) {
    const Vec4f expected =
        old_look.sample(Slot::color, at_center(before.mesh, attributes::kUv, old_faces[n++]));
    const Vec4f found = new_look.sample(Slot::color, at_center(result.mesh, attributes::kUv, face));
    error += face_area(result.mesh, face) * length(found.xyz() - expected.xyz());
  }
  EXPECT_LT(error / area(result.mesh), 0.01);
}

}  // namespace
}  // namespace arris::testing
