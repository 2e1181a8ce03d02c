#include <arris/analysis/surface_distance.h>
#include <arris/io/frames.h>
#include <arris/operators/weld.h>
#include <arris/testing/fixtures.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>
#include <random>

#include <arris/io/flatten.h>
#include "io/formats/gltf/gltf_files.h"
#include "io/formats/gltf/real_assets.h"
#include "support/inspect.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Compression = WriteOptions::Compression;

/// Both ways, as a share of the diagonal.
double distance_between(const Mesh& a, const Mesh& b) {
  return std::max(must(surface_distance(a, b, {.samples = 1})).largest,
                  must(surface_distance(b, a, {.samples = 1})).largest) /
         bounds(a).diagonal();
}

/// Over the area, so that it does not depend on the order of faces or corners.
template <class T>
Vec3 mean_of(const Mesh& mesh, const AttributeKey<Corner, T>& key) {
  Vec3 sum;
  const auto values = mesh.raw_values(key);
  for (const Corner corner : mesh.corners()) {
    sum += face_area(mesh, mesh.face(corner)) * widened(values[corner.index()]);
  }
  return sum / (3 * area(mesh));
}

TEST(GltfCompressed, SamplesReadLikeTheirPlainTwins) {
  SKIP_WITHOUT_MESHES();
  for (const auto& [plain, packed] :
       {std::pair("Avocado/Avocado.gltf", "Avocado-draco/Avocado.gltf"),
        {"Avocado/Avocado.gltf", "Avocado-quantized/Avocado.gltf"},
        {"CesiumMan/CesiumMan.gltf", "CesiumMan-draco/CesiumMan.gltf"},
        {"MorphPrimitives/MorphPrimitivesTest.gltf",
         "MorphPrimitives-draco/MorphPrimitivesTest.gltf"}}) {
    SCOPED_TRACE(packed);
    const Mesh expected = must(read_mesh(scene_file(plain)));
    Workshop shop;
    const JobResult result = shop.run(scene_file(packed), "glb");
    EXPECT_EQ(result.mesh.face_count(), expected.face_count());
    EXPECT_LT(distance_between(expected, result.mesh), 1e-3);
    EXPECT_THAT(mean_of(result.mesh, attributes::kNormal),
                IsWithin(0.01, mean_of(expected, attributes::kNormal)));
    EXPECT_THAT(json_at(result.file, "/extensionsUsed"), Not(HasSubstr("draco")));
    EXPECT_EQ(result.warnings.find("--compress") != std::string::npos,
              std::string_view(packed).find("draco") != std::string_view::npos);
  }
}

TEST(GltfCompressed, AViewWithAFallbackIsRead) {
  EXPECT_EQ(area(must(read_mesh(fault_file("meshopt_fallback.gltf")))), 1);
}

class GltfCompression : public ::testing::TestWithParam<Compression> {
 protected:
  std::filesystem::path write(const Asset& asset, WriteOptions options = {},
                              const char* name = "small.glb") {
    options.compress = GetParam();
    report = must(write_asset(asset, folder / name, options));
    return folder / name;
  }
  Mesh round_trip(const Asset& asset, const WriteOptions& options = {}) {
    return must(read_mesh(write(asset, options)));
  }

  ScratchDir folder;
  Report report;
};

std::string name_of_way(const ::testing::TestParamInfo<Compression>& way) {
  return std::array{"", "quantize", "meshopt", "draco"}[static_cast<std::size_t>(way.param)];
}

INSTANTIATE_TEST_SUITE_P(Every, GltfCompression,
                         ::testing::Values(Compression::quantize, Compression::meshopt,
                                           Compression::draco),
                         name_of_way);

TEST_P(GltfCompression, ShrinksASphereAndKeepsItToTheBitsGiven) {
  const Asset asset{.meshes = {{"ball", ball(4)}}};
  ASSERT_OK(write_asset(asset, folder / "plain.glb"));
  for (const int bits : {8, 14, 16}) {
    const Mesh again = round_trip(asset, {.position_bits = bits});
    EXPECT_THAT(again, IsClosed());
    EXPECT_EQ(again.face_count(), 2048);
    EXPECT_LT(distance_between(asset.meshes[0].mesh, again), std::ldexp(1.0, -bits));
    EXPECT_LT(file_size(folder / "small.glb"), file_size(folder / "plain.glb"));
  }
}

TEST_P(GltfCompression, KeepsEveryFixturesArea) {
  for (const Fixture& fixture : all_fixtures()) {
    EXPECT_NEAR(area(round_trip({.meshes = {{"", fixture.mesh}}})), area(fixture.mesh), 0.01)
        << fixture.name;
  }
}

TEST_P(GltfCompression, OpensNoCrackBetweenMeshes) {
  Mesh wide = triangle_grid(7);
  Mesh narrow = triangle_grid(7);
  apply_transform(wide, Transform::scale({3.1, 1.3, 1}));
  apply_transform(narrow, Transform::scale({0.37, 1.3, 1}));
  // Whether the two share their space, or a node moves or turns one of them.
  for (const Transform& node : {Transform{}, Transform::translate({0.123, 0.456, 0.789}),
                                Transform::rotate({1, 2, 3}, degrees(40))}) {
    Mesh own = narrow;
    apply_transform(own, node.inverse() * Transform::translate({3.1, 0, 0}));
    Mesh both = round_trip({.meshes = {{"a", wide}, {"b", own}}, .instances = {{0}, {1, node}}});
    ASSERT_OK(weld(both, {.distance = 4e-6}));
    EXPECT_EQ(open_borders(both).size(), 1);
    EXPECT_EQ(both.point_count(), 15 * 8);
  }
}

TEST_P(GltfCompression, RoundsThePositionsOfEachMeshOfASceneAndBoundsThem) {
  const Mesh both = round_trip({.meshes = {{"a", ball(2)}, {"b", ball(2)}},
                                .instances = {{0}, {1, Transform::translate({5, 0, 0})}}},
                               {.position_bits = 8});
  double furthest = 0;
  for (const Point point : both.points()) {
    const Vec3 place = both.position(point);
    furthest =
        std::max(furthest, std::abs(length(place - Vec3{place.x > 2 ? 5.0 : 0.0, 0, 0}) - 1));
  }
  EXPECT_GT(furthest, 1e-4);
  EXPECT_LT(furthest, 0.02);
  const std::string accessor =
      json_at(folder / "small.glb", "/meshes/1/primitives/0/attributes/POSITION");
  EXPECT_EQ(nlohmann::json::parse(json_at(folder / "small.glb", "/accessors/" + accessor + "/max"))
                .size(),
            3U);
}

TEST_P(GltfCompression, KeepsUvsThatRepeat) {
  Asset asset{.meshes = {{"", seamed_cube()}}};
  asset.textures.push_back(must(encode_png({1, 1, 1, {0}})));
  asset.materials.assign(6, {.base_color_texture = 0});
  Mesh& mesh = asset.meshes[0].mesh;
  for (const Corner corner : mesh.corners()) {
    Vec2f& uv = mesh.value(mesh.find_attribute(attributes::kUv), corner);
    uv = {(37.3F * uv.x) - 5, 2.1F * uv.y};
  }
  EXPECT_THAT(mean_of(round_trip(asset), attributes::kUv), IsWithin(2e-3, Vec3{13.65, 1.05, 0}));
}

TEST_P(GltfCompression, KeepsSkinsAndMorphsInMotion) {
  SKIP_WITHOUT_MESHES();
  for (const auto& file : {scene_file("CesiumMan/CesiumMan.gltf"), meshes_dir() / "Mage.glb",
                           meshes_dir() / "AnimatedMorphCube.gltf"}) {
    SCOPED_TRACE(file);
    const Asset plain = must(read_asset(file));
    const Asset small = must(read_asset(write(plain)));
    const auto posed = [](const Asset& asset) {
      return must(flatten(must(bake_frame(asset, 0, 0.6)))).meshes.at(0).mesh;
    };
    EXPECT_EQ(must(list_animations(small)).size(), must(list_animations(plain)).size());
    EXPECT_LT(distance_between(posed(plain), posed(small)), 2e-3);
    EXPECT_THAT(mean_of(posed(small), attributes::kNormal),
                IsWithin(0.01, mean_of(posed(plain), attributes::kNormal)));
  }
}

TEST_P(GltfCompression, ASecondPassMovesNothing) {
  const Mesh once = round_trip({.meshes = {{"", ball(3)}}});
  EXPECT_LT(distance_between(once, round_trip(must(read_asset(folder / "small.glb")))), 1e-7);
}

TEST_P(GltfCompression, IsOnlyForGltfAndSoundBits) {
  const Asset asset{.meshes = {{"", ball(1)}}};
  EXPECT_THAT(write_asset(asset, folder / "a.obj", {.compress = GetParam()}), HasError("glTF"));
  EXPECT_THAT(write_asset(asset, folder / "a.glb", {.compress = GetParam(), .position_bits = 17}),
              HasError("16"));
}

TEST_P(GltfCompression, DamageIsAnErrorOrASoundMesh) {
  const std::string whole =
      must(read_file(write({.meshes = {{"", seamed_cube()}, {"", ball(2)}}})));
  const std::size_t start = whole.rfind(std::string("BIN\0", 4)) + 4;
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string bytes = whole;
    bytes[start + (random() % (bytes.size() - start))] = static_cast<char>(random());
    if (const auto asset = read_asset(folder.write("damaged.glb", bytes)); asset.ok()) {
      EXPECT_THAT(asset->meshes.at(1).mesh, IsValid());
    } else {
      EXPECT_THAT(asset, HasError("damaged.glb"));
    }
  }
}

TEST(GltfCompressed, TrianglesComeInTheOrderThatACacheLikes) {
  const ScratchDir folder;
  ASSERT_OK(write_asset({.meshes = {{"", ball(5)}}}, folder / "a.glb",
                        {.compress = Compression::quantize}));
  const Mesh mesh = must(read_mesh(folder / "a.glb"));
  std::deque<std::uint32_t> cache(16, 0xFFFF'FFFF);
  double misses = 0;
  std::uint32_t seen = 0;
  for (const Face face : mesh.faces()) {
    for (const Point p : mesh.points(face)) {
      ASSERT_LE(p.index().value, seen + 2);
      seen = std::max(seen, p.index().value + 1);
      if (std::ranges::count(cache, p.index().value) == 0) {
        cache.pop_front();
        cache.push_back(p.index().value);
        ++misses;
      }
    }
  }
  EXPECT_LT(misses / static_cast<double>(mesh.face_count()), 0.75);
}

TEST(GltfCompressed, AHeaderThatClaimsTooMuchIsRefused) {
  const ScratchDir folder;
  const Asset asset{.meshes = {{"", ball(2)}}};
  ASSERT_OK(write_asset(asset, folder / "a.gltf", {.compress = Compression::meshopt}));
  auto json = nlohmann::json::parse(must(read_file(folder / "a.gltf")));
  for (const std::size_t count : {300'000, 300'000'000}) {
    json["bufferViews"][0]["byteLength"] = 8 * count;
    json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = count;
    EXPECT_THAT(read_asset(folder.write("a.gltf", json.dump())),
                HasError(count < 1'000'000 ? "cannot hold" : "limit"));
  }

  ASSERT_OK(write_asset(asset, folder / "b.glb", {.compress = Compression::draco}));
  std::string bytes = must(read_file(folder / "b.glb"));
  constexpr std::size_t kDracoHeader = 12;
  bytes.replace(bytes.find("DRACO") + kDracoHeader, 6, "\xFF\xFF\xFF\xFF\x07\x01");
  EXPECT_THAT(read_asset(folder.write("b.glb", bytes)), HasError("claims 2147483647"));
}

}  // namespace
}  // namespace arris::testing
