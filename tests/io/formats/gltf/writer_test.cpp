#include <arris/buffers.h>
#include <arris/measure.h>
#include <arris/operators/normals.h>
#include <arris/operators/subdivide.h>
#include <arris/testing/fixtures.h>

#include "io/formats/gltf/gltf_files.h"
#include "support/system.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

class GltfWriter : public ::testing::Test {
 protected:
  Asset load(const std::string& text) { return must(read_asset(folder.write("in.gltf", text))); }
  Asset round_trip(const Asset& asset) {
    report = must(write_asset(asset, out));
    return must(read_asset(out));
  }
  static Asset asset_of(Mesh mesh) {
    Asset asset;
    asset.meshes.push_back({"", std::move(mesh)});
    return asset;
  }

  ScratchDir folder;
  std::filesystem::path in = folder / "in.gltf";
  std::filesystem::path out = folder / "out.glb";
  Report report;
};

TEST_F(GltfWriter, KeepsTheShapeOfEveryFixture) {
  for (const auto& [name, mesh] : all_fixtures()) {
    for (const char* file : {"a.glb", "a b.gltf"}) {
      SCOPED_TRACE(name + " " + file);
      ASSERT_OK(write_mesh(mesh, folder / file));
      const Mesh again = must(read_mesh(folder / file));
      EXPECT_EQ(again.face_count(), topology(mesh).triangles);
      EXPECT_NEAR(area(again), area(mesh), 1e-5);
      EXPECT_NEAR(volume(again), volume(mesh), 1e-5);
    }
  }
}

TEST_F(GltfWriter, PassesThroughAllButTheFaces) {
  const std::string mark =
      R"("extras":{"id":18446744073709551615},"extensions":{"X_a":{"n":[1.5]}})";
  GltfText file;
  file.data<float>(3, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, R"("name":"corners",)" + mark)
      .data<std::uint16_t>(1, {0, 1, 2, 0, 2, 3})
      .data<float>(3, {7, 7, 7, 8, 8, 8})
      .data<float>(1, {42})
      .view("for an extension", mark);
  Asset asset = load(file.with(
      R"("extensionsUsed":["X_a"],"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"camera":0,)" + mark +
      R"(}],"cameras":[{"type":"perspective"}],"samplers":[{)" + mark + R"(}],"materials":[{)" +
      mark + R"(}],"meshes":[{"primitives":[{"attributes":{"POSITION":2},"mode":1},)" +
      R"({"attributes":{"POSITION":0},"indices":1,"material":0,)" + mark + "}]," + mark + "}]," +
      mark));
  ASSERT_OK(subdivide(asset.meshes[0].mesh, {.max_edge = 0.3}));
  EXPECT_EQ(round_trip(asset).meshes[0].mesh.face_count(), asset.meshes[0].mesh.face_count());
  EXPECT_THAT(report.warnings, IsEmpty());
  for (const char* pointer :
       {"/asset", "/extras", "/extensions", "/extensionsUsed", "/scenes", "/nodes", "/cameras",
        "/samplers", "/materials", "/meshes", "/accessors/0/name", "/accessors/0/extensions",
        "/accessors/2", "/accessors/3", "/bufferViews/4/extras"}) {
    EXPECT_EQ(json_at(out, pointer), json_at(in, pointer)) << pointer;
  }
  EXPECT_EQ(accessor_bytes(out, 2), bytes_of<float>({7, 7, 7, 8, 8, 8}));
  EXPECT_EQ(accessor_bytes(out, 3), bytes_of<float>({42}));
  EXPECT_EQ(view_bytes(out, 4), "for an extension");
}

TEST_F(GltfWriter, LeavesNoDeadGeometryInASharedView) {
  GltfText file;
  file.view(bytes_of<float>({0, 0, 0, 77, 0, 0, 0, 77, 0, /*time*/ 1, 2}))
      .accessor(R"("bufferView":0,"componentType":5126,"count":3,"type":"VEC3")")
      .accessor(R"("bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR")");
  Asset asset = load(file.with_primitives(R"({"attributes":{"POSITION":0}})"));
  apply_transform(asset.meshes[0].mesh, Transform::scale({2, 2, 2}));
  const Asset again = round_trip(asset);
  EXPECT_EQ(accessor_bytes(out, 1), bytes_of<float>({1, 2}));
  EXPECT_EQ(json_at(out, "/buffers/0/byteLength"), std::to_string(8 + 36 + 8));
  const std::string first = must(read_file(out));
  round_trip(again);
  EXPECT_EQ(must(read_file(out)), first);
}

TEST_F(GltfWriter, KeepsQuantisedSparseAndSharedDataAsTheyWere) {
  const std::vector<std::uint16_t> uvs = {1, 2, 30000, 40000, 65535, 0, 7, 65534};
  GltfText file;
  file.data<std::int16_t>(3, {0, 0, 0, 9, 0, 0, 9, 9, 0, 0, 9, 0})
      .data<std::uint16_t>(1, {2, 3, 0, 0, 1, 2})
      .data(2, uvs, R"("normalized":true)")
      .view("\x02")
      .view(bytes_of<float>({5, 6, 7}))
      .accessor(R"("componentType":5126,"count":4,"type":"VEC3","sparse":{"count":1,)"
                R"("indices":{"bufferView":3,"componentType":5121},"values":{"bufferView":4}})");
  const std::string mesh = R"({"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":2},)"
                           R"("indices":1,"targets":[{"POSITION":3}]}]})";
  const Asset asset = load(file.with(R"("meshes":[)" + mesh + "," + mesh + "]"));
  EXPECT_THAT(round_trip(asset).meshes[1].mesh, IsIdenticalTo(asset.meshes[1].mesh));
  EXPECT_EQ(json_at(out, "/meshes"), json_at(in, "/meshes"));
  EXPECT_EQ(json_at(out, "/accessors/0/componentType"), "5122");
  EXPECT_EQ(accessor_bytes(out, 1), bytes_of<std::uint16_t>({2, 3, 0, 0, 1, 2}));
  EXPECT_EQ(accessor_bytes(out, 2), bytes_of(uvs));
  EXPECT_EQ(json_at(out, "/accessors/3/sparse/count"), "1");
}

TEST_F(GltfWriter, GivesNoPrimitiveAnAttributeThatOnlyItsNeighbourHad) {
  GltfText file;
  file.square()
      .data<float>(3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1})
      .data<float>(3, {0, 0, 1, 1, 0, 1, 1, 1, 2, 0, 1, 1});
  round_trip(load(
      file.with_primitives(R"({"attributes":{"POSITION":0,"NORMAL":2,"COLOR_0":2},"indices":1},)"
                           R"({"attributes":{"POSITION":3},"indices":1})")));
  EXPECT_EQ(json_at(out, "/meshes/0/primitives/1/attributes"), R"({"POSITION":3})");
  EXPECT_EQ(json_at(out, "/accessors/3/count"), "4");
}

TEST_F(GltfWriter, KeepsAMeshThatLostEveryFaceForItsNodes) {
  Asset asset =
      load(GltfText().square().with_primitives(R"({"attributes":{"POSITION":0},"mode":6})"));
  asset.meshes[0].mesh = {};
  EXPECT_EQ(round_trip(asset).meshes.at(0).mesh.face_count(), 0);
  EXPECT_EQ(count_at(out, "/meshes/0/primitives"), 1);
}

TEST_F(GltfWriter, WritesUnitNormalsForFacesWithNoArea) {
  Mesh mesh = must(read_mesh(case_file("normals_zero_area.obj")));
  ASSERT_OK(normals(mesh));
  mesh.value(mesh.find_attribute(attributes::kNormal), *mesh.corners().begin()) = {};
  const Mesh again = round_trip(asset_of(mesh)).meshes[0].mesh;
  EXPECT_EQ(again.face_count(), 5);
  EXPECT_NEAR(area(again), 1, 1e-6);
  for (const Vec3f normal : to_buffers(again).normals) {
    EXPECT_NEAR(length(normal), 1, 1e-6);
  }
}

TEST_F(GltfWriter, KeepsEveryUvOfAPlyFileWithFaceTexcoords) {
  const Buffers buffers =
      to_buffers(round_trip(must(read_asset(case_file("ply_face_texcoords.ply")))).meshes[0].mesh);
  EXPECT_EQ(buffers.positions.size(), 24);
  double uv_area = 0;
  for (std::size_t i = 0; i < buffers.indices.size(); i += 3) {
    const Vec2f a = buffers.uvs[buffers.indices[i + 1]] - buffers.uvs[buffers.indices[i]];
    const Vec2f b = buffers.uvs[buffers.indices[i + 2]] - buffers.uvs[buffers.indices[i]];
    uv_area += std::abs((a.x * b.y) - (a.y * b.x)) / 2;
  }
  EXPECT_NEAR(uv_area, 0.28125, 1e-6);
}

TEST_F(GltfWriter, MovesAFarMeshToItsNode) {
  const Mesh far = must(read_mesh(case_file("far_from_origin.obj")));
  Asset in_a_scene =
      load(GltfText().square().with_primitives(R"({"attributes":{"POSITION":0},"mode":6})"));
  in_a_scene.meshes[0].mesh = far;
  for (const Asset& asset : {asset_of(far), in_a_scene}) {
    round_trip(asset);
    const Mesh again = must(read_mesh(out));
    EXPECT_EQ(bounds(again).min, bounds(far).min);
    EXPECT_EQ(area(again), 0.0234375);
    EXPECT_THAT(report.warnings, IsEmpty());
  }
  Asset morphed = load(GltfText().square().with_primitives(
      R"({"attributes":{"POSITION":0},"mode":6,"targets":[{"POSITION":0}]})"));
  morphed.meshes[0].mesh = far;
  round_trip(morphed);
  EXPECT_THAT(warnings_of(report), HasSubstr("far from the origin"));
}

TEST_F(GltfWriter, PlacesInstancesOfAnyAffineTransform) {
  Asset asset =
      load(GltfText().square().with_primitives(R"({"attributes":{"POSITION":0},"mode":6})"));
  const Transform turn = Transform::rotate({1, 2, 3}, degrees(170));
  asset.instances.clear();
  for (const Transform& transform :
       {turn, Transform::rotate({0, 1, 0}, degrees(180)), turn * Transform::scale({-1, 2, 3}),
        turn * Transform::scale({1, 0, 1}), Transform::scale({0, 0, 0}),
        Transform::translate({1, 2, 3}) * Transform::scale({1, 5, -2}) * turn,
        Transform{{1, 0, 0}, {1, 0, 0}, {0, 1, 1}}}) {
    asset.instances.push_back({.transform = transform});
  }
  const Asset again = round_trip(asset);
  ASSERT_EQ(again.instances.size(), asset.instances.size());
  for (std::size_t i = 0; i < again.instances.size(); ++i) {
    EXPECT_THAT(again.instances[i].transform.map_position({1, 10, 100}),
                IsWithin(1e-4, asset.instances[i].transform.map_position({1, 10, 100})))
        << i;
  }
}

TEST_F(GltfWriter, PatchesOnlyWhatChangedInAMaterial) {
  Asset asset = load(GltfText().square().with(
      R"("materials":[{"pbrMetallicRoughness":{"roughnessFactor":0.123456789012},"extras":1}])"));
  asset.textures.push_back(must(encode_png({1, 1, 3, {65535, 0, 0}})));
  asset.materials[0].base_color = {0.1F, 1, 1, 0.5};
  asset.materials[0].normal_texture = 0;
  asset.materials[0].emissive = {4, 1, 0};
  asset.materials[0].unlit = true;
  const Asset again = round_trip(asset);
  EXPECT_EQ(again.materials, asset.materials);
  EXPECT_EQ(again.textures[0].bytes, asset.textures[0].bytes);
  EXPECT_EQ(json_at(out, "/materials/0/pbrMetallicRoughness"),
            R"({"baseColorFactor":[0.1,1.0,1.0,0.5],"roughnessFactor":0.123456789012})");
  asset.materials.clear();
  EXPECT_THAT(round_trip(asset).materials, ::testing::IsEmpty());
}

TEST_F(GltfWriter, CarriesTexturesFromObjAndBack) {
  const std::string red_tga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\0\xFF", 21);
  folder.write("in/red one.tga", red_tga);
  folder.write("in/a.mtl", "newmtl m\nKd 0.5 1 1\nmap_Kd -s 2 4 -o 0.25 0.5 red one.tga\n");
  const auto obj = folder.write(
      "in/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0.25\nusemtl m\nf 1/1 2/1 3/1\n");
  const Asset glb = round_trip(must(read_asset(obj)));
  EXPECT_EQ(glb.textures.at(0).mime_type, "image/png");
  EXPECT_EQ(accessor_bytes(out, 1), bytes_of<float>({0, 0.75, 0, 0.75, 0, 0.75}));
  // With v up, 0.25 maps to 1.5; with v down, 0.75 must map to -0.5.
  EXPECT_EQ(json_at(out, "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions"),
            R"({"KHR_texture_transform":{"offset":[0.25,-3.5],"scale":[2.0,4.0]}})");
  for (const char* name : {"back.obj", "back.gltf"}) {
    ASSERT_OK(write_asset(glb, folder / name));
    const Asset back = must(read_asset(folder / name));
    const Material& material = back.materials.at(0);
    EXPECT_EQ(material.base_color, (Vec4f{0.5, 1, 1, 1}));
    EXPECT_EQ(must(decode_image(back.textures.at(material.base_color_texture.value()))).pixel(0, 0),
              (Vec4f{1, 0, 0, 1}));
  }
  EXPECT_THAT(must(read_file(folder / "back.mtl")), HasSubstr("-s 2 4 1 -o 0.25 0.5 0"));
}

TEST_F(GltfWriter, KeepsHostileNamesAsText) {
  const std::string name = "a\"},\\\r\nv 9 9 9\nusemtl x\t\x01/../é";
  Asset asset = asset_of(seamed_cube());
  asset.meshes[0].name = name;
  asset.materials.assign(6, {.name = name, .base_color_texture = 0});
  asset.materials[1].name = "caf\xE9";
  asset.textures.push_back(must(encode_png({1, 1, 1, {0}})));
  asset.textures[0].name = "../" + name;
  out = folder / (kIsWindows ? u8"a '#%é.gltf" : u8"a \"#%?é.gltf");
  const Asset again = round_trip(asset);
  EXPECT_EQ(again.meshes[0].name, name);
  EXPECT_EQ(again.materials[0].name, name);
  EXPECT_EQ(again.materials[1].name, "caf\uFFFD");
  EXPECT_TRUE(std::filesystem::equivalent(again.textures[0].file.parent_path(), folder.path()));
  ASSERT_OK(write_asset(again, folder / "a.obj"));
  EXPECT_EQ(bounds(must(read_mesh(folder / "a.obj"))).max, (Vec3{1, 1, 1}));
}

TEST_F(GltfWriter, SparesTheBufferOfTheFileItCameFrom) {
  ASSERT_OK(write_mesh(bare_cube(), folder / "scene.gltf"));
  std::filesystem::rename(folder / "scene.gltf", in);
  Asset asset = must(read_asset(in));
  asset.meshes[0].mesh = tetrahedron();
  ASSERT_OK(write_asset(asset, folder / "scene.gltf"));
  EXPECT_EQ(must(read_mesh(in)).face_count(), 12);
  EXPECT_EQ(must(read_mesh(folder / "scene.gltf")).face_count(), 4);
}

TEST_F(GltfWriter, WritesColoursCustomAttributesAndOneWarningForTheRest) {
  Mesh mesh = bare_cube();
  mesh.value(mesh.add_attribute(attributes::kFaceColor), *mesh.faces().begin()) = {1, 0, 0, 1};
  mesh.add_attribute(AttributeKey<Point, double>{"quality", {}, 2.5});
  mesh.add_attribute(AttributeKey<Edge, float>{"crease"});
  mesh.add_attribute(attributes::kGroup);
  const Mesh again = round_trip(asset_of(mesh)).meshes[0].mesh;
  EXPECT_EQ(std::ranges::count(to_buffers(again).colors, Vec4f{1, 0, 0, 1}), 4);
  EXPECT_EQ(
      again.raw_values(AttributeKey<Corner, float>{"_QUALITY"})[*again.raw().corners().begin()],
      2.5);
  ASSERT_EQ(report.warnings.size(), 1);
  EXPECT_THAT(report.warnings[0], HasSubstr("cannot hold: the edge attribute \"crease\", groups"));
}

TEST_F(GltfWriter, WritesLinesDotsAndPointClouds) {
  Asset asset = asset_of(mesh_of({{1, 2, 3}}, {}));
  asset.lines = {{"edge", {{0, 0, 0}, {1, 0, 0}}, {{1, 0, 0, 1}, {0, 0, 1, 1}}},
                 {.name = "dot", .positions = {{4, 5, 6}}, .dots = true}};
  round_trip(asset);
  EXPECT_EQ(json_at(out, "/meshes/0/primitives"), R"([{"attributes":{"POSITION":0},"mode":0}])");
  EXPECT_EQ(json_at(out, "/meshes/1/primitives/0/mode"), "1");
  EXPECT_EQ(accessor_bytes(out, 2), bytes_of<std::uint8_t>({255, 0, 0, 255, 0, 0, 255, 255}));
  EXPECT_EQ(json_at(out, "/nodes/2"), R"({"mesh":2,"name":"dot"})");
  asset.lines[1].dots = false;
  EXPECT_THAT(write_asset(asset, out), HasError("two positions a line"));
}

TEST_F(GltfWriter, NeverUsesTheRestartValueAsAnIndex) {
  round_trip(asset_of(triangle_grid(255)));  // 65,536 vertices.
  EXPECT_EQ(json_at(out, "/accessors/2/componentType"), "5125");
}

}  // namespace
}  // namespace arris::testing
