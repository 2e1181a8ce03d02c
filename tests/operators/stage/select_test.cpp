#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/operators/displace.h>
#include <arris/operators/part_edit.h>
#include <arris/operators/smooth.h>
#include <arris/testing/conformance.h>
#include <arris/testing/matchers.h>

#include <cmath>
#include <functional>
#include <random>

#include "operators/jobs_on_meshes.h"
#include "support/program.h"

namespace arris::testing {
namespace {

using ::testing::HasSubstr;

/// Each point of a unit square, raised by its weight, must be where `expected(x, y)` says.
template <class Expected>
void expect_weights(const Mesh& square, std::initializer_list<std::string_view> steps,
                    const Expected& expected) {
  SCOPED_TRACE(*steps.begin());
  const Mesh raised = after(square, steps);
  for (const Point point : raised.points()) {
    const auto [x, y, z] = raised.position(point);
    ASSERT_NEAR(z, expected(x, y), 1e-4) << x << ", " << y;
  }
}

constexpr std::string_view kRaise = "displace:amount=1:direction=0,0,1";

double smoothstep(double t) {
  t = std::clamp(t, 0.0, 1.0);
  return t * t * (3 - (2 * t));
}

TEST(Select, IsAFieldThatNewPointsTakeTheirOwnValuesFrom) {
  constexpr std::string_view kFine = "subdivide:max-edge=0.05";
  const Mesh square = quad_grid(1);
  const auto from_sides = [](double x) { return std::min(x, 1 - x); };
  expect_weights(square, {"select:away-from=bounds:axes=x:falloff=0.25", kFine, kRaise},
                 [&](double x, double /*y*/) { return smoothstep(4 * from_sides(x)); });
  expect_weights(
      square, {"select:away-from=borders:falloff=0.25", kFine, kRaise},
      [&](double x, double y) { return smoothstep(4 * std::min(from_sides(x), from_sides(y))); });
  expect_weights(square, {"select:box=0.5,-1,-0.01,2,2,0.01:falloff=0.25", kFine, kRaise},
                 [](double x, double /*y*/) { return smoothstep(4 * (x - 0.5)); });
  expect_weights(square, {"select:attribute=uv.x:range=0.75,0.25", kFine, kRaise},
                 [](double x, double /*y*/) { return std::clamp(1.5 - (2 * x), 0.0, 1.0); });
  const ScratchDir folder;
  ASSERT_OK(write_png({2, 1, 1, {0, 65535}}, folder / "mask.png"));
  expect_weights(square, {"select:map=" + (folder / "mask.png").string(), kFine, kRaise},
                 [](double x, double /*y*/) { return std::clamp((2 * x) - 0.5, 0.0, 1.0); });
}

TEST(Select, SparesWholeWhatItInvertsOrSubtractsAndRisesOutsideIt) {
  constexpr std::string_view kFine = "subdivide:max-edge=0.05";
  const auto past_the_middle = [](double x, double /*y*/) { return smoothstep(4 * (x - 0.5)); };
  Asset asset{.meshes = {{"floor", quad_grid(2)}},
              .materials = {{.name = "trim"}, {.name = "stone"}}};
  Mesh& square = asset.meshes[0].mesh;
  const auto materials = square.add_attribute(attributes::kMaterial);
  for (const Face face : square.faces()) {
    square.value(materials, face) = face_center(square, face).x < 0.5 ? 0 : 1;
  }
  for (const std::string criterion : {"select:material=trim", "select:box=-1,-1,-1,0.5,2,1"}) {
    for (const std::string way : {":invert=true:falloff=0.25", ":mode=subtract:falloff=0.25"}) {
      const Mesh raised = Workshop().run(asset, "obj", {criterion + way, kFine, kRaise}).mesh;
      EXPECT_GT(raised.point_count(), 200U);
      for (const Point point : raised.points()) {
        const auto [x, y, z] = raised.position(point);
        ASSERT_NEAR(z, past_the_middle(x, y), 1e-4) << criterion << way << " at " << x;
      }
    }
  }
  expect_weights(
      square,
      {"select:box=-1,-1,-1,0.5,2,1:invert=true:falloff=0.25", "select:invert=true", kFine, kRaise},
      [&](double x, double y) { return 1 - past_the_middle(x, y); });
}

TEST(Select, JoinsTheSelectionSoFar) {
  const Mesh grid = quad_grid(5);
  constexpr std::string_view kLeft = "select:box=0,0,0,0.5,1,0";
  const std::string low = "select:box=0,0,0,1,0.5,0:mode=";
  expect_weights(grid, {kLeft, low + "add", kRaise},
                 [](double x, double y) { return x < 0.5 || y < 0.5; });
  expect_weights(grid, {kLeft, low + "subtract", kRaise},
                 [](double x, double y) { return x < 0.5 && y > 0.5; });
  expect_weights(grid, {kLeft, low + "intersect:invert=true", "select:invert=true", kRaise},
                 [](double x, double y) { return x > 0.5 || y < 0.5; });
  expect_weights(grid, {kLeft, "select", kRaise}, [](double /*x*/, double /*y*/) { return 1; });
  // It stays with the points that it has moved out of the box.
  expect_weights(grid, {kLeft, kRaise, kRaise},
                 [](double x, double /*y*/) { return x < 0.5 ? 2 : 0; });
}

TEST(Select, AnyChainOfModesChoosesWhatLogicDoes) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Mesh grid = quad_grid(4);
    SurfaceSelection selection;
    // Each box ends between rows of points, so that the faces it cuts are selected either way.
    std::function<bool(Vec3)> holds = [](Vec3 /*place*/) { return true; };
    for (int term = 0; term < 4; ++term) {
      const double x = 0.1 + (0.25 * static_cast<double>(random() % 4));
      const double y = 0.1 + (0.25 * static_cast<double>(random() % 4));
      SelectOptions options{.invert = true};
      if (term == 0 || random() % 4 != 0) {
        options = {
            .box = std::array{-1.0, -1.0, -1.0, x, y, 1.0},
            .invert = random() % 2 == 0,
            .mode = term == 0 ? SelectMode::set : static_cast<SelectMode>(1 + (random() % 3))};
      }
      ASSERT_OK(selection.select(grid, options));
      holds = [=](Vec3 p) {
        const bool own = options.invert != (options.box ? p.x < x && p.y < y : holds(p));
        return options.mode == SelectMode::set ? own
               : options.mode == SelectMode::add
                   ? own || holds(p)
                   : own == (options.mode == SelectMode::intersect) && holds(p);
      };
    }
    const auto weights = selection.weights(grid);
    const auto faces = selection.faces(grid);
    for (const CornerIndex c : grid.raw().corners()) {
      const bool is_in = holds(grid.raw().position(c));
      ASSERT_EQ(weights[grid.raw().point(c)], is_in ? 1 : 0) << trial;
      ASSERT_TRUE(!is_in || faces[grid.raw().face(c)] == 1) << trial;
    }
  }
}

TEST(Select, ReshadingAPartLeavesNoCreaseAtItsRim) {
  const Mesh smooth = after(ball(3), {"split-fans"});
  const Mesh again = after(smooth, {"select:facing=0,1,0", "split-fans"});
  EXPECT_TRUE(std::ranges::equal(again.raw_values(attributes::kNormal),
                                 smooth.raw_values(attributes::kNormal)));
}

TEST(Select, ScalesAMoveThatAPluginDidNotDeclare) {
  struct None {};
  const auto raise = [](Mesh& mesh, const None& /*none*/, const Context& /*context*/) {
    for (const Point point : mesh.points()) {
      mesh.position(point).z += 1;
    }
    return absl::OkStatus();
  };
  Registry registry = builtin_registry();
  registry.add("raise", "Raise", raise);
  registry.add("raise-part", "Raise", raise).changes(Change::topology);
  for (const char* step : {"raise", "raise-part"}) {
    const Mesh mesh =
        after(quad_grid(8), {"select:box=0.5,-1,-1,2,2,1:falloff=0.5", step}, registry);
    for (const Point point : mesh.points()) {
      EXPECT_NEAR(mesh.position(point).z, smoothstep(2 * (mesh.position(point).x - 0.5)), 1e-4)
          << step;
    }
  }
}

TEST(Select, RefinesLittleMoreThanASmallMask) {
  const Mesh spot =
      after(quad_grid(1), {"select:box=0.4,0.4,0,0.5,0.5,0", "subdivide:max-edge=0.005"});
  EXPECT_LT(spot.face_count(), after(quad_grid(1), {"subdivide:max-edge=0.005"}).face_count() / 20);
  EXPECT_GT(spot.face_count(), 1000U);
  EXPECT_NEAR(area(spot), 1, 1e-12);
  EXPECT_EQ(open_borders(spot).size(), 1U);
}

TEST(Select, ChoosesByNameAndCracksNoUnweldedNeighbour) {
  Workshop shop;
  const auto file =
      shop.write("a.obj",
                 "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\no "
                 "left\ng a\nusemtl old_stone\nf 1 2 3 4\no right\ng b\nusemtl wood\nf 5 6 7 8\n");
  for (const char* step : {"select:material=*st*e", "select:group=a", "select:object=l*:mesh=a"}) {
    const JobResult done = shop.run(file, "ply", {step, "subdivide:max-edge=0.3", kRaise});
    EXPECT_THAT(done.warnings, ::testing::Not(HasSubstr("arris.")));
    for (const Point point : done.mesh.points()) {
      EXPECT_EQ(done.mesh.position(point).z, done.mesh.position(point).x < 1 ? 1 : 0) << step;
    }
  }
}

TEST(Select, KeepsAwayFromSharpEdgesAndToAFacing) {
  const Mesh cube = after(
      seamed_cube(), {"select:facing=0,0,1", "select:away-from=sharp:falloff=10%:mode=intersect",
                      "subdivide:max-edge=5%", "displace:amount=10%"});
  EXPECT_THAT(cube, IsClosed());
  const Bounds box = bounds(seamed_cube());
  EXPECT_EQ(bounds(cube).min, box.min);
  EXPECT_EQ(bounds(cube).max.x, box.max.x);
  EXPECT_GT(bounds(cube).max.z, box.max.z + (0.09 * box.diagonal()));
}

TEST(Select, SaysWhatIsWrong) {
  Asset asset{.meshes = {{"cube", after(seamed_cube(), {"mark-sharp"})}, {"bare", bare_cube()}},
              .materials = {{.name = "oak"}, {.name = "iron"}}};
  EXPECT_THAT(status_of_steps(asset, {"select:material=ash"}),
              HasError("no material is called 'ash'; there is 'iron', 'oak'"));
  EXPECT_THAT(status_of_steps(asset, {"select:attribute=heat"}),
              HasError("no attribute is called 'heat'"));
  EXPECT_THAT(status_of_steps(asset, {"select:attribute=uv"}), HasError("name one, as in uv.x"));
  EXPECT_THAT(status_of_steps(asset, {"select:attribute=sharp"}), HasError("cannot be a mask"));
  EXPECT_THAT(status_of_steps(asset, {"select:away-from=bounds:axes=w"}),
              HasError("letters x, y and z"));
  EXPECT_THAT(status_of_steps(asset, {"select:invert=true:falloff=1"}), HasError("needs an edge"));
  EXPECT_EQ(Workshop()
                .run(asset, "obj", {"select:material=ash:invert=true:optional=true", "triangulate"})
                .mesh.face_count(),
            24U);
  EXPECT_THAT(
      Workshop().run(asset, "obj", {"select:mesh=cube", "select:mesh=bare", "flip"}).warnings,
      HasSubstr("no step has used"));
  EXPECT_THAT(Workshop()
                  .run(asset, "obj", {"select:mesh=cube", "flip", "select:mesh=bare", "flip"})
                  .warnings,
              ::testing::Not(HasSubstr("no step has used")));
  const JobResult done = Workshop().run(asset, "obj", {"select:box=7,7,7,8,8,8", "loop"});
  EXPECT_THAT(done.warnings, HasSubstr("nothing is selected"));
  EXPECT_EQ(done.mesh.face_count(), 12U);
}

TEST(Select, HoldsOperatorsThatKnowNothingOfIt) {
  const Mesh sphere = ball(3);
  const Registry registry = with_plugin(plugin_file("spike"));
  for (const char* step : {"simplify:ratio=0.2", "remesh:edge=2%", "loop", "catmull-clark", "spike",
                           "smooth", "transform:scale=1.2", "split-seams", "fill-holes"}) {
    const Mesh mesh = after(sphere, {"select:facing=0,1,0:within=60", step}, registry);
    EXPECT_THAT(mesh, IsClosed()) << step;
    EXPECT_LT(furthest_from(sphere, mesh, [](Vec3 p) { return p.y < 0.4; }), 1e-12) << step;
    EXPECT_EQ(mesh.face_count() == sphere.face_count() && volume(mesh) == volume(sphere),
              step[0] == 'f' || step == std::string("split-seams"))
        << step;
    EXPECT_TRUE(mesh.attributes<Point>().empty() && mesh.attributes<Face>().empty()) << step;
  }
}

TEST(Select, FailsAStepThatCannotKeepTheRim) {
  struct None {};
  Registry registry = builtin_registry();
  registry
      .add("clear", "Remove all",
           [](Mesh& mesh, const None& /*none*/, const Context& /*context*/) {
             mesh = tetrahedron();
             return absl::OkStatus();
           })
      .changes(Change::topology);
  EXPECT_THAT(
      status_of_steps({.meshes = {{"", ball(1)}}}, {"select:facing=0,1,0", "clear"}, registry),
      HasError("removes or redraws the rim"));
}

TEST(Select, WorksInPlainCalls) {
  Mesh mesh = ball(3);
  SurfaceSelection top;
  ASSERT_OK(top.select(mesh, {.facing = Vec3{0, 1, 0}, .falloff = 0.2}));
  ASSERT_OK(displace(mesh, Fbm{}, {.amount = 0.1, .selection = &top}));
  ASSERT_OK(PartEdit::run(mesh, top, [](Mesh& part) { return smooth(part); }));
  top.reset(mesh);
  EXPECT_THAT(mesh, IsClosed());
  EXPECT_LT(furthest_from(ball(3), mesh, [](Vec3 p) { return p.y < 0.6; }), 1e-12);
  EXPECT_GT(furthest_from(ball(3), mesh, anywhere), 0.005);
}

TEST(Select, TellsApartRimEdgesThatOverlap) {
  // A selected square and a smaller triangle share a corner, and each lies along the x axis. An
  // unselected face hangs from each.
  Workshop shop;
  const auto file =
      shop.write("a.obj",
                 "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 3 0 0\nv 1 -2 0\nv 2 0 -2\nv 1 0 2\n"
                 "g in\nf 1 2 3 4\nf 5 1 6\ng out\nf 2 1 7\nf 1 5 8\n");
  for (const char* step : {"subdivide:max-edge=0.3", "catmull-clark:levels=2"}) {
    const Mesh mesh = shop.run(file, "obj", {"select:group=in", step}).mesh;
    double open = 0;
    for (const auto& border : open_borders(mesh)) {
      for (const HalfEdge h : border) {
        const Vec3 a = mesh.raw().position(h.index());
        const Vec3 b = mesh.raw().position(twin(h.index()));
        open += a.y == 0 && a.z == 0 && b.y == 0 && b.z == 0 ? length(b - a) : 0;
      }
    }
    EXPECT_EQ(open, 0) << step;
  }
}

TEST(Select, ARimMayTouchItselfOrRunAlongABranch) {
  SKIP_WITHOUT_MESHES();
  for (const char* name : {"cycloidal.ply", "flag.glb", "keg_decorated.obj"}) {
    for (const char* step : {"simplify:ratio=0.5", "split-sheets"}) {
      EXPECT_OK(status_of_steps(read_asset(meshes_dir() / name).value(),
                                {"weld", "select:facing=1,1,1:within=80", step}))
          << name << ' ' << step;
    }
  }
}

TEST(Select, GivesTheOtherFacesFlatNormalsWhereAPartGetsItsFirst) {
  const Mesh cube = after(bare_cube(), {"select:facing=0,0,1", "split-fans:cut=true"});
  const auto normals = cube.find_attribute(attributes::kNormal);
  for (const Corner corner : cube.corners()) {
    EXPECT_THAT(cube.value(normals, corner), IsWithin(1e-6, face_normal(cube, cube.face(corner))));
  }
}

}  // namespace
}  // namespace arris::testing
