// Files that release 0.1 wrote open whole. The make.sh beside them describes their inputs.

#include <arris/io/frames.h>
#include <arris/standard_attributes.h>

#include <array>
#include <cmath>
#include <numbers>
#include <tuple>

#include "io/file_test.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class WrittenByFirstRelease : public ::testing::Test {
 protected:
  static constexpr double kFloat = 1e-6;
  static constexpr double kByte = 0.501 / 255;
  static constexpr double kHouseArea = 2 * 5 + 3 * (6 + 2 * std::numbers::sqrt2);
  static constexpr double kHouseVolume = 15;

  static std::filesystem::path path_of(const std::string& name) {
    return source_dir() / "tests" / "compat" / "written_by_0_1" / name;
  }

  static Asset read_whole(const std::string& name) {
    Report report;
    Asset asset = must(read_asset(path_of(name), {}, &report));
    EXPECT_THAT(report.warnings, IsEmpty());
    for (const NamedMesh& each : asset.meshes) {
      EXPECT_THAT(each.mesh, IsValid());
    }
    return asset;
  }

  static Vec4f widen(float v) { return {v, 0, 0, 0}; }
  static Vec4f widen(Vec2f v) { return {v.x, v.y, 0, 0}; }
  static Vec4f widen(Vec3f v) { return {v.x, v.y, v.z, 0}; }
  static Vec4f widen(Vec4f v) { return v; }
  using Numbers = std::array<double, 4>;

  /// Each corner has the value that `expected` gives for its position and its face.
  template <class T, class Expected>
  static void expect_corners(const Mesh& mesh, const AttributeKey<Corner, T>& key, double tolerance,
                             Expected expected) {
    SCOPED_TRACE(key.name);
    const auto attribute = mesh.find_attribute(key);
    ASSERT_TRUE(attribute);
    for (const Face face : mesh.faces()) {
      for (const Corner corner : mesh.corners(face)) {
        const Vec4f v = widen(mesh.value(attribute, corner));
        EXPECT_THAT((Numbers{v.x, v.y, v.z, v.w}),
                    ::testing::Pointwise(::testing::DoubleNear(tolerance),
                                         expected(mesh.position(corner), face)));
      }
    }
  }

  static std::vector<Vec3> outline(const Mesh& mesh, Face face) {
    std::vector<Vec3> positions;
    for (const Corner corner : mesh.corners(face)) {
      positions.push_back(mesh.position(corner));
    }
    return positions;
  }

  /// Of a flat, convex face.
  static Vec3 facing(const Mesh& mesh, Face face) {
    const std::vector<Vec3> p = outline(mesh, face);
    const Vec3 across = cross(p[1] - p[0], p[2] - p[0]);
    return (1 / length(across)) * across;
  }

  static void expect_house_colors(const Mesh& mesh, double tolerance) {
    expect_corners(mesh, attributes::kColor, tolerance,
                   [](Vec3 p, Face) { return Numbers{p.x / 2, p.y / 3, p.z / 3, 1}; });
  }

  static void expect_house_normals_and_uvs(const Mesh& mesh) {
    expect_corners(mesh, attributes::kNormal, kFloat, [&](Vec3, Face face) {
      const Vec3 n = facing(mesh, face);
      return Numbers{n.x, n.y, n.z, 0};
    });
    expect_corners(mesh, attributes::kUv, kFloat, [&](Vec3 p, Face face) {
      const Vec3 n = facing(mesh, face);
      if (std::abs(n.z) > 0.5) {
        return Numbers{p.x / 4, p.y / 4, 0, 0};
      }
      // u runs anticlockwise round the pentagon, from 0 to 1 along each of its sides.
      const double roof = n.x > 0 ? 2 - p.x : 1 - p.x;
      const double wall = n.x > 0 ? p.y / 2 : 1 - p.y / 2;
      const double floor_or_wall = n.y < -0.5 ? p.x / 2 : wall;
      return Numbers{n.y > 0.5 ? roof : floor_or_wall, p.z / 3, 0, 0};
    });
  }

  static void expect_red_and_blue(const Asset& asset, std::optional<std::size_t> texture) {
    ASSERT_TRUE(texture);
    const Image image = must(decode_image(asset.textures.at(*texture)));
    EXPECT_EQ(image.width, 2);
    EXPECT_THAT(image.samples, ElementsAre(65535, 0, 0, 0, 0, 65535));
  }

  static void expect_brick_and_glass(const Asset& asset) {
    ASSERT_EQ(asset.materials.size(), 2);
    const Material& brick = asset.materials[0];
    EXPECT_EQ(brick.name, "brick");
    EXPECT_EQ(brick.base_color, (Vec4f{1, 0.5, 0.25, 1}));
    expect_red_and_blue(asset, brick.base_color_texture);
    expect_red_and_blue(asset, brick.normal_texture);
    const Material& glass = asset.materials[1];
    EXPECT_EQ(glass.name, "glass");
    EXPECT_EQ(glass.base_color, (Vec4f{0, 0.25, 1, 0.5}));
    EXPECT_EQ(glass.emissive, (Vec3f{0.125, 0, 0}));
    EXPECT_EQ(glass.metallic, 0.75F);
    EXPECT_EQ(glass.roughness, 0.25F);
    EXPECT_FALSE(glass.base_color_texture);

    const Mesh& mesh = asset.meshes.at(0).mesh;
    std::vector<std::int32_t> is_roof;
    for (const Face face : mesh.faces()) {
      is_roof.push_back(facing(mesh, face).y > 0.5 ? 1 : 0);
    }
    EXPECT_EQ(values_of(mesh, attributes::kMaterial), is_roof);
  }

  static void expect_tile(const Mesh& mesh) {
    EXPECT_EQ(mesh.point_count(), 6);
    EXPECT_THAT(corner_positions(mesh),
                ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{1, 1, 0}, Vec3{0, 1, 0},
                            Vec3{1, 0, 0}, Vec3{2, 0, 0}, Vec3{2, 1, 0}, Vec3{1, 1, 0}));
    expect_corners(mesh, attributes::kNormal, 0, [](Vec3, Face) { return Numbers{0, 0, 1, 0}; });
    expect_corners(mesh, attributes::kUv, 0,
                   [](Vec3 p, Face) { return Numbers{p.x / 2, p.y, 0, 0}; });
    expect_corners(mesh, attributes::kColor, kFloat,
                   [](Vec3 p, Face) { return Numbers{0.4 * p.x, p.y, 0.2, 1 - 0.2 * p.x}; });
    const std::vector<Vec4f> colors = values_of(mesh, attributes::kFaceColor);
    ASSERT_EQ(colors.size(), 2);
    EXPECT_THAT(colors[0].xyz(), IsWithin(kFloat, Vec3{1, 0, 0.2}));
    // Written as "0 1 0", which is bytes and not fractions.
    EXPECT_THAT(colors[1].xyz(), IsWithin(kFloat, Vec3{0, 1.0 / 255, 0}));
  }

  static void expect_cloud(const Mesh& mesh) {
    const auto colors = mesh.find_attribute(AttributeKey<Point, Vec4f>{"color"});
    const auto normals = mesh.find_attribute(AttributeKey<Point, Vec3f>{"normal"});
    const auto uvs = mesh.find_attribute(AttributeKey<Point, Vec2f>{"uv"});
    ASSERT_TRUE(colors && normals && uvs);
    std::vector<Vec3> positions;
    for (const Point point : mesh.points()) {
      const Vec3 p = mesh.position(point);
      positions.push_back(p);
      EXPECT_THAT(mesh.value(colors, point).xyz(), IsWithin(kFloat, Vec3{0.4 * p.x, p.y, 0.2}));
      EXPECT_EQ(mesh.value(normals, point), (Vec3f{0, 0, 1}));
      EXPECT_EQ(mesh.value(uvs, point).x, p.x / 2);
      EXPECT_EQ(mesh.value(uvs, point).y, p.y);
    }
    EXPECT_THAT(positions, ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{2, 0, 0}, Vec3{0, 1, 0},
                                       Vec3{1, 1, 0}, Vec3{2, 1, 0}));
  }

  static void expect_flag(const Mesh& mesh) {
    EXPECT_EQ(mesh.point_count(), 4);
    EXPECT_EQ(mesh.face_count(), 2);
    EXPECT_NEAR(area(mesh), 1, kFloat);
    expect_corners(mesh, attributes::kNormal, 0, [](Vec3, Face) { return Numbers{0, 0, 1, 0}; });
    expect_corners(mesh, attributes::kTangent, 0, [](Vec3, Face) { return Numbers{1, 0, 0, 1}; });
    expect_corners(mesh, attributes::kUv, 0, [](Vec3 p, Face) { return Numbers{p.x, p.y, 0, 0}; });
    expect_corners(mesh, attributes::kColor, 0,
                   [](Vec3 p, Face) { return Numbers{p.x, p.y, 0.5, 1}; });
    const auto joints = mesh.find_attribute(attributes::kJoints);
    const auto weights = mesh.find_attribute(attributes::kWeights);
    const auto morph = mesh.find_attribute(AttributeKey<Point, Vec3f>{"morph0.position"});
    ASSERT_TRUE(joints && weights && morph);
    for (const Point point : mesh.points()) {
      const Vec3 p = mesh.position(point);
      EXPECT_EQ(mesh.value(joints, point)[0], p.y);
      EXPECT_EQ(mesh.value(weights, point), (Vec4f{1, 0, 0, 0}));
      EXPECT_THAT(mesh.value(morph, point), IsWithin(0, Vec3{0, 0, p.x}));
    }
  }
};

TEST_F(WrittenByFirstRelease, ObjKeepsPolygonsNamesAndMaterials) {
  const Asset asset = read_whole("house.obj");
  const Mesh& mesh = asset.meshes.at(0).mesh;
  expect_solid(mesh, 10, 7, kHouseArea, kHouseVolume);
  expect_house_normals_and_uvs(mesh);
  expect_house_colors(mesh, kFloat);
  expect_brick_and_glass(asset);
  EXPECT_THAT(asset.objects, ElementsAre("house"));
  EXPECT_THAT(asset.groups, ElementsAre("walls", "roof"));
  EXPECT_THAT(values_of(mesh, attributes::kGroup), ElementsAre(0, 0, 0, 0, 0, 1, 1));
}

TEST_F(WrittenByFirstRelease, PlyKeepsCornerValuesAndItsTexture) {
  for (const char* name : {"house.ply", "house_text.ply", "house_big_endian.ply"}) {
    SCOPED_TRACE(name);
    const Asset asset = read_whole(name);
    const Mesh& mesh = asset.meshes.at(0).mesh;
    expect_solid(mesh, 10, 7, kHouseArea, kHouseVolume);
    expect_house_normals_and_uvs(mesh);
    expect_house_colors(mesh, kByte);
    ASSERT_EQ(asset.materials.size(), 1);
    expect_red_and_blue(asset, asset.materials[0].base_color_texture);
    EXPECT_THAT(values_of(mesh, attributes::kMaterial), ElementsAre(0, 0, 0, 0, 0, -1, -1));
  }
}

TEST_F(WrittenByFirstRelease, PlyKeepsPointValuesAndFaceColors) {
  for (const char* name : {"tile.ply", "tile_text.ply", "tile_big_endian.ply"}) {
    SCOPED_TRACE(name);
    const Asset asset = read_whole(name);
    expect_tile(asset.meshes.at(0).mesh);
    expect_corners(asset.meshes.at(0).mesh, AttributeKey<Corner, float>{"quality"}, 0,
                   [](Vec3 p, Face) { return Numbers{p.x + 10 * p.y, 0, 0, 0}; });
  }
}

TEST_F(WrittenByFirstRelease, PlyKeepsColorsThatDifferAtAPoint) {
  for (const char* name : {"patches.ply", "patches_text.ply", "patches_big_endian.ply", "veils.ply",
                           "veils_text.ply", "veils_big_endian.ply"}) {
    SCOPED_TRACE(name);
    const bool is_opaque = std::string_view(name).starts_with("patches");
    const Numbers left = {1, 0.2, 0, is_opaque ? 1 : 0.6};
    const Numbers right = {0, 0.4, 1, is_opaque ? 1 : 0.8};
    const Asset asset = read_whole(name);
    const Mesh& mesh = asset.meshes.at(0).mesh;
    EXPECT_EQ(mesh.point_count(), 6);
    EXPECT_EQ(mesh.face_count(), 2);
    expect_corners(mesh, attributes::kColor, kFloat,
                   [&](Vec3, Face face) { return outline(mesh, face)[0].x == 0 ? left : right; });
  }
}

TEST_F(WrittenByFirstRelease, StlKeepsTheSolid) {
  for (const char* name : {"house.stl", "house_text.stl"}) {
    SCOPED_TRACE(name);
    expect_solid(read_whole(name).meshes.at(0).mesh, 10, 16, kHouseArea, kHouseVolume);
  }
  const Asset solids = read_whole("patches_text.stl");
  EXPECT_THAT(solids.objects, ElementsAre("left", "right"));
  EXPECT_THAT(values_of(solids.meshes.at(0).mesh, attributes::kObject), ElementsAre(0, 0, 1, 1));
}

TEST_F(WrittenByFirstRelease, OffKeepsPolygonsAndValues) {
  const Asset house = read_whole("house.off");
  expect_solid(house.meshes.at(0).mesh, 10, 7, kHouseArea, kHouseVolume);
  expect_house_colors(house.meshes.at(0).mesh, kByte);
  expect_tile(read_whole("tile.off").meshes.at(0).mesh);
}

TEST_F(WrittenByFirstRelease, ACloudKeepsItsPoints) {
  for (const char* name : {"cloud.ply", "cloud.glb"}) {
    SCOPED_TRACE(name);
    Report report;
    const Asset asset = must(read_asset(path_of(name), {}, &report));
    EXPECT_THAT(report.warnings, ::testing::Each(HasSubstr("no faces")));
    expect_cloud(asset.meshes.at(0).mesh);
  }
}

TEST_F(WrittenByFirstRelease, GltfKeepsCornerValuesAndMaterials) {
  for (const char* name : {"house.gltf", "house.glb"}) {
    SCOPED_TRACE(name);
    const Asset asset = read_whole(name);
    ASSERT_EQ(asset.meshes.size(), 1);
    const Mesh& mesh = asset.meshes[0].mesh;
    EXPECT_EQ(asset.meshes[0].name, "house");
    EXPECT_EQ(mesh.point_count(), 2 * 5 + 5 * 4);
    EXPECT_EQ(mesh.face_count(), 16);
    EXPECT_NEAR(area(mesh), kHouseArea, kFloat);
    expect_house_normals_and_uvs(mesh);
    expect_house_colors(mesh, kFloat);
    expect_brick_and_glass(asset);
  }
}

TEST_F(WrittenByFirstRelease, GltfKeepsASkinAMorphAndInstances) {
  for (const char* name : {"rig.gltf", "rig_embedded.gltf", "rig.glb"}) {
    SCOPED_TRACE(name);
    const Asset asset = read_whole(name);
    ASSERT_EQ(asset.meshes.size(), 2);
    expect_flag(asset.meshes[0].mesh);
    EXPECT_THAT(corner_positions(asset.meshes[1].mesh),
                ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));

    ASSERT_EQ(asset.materials.size(), 2);
    expect_red_and_blue(asset, asset.materials[0].base_color_texture);
    EXPECT_EQ(asset.materials[1].base_color, (Vec4f{0.5, 0.25, 0, 1}));
    EXPECT_THAT(values_of(asset.meshes[0].mesh, attributes::kMaterial), ElementsAre(0, 0));
    EXPECT_THAT(values_of(asset.meshes[1].mesh, attributes::kMaterial), ElementsAre(1));

    const Transform moved_back = Transform::translate({0, 0, -5}) * Transform::scale({2, 2, 2});
    std::vector<std::tuple<std::string, std::size_t, Transform>> placed;
    placed.reserve(asset.instances.size());
    for (const Instance& instance : asset.instances) {
      placed.emplace_back(instance.name, instance.mesh, instance.transform);
    }
    EXPECT_THAT(placed, ElementsAre(FieldsAre("flag", 0, Transform{}),
                                    FieldsAre("near", 1, Transform::translate({5, 0, 0})),
                                    FieldsAre("far", 1, moved_back)));
  }
}

TEST_F(WrittenByFirstRelease, GltfKeepsItsAnimation) {
  for (const char* name : {"rig.gltf", "rig_embedded.gltf", "rig.glb"}) {
    SCOPED_TRACE(name);
    const Asset asset = read_whole(name);
    const std::vector<AnimationInfo> animations = must(list_animations(asset));
    ASSERT_EQ(animations.size(), 1);
    EXPECT_EQ(animations[0].name, "wave");
    EXPECT_EQ(animations[0].seconds, 2);
    // Halfway, the top's joint has risen by 1 and the morph has lifted the right side by a half.
    const auto at = [](double x, double y) { return IsWithin(kFloat, Vec3{x, 2 * y, x / 2}); };
    EXPECT_THAT(corner_positions(must(bake_frame(asset, 0, 1)).meshes.at(0).mesh),
                ElementsAre(at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)));
  }
}

}  // namespace
}  // namespace arris::testing
