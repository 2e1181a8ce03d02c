// Compressed glTF and levels of detail, beside gltfpack and as three.js loads them.

#include <arris/analysis/surface_distance.h>
#include <arris/io/flatten.h>
#include <arris/io/frames.h>
#include <arris/surface_search.h>

#include <iostream>

#include "io/formats/gltf/real_assets.h"
#include "oracles/gltf/node.h"
#include "support/inspect.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::Each;
using ::testing::IsEmpty;
using Compression = WriteOptions::Compression;

constexpr std::array kWays = {Compression::quantize, Compression::meshopt, Compression::draco};

std::vector<fs::path> props_and_characters() {
  return {meshes_dir() / "Mage.glb",
          meshes_dir() / "chest_gold.glb",
          meshes_dir() / "demosthenes-low-res.obj",
          scene_file("CesiumMan/CesiumMan.gltf"),
          scene_file("MilkTruck/CesiumMilkTruck.gltf"),
          scene_file("MorphPrimitives/MorphPrimitivesTest.gltf"),
          scene_file("WaterBottle/WaterBottle.gltf")};
}

class WebGltf : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_MESHES(); }

  fs::path write(const Asset& asset, Compression way = Compression::none) {
    fs::path file = shop / ("w" + std::to_string(serial++) + ".glb");
    EXPECT_OK(write_asset(asset, file, {.compress = way}));
    return file;
  }

  fs::path gltfpack(const fs::path& input, std::vector<std::string> flags) {
    fs::path file = shop / ("p" + std::to_string(serial++) + ".glb");
    flags.insert(flags.end(), {"-i", input, "-o", file});
    run_node(shop, "node_modules/gltfpack/cli.js", {}, flags);
    return file;
  }

  Workshop shop;
  int serial = 0;
};

double rms_between(const Mesh& a, const Mesh& b) {
  return std::max(surface_distance(a, b, {.samples = 20'000}).value().rms,
                  surface_distance(b, a, {.samples = 20'000}).value().rms) /
         bounds(a).diagonal();
}

TEST_F(WebGltf, EveryCompressedOutputIsValid) {
  std::vector<fs::path> sources = real_gltf_files();
  sources.push_back(source_dir() / "tests/oracles/gltf/rare_features.gltf");
  std::vector<fs::path> files;
  for (const fs::path& source : sources) {
    files.push_back(source);
    for (const Compression way : kWays) {
      files.push_back(write(read_asset(source).value(), way));
      EXPECT_OK(read_asset(files.back())) << source;
    }
  }
  const auto errors = validate(shop, files);
  for (std::size_t n = 0; n < files.size(); ++n) {
    EXPECT_THAT(errors[n], ::testing::IsSubsetOf(errors[n - (n % 4)]))
        << files[n - (n % 4)] << ", way " << n % 4;
  }
}

TEST_F(WebGltf, LevelsOfDetailAreValid) {
  std::vector<fs::path> files;
  for (const fs::path& source : props_and_characters()) {
    for (const char* step : {"lods:ratios=0.5", "lods:ratios=0.5:as=nodes"}) {
      const JobResult result = shop.run(source, "glb", {"weld", step});
      files.insert(files.end(), {result.file, write(result.asset, Compression::meshopt)});
    }
  }
  EXPECT_THAT(validate(shop, files), Each(IsEmpty()));
}

TEST_F(WebGltf, ThreeJsDrawsTheSameTriangles) {
  std::vector<fs::path> files;
  for (const fs::path& source : props_and_characters()) {
    const Asset asset = read_asset(source).value();
    files.push_back(write(asset));
    std::ranges::for_each(kWays, [&](Compression way) { files.push_back(write(asset, way)); });
  }
  run_node(shop, "three_to_obj.cjs", files);
  const auto drawn = [&](std::size_t n) { return read_mesh(files[n].string() + ".obj").value(); };
  const auto uv_moment = [](const Mesh& mesh) {
    Vec3 sum;
    const Bounds box = bounds(mesh);
    for (const Corner corner : mesh.corners()) {
      sum += length(mesh.position(corner) - box.min) / box.diagonal() *
             widened(mesh.raw_values(attributes::kUv)[corner.index()]);
    }
    return sum / static_cast<double>(3 * mesh.face_count());
  };
  for (std::size_t first = 0; first < files.size(); first += 4) {
    const Mesh plain = drawn(first);
    for (std::size_t n = first + 1; n < first + 4; ++n) {
      SCOPED_TRACE(files[n]);
      const Mesh small = drawn(n);
      EXPECT_EQ(small.face_count(), plain.face_count());
      EXPECT_LT(rms_between(plain, small), 1e-4);
      EXPECT_THAT(uv_moment(small), IsWithin(1e-3, uv_moment(plain)));
    }
  }
}

TEST_F(WebGltf, GltfpacksOutputIsReadAndIsNotMuchSmaller) {
  for (const fs::path& source : props_and_characters()) {
    SCOPED_TRACE(source);
    const JobResult plain = shop.run(source, "glb");
    // It would otherwise drop names, extras, and attributes that no material uses.
    const fs::path theirs = gltfpack(plain.file, {"-cc", "-kv", "-kn", "-km", "-ke"});
    EXPECT_LT(rms_between(plain.mesh, read_mesh(theirs).value()), 1e-4);
    std::size_t images = 0;
    for (const Texture& texture : plain.asset.textures) {
      images += texture.bytes.size();
    }
    EXPECT_LT(static_cast<double>(file_size(write(plain.asset, Compression::meshopt)) - images),
              1.1 * static_cast<double>(file_size(theirs) - images));
  }
}

struct Harm {
  double distance = 0;
  double uv = 0;
  double normal = 0;
};

/// Each is an RMS over the original's area. Where the nearest place is across a seam, the UVs count
/// as a twentieth apart.
Harm harm_of(const Mesh& original, const Mesh& coarse) {
  const SurfaceSearch search(coarse);
  Harm harm{rms_between(original, coarse)};
  for (const Face face : original.faces()) {
    // Of two walls that lie back to back, the nearer may be the wrong one.
    const Vec3 facing = face_normal(original, face);
    const SurfacePoint there = search.nearest(face_center(original, face), [&](FaceIndex other) {
      return dot(facing, vector_area(coarse.raw(), other)) >= 0;
    });
    const auto values = [&](const auto& key) {
      std::array<Vec3, 2> both{};
      if (!original.raw_values(key).empty()) {
        for (const Corner corner : original.corners(face)) {
          both[0] += widened(original.raw_values(key)[corner.index()]) / 3;
        }
        for (const auto [row, weight] : there.corners) {
          both[1] += weight * widened(coarse.raw_values(key)[CornerIndex{row}]);
        }
      }
      return both;
    };
    const double share = face_area(original, face);
    const auto uvs = values(attributes::kUv);
    const auto normals = values(attributes::kNormal);
    harm.uv += share * std::min(squared_length(uvs[0] - uvs[1]), 0.05 * 0.05);
    harm.normal += share * squared_length(normalized(normals[0]) - normalized(normals[1]));
  }
  return {harm.distance, std::sqrt(harm.uv / area(original)),
          std::sqrt(harm.normal / area(original))};
}

TEST_F(WebGltf, SimplifyDoesLessHarmThanGltfpackAtTheSameCount) {
  const auto in_motion = [](const Asset& asset) {
    const bool moves = !list_animations(asset).value().empty();
    return flatten(moves ? bake_frame(asset, 0, 0.6).value() : asset).value().meshes.at(0).mesh;
  };
  const fs::path scan =
      shop.run(meshes_dir() / "demosthenes-low-res.obj", "glb", {"weld", "normals"}).file;
  const fs::path flat_shaded = meshes_dir() / "boat.glb";
  for (const fs::path& source :
       {scan, scene_file("WaterBottle/WaterBottle.gltf"), flat_shaded, meshes_dir() / "Mage.glb",
        scene_file("CesiumMan/CesiumMan.gltf")}) {
    const Mesh original = in_motion(read_asset(source).value());
    for (const char* ratio : {"0.5", "0.2"}) {
      std::vector<std::string> flags = {"-si", ratio, "-noq", "-kv"};
      if (source == flat_shaded) {
        flags.emplace_back("-sp");  // Or it would keep every hard edge, and so nearly every face.
      }
      const Mesh theirs = in_motion(read_asset(gltfpack(source, flags)).value());
      const std::string step = "simplify:faces=" + std::to_string(theirs.face_count());
      const Mesh ours = in_motion(shop.run(source, "glb", {"weld", "scene", step}).asset);
      const Harm by_them = harm_of(original, theirs);
      const Harm by_us = harm_of(original, ours);
      SCOPED_TRACE(source.filename().string() + " " + step);
      std::cout << source.filename() << " to " << theirs.face_count()
                << " faces, beside gltfpack: " << by_us.distance / by_them.distance
                << " in distance, " << by_us.uv / by_them.uv << " in UVs, "
                << by_us.normal / by_them.normal << " in normals\n";
      EXPECT_LE(ours.face_count(), theirs.face_count());
      EXPECT_LT(by_us.distance, by_them.distance);
      EXPECT_LE(by_us.uv, by_them.uv);
      EXPECT_LE(by_us.normal, by_them.normal);
    }
  }
}

}  // namespace
}  // namespace arris::testing
