#include <arris/testing/fixtures.h>

#ifndef _WIN32
#include <sys/stat.h>
#endif

#include <atomic>
#include <limits>

#include "fuzz/checks.h"
#include "io/file_test.h"
#include "support/system.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;

using Refusal = FileTest;
const std::string kPoints = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string kOffPoints = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n";

std::string ply_header(const std::string& format, const std::string& faces = "1") {
  return "ply\nformat " + format +
         " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
         "element face " +
         faces + "\nproperty list uchar int vertex_indices\nend_header\n";
}

TEST_F(Refusal, NamesTheFileTheLineAndTheCause) {
  const std::string ply = ply_header("ascii");
  const std::vector<std::array<std::string, 3>> cases = {
      {"a.obj", "", "the file is empty"},
      {"a.obj", "Dear reader\nthis is a letter\n", "not an OBJ mesh"},
      {"a.obj", "<html>\n", "line 1: expected an OBJ statement"},
      {"a.obj", "version https://git-lfs.github.com/spec/v1\n", "the file is only a Git LFS"},
      {"a.obj", kPoints + "f 1 2 4\n", "line 4: index 4 is out of range: the file has 3 positions"},
      {"a.obj", kPoints + "f 0 1 2\n", "line 4: index 0 is out of range"},
      {"a.obj", kPoints + "f -4 1 2\n", "line 4: index -4 is out of range"},
      {"a.obj", kPoints + "f 1/1 2/1 3/1\n", "line 4: index 1 is out of range"},
      {"a.obj", kPoints + "f 1 2 4294967299\n", "line 4: index 4294967299 is out of range"},
      {"a.obj", kPoints + "f 1 2 2.5\n", "line 4: expected the end of a face's corner"},
      {"a.obj", kPoints + "f 1 2", "line 4: the file ends in the middle of a face"},
      {"a.obj", kPoints + "vn 0 0 1\nf 1//1 2//1 3/", "line 5: the file ends in the middle"},
      {"a.obj", kPoints + "v 1 1 0.", "line 4: the file seems cut short"},
      {"a.obj", kPoints + "vt 0 0\n", "line 5: the file seems cut short"},
      {"a.obj", "v 0 0 0\r\nv 1 nan 0\r\nf 1 2 1\r\n",
       "line 2: a coordinate is not a finite number"},
      {"a.obj", "v 0 0 -1.#IND\nf 1 1 1\n", "line 1: a coordinate is not a finite number"},
      {"a.obj", "v 0 0 1e999\nf 1 1 1\n", "line 1: a coordinate is not a finite number"},
      {"a.obj", "v 0,5 0 0\n", "line 1: expected a number with a decimal point"},
      {"a.obj", "v 0 0\nv 0 0 0\n", "line 1: expected a number, but found the end of the line"},
      {"a.obj", "v1 0 0\n", "line 1: expected an OBJ statement"},
      {"a.off", "solid\n", "line 1: expected \"OFF\""},
      {"a.off", "4OFF\n", "line 1: only three-dimensional OFF"},
      {"a.off", kOffPoints + "3 0 1 3\n", "line 6: index 3 is out of range"},
      {"a.off", kOffPoints + "3 0 1\n", "line 6: expected a whole number"},
      {"a.off", "OFF\n1 1 0\n0 inf 0\n3 0 0 0\n", "line 3: a coordinate is not a finite number"},
      {"a.ply", "OFF\n", "line 1: expected \"ply\""},
      {"a.ply", "ply\nformat ascii 1.0\nend_header\n", "the header declares no \"vertex\""},
      {"a.ply", ply + "0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n", "line 13: index 3 is out of range"},
      {"a.ply", ply + "0 0 0\n1 0 0\n0 1 0\n3 0 1 -1\n", "line 13: index -1 is out of range"},
      {"a.ply", ply + "0 0 0\n1 nan 0\n0 1 0\n3 0 1 2\n",
       "line 11: a coordinate is not a finite number"},
      {"a.ply", ply + "0 0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "line 10: expected the end of the line"},
      {"a.stl", "hello", "not an STL file"},
      {"a.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex nan 0 0\n", "line 4: \"nan\""},
      {"a.stl", std::string(80, ' ') + std::string("\1\0\0\0", 4) + std::string(50, '\xFF'),
       "triangle 1: a coordinate is not a finite number"},
      {"a.xyz", "0 0 0\n", "cannot read the format \".xyz\"; the formats are .obj"},
  };
  for (const auto& [name, contents, message] : cases) {
    EXPECT_THAT(try_read(name, contents), HasError((folder / name).string() + ": " + message));
  }
}

TEST_F(Refusal, OfWhatIsNotAFile) {
  EXPECT_TRUE(absl::IsNotFound(read_asset(folder / "gone.obj").status()));
  fs::create_directory(folder / "folder.obj");
  std::vector<const char*> names = {"folder.obj"};
#ifndef _WIN32
  ASSERT_EQ(mkfifo((folder / names.emplace_back("pipe.obj")).c_str(), 0600), 0);
#endif
  for (const char* name : names) {
    EXPECT_THAT(read_asset(folder / name), HasError("cannot read"));
    EXPECT_THAT(write_mesh(bare_cube(), folder / name), HasError("not a regular file"));
  }
  EXPECT_THAT(write_mesh(bare_cube(), folder / "gone/a.obj"), HasError("there is no folder"));
}

TEST_F(Refusal, OfEveryTruncationOfAFormatThatDeclaresItsEnd) {
  for (const auto& [name, text] : {std::pair{"a.stl", false},
                                   {"a.stl", true},
                                   {"a.ply", false},
                                   {"a.ply", true},
                                   {"a.off", true},
                                   {"a.glb", false}}) {
    ASSERT_OK(write_mesh(tetrahedron(), folder / name, {.text = text}));
    const std::string whole = contents_of(name);
    const std::size_t optional_end = whole.ends_with(" mesh\n") ? 6 : (text ? 1 : 0);
    for (std::size_t size = 0; size < whole.size() - optional_end; ++size) {
      ASSERT_FALSE(try_read(name, whole.substr(0, size)).ok()) << name << " cut to " << size;
    }
  }
}

TEST_F(Refusal, OfFourBillionFacesInTwoHundredBytes) {
  const std::string count = "4000000000";
  const std::vector<std::array<std::string, 3>> cases = {
      {"a.obj", kPoints + "f 1 2 " + count + "\n", "out of range"},
      {"a.off", "OFF\n3 " + count + " 0\n", "claims"},
      {"a.off", "OFF\n" + count + " 1 0\n", "claims"},
      {"a.off", kOffPoints + count + " 0 1 2\n", "limit"},
      {"a.ply", ply_header("ascii", count), "claims"},
      {"a.ply", ply_header("binary_little_endian", count), "claims"},
      {"a.stl", std::string(80, '\0') + std::string("\x00\x28\x6B\xEE", 4), "claims " + count},
  };
  const MemoryCap cap;
  for (auto [name, contents, message] : cases) {
    contents.resize(200, '\n');
    EXPECT_THAT(try_read(name, contents), HasError(message));
  }
}

TEST_F(Refusal, OfAFaceJustPastTheCornerLimit) {
  std::string text = kPoints + "f";
  for (int i = 0; i < 333'333; ++i) {
    text += " 1 2 3";
  }
  EXPECT_THAT(try_read("a.obj", text + " 2 3\n"), HasError("limit of 1000000 corners"));
}

TEST_F(Refusal, ToWriteLeavesExistingFilesAlone) {
  Asset asset{.meshes = {{"cube", seamed_cube()}}, .materials = {{.name = "a"}}};
  Mesh& mesh = asset.meshes[0].mesh;
  folder.write("a.obj", "old");
  folder.write("a.mtl", "old");
  const auto expect_refusal = [&](const std::string& message, const Context& context = {}) {
    EXPECT_THAT(write_asset(asset, folder / "a.obj", {}, context), HasError(message));
    EXPECT_EQ(contents_of("a.obj") + contents_of("a.mtl"), "oldold");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
  };
  std::atomic<bool> stop = false;
  expect_refusal("ancel", {.cancel = &stop, .on_progress = [&](double done) { stop = done > 0; }});

  asset.materials[0].normal_texture = 0;
  expect_refusal("refers to a texture that the asset lacks");
  asset.materials[0].normal_texture.reset();

  mesh.value(mesh.find_attribute(attributes::kUv), *mesh.corners().begin()).x =
      std::numeric_limits<float>::infinity();
  expect_refusal("\"uv\" is not finite");
  mesh.position(*mesh.points().begin()).x = std::numeric_limits<double>::quiet_NaN();
  expect_refusal("the position of point 0 is not finite");
}

TEST_F(Refusal, OfImagesThatAreCutShortOrTooLarge) {
  Image noise{32, 32, 3};
  for (std::uint32_t i = 0; i < 32 * 32 * 3; ++i) {
    noise.samples.push_back(static_cast<std::uint16_t>(i * i * 2654435761U >> 16));
  }
  ASSERT_OK(write_png(noise, folder / "a.png"));
  std::string png = contents_of("a.png");
  EXPECT_THAT(read_image(folder.write("b.png", png.substr(0, png.size() / 2))),
              HasError("b.png: the image is damaged or cut short"));
  EXPECT_THAT(read_image(folder.write("b.png", "not a picture")), HasError("b.png: not a PNG"));

  const MemoryCap cap;
  EXPECT_THAT(read_image(folder.write("b.png", png.replace(16, 4, {0, 1, 0, 0}))),
              HasError("past the limit"));
  EXPECT_THAT(read_image(folder.write("b.png", png.replace(16, 8, {0, 0, 64, 0, 0, 0, 64, 0}))),
              HasError("claims more pixels"));

  const std::string tga_header = {0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 0, 20, 0, 8, 0};
  EXPECT_OK(read_image(folder.write("a.tga", tga_header + std::string(400, 'a'))));
  EXPECT_THAT(read_image(folder.write("a.tga", tga_header + std::string(300, 'a'))),
              HasError("cut short"));
  EXPECT_THAT(encode_png({2, 2, 3}), HasError("do not match"));
}

TEST_F(Refusal, OrSuccessOnEachInputKeptFromFuzzing) {
  std::size_t count = 0;
  for (const auto& entry : fs::directory_iterator(source_dir() / "tests/fuzz/regressions")) {
    SCOPED_TRACE(entry.path().string());
    const std::string extension = entry.path().extension().string().substr(1);
    const std::string bytes = must(read_file(entry.path()));
    EXPECT_OK(extension == "steps" ? fuzz::check_steps(bytes)
                                   : fuzz::check_file(extension, bytes, ScratchDir().path()));
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace arris::testing
