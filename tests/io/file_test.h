#pragma once

#include <arris/image.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/paths.h"

namespace arris::testing {

inline constexpr std::string_view kTriangleObj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// The value of a result that the test cannot go on without.
template <class T>
T must(absl::StatusOr<T> result) {
  if (!result.ok()) {
    throw std::runtime_error(result.status().ToString());
  }
  return *std::move(result);
}

/// An attribute's values, face by face; empty if the mesh lacks it.
template <class On, class T>
std::vector<T> values_of(const Mesh& mesh, const AttributeKey<On, T>& key) {
  std::vector<T> values;
  if (const auto attribute = mesh.find_attribute(key)) {
    for (const Face face : mesh.faces()) {
      if constexpr (std::is_same_v<On, Face>) {
        values.push_back(mesh.value(attribute, face));
      } else {
        for (const Corner corner : mesh.corners(face)) {
          values.push_back(mesh.value(attribute, corner));
        }
      }
    }
  }
  return values;
}

/// The positions of the corners, face by face.
inline std::vector<Vec3> corner_positions(const Mesh& mesh) {
  std::vector<Vec3> positions;
  for (const Face face : mesh.faces()) {
    for (const Corner corner : mesh.corners(face)) {
      positions.push_back(mesh.position(corner));
    }
  }
  return positions;
}

/// A scratch folder, and the report of the last file read.
class FileTest : public ::testing::Test {
 protected:
  absl::StatusOr<Asset> try_read(const std::string& name, std::string_view contents,
                                 const ReadOptions& options = {}) {
    report = {};
    return read_asset(folder.write(name, contents), options, &report);
  }
  Asset asset_from(const std::string& name, std::string_view contents) {
    return must(try_read(name, contents));
  }
  Mesh mesh_from(const std::string& name, std::string_view contents) {
    return std::move(asset_from(name, contents).meshes.at(0).mesh);
  }
  /// Writes a file, and reads it. `report` gets the writer's warnings.
  Asset through(const Asset& asset, const std::string& name, const WriteOptions& options = {}) {
    report = must(write_asset(asset, folder / name, options));
    return must(read_asset(folder / name));
  }
  Mesh through(const Mesh& mesh, const std::string& name, const WriteOptions& options = {}) {
    report = must(write_mesh(mesh, folder / name, options));
    return must(read_mesh(folder / name));
  }
  [[nodiscard]] std::string contents_of(const std::string& name) const {
    return must(read_file(folder / name));
  }

  ScratchDir folder;
  Report report;
};

inline const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

inline void expect_solid(const Mesh& mesh, std::size_t points, std::size_t faces,
                         double expected_area, double expected_volume) {
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_EQ(mesh.point_count(), points);
  EXPECT_EQ(mesh.face_count(), faces);
  EXPECT_NEAR(area(mesh), expected_area, 1e-6 * expected_area);
  EXPECT_NEAR(volume(mesh), expected_volume, 1e-6 * expected_volume);
}

inline Image two_pixels() { return {2, 1, 3, {65535, 0, 257, 0, 514, 65535}}; }

/// The seamed cube with six materials, the first two of which share a texture held in memory.
inline Asset painted_cube() {
  Asset asset{.meshes = {{"cube", seamed_cube()}}, .textures = {must(encode_png(two_pixels()))}};
  for (int i = 0; i < 6; ++i) {
    asset.materials.push_back({.name = "side " + std::to_string(i),
                               .base_color = {static_cast<float>(i) / 8, 0.5, 1, 0.75},
                               .emissive = {0, 0.25, 0},
                               .metallic = 0.5,
                               .roughness = 0.25});
  }
  asset.materials[0].base_color_texture = 0;
  asset.materials[1].base_color_texture = 0;
  return asset;
}

}  // namespace arris::testing
