// Every built-in and example operator conforms, and each check catches an operator that does not.

#include <arris/buffers.h>
#include <arris/io/files.h>
#include <arris/operators/select.h>
#include <arris/plugin.h>
#include <arris/testing/conformance.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <numeric>

#include "support/patterns.h"
#include "support/program.h"

namespace arris::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  const Registry registry = builtin_registry();
  for (const Descriptor* descriptor : registry.descriptors()) {
    names.push_back(descriptor->name);
  }
  return names;
}

std::string test_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

class Builtin : public ::testing::TestWithParam<std::string> {};
TEST_P(Builtin, Conforms) { EXPECT_TRUE(conforms(builtin_registry(), GetParam(), {.level = 2})); }
INSTANTIATE_TEST_SUITE_P(Every, Builtin, ::testing::ValuesIn(builtin_names()), test_name);

class Example : public ::testing::TestWithParam<std::string> {};
TEST_P(Example, Conforms) {
  const Registry registry = with_plugin(plugin_file(GetParam()));
  int operators = 0;
  for (const Descriptor* descriptor : registry.descriptors()) {
    if (!builtin_registry().find(descriptor->name).ok()) {
      // A full-size planet beside every fixture would take half a minute.
      const bool is_slow = descriptor->name == "planet";
      EXPECT_TRUE(conforms(registry, is_slow ? descriptor->examples.front() : descriptor->name,
                           {.level = 2}));
      ++operators;
    }
  }
  EXPECT_GT(operators, 0);
}
INSTANTIATE_TEST_SUITE_P(Every, Example, ::testing::Values(ARRIS_EXAMPLES), test_name);

TEST(DistanceExample, CountsTheStepsAcrossAGrid) {
  Mesh grid = quad_grid(4);
  const Point stray = add_point(grid, {5, 5, 5});
  ASSERT_OK(run_step(with_plugin(plugin_file("distance")), "distance:from=0", grid));
  const auto way = grid.find_attribute(AttributeKey<Point, double>{"distance"});
  for (const Point p : grid.points()) {
    EXPECT_EQ(grid.value(way, p), p == stray ? -1 : grid.position(p).x + grid.position(p).y);
  }
}

struct NoOptions {};
using Edit = std::function<absl::Status(Mesh&, const Context&)>;

Registry with_operator(Change declared, const Edit& edit) {
  Registry registry;
  registry
      .add("broken", "Misbehave",
           [edit](Mesh& mesh, const NoOptions& /*options*/, const Context& context) {
             return edit(mesh, context);
           })
      .changes(declared);
  return registry;
}

/// What the suite says of an operator.
std::string verdict_on_whole(Change declared, const Edit& edit) {
  return conforms(with_operator(declared, edit), "broken", {.failure_folder = {}}).message();
}

Edit on_first_face(const std::function<void(Mesh&, Face)>& edit) {
  return [edit](Mesh& mesh, const Context& context) {
    if (!context.cancelled() && mesh.face_count() > 0) {
      edit(mesh, *mesh.faces().begin());
    }
    return context.checkpoint(1);
  };
}

/// The same, for one that is well behaved apart from what it does to a mesh's first face.
std::string verdict_on(Change declared, const std::function<void(Mesh&, Face)>& edit) {
  return verdict_on_whole(declared, on_first_face(edit));
}

/// Matches a verdict in which this check alone failed.
::testing::Matcher<std::string> IsFailureOf(const std::string& check, const std::string& pattern) {
  return HasPattern("^broken does not conform\n\\[" + check + "\\] [^\n]*" + pattern + "[^\n]*$");
}

Corner first_corner(const Mesh& mesh, Face face) { return *mesh.corners(face).begin(); }

void lift(Mesh& mesh, Face face) { mesh.position(mesh.point(first_corner(mesh, face))).z += 1; }

TEST(Suite, PassesASoundOperator) {
  EXPECT_EQ(verdict_on(Change::topology, poke_face), "broken conforms");
  EXPECT_EQ(verdict_on(Change::topology | Change::borders, remove_face), "broken conforms");
}

TEST(Suite, CatchesAThrowAndAnOperatorThatTakesNothing) {
  EXPECT_THAT(verdict_on(Change::none,
                         [](Mesh& mesh, Face face) {
                           for (const HalfEdge h : mesh.half_edges(face)) {
                             static_cast<void>(mesh.degree(mesh.face(mesh.twin(h))));
                           }
                         }),
              IsFailureOf("runs", "on loose_cube: threw an exception"));
  EXPECT_THAT(verdict_on_whole(Change::none,
                               [](Mesh& /*mesh*/, const Context& /*context*/) {
                                 return absl::InvalidArgumentError("not this one");
                               }),
              IsFailureOf("runs", "takes no mesh.*not this one"));
}

TEST(Suite, CatchesPositionsAndAttributesThatAreNotFinite) {
  EXPECT_THAT(verdict_on(Change::positions,
                         [](Mesh& mesh, Face /*face*/) {
                           for (const Face face : mesh.faces()) {
                             mesh.position(*mesh.points(face).begin()) /= face_area(mesh, face);
                           }
                         }),
              IsFailureOf("valid", "point [0-9]+ .*finite"));
  EXPECT_THAT(
      verdict_on(Change::uvs,
                 [](Mesh& mesh, Face face) {
                   const auto uv = mesh.add_attribute(attributes::kUv);
                   mesh.value(uv, first_corner(mesh, face)).x = std::nanf("");
                 }),
      IsFailureOf("valid", "corner [0-9]+ at \\(0, 0, 0\\) has a \"uv\" that is not finite"));
}

TEST(Suite, CatchesAHole) {
  EXPECT_THAT(
      verdict_on(Change::topology, remove_face),
      IsFailureOf("closed",
                  "on tetrahedron: edge [0-9]+ at .* is open.*\n\\[selection\\] .* is open"));
}

TEST(Suite, CatchesUndeclaredChangesOfShapeAndTopology) {
  EXPECT_THAT(verdict_on(Change::none, lift),
              IsFailureOf("declared", "point 0 at \\(0, 0, 1\\) has moved from \\(0, 0, 0\\)"));
  EXPECT_THAT(verdict_on(Change::topology,
                         [](Mesh& mesh, Face face) {
                           const Vec3 normal = face_normal(mesh, face);
                           mesh.position(poke_face(mesh, face)) += 0.5 * normal;
                         }),
              IsFailureOf("declared", "0.5 off the old surface, but Change::positions"));
  EXPECT_THAT(verdict_on(Change::positions, poke_face),
              IsFailureOf("declared", "4 faces became .* 6 faces, but Change::topology"));
  EXPECT_THAT(verdict_on(Change::none, [](Mesh& mesh, Face /*face*/) { reverse_faces(mesh); }),
              IsFailureOf("declared", "linked anew"));
}

TEST(Suite, CatchesUndeclaredChangesOfAttributesWithOrWithoutNewElements) {
  for (const bool pokes : {false, true}) {
    const auto verdict_on_setting = [pokes](const auto& key, auto value) {
      return verdict_on(Change::topology, [&](Mesh& mesh, Face face) {
        if (pokes) {
          poke_face(mesh, face);
        }
        if (const auto attribute = mesh.find_attribute(key)) {
          std::ranges::fill(mesh.raw_values(attribute), value);
        }
      });
    };
    EXPECT_THAT(verdict_on_setting(attributes::kUv, Vec2f{}),
                IsFailureOf("declared", "Change::uvs"));
    EXPECT_THAT(verdict_on_setting(attributes::kNormal, Vec3f{0, 1, 0}),
                IsFailureOf("declared", "Change::normals"));
    EXPECT_THAT(verdict_on_setting(attributes::kSharp, true),
                IsFailureOf("declared", "Change::attributes"));
  }
  EXPECT_THAT(verdict_on(Change::none,
                         [](Mesh& mesh, Face /*face*/) { mesh.add_attribute(attributes::kGroup); }),
              IsFailureOf("declared", "\"group\" is new"));
  EXPECT_THAT(verdict_on(Change::none,
                         [](Mesh& mesh, Face /*face*/) { mesh.attributes<Corner>().remove("uv"); }),
              IsFailureOf("declared", "\"uv\" is gone"));
}

TEST(Suite, CatchesNewElementsWithoutAttributes) {
  const auto remake = [](Mesh& mesh, Face face) {
    const std::vector<Point> points = snapshot(mesh.points(face));
    remove_face(mesh, face);
    return add_face(mesh, points).value();
  };
  EXPECT_THAT(verdict_on(Change::topology, remake),
              IsFailureOf("attributes", "face [0-9]+ at .* no attributes"));
  EXPECT_THAT(verdict_on(Change::topology,
                         [&](Mesh& mesh, Face face) {
                           const Face other = snapshot(mesh.faces()).back();
                           copy_attributes(mesh, remake(mesh, face), other);
                         }),
              IsFailureOf("attributes", "corner [0-9]+ at .* no attributes"));
  EXPECT_THAT(verdict_on(Change::topology | Change::positions | Change::uvs | Change::normals |
                             Change::attributes | Change::borders,
                         [](Mesh& mesh, Face /*face*/) {
                           mesh = from_buffers(to_buffers(mesh).view()).value();
                         }),
              IsFailureOf("attributes", "AttributeTransfer"));
}

TEST(Suite, CatchesASumThatDependsOnTheThreadCount) {
  const auto shift_by_sum = [](Mesh& mesh, const Context& context) {
    const auto positions = mesh.raw_positions();
    std::vector<double> parts(std::max(context.threads, 1));
    for (const PointIndex p : mesh.raw().points()) {
      parts[p.value / kDefaultBlockSize % parts.size()] += std::sqrt(std::abs(positions[p].x));
    }
    for (const PointIndex p : mesh.raw().points()) {
      positions[p].x += std::accumulate(parts.begin(), parts.end(), 0.0);
    }
    return context.checkpoint(1);
  };
  EXPECT_THAT(verdict_on_whole(Change::positions, shift_by_sum),
              IsFailureOf("deterministic", "on a large ball: .* whose point 0 differs"));
}

TEST(Suite, CatchesAnOperatorThatDoesNotStopOrStopsBadly) {
  const auto verdict = [](const Edit& edit) { return verdict_on_whole(Change::none, edit); };
  EXPECT_THAT(verdict([](Mesh& /*mesh*/, const Context& /*context*/) { return absl::OkStatus(); }),
              IsFailureOf("cancellable", "before it started, it returned OK"));
  EXPECT_THAT(verdict([](Mesh& /*mesh*/, const Context& context) {
                absl::Status status = context.checkpoint(0);
                context.checkpoint(0.75).IgnoreError();
                return status;
              }),
              IsFailureOf("cancellable", "part of the way through, it returned OK"));
  EXPECT_THAT(verdict([](Mesh& mesh, const Context& context) -> absl::Status {
                ARRIS_TRY(context.checkpoint(0));
                const Point scratch = add_point(mesh, {std::nan(""), 0, 0});
                ARRIS_TRY(context.checkpoint(0.5));
                remove_point(mesh, scratch);
                return absl::OkStatus();
              }),
              IsFailureOf("cancellable", "left a mesh where point"));
}

TEST(Suite, SkipsAChosenCheckAndTriesTheCallersMeshes) {
  const Registry lifts = with_operator(Change::none, on_first_face(lift));
  EXPECT_TRUE(conforms(lifts, "broken", {.skip = {Check::declared}}));
  const Registry picky = with_operator(Change::none, on_first_face([](Mesh& mesh, Face face) {
                                         if (mesh.face_count() == 49) {
                                           lift(mesh, face);
                                         }
                                       }));
  EXPECT_THAT(conforms(picky, "broken", {.meshes = {{"mine", quad_grid(7)}}, .failure_folder = {}})
                  .message(),
              IsFailureOf("declared", "on mine: "));
}

TEST(Suite, SaysWhyAStepCannotBeTried) {
  EXPECT_THAT(conforms(builtin_registry(), "wled").message(), HasSubstr("weld"));
  EXPECT_FALSE(conforms(builtin_registry(), "weld:distance=far"));
  EXPECT_THROW(static_cast<void>(with_plugin("absent.so")), std::runtime_error);
}

TEST(Suite, SavesTheMeshesAndAPictureOfAFailure) {
  const ScratchDir scratch;
  const std::string message = conforms(with_operator(Change::topology, on_first_face(remove_face)),
                                       "broken", {.failure_folder = scratch / "new"})
                                  .message();
  const auto input = scratch / "new" / "broken-closed-input.ply";
  const auto result = scratch / "new" / "broken-closed.ply";
  const auto picture = scratch / "new" / "broken-closed.png";
  EXPECT_THAT(message, AllOf(HasSubstr(input.string()), HasSubstr(result.string()),
                             HasSubstr(picture.string())));
  EXPECT_OK(read_image(picture));
  EXPECT_EQ(read_mesh(input)->face_count(), 4);
  EXPECT_EQ(read_mesh(result)->face_count(), 3);
}

TEST(Suite, CatchesAnOperatorThatDoesNotKeepToItsSelection) {
  struct Options {
    const SurfaceSelection* selection = nullptr;
  };
  for (const bool is_honest : {true, false}) {
    Registry registry;
    registry
        .add("broken", "Swell",
             [is_honest](Mesh& mesh, const Options& options, const Context& context) {
               const auto weights = (is_honest && options.selection != nullptr ? *options.selection
                                                                               : SurfaceSelection())
                                        .weights(mesh);
               for (const PointIndex p : mesh.raw().points()) {
                 mesh.raw_positions()[p] *= 1.0 + weights[p];
               }
               return context.checkpoint(1);
             })
        .selection(&Options::selection)
        .changes(Change::positions);
    EXPECT_THAT(
        conforms(registry, "broken", {.failure_folder = {}}).message(),
        is_honest ? ::testing::Matcher<std::string>("broken conforms")
                  : IsFailureOf("selection", "unselected face [0-9]+ at .* has changed its shape"));
  }
}

/// What level 2 says of an operator that level 1 passes.
std::string strict_verdict_on(Change declared, const std::function<void(Mesh&, Face)>& edit) {
  EXPECT_EQ(verdict_on(declared, edit), "broken conforms");
  return conforms(with_operator(declared, on_first_face(edit)), "broken",
                  {.failure_folder = {}, .level = 2})
      .message();
}

TEST(StrictSuite, CatchesLostEdgeValues) {
  EXPECT_THAT(strict_verdict_on(Change::topology,
                                [](Mesh& mesh, Face face) {
                                  poke_face(mesh, face);
                                  if (const auto sharp = mesh.find_attribute(attributes::kSharp)) {
                                    std::ranges::fill(mesh.raw_values(sharp), false);
                                  }
                                }),
              HasSubstr("[edge_values]"));
}

TEST(StrictSuite, CatchesASurfaceLeftUnsewn) {
  const auto cut = [](Mesh& mesh, Face face) { cut_edges(mesh, snapshot(mesh.edges(face))); };
  EXPECT_THAT(strict_verdict_on(Change::topology, cut), IsFailureOf("sewn", "edge"));
  EXPECT_EQ(strict_verdict_on(Change::topology | Change::cuts, cut), "broken conforms");
}

TEST(StrictSuite, CatchesFacesWithNoUvArea) {
  EXPECT_THAT(strict_verdict_on(
                  Change::topology | Change::positions | Change::uvs,
                  [](Mesh& mesh, Face face) { extrude_face(mesh, face, face_normal(mesh, face)); }),
              IsFailureOf("uv_area", "face"));
}

}  // namespace
}  // namespace arris::testing
