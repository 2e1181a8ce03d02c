#include <absl/strings/str_cat.h>
#include <arris/io/flatten.h>
#include <arris/testing/matchers.h>

#include <bit>
#include <cmath>

#include "io/file_test.h"
#include "support/jobs.h"

namespace arris::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

Vec4f first_color(const Mesh& mesh) { return values_of(mesh, attributes::kColor).at(0); }

TEST(Dialects, NanInAnyLibrarysSpellingCostsOnlyThatValue) {
  Workshop shop;
  const std::filesystem::path file = fault_file("obj_nan_texture_coordinate.obj");
  for (const std::string nan : {"nan", "-nan(ind)", "1.#QNAN", "-1.#IND00", "NaNQ", "inf"}) {
    const JobResult done = shop.run(shop.altered(file, "vt nan", "vt " + nan), "glb");
    EXPECT_EQ(done.mesh.face_count(), 12U);
    EXPECT_NEAR(volume(done.mesh), 24, 1e-9);
    EXPECT_THAT(done.warnings, HasSubstr("NaN or infinite UV"));
    const JobResult flat = shop.run(
        shop.write("n.obj", absl::StrCat(kSquare, "vn 0 ", nan, " 0\nf 1//1 2//1 3//1\n")), "obj");
    EXPECT_THAT(values_of(flat.mesh, attributes::kNormal), Each(Vec3f{0, 0, 1}));
  }
  const JobResult white = shop.run(
      shop.write("c.obj", "v 0 0 0 nan 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"), "ply");
  EXPECT_EQ(first_color(white.mesh), (Vec4f{1, 1, 1, 1}));
  EXPECT_THAT(white.warnings, HasSubstr("colour"));
}

TEST(Dialects, UnusedPositionsMayBeNan) {
  Workshop shop;
  const JobResult scan = shop.run(fault_file("ply_unused_nan_points.ply"), "obj");
  EXPECT_EQ(scan.mesh.face_count(), 8U);
  EXPECT_THAT(scan.warnings, HasSubstr("unused position"));
  const JobResult obj =
      shop.run(shop.write("a.obj", "v nan nan nan\n" + kSquare + "f 2 3 4 5\n"), "off");
  EXPECT_EQ(obj.mesh.point_count(), 4U);
  EXPECT_EQ(area(obj.mesh), 1);
}

TEST(Dialects, TextMayEndInAMarkAndSpellItsEndsApart) {
  EXPECT_NEAR(std::abs(volume(must(read_mesh(fault_file("stl_end_loop_two_words.stl"))))), 10,
              1e-9);
  EXPECT_GT(must(read_mesh(fault_file("text_ends_in_nul.stl"))).face_count(), 0U);
  const ScratchDir folder;
  for (const std::string& mark : {std::string(1, '\0'), std::string("\x1A")}) {
    EXPECT_EQ(
        area(must(read_mesh(folder.write("a.obj", absl::StrCat(kSquare, "f 1 2 3 4", mark))))), 1);
    EXPECT_EQ(area(must(read_mesh(
                  folder.write("a.off", "OFF\n3 1 0\n0 0 0\n2 0 0\n0 1 0\n3 0 1 2\n" + mark)))),
              1);
  }
  Report report;
  EXPECT_OK(read_asset(folder.write("b.obj", std::string(kTriangleObj) + std::string(500, '\0')),
                       {}, &report));
  EXPECT_THAT(report.warnings, ::testing::ElementsAre(HasSubstr("crash")));
}

TEST(Dialects, OffMayBeAStreamOrBinary) {
  const ScratchDir folder;
  EXPECT_EQ(area(must(read_mesh(fault_file("stream.off")))), 0.5);
  EXPECT_EQ(area(must(read_mesh(
                folder.write("a.off", "OFF 4 2\n0 0 0\n0 1 0 0 1\n1 0 0 1 0 3 0 1 2 3 0 2 3")))),
            1);
  std::string bytes = "OFF BINARY\n";
  const auto one = std::bit_cast<std::uint32_t>(1.0F);
  for (const std::uint32_t word :
       {3U, 1U, 0U, 0U, 0U, 0U, one, 0U, 0U, 0U, one, 0U, 3U, 0U, 1U, 2U, 3U, one, 0U, one}) {
    for (int shift = 24; shift >= 0; shift -= 8) {
      bytes += static_cast<char>(word >> shift);
    }
  }
  const Mesh mesh = must(read_mesh(folder.write("b.off", bytes)));
  EXPECT_EQ(area(mesh), 0.5);
  EXPECT_THAT(values_of(mesh, attributes::kFaceColor), Each(Vec4f{1, 0, 1, 1}));
  EXPECT_THAT(read_mesh(folder.write("c.off", bytes.substr(0, bytes.size() - 2))),
              HasError("cut short"));
}

TEST(Dialects, ColoursAreWrittenAsGeomviewAndMeshLabReadThem) {
  Mesh mesh = triangle_grid(1);
  const auto colors = mesh.add_attribute(attributes::kColor);
  for (const Corner corner : mesh.corners()) {
    mesh.value(colors, corner) = {1, 0.5, 0, mesh.face(corner).index().value == 0 ? 0.25F : 1};
  }
  const ScratchDir folder;
  ASSERT_OK(write_mesh(mesh, folder / "a.off"));
  EXPECT_THAT(must(read_file(folder / "a.off")), HasSubstr(" 1.0 0.5 0.0 0.25 "));
  ASSERT_OK(write_mesh(mesh, folder / "a.ply", {.text = true}));
  EXPECT_THAT(must(read_file(folder / "a.ply")),
              HasSubstr(" 9 1 0.5 0 1 0.5 0 1 0.5 0 3 0.25 0.25 0.25\n"));
  EXPECT_EQ(values_of(must(read_mesh(folder / "a.ply")), attributes::kColor),
            values_of(mesh, attributes::kColor));
}

TEST(Dialects, ColoursHaveOneScaleForTheWholeFile) {
  const std::vector<Vec4f> obj =
      values_of(must(read_mesh(fault_file("colours_to_255.obj"))), attributes::kColor);
  EXPECT_THAT(obj, ::testing::ElementsAre(Vec4f{1, 0.5, 0, 1},
                                          Vec4f{200.5F / 255, 3.0F / 255, 3.0F / 255, 1},
                                          Vec4f{0, 0, 1, 1}));
  EXPECT_EQ(first_color(must(read_mesh(fault_file("float_colours_to_255.ply")))).y, 0.5);
  const ScratchDir folder;
  EXPECT_EQ(
      first_color(must(read_mesh(folder.write(
                      "a.obj", "v 0 0 0 1.01 0.5 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"))))
          .y,
      0.5);
}

TEST(Dialects, ColoursChangeSpaceOnTheWayToGltfAndBack) {
  Workshop shop;
  const std::filesystem::path file = fault_file("ply_srgb_colours_to_gltf.ply");
  const JobResult glb = shop.run(file, "glb");
  EXPECT_NEAR(first_color(glb.mesh).x, 0.2159, 1e-4);
  EXPECT_EQ(first_color(shop.run(glb.file, "ply").mesh).x, 128.0F / 255);
  EXPECT_NEAR(first_color(shop.run(file, "glb", {}, {.keep_colors = true}).mesh).x, 0.502, 1e-3);
  const Asset both = must(combine({glb.asset, must(read_asset(file))}));
  EXPECT_NEAR(first_color(both.meshes.at(1).mesh).x, 0.2159, 1e-4);
}

TEST(Dialects, ACloudKeepsItsPointsAndColoursThroughGltf) {
  Workshop shop;
  EXPECT_EQ(shop.run(shop.run(fault_file("cloud.ply"), "glb").file, "ply").mesh.point_count(), 3U);
  const JobResult glb = shop.run(shop.write("a.obj", "v 0 0 0 1 0 0\nv 1 2 3 0 0.2 1\n"), "glb");
  const Mesh back = shop.run(glb.file, "ply", {"transform:scale=2"}).mesh;
  EXPECT_EQ(bounds(back).max, (Vec3{2, 4, 6}));
  EXPECT_EQ(back.raw_values(AttributeKey<Point, Vec4f>{"color"})[PointIndex{1}],
            (Vec4f{0, 0.2F, 1, 1}));
}

std::size_t gpu_vertices(const JobResult& glb) { return glb.mesh.point_count(); }

TEST(Dialects, SmoothingGroupsSayHowToShade) {
  Workshop shop;
  const std::filesystem::path off = fault_file("smoothing_off_throughout.obj");
  EXPECT_EQ(gpu_vertices(shop.run(off, "glb", {"normals"})), 24U);
  EXPECT_EQ(gpu_vertices(shop.run(shop.altered(off, "s off", "s 0"), "glb", {"normals"})), 24U);
  const JobResult groups = shop.run(fault_file("smoothing_groups_to_gltf.obj"), "glb");
  EXPECT_EQ(gpu_vertices(groups), 32U);
  EXPECT_EQ(groups.warnings, "");
  const JobResult round = shop.run(shop.altered(off, "s off", "s 1"), "glb");
  EXPECT_EQ(gpu_vertices(round), 8U);
  EXPECT_NEAR(std::abs(values_of(round.mesh, attributes::kNormal).at(0).x), std::sqrt(1.0 / 3),
              1e-6);
}

}  // namespace
}  // namespace arris::testing
