#include <arris/edit.h>
#include <arris/io/files.h>
#include <arris/io/materials.h>
#include <arris/material_look.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/view/picture.h>

#include <cmath>
#include <numbers>

#include "support/paths.h"

namespace arris::testing {
namespace {

constexpr Vec3f kBlack = {0, 0, 0};
constexpr Vec3f kRed = {1, 0, 0};
constexpr Vec3f kGreen = {0, 1, 0};
constexpr Vec3f kBlue = {0, 0, 1};
constexpr std::size_t kSide = 101;
constexpr Camera kFront{.yaw = {}, .pitch = {}, .field_of_view = {}};

/// On black, with no captions. The subject fills the middle nine tenths.
PictureOptions plain(std::vector<Mode> show, const Camera& camera = kFront) {
  return {.show = std::move(show),
          .camera = camera,
          .width = kSide,
          .height = kSide,
          .background = kBlack,
          .captions = false};
}

Image draw(const Panel& panel, std::vector<Mode> show, const Camera& camera = kFront) {
  return render(panel, plain(std::move(show), camera)).value();
}

/// The colour at a place in the subject's frame, which runs from -1 to 1 with y up.
Vec3f at(const Image& image, double x = 0, double y = 0, std::size_t panel = 0) {
  return image
      .pixel((panel * kSide) + static_cast<std::size_t>(kSide * (0.5 + (0.45 * x))),
             static_cast<std::size_t>(kSide * (0.5 - (0.45 * y))))
      .xyz();
}

std::size_t count_near(const Image& image, Vec3f color, float distance = 0.1F) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < image.width * image.height; ++i) {
    count += length(image.pixel(i % image.width, i / image.width).xyz() - color) < distance ? 1 : 0;
  }
  return count;
}

/// Which channel stands out, as a pure colour; black if none does.
Vec3f hue(Vec3f c) {
  const auto leads = [](float a, float b, float other) { return a > 1.4F * std::max(b, other); };
  return leads(c.x, c.y, c.z)   ? kRed
         : leads(c.y, c.x, c.z) ? kGreen
         : leads(c.z, c.x, c.y) ? kBlue
                                : kBlack;
}

Mesh smooth_ball() {
  Mesh mesh = ball(4);
  const auto normals = mesh.add_attribute(attributes::kNormal);
  for (const Corner corner : mesh.corners()) {
    mesh.value(normals, corner) = Vec3f::from(mesh.position(corner));
  }
  return mesh;
}

void paint_faces(Mesh& mesh, const std::vector<Vec3f>& colors) {
  const auto attribute = mesh.add_attribute(attributes::kFaceColor);
  for (const Face face : mesh.faces()) {
    const Vec3f color = colors.at(face.index().value);
    mesh.value(attribute, face) = {color.x, color.y, color.z, 1};
  }
}

/// Blue along the bottom, red at the top left and green at the top right.
Image quarters() { return {2, 2, 3, {65535, 0, 0, 0, 65535, 0, 0, 0, 65535, 0, 0, 65535}}; }

TEST(Picture, GivesASpheresCentreTheNormalThatFacesTheCamera) {
  const Mesh sphere = smooth_ball();
  for (const auto& [yaw, pitch] : {std::pair(0, 0), {90, 0}, {-120, 35}, {10, -90}}) {
    const Camera camera{degrees(yaw), degrees(pitch)};
    const double level = std::cos(camera.pitch.radians());
    const Vec3 eye{level * std::sin(camera.yaw.radians()), std::sin(camera.pitch.radians()),
                   level * std::cos(camera.yaw.radians())};
    EXPECT_THAT(at(draw(sphere, {Show::normals}, camera)),
                IsWithin(0.015, (0.5 * eye) + Vec3{0.5, 0.5, 0.5}));
  }
  EXPECT_THAT(at(draw(sphere, {Show::normals}), 0.6, 0), IsWithin(0.02, Vec3{0.8, 0.5, 0.9}));
  EXPECT_THAT(at(draw(sphere, {Show::abs_normals}), 0, -0.6), IsWithin(0.03, Vec3{0, 0.6, 0.8}));
  Camera cad = kFront;
  cad.z_up = true;
  EXPECT_THAT(at(draw(sphere, {Show::normals}, cad), 0, 0.6), IsWithin(0.02, Vec3{0.5, 0.1, 0.8}));
}

TEST(Picture, LightsEachAxisInItsColour) {
  const Mesh cube = bare_cube();
  const Camera left{degrees(-90), {}};
  EXPECT_EQ(at(draw(cube, {Show::lights})), kBlue);
  EXPECT_EQ(at(draw(cube, {Show::lights}, {degrees(90), {}})), kRed);
  EXPECT_EQ(at(draw(cube, {Show::lights}, {{}, degrees(90)})), kGreen);
  EXPECT_EQ(at(draw(cube, {Show::lights}, left)), kBlack);
  EXPECT_THAT(at(draw(cube, {Show::lights6}, left)), IsWithin(0.01, Vec3{0, 0.5, 0.5}));
}

TEST(Picture, ShadesByTheMeshsOwnNormals) {
  Mesh square = quad_grid(1);
  const float flat = length(at(draw(square, {})));
  square.add_attribute(
      AttributeKey<Corner, Vec3f>{"normal", attributes::kNormal.rules, {0, -1, 0}});
  EXPECT_LT(length(at(draw(square, {}))), 0.6F * flat);
}

TEST(Picture, LetsANearerFaceHideAFartherOneInEitherOrder) {
  for (const double z : {1.0, -1.0}) {
    Mesh mesh = mesh_of({{-1, -1, z}, {1, -1, z}, {0, 1, z}, {-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
                        {{0, 1, 2}, {3, 4, 5}});
    paint_faces(mesh, {kRed, kGreen});
    EXPECT_EQ(hue(at(draw(mesh, {Show::texture}))), z > 0 ? kRed : kGreen);
    EXPECT_EQ(hue(at(draw(mesh, {Show::texture}, {degrees(180), {}}))), z > 0 ? kGreen : kRed);
  }
}

TEST(Picture, ShowsCrossingFacesEachWhereItIsNearer) {
  Mesh mesh = mesh_of({{-1, -1, 1},
                       {1, -1, -1},
                       {1, 1, -1},
                       {-1, 1, 1},
                       {-1, -1, -1},
                       {1, -1, 1},
                       {1, 1, 1},
                       {-1, 1, -1}},
                      {{0, 1, 2, 3}, {4, 5, 6, 7}});
  paint_faces(mesh, {kRed, kGreen});
  const Image image = draw(mesh, {Show::texture}, {{}, {}, degrees(60)});
  EXPECT_EQ(hue(at(image, -0.05)), kRed);
  EXPECT_EQ(hue(at(image, 0.05)), kGreen);
}

TEST(Picture, FlagsAFlippedFaceAndNoOther) {
  const auto flagged = [](const Panel& panel, const Camera& camera) {
    return hue(at(draw(panel, {Show::backfaces}, camera))) == kRed ? 1 : 0;
  };
  const Mesh cube = misoriented_cube();
  const Mesh sheet = double_sided_square();
  const Asset mirrored{{{"", bare_cube()}}, {{0, Transform::scale({-1, 1, 1})}}};
  int sides = 0;
  for (const auto& [yaw, pitch] :
       {std::pair(0, 0), {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, -90}}) {
    sides += flagged(cube, {degrees(yaw), degrees(pitch)});
    EXPECT_EQ(flagged(mirrored, {degrees(yaw), degrees(pitch)}), 0);
    EXPECT_EQ(flagged(sheet, {degrees(yaw + 20), degrees(20)}), 0);
  }
  EXPECT_EQ(sides, 1);
}

TEST(Picture, CoversADiscsAreaWithSoftEdgesAndNoPinholes) {
  constexpr std::uint32_t kCorners = 720;
  std::vector<Vec3> positions = {{}};
  std::vector<std::vector<std::uint32_t>> fan;
  for (std::uint32_t i = 0; i < kCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCorners;
    positions.push_back({std::cos(angle), std::sin(angle), 0});
    fan.push_back({0, i + 1, ((i + 1) % kCorners) + 1});
  }
  const Image image = draw(mesh_of(positions, fan), {Show::lights});
  double covered = 0;
  std::size_t partly = 0;
  for (std::size_t i = 0; i < kSide * kSide; ++i) {
    const std::size_t row = i / kSide;
    const float share = image.pixel(i % kSide, row).z;
    covered += share;
    partly += share > 0 && share < 1 ? 1 : 0;
    if (std::hypot(static_cast<double>(i % kSide) - 50, static_cast<double>(row) - 50) < 44) {
      ASSERT_EQ(share, 1);
    }
  }
  const double radius = 0.45 * kSide;
  EXPECT_NEAR(covered, std::numbers::pi * radius * radius, 10);
  EXPECT_GT(partly, 4 * radius);
}

TEST(Picture, LeavesNoPinholeBetweenTrianglesOfAFewSamplesOnAnyThreads) {
  for (const int levels : {6, 7}) {
    const Mesh sphere = ball(levels);
    // The sphere overflows the frame, and its far side would show as a flagged back.
    Camera close = kFront;
    close.zoom = 1.7;
    const Image image = render(sphere, plain({Show::lights}, close), {.threads = 1}).value();
    const Image shared = render(sphere, plain({Show::lights}, close), {.threads = 3}).value();
    const double radius = close.zoom * 0.45 * kSide;
    for (std::size_t y = 0; y < kSide; ++y) {
      for (std::size_t x = 0; x < kSide; ++x) {
        const double off =
            std::hypot(static_cast<double>(x) - 50, static_cast<double>(y) - 50) / radius;
        ASSERT_NEAR(image.pixel(x, y).z, std::sqrt(1 - (off * off)), 0.03) << x << ", " << y;
        ASSERT_EQ(image.pixel(x, y), shared.pixel(x, y));
      }
    }
  }
}

TEST(Picture, FramesAMeshOfAnySizeAndPlaceAlike) {
  const Image expected = draw(bare_cube(), {Show::normals}, {});
  for (const Transform& transform :
       {Transform::translate({6e6, -4e6, 1e7}), Transform::scale({0x1p-40, 0x1p-40, 0x1p-40})}) {
    Mesh cube = bare_cube();
    apply_transform(cube, transform);
    EXPECT_EQ(draw(cube, {Show::normals}, {}).samples, expected.samples);
  }
}

TEST(Picture, ZoomsInOnATarget) {
  Camera camera = kFront;
  camera.target = Vec3{1, 1, 0};
  camera.zoom = 1000;
  const Image image = draw(quad_grid(2), {Show::lights}, camera);
  EXPECT_EQ(at(image, -0.05, -0.05), kBlue);
  EXPECT_EQ(at(image, 0.05, -0.05), kBlack);
  EXPECT_EQ(at(image, -0.05, 0.05), kBlack);
}

TEST(Picture, MapsTexturesWithVUpAndInPerspective) {
  Asset asset{{{"", quad_grid(1)}}};
  asset.textures = {encode_png(quarters()).value()};
  asset.materials = {{.base_color_texture = 0}};
  asset.meshes[0].mesh.add_attribute(AttributeKey<Face, std::int32_t>{"material"});
  const Image image = draw(asset, {Show::texture});
  EXPECT_EQ(hue(at(image, -0.5, 0.5)), kRed);
  EXPECT_EQ(hue(at(image, 0.5, 0.5)), kGreen);
  EXPECT_EQ(hue(at(image, 0.5, -0.5)), kBlue);
  // An affine mapping would miss the texel's middle.
  const Camera oblique{degrees(60), {}, degrees(120), 1, Vec3{0.25, 0.75, 0}};
  const Vec3f texel = at(draw(asset, {Show::texture}, oblique));
  EXPECT_LT(std::max(texel.y, texel.z), 0.1F * texel.x);
}

TEST(Picture, ProjectsTriplanarWithoutUvsAndUnmirroredOnEverySide) {
  const Image texture = quarters();
  for (const int yaw : {0, 90, 180, 270}) {
    PictureOptions options = plain({Show::triplanar}, {degrees(yaw), {}, {}});
    options.texture = &texture;
    const Image image = render(bare_cube(), options).value();
    EXPECT_EQ(hue(at(image, -0.5, 0.5)), kRed);
    EXPECT_EQ(hue(at(image, 0.5, 0.5)), kGreen);
  }
}

TEST(Picture, WarnsOfATextureThatCannotBeRead) {
  Asset asset{{{"", quad_grid(1)}}};
  asset.textures = {{.name = "bark", .bytes = {std::byte{1}}}};
  asset.materials = {{.base_color_texture = 0}};
  std::string said;
  const Context context{
      .log = Log::to_callback([&](LogLevel, std::string_view text) { said += text; })};
  EXPECT_OK(render(asset, plain({Show::texture}), context));
  EXPECT_THAT(said, ::testing::HasSubstr("bark"));
}

TEST(Picture, HasACheckerThatReddensTowardsPositiveU) {
  const Image image = draw(quad_grid(1), {Show::checker});
  EXPECT_GT(at(image, 0.53, -0.78).x, at(image, -0.97, -0.78).x + 0.3F);
  EXPECT_GT(length(at(image, -0.72, -0.78)), length(at(image, -0.97, -0.78)) + 0.2F);
}

TEST(Picture, DrawsTheWiresOfPolygonsButNoHiddenOnes) {
  const Image grid = draw(quad_grid(2), {Show::lights, Show::wire});
  EXPECT_LT(at(grid, 0, 0.5).z, 0.7F);
  EXPECT_EQ(at(grid, 0.5, 0.5), kBlue);
  EXPECT_EQ(at(grid, 0.5, -0.5), kBlue);
  Mesh covered = quad_grid(2);
  ASSERT_OK(append(covered, mesh_of({{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}, {{0, 1, 2, 3}})));
  EXPECT_EQ(at(draw(covered, {Show::lights, Show::wire}), 0, 0.5), kBlue);
}

TEST(Picture, ColoursEachKindOfEdge) {
  const auto middle_edge = [](const Mesh& mesh) {
    return *std::ranges::find_if(mesh.edges(), [&](Edge e) { return !mesh.is_border(e); });
  };
  const Mesh pair = mesh_of({{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}}, {{0, 1, 2}, {1, 0, 3}});
  EXPECT_EQ(hue(at(draw(pair, {Show::edges}))), kBlack);
  EXPECT_EQ(hue(at(draw(pair, {Show::edges}), 0.5, 0.5)), kRed);
  Mesh sharp = pair;
  sharp.value(sharp.add_attribute(attributes::kSharp), middle_edge(pair)) = true;
  EXPECT_EQ(hue(at(draw(sharp, {Show::edges}))), kBlue);
  Mesh seam = pair;
  seam.value(seam.add_attribute(attributes::kUv), pair.corner(pair.half_edge(middle_edge(pair))))
      .x = 1;
  EXPECT_EQ(hue(at(draw(seam, {Show::edges}))), kGreen);
  Mesh cut = pair;
  ASSERT_OK(cut_edge(cut, middle_edge(pair)));
  EXPECT_THAT(at(draw(cut, {Show::edges})), IsWithin(0.02, Vec3{1, 0.75, 0}));
}

TEST(Picture, DrawsTangentsAlongTheirDirectionAndColoursTheirSign) {
  for (const float sign : {1.0F, -1.0F}) {
    Mesh square = quad_grid(2);
    square.add_attribute(AttributeKey<Corner, Vec3f>{"normal", {}, {0, 0, 1}});
    square.add_attribute(AttributeKey<Corner, Vec4f>{"tangent", {}, {1, 0, 0, sign}});
    const Image image = draw(square, {Show::arrows});
    EXPECT_THAT(at(image, 0.09, 0), IsWithin(0.05, sign > 0 ? Vec3{1, 0.2, 0.2} : Vec3{1, 0.7, 0}));
    EXPECT_EQ(hue(at(image, -0.09, 0)), kBlack);
    EXPECT_EQ(hue(at(image, 0, 0.09 * sign)), kGreen);
    EXPECT_EQ(hue(at(image, 0, -0.09 * sign)), kBlack);
  }
}

TEST(Picture, DrawsPointsAndBounds) {
  const Vec3f orange{1, 0.5F, 0.1F};
  EXPECT_THAT(at(draw(quad_grid(2), {Show::points})), IsWithin(0.01, orange));
  Mesh cloud;
  add_point(cloud, {3, 4, 5});
  EXPECT_THAT(at(draw(cloud, {})), IsWithin(0.01, orange));
  const Image box = draw(ball(2), {Show::bounds});
  EXPECT_EQ(hue(at(box, 0.8, 1)), kRed);
  EXPECT_EQ(hue(at(box, 1, 0.8)), kGreen);
}

TEST(Picture, LaysUvsFlatAndFlagsMirroredFaces) {
  Mesh mesh = mesh_of({{0, 0, 0}, {5, 0, 0}, {0, 0, 5}, {0, 5, 0}}, {{0, 1, 2}, {0, 3, 1}});
  const std::vector<Vec2f> uvs = {{0, 0}, {0.5, 0}, {0, 0.5}, {1, 1}, {1, 0.5}, {0.5, 1}};
  const auto attribute = mesh.add_attribute(attributes::kUv);
  auto uv = uvs.begin();
  for (const Face face : mesh.faces()) {
    for (const Corner corner : mesh.corners(face)) {
      mesh.value(attribute, corner) = *uv++;
    }
  }
  const Image image = draw(mesh, {Show::uv}, {});
  EXPECT_GT(at(image, -0.5, -0.62).z, 0.8F);
  EXPECT_EQ(hue(at(image, 0.5, 0.7)), kRed);
  EXPECT_EQ(at(image), kBlack);
}

TEST(Picture, ShowsAttributesOnOneScaleForAllPanels) {
  Mesh ramp = quad_grid(1);
  const auto heights = ramp.add_attribute(AttributeKey<Point, double>{"height"});
  for (const Point point : ramp.points()) {
    ramp.value(heights, point) = 10 * ramp.position(point).x;
  }
  Mesh half = quad_grid(1);
  half.add_attribute(AttributeKey<Face, std::int32_t>{"height", {}, 5});
  const Image image = render({ramp, half}, plain({Mode::of_attribute("height")})).value();
  EXPECT_EQ(hue(at(image, -0.95)), kBlue);
  EXPECT_GT(at(image, 0.95).x, 2 * at(image, 0.95).z);
  EXPECT_THAT(at(image, 0.8, 0.8, 1), IsWithin(0.01, at(image)));
  EXPECT_THAT(at(draw(ramp, {Mode::of_attribute("uv.y")}), 0, 0.95),
              IsWithin(0.03, at(image, 0.95)));
  EXPECT_THAT(render(ramp, plain({Mode::of_attribute("depth")})), HasError("height, uv"));
  EXPECT_THAT(render(ramp, plain({Mode::of_attribute("uv.z")})), HasError("'uv.z'"));
}

TEST(Picture, KeepsOneScaleForLikePanelsOnly) {
  const Mesh cube = bare_cube();
  for (const double size : {0.5, 0.01}) {
    Mesh small = cube;
    apply_transform(small, Transform::scale({size, size, size}));
    const Image image = render({cube, small}, plain({Show::lights})).value();
    ASSERT_EQ(image.width, 2 * kSide);
    EXPECT_EQ(at(image, 0.45, 0, 1), kBlue);
    EXPECT_EQ(at(image, 0.55, 0, 1), size == 0.5 ? kBlack : kBlue);
  }
}

TEST(Picture, DrawsTitlesAndLegends) {
  const Mesh cube = bare_cube();
  PictureOptions options{.show = {Show::edges}, .width = 300, .height = 300, .background = kBlack};
  const Image image =
      render(Panel(cube, "caf\xC3\xA9\t\xFF" + std::string(500, 'w')), options).value();
  EXPECT_GT(count_near(image, {1, 0.75F, 0}), 40);
  EXPECT_LT(count_near(image, kBlack), count_near(render(cube, options).value(), kBlack) - 100);
  options.captions = false;
  EXPECT_EQ(count_near(render(cube, options).value(), {1, 0.75F, 0}), 0);
}

TEST(Marks, AppearWhereTheyAreAndFaintlyWhenHidden) {
  const Mesh cube = bare_cube();
  const std::vector<Mark> marks = {{{0.5, 0.5, 1}, {kRed}},
                                   {{-0.5, 0.5, -1}, {kRed}},
                                   {{-0.8, -0.5, 1}, {kGreen, {1.6, 0, 0}}},
                                   {{-0.9, 0, 1}, {{1, 1, 1}, {}, "label"}}};
  const Image image = draw({cube, "", marks}, {Show::lights});
  EXPECT_EQ(at(image, 0.5, 0.5), kRed);
  EXPECT_NEAR(at(image, -0.5, 0.5).x, 0.3, 0.05);
  EXPECT_EQ(at(image, 0.6, -0.5), kGreen);
  EXPECT_GT(count_near(image, {1, 1, 1}), count_near(image, kRed) + 30);
}

TEST(Marks, FollowTheirElementsThroughEdits) {
  Mesh mesh = tetrahedron();
  const Point tip = mesh.handle(PointIndex{1});
  pin_mark(mesh, tip, {kGreen, {}, "first"});
  pin_mark(mesh, tip, {kRed, {1, 0, 0}, "tip"});
  split_edge(mesh, mesh.half_edge(mesh.vertex(tip)));
  apply_transform(mesh, Transform::rotate({0, 0, 1}, degrees(90)));
  const std::vector<Mark> marks = pinned_marks(mesh);
  ASSERT_EQ(marks.size(), 1);
  EXPECT_EQ(marks[0].position, mesh.position(tip));
  EXPECT_EQ(marks[0].style.arrow, (Vec3{0, 1, 0}));
  EXPECT_EQ(marks[0].style.color, kRed);
  EXPECT_EQ(marks[0].style.label, "tip");
  remove_marks(mesh);
  EXPECT_TRUE(mesh.attributes<Point>().empty());
}

TEST(Marks, ArePinnedInEveryInstance) {
  Mesh square = quad_grid(1);
  pin_mark(square, *square.faces().begin(), {kRed});
  const Asset asset{{{"", square}}, {{0}, {0, Transform::translate({1, 1, 0})}}};
  const Image image = draw(asset, {Show::lights});
  EXPECT_EQ(at(image, -0.5, -0.5), kRed);
  EXPECT_EQ(at(image, 0.5, 0.5), kRed);
  EXPECT_EQ(at(image, -0.5, 0.5), kBlack);
}

TEST(Picture, ShadesANormalMapAsTheNormalsThatItStandsForAndDarkensByOcclusion) {
  const auto square = [](Vec3f normal, MaterialLook::Slot slot, const Image& image) {
    Asset asset{
        .meshes = {{"", quad_grid(1)}}, .materials = {{}}, .textures = {encode_png(image).value()}};
    Mesh& mesh = asset.meshes[0].mesh;
    std::ranges::fill(mesh.raw_values(mesh.add_attribute(attributes::kMaterial)), 0);
    std::ranges::fill(mesh.raw_values(mesh.add_attribute(attributes::kNormal)), normal);
    set_map(asset.materials[0], {.slot = slot});
    return at(draw(asset, {Show::shaded}));
  };
  const Image open = {1, 1, 1, {65535}};
  const Vec3f flat = square({0, 0, 1}, MaterialLook::Slot::occlusion, open);
  const Vec3f leaning = square({0.48F, -0.64F, 0.6F}, MaterialLook::Slot::occlusion, open);
  EXPECT_GT(length(leaning - flat), 0.1);
  EXPECT_THAT(square({0, 0, 1}, MaterialLook::Slot::normal, {1, 1, 3, {48496, 11796, 52428}}),
              IsWithin(0.02, leaning));
  EXPECT_LT(square({0, 0, 1}, MaterialLook::Slot::occlusion, {1, 1, 1, {16384}}).x, 0.9 * flat.x);
}

TEST(Picture, DrawsEveryFixtureInEveryModeTheSameOnAnyThreads) {
  PictureOptions options{.width = 48, .height = 48};
  for (const std::string& name : mode_names()) {
    options.show.push_back(parse_mode(name == "attribute" ? "attribute=uv" : name).value());
  }
  std::vector<Fixture> fixtures = all_fixtures();
  std::vector<Panel> panels;
  for (Fixture& fixture : fixtures) {
    if (fixture.mesh.face_count() > 3) {
      remove_face(fixture.mesh, *fixture.mesh.faces().begin());
    }
    panels.emplace_back(fixture.mesh, fixture.name);
  }
  const Image image = render(panels, options, {.threads = 1}).value();
  EXPECT_EQ(image.width, 48 * panels.size());
  EXPECT_EQ(image.height, 48 * 10);
  EXPECT_TRUE(image.samples == render(panels, options, {.threads = 2})->samples);
}

TEST(Picture, RefusesWhatItCannotDrawAndWritesNothing) {
  Mesh cube = bare_cube();
  const ScratchDir folder;
  const std::atomic<bool> stop = true;
  EXPECT_THAT(render(cube, {.width = 0}), HasError("from 16 to 4096"));
  EXPECT_THAT(render(cube, {.camera = {.zoom = 0}}), HasError("zoom"));
  EXPECT_THAT(render(cube, {.camera = {.yaw = degrees(std::nan(""))}}), HasError("yaw"));
  EXPECT_THAT(render(std::vector<Panel>(5, cube), {.width = 4096, .height = 4096}),
              HasError("limit"));
  EXPECT_THAT(render(std::vector<Panel>{}), HasError("no panel"));
  EXPECT_TRUE(absl::IsCancelled(write_picture(cube, folder / "a.png", {}, {.cancel = &stop})));
  cube.position(cube.handle(PointIndex{3})).y = std::nan("");
  EXPECT_THAT(write_picture(cube, folder / "a.png"), HasError("point 3"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace arris::testing
