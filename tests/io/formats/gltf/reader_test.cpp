#include <arris/measure.h>

#include <cstdlib>

#include "io/formats/gltf/gltf_files.h"
#include "support/system.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kSquare = R"({"attributes":{"POSITION":0},"indices":1})";

Mesh only_mesh(const std::string& text) {
  return std::move(must(read_text(text)).meshes.at(0).mesh);
}

template <class T>
T at_point(const Mesh& mesh, std::string_view name, std::uint32_t point) {
  return mesh.raw_values(AttributeKey<Point, T>{name})[{point}];
}

template <class T>
T at_corner_of(const Mesh& mesh, std::string_view name, std::uint32_t point) {
  return mesh.raw_values(
      AttributeKey<Corner, T>{name})[*mesh.raw().corners(PointIndex{point}).begin()];
}

void expect_upward_unit_square(const Mesh& mesh) {
  EXPECT_THAT(mesh, IsValid());
  ASSERT_EQ(mesh.face_count(), 2);
  for (const Face face : mesh.faces()) {
    EXPECT_EQ(vector_area(mesh, face), (Vec3{0, 0, 0.5}));
  }
}

TEST(GltfReader, WindsListsStripsAndFansAlike) {
  GltfText file;
  file.square()
      .data<std::uint8_t>(1, {0, 1, 3, 2})
      .data<std::uint32_t>(1, {0, 1, 2, 3})
      .data<float>(3, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0});
  for (const std::string_view primitive :
       {kSquare,
        {R"({"attributes":{"POSITION":0},"indices":2,"mode":5})"},
        {R"({"attributes":{"POSITION":0},"indices":3,"mode":6})"},
        {R"({"attributes":{"POSITION":0},"mode":6})"},
        {R"({"attributes":{"POSITION":4}})"}}) {
    SCOPED_TRACE(primitive);
    expect_upward_unit_square(only_mesh(file.with_primitives(primitive)));
  }
}

TEST(GltfReader, ReadsInterleavedDataAndTurnsVUp) {
  GltfText file;
  file.view(bytes_of<float>({0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0}),
            R"("byteStride":20)")
      .accessor(R"("bufferView":0,"componentType":5126,"count":4,"type":"VEC3")")
      .accessor(R"("bufferView":0,"byteOffset":12,"componentType":5126,"count":4,"type":"VEC2")");
  const Mesh mesh =
      only_mesh(file.with_primitives(R"({"attributes":{"POSITION":0,"TEXCOORD_0":1},"mode":6})"));
  expect_upward_unit_square(mesh);
  for (const Corner corner : mesh.corners()) {
    const Vec3f p = mesh.position(corner).as<Vec3f>();
    EXPECT_EQ(mesh.value(mesh.find_attribute(attributes::kUv), corner), (Vec2f{p.x, p.y}));
  }
}

TEST(GltfReader, AppliesSparseValuesOverDataAndOverZeros) {
  const std::string sparse =
      R"("componentType":5126,"count":4,"type":"VEC3","sparse":{"count":1,)"
      R"("indices":{"bufferView":2,"componentType":5121},"values":{"bufferView":3}})";
  GltfText file;
  file.square().view("\x02").view(bytes_of<float>({5, 6, 7}));
  file.accessor(R"("bufferView":0,)" + sparse).accessor(sparse);
  const Mesh mesh = only_mesh(file.with_primitives(
      R"({"attributes":{"POSITION":2},"indices":1,"targets":[{"POSITION":3}]})"));
  EXPECT_EQ(mesh.raw_positions()[{1}], (Vec3{1, 0, 0}));
  EXPECT_EQ(mesh.raw_positions()[{2}], (Vec3{5, 6, 7}));
  EXPECT_EQ(at_point<Vec3f>(mesh, "morph0.position", 1), Vec3f{});
  EXPECT_EQ(at_point<Vec3f>(mesh, "morph0.position", 2), (Vec3f{5, 6, 7}));
}

TEST(GltfReader, WidensQuantisedValuesOfEverySet) {
  const char* const normalized = R"("normalized":true)";
  GltfText file;
  file.data<std::int16_t>(3, {-300, 0, 0, 300, 0, 0, 0, 300, 0})
      .data<std::int8_t>(3, {0, 0, -128, 0, 0, 127, 0, 0, 127}, normalized)
      .data<std::uint16_t>(2, {65535, 0, 0, 0, 0, 0}, normalized)
      .data<std::uint8_t>(3, {255, 51, 0, 0, 0, 0, 0, 0, 0}, normalized)
      .data<std::uint16_t>(4, {300, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})
      .data<std::uint8_t>(4, {204, 51, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, normalized)
      .data<float>(1, {36.5, 0, 0});
  const Mesh mesh = only_mesh(file.with_primitives(
      R"({"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2,"TEXCOORD_1":2,"COLOR_0":3,)"
      R"("COLOR_1":3,"JOINTS_0":4,"WEIGHTS_0":5,"JOINTS_1":4,"WEIGHTS_1":5,"_HEAT":6}})"));
  EXPECT_EQ(mesh.raw_positions()[{0}], (Vec3{-300, 0, 0}));
  EXPECT_EQ(at_corner_of<Vec3f>(mesh, "normal", 0), (Vec3f{0, 0, -1}));
  EXPECT_EQ(at_corner_of<Vec2f>(mesh, "uv1", 0), (Vec2f{1, 1}));
  EXPECT_EQ(at_corner_of<Vec4f>(mesh, "color1", 0), (Vec4f{1, 0.2F, 0, 1}));
  EXPECT_EQ(at_point<Joints>(mesh, "joints1", 0), (Joints{300, 2, 0, 0}));
  EXPECT_EQ(at_point<Vec4f>(mesh, "weights1", 0), (Vec4f{0.8F, 0.2F, 0, 0}));
  EXPECT_EQ(at_corner_of<float>(mesh, "_HEAT", 0), 36.5);
}

TEST(GltfReader, JoinsAMeshsPrimitivesWithAMaterialPerFace) {
  GltfText file;
  file.square().data<std::uint8_t>(1, {0, 1, 2}).data<std::uint8_t>(1, {0, 2, 3});
  const Mesh mesh =
      only_mesh(file.with_primitives(R"({"attributes":{"POSITION":0},"indices":2,"material":1},)"
                                     R"({"attributes":{"POSITION":0},"indices":3})",
                                     R"("materials":[{},{}])"));
  EXPECT_EQ(topology(mesh).open_edges, 4);
  EXPECT_EQ(mesh.raw_values(attributes::kMaterial)[{0}], 1);
  EXPECT_EQ(mesh.raw_values(attributes::kMaterial)[{1}], -1);
}

TEST(GltfReader, WarnsOfTrianglesThatRepeatAVertex) {
  GltfText file;
  file.square().data<std::uint8_t>(1, {0, 1, 3, 2, 2, 2});
  Report report;
  const Asset asset = must(read_text(
      file.with_primitives(R"({"attributes":{"POSITION":0},"indices":2,"mode":5})"), &report));
  expect_upward_unit_square(asset.meshes[0].mesh);
  EXPECT_THAT(warnings_of(report), HasSubstr("dropped 2 faces"));
}

TEST(GltfReader, PlacesInstancesByTheDefaultScenesNodes) {
  GltfText file;
  file.square().data<float>(3, {0, 0, 1, 0, 0, 2});
  const Asset asset = must(read_text(file.with(
      R"("meshes":[{"primitives":[)" + std::string(kSquare) +
      R"(]}],"scene":1,"scenes":[{"nodes":[3]},{"nodes":[0,2]}],"nodes":[)"
      R"({"translation":[10,0,0],"rotation":[0,0,0.70710678,0.70710678],"children":[1]},)"
      R"({"mesh":0,"name":"a","matrix":[2,0,0,0,0,2,0,0,0,0,2,0,1,0,0,1]},)"
      R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}},)"
      R"({"mesh":0}])")));
  ASSERT_EQ(asset.instances.size(), 3);
  EXPECT_EQ(asset.instances[0].name, "a");
  EXPECT_THAT(asset.instances[0].transform.map_position({1, 0, 0}), IsWithin(1e-7, Vec3{10, 3, 0}));
  EXPECT_EQ(asset.instances[2].transform, Transform::translate({0, 0, 2}));
}

TEST(GltfReader, IgnoresTheAlphaOfAnOpaqueMaterial) {
  const std::string color = R"("pbrMetallicRoughness":{"baseColorFactor":[1,0,0,0.5]})";
  const Asset asset = must(read_text(GltfText().square().with(
      R"("materials":[{)" + color + R"(},{"alphaMode":"BLEND",)" + color + "}]")));
  EXPECT_EQ(asset.materials[0].base_color, (Vec4f{1, 0, 0, 1}));
  EXPECT_EQ(asset.materials[1].base_color, (Vec4f{1, 0, 0, 0.5}));
}

std::string with_buffer_at(const std::string& uri) {
  return R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":36,"uri":")" + uri +
         R"("}],"bufferViews":[{"buffer":0,"byteLength":36}],"accessors":[{"bufferView":0,)"
         R"("componentType":5126,"count":3.0,"type":"VEC3"}],)"
         R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]})";
}

const std::string kTriangle = bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});

TEST(GltfReader, ReadsFilesAsPeopleSaveAndNameThem) {
  const ScratchDir folder;
  folder.write(u8"my models/données/é 1.bin", kTriangle);
  for (const char* uri :
       {"donn%C3%A9es/%C3%A9%201.bin", "./données/é 1.bin", "données\\\\é 1.bin"}) {
    SCOPED_TRACE(uri);
    const std::string text = "\xEF\xBB\xBF\r\n\t" + with_buffer_at(uri) + "\r\n";
    EXPECT_EQ(area(must(read_mesh(folder.write(u8"my models/Été.GLTF", text)))), 0.5);
  }
}

TEST(GltfReader, LeavesItsFolderOnlyWhenAllowed) {
  const ScratchDir folder;
  const std::filesystem::path outside = folder.write("secret.bin", kTriangle);
  std::filesystem::create_directory(folder / "in");
  std::vector<std::string> uris = {outside.generic_string(), "../secret.bin", "%2E%2E/secret.bin"};
  if (!kIsWindows) {
    std::filesystem::create_symlink(outside, folder / "in/link.bin");
    uris.emplace_back("link.bin");
  }
  for (const std::string& uri : uris) {
    SCOPED_TRACE(uri);
    const std::filesystem::path file = folder.write("in/a.gltf", with_buffer_at(uri));
    EXPECT_THAT(read_asset(file), HasError("outside the asset's folder"));
    EXPECT_OK(read_asset(file, {.allow_outside_files = true}));
  }
}

TEST(GltfReader, NeverFetchesAnAddressOrEmbedsAnOutsideImage) {
  EXPECT_THAT(read_text(with_buffer_at("https://example.invalid/a.bin")),
              HasError("never fetched"));
  for (const char* share : {"//example.invalid/a.bin", "%5C%5Cexample.invalid%5Ca.bin"}) {
    EXPECT_THAT(read_text(with_buffer_at(share)), HasError("never fetched"));
  }
  const ScratchDir folder;
  folder.write("secret.png", "\x89PNG\r\n\x1A\nsecret contents");
  const auto input = folder.write(
      "in/a.gltf", GltfText().square().with(R"("images":[{"uri":"https://example.invalid/a.png"},)"
                                            R"({"uri":"../secret.png"}])"));
  Report report;
  const Asset asset = must(read_asset(input, {}, &report));
  EXPECT_THAT(warnings_of(report), HasSubstr("not fetched"));
  EXPECT_THAT(warnings_of(report), HasSubstr("outside"));
  ASSERT_OK(write_asset(asset, folder / "in/b.glb"));
  EXPECT_EQ(json_at(folder / "in/b.glb", "/images"), json_at(input, "/images"));
  EXPECT_THAT(must(read_file(folder / "in/b.glb")), ::testing::Not(HasSubstr("secret contents")));
}

std::string chain_of_nodes(std::size_t depth) {
  std::string nodes = R"("nodes":[)";
  for (std::size_t child = 1; child < depth; ++child) {
    nodes += R"({"children":[)" + std::to_string(child) + "]},";
  }
  return nodes + "{}]";
}

TEST(GltfReader, RefusesWithTheCause) {
  GltfText file;
  file.square().data<std::uint8_t>(1, {0, 1, 4}).data<float>(2, {0, 0});
  const auto nested = [](std::size_t depth) {
    return R"("extras":)" + std::string(depth, '[') + std::string(depth, ']');
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\"asset\":\n", "line 2"},
      {"[]", "must be an object"},
      {R"({"asset":{"version":"1.0"}})", "only glTF 2"},
      {std::string("glTF\x01\0\0\0\x0C\0\0\0", 12), "GLB version 1"},
      {std::string("glTF\x02\0\0\0\xFF\0\0\0", 12), "but the file has 12"},
      {with_buffer_at("absent.bin"), "absent.bin"},
      {with_buffer_at("data:;base64,AAAA"), "the buffer has 3 bytes"},
      {file.with(R"("extensionsRequired":["KHR_accessor_float64"])"), "KHR_accessor_float64"},
      {GltfText().view("1234", R"("extensions":{"EXT_meshopt_compression":{}})").with(""),
       "EXT_meshopt_compression"},
      {file.with_primitives(R"({"attributes":{"POSITION":0},"indices":2})"), "the index 4"},
      {file.with_primitives(R"({"attributes":{"POSITION":9}})"), "attributes.POSITION refers"},
      {file.with_primitives(R"({"attributes":{"POSITION":3}})"), "cannot be a VEC2"},
      {file.with_primitives(R"({"attributes":{"POSITION":0,"TEXCOORD_0":3}})"), "differs in count"},
      {file.with(R"("nodes":[{"children":[1]},{"children":[0]}])"), "loop"},
      {file.with(R"("nodes":[{"children":[1,1]},{}])"), "more than one parent"},
      {file.with(chain_of_nodes(4097)), "limit of 4096"},
      {file.with(nested(100'000)), "limit of 256"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(read_text(text), HasError(cause));
  }
  EXPECT_OK(read_text(file.with(chain_of_nodes(4096) + "," + nested(255))));
}

TEST(GltfReader, RefusesAFileThatMultipliesItsData) {
  GltfText file;
  file.square().data(1, std::vector<std::uint8_t>(300'000));
  std::string meshes = R"("meshes":[{"primitives":[)";
  for (int i = 0; i < 1000; ++i) {
    meshes += R"({"attributes":{"POSITION":0},"indices":2},)";
  }
  meshes.back() = ']';
  EXPECT_THAT(read_text(file.with(meshes + "}]")), HasError("limit"));
}

TEST(GltfReaderDeathTest, RefusesBillionsOfFacesWithinAGigabyte) {
  const auto refuses = [] {
    const MemoryCap cap;
    const std::string text =
        R"({"asset":{"version":"2.0"},"accessors":[{"componentType":5126,"count":12000000000,)"
        R"("type":"VEC3"}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]})";
    const auto size = static_cast<std::uint32_t>(text.size());
    const std::string glb = "glTF" + bytes_of<std::uint32_t>({2, 20 + size, size}) + "JSON" + text;
    const auto is_refused = ::testing::Matches(HasError("claims 12000000000"));
    return is_refused(read_text(text)) && is_refused(read_text(glb));
  };
  EXPECT_EXIT(std::_Exit(refuses() ? 0 : 1), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace arris::testing
