#include <arris/edit.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/split_sheets.h>
#include <arris/operators/weld.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/view/defects.h>

#include <cmath>
#include <map>

#include "support/inspect.h"
#include "support/paths.h"
#include "view/defects/findings.h"

namespace arris::testing {
namespace {

Finding finding_of(const Mesh& mesh, Defect defect, const DefectOptions& options = {}) {
  const std::vector<Finding> findings = find_defects(mesh, options).value();
  const auto found = std::ranges::find(findings, defect, &Finding::defect);
  return found == findings.end() ? Finding{} : *found;
}

Mesh with_corner_value(Mesh mesh, const auto& key, const auto& value) {
  mesh.value(mesh.add_attribute(key), *mesh.corners().begin()) = value;
  return mesh;
}

Mesh cube_with_tangent(const auto& change) {
  Mesh mesh = after(after(seamed_cube(), "triangulate"), "tangents");
  change(mesh.value(mesh.find_attribute(attributes::kTangent), *mesh.corners().begin()),
         mesh.value(mesh.find_attribute(attributes::kNormal), *mesh.corners().begin()));
  return mesh;
}

TEST(Defects, AreAbsentFromSoundMeshes) {
  for (const Mesh& mesh : {Mesh{}, tetrahedron(), seamed_cube(), ball(3), l_prism(), quad_grid(3),
                           after(seamed_cube(), "split-seams"), read_case("far_from_origin.obj")}) {
    EXPECT_EQ(faults(after(mesh, "weld")), Counts{});
  }
  for (const char* shape : {"icosphere", "uv-sphere", "cube-sphere", "cube-sphere:layout=polar",
                            "cube-sphere:layout=cells", "cube", "cylinder", "torus"}) {
    EXPECT_EQ(faults(after(after({}, shape), "tangents"), {.closed = true}), Counts{}) << shape;
  }
}

TEST(Defects, AreCountedAndMendedByTheStepThatTheyName) {
  struct Case {
    Mesh mesh;
    Defect defect;
    std::size_t count;
  };
  Mesh turned_sphere = read_case("sphere_seam_and_poles.obj");
  for (Vec2f& uv : turned_sphere.raw_values(turned_sphere.find_attribute(attributes::kUv))) {
    std::swap(uv.x, uv.y);
  }
  Mesh holed = ball(2);
  remove_face(holed, *holed.faces().begin());
  const std::vector<Case> cases = {
      {loose_cube(), Defect::coincident_points, 16},
      {loose_cube(), Defect::open_edges, 24},
      {holed, Defect::open_edges, 3},
      {three_fins(), Defect::non_manifold_edges, 1},
      {pinched_tetrahedra(), Defect::pinched_points, 1},
      {misoriented_cube(), Defect::misoriented_edges, 4},
      {mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}}, {{0, 1, 2}, {1, 3, 2}}),
       Defect::degenerate_faces, 1},
      {mesh_of({{0, 0, 0}, {1, 0, 0}, {0.5, 1, 0}, {0.5, 0, 0}, {0.5, -1, 0}},
               {{0, 1, 2}, {1, 0, 3}, {0, 4, 3}, {3, 4, 1}}),
       Defect::degenerate_faces, 1},
      {mesh_of({{0, 0, 0}, {5e-6, 0, 0}, {0, 5e-6, 0}, {1, 1, 0}}, {{0, 1, 2}, {2, 1, 3}}),
       Defect::tiny_faces, 1},
      {with_corner_value(after(quad_grid(2), "normals"), attributes::kNormal,
                         Vec3f{0, 0.6F, -0.8F}),
       Defect::opposed_normals, 1},
      {with_corner_value(seamed_cube(), attributes::kNormal, Vec3f{}), Defect::opposed_normals, 1},
      {cube_with_tangent([](Vec4f& t, Vec3f) { t.w = -t.w; }), Defect::bad_tangents, 1},
      {cube_with_tangent([](Vec4f& t, Vec3f) { t.x = std::nanf(""); }), Defect::bad_tangents, 1},
      {cube_with_tangent([](Vec4f& t, Vec3f n) { t = {n.x, n.y, n.z, t.w}; }), Defect::bad_tangents,
       1},
      {read_case("sphere_seam_and_poles.obj"), Defect::wrapped_faces, 6},
      {turned_sphere, Defect::wrapped_faces, 6}};
  for (const auto& [mesh, defect, count] : cases) {
    const Finding finding = finding_of(mesh, defect, {.closed = true});
    SCOPED_TRACE(std::string(describe(defect).name) + ", " + std::string(finding.step));
    ASSERT_EQ(finding.count, count);
    EXPECT_TRUE(finding.is_fault);
    EXPECT_EQ(finding.locations.size(), std::min<std::size_t>(count, 10));
    EXPECT_EQ(finding_of(after(mesh, finding.step), defect).count, 0);
  }
}

TEST(Defects, AreLocated) {
  const Mesh fins = three_fins();
  const Location edge = finding_of(fins, Defect::non_manifold_edges).locations.at(0);
  EXPECT_EQ(edge.element, Element::edge);
  EXPECT_EQ(edge.position,
            0.5 * (fins.raw().position(PointIndex{0}) + fins.raw().position(PointIndex{1})));
  const Location point = finding_of(pinched_tetrahedra(), Defect::pinched_points).locations.at(0);
  EXPECT_EQ(point.element, Element::point);
  EXPECT_EQ(point.index, 0);
}

TEST(Defects, IncludeOpenEdgesOnlyIfTheMeshShouldBeClosed) {
  EXPECT_EQ(finding_of(quad_grid(2), Defect::open_edges).count, 8);
  EXPECT_EQ(faults(quad_grid(2)), Counts{});
  EXPECT_EQ(faults(quad_grid(2), {.closed = true}), (Counts{{"open_edges", 8}}));
}

TEST(Defects, ExcuseRepeatedPositionsInBuffersButNotNearOnes) {
  const DefectOptions buffers{.closed = true, .join_equal_positions = true};
  Mesh cube = loose_cube();
  EXPECT_EQ(faults(cube, buffers), Counts{});
  cube.position(*cube.points().begin()).x += 1e-6;
  EXPECT_EQ(faults(cube, buffers), (Counts{{"coincident_points", 16}, {"open_edges", 4}}));
}

TEST(Defects, DoNotTakeLargeAtlasFacesForWrappedOnes) {
  Mesh cube = after(seamed_cube(), "triangulate");
  for (Vec2f& uv : cube.raw_values(cube.find_attribute(attributes::kUv))) {
    uv = (0.9F * uv) + Vec2f{0.05F, 0.05F};
  }
  EXPECT_EQ(faults(cube), Counts{});
}

TEST(Defects, AgreeWithTopologyAndWeldOnRealAssets) {
  SKIP_WITHOUT_MESHES();
  for (const char* name : {"angle_block.STL", "featuretype.STL", "multibody.stl", "flag.glb",
                           "keg_decorated.obj", "b9_mesh.off"}) {
    SCOPED_TRACE(name);
    Mesh mesh = read_mesh(meshes_dir() / name).value();
    const Topology surface = topology(mesh);
    EXPECT_EQ(finding_of(mesh, Defect::open_edges).count, surface.open_edges);
    EXPECT_EQ(finding_of(mesh, Defect::non_manifold_edges).count, surface.non_manifold_edges);
    EXPECT_EQ(finding_of(mesh, Defect::misoriented_edges).count, surface.misoriented_edges);
    EXPECT_EQ(finding_of(mesh, Defect::wrapped_faces).count, 0);
    const std::size_t coincident = finding_of(mesh, Defect::coincident_points).count;
    EXPECT_EQ(coincident, weld(mesh)->count("points_merged"));
    ASSERT_OK(split_sheets(mesh));
    EXPECT_EQ(topology(mesh).non_manifold_edges + topology(mesh).pinched_points, 0);
  }
}

}  // namespace
}  // namespace arris::testing
