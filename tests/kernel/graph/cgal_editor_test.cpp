#include <arris/cgal_editor.h>
#include <arris/edit.h>
#include <arris/operators/mark_sharp.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>

#include <numeric>

namespace arris::testing {
namespace {

struct PlainPoint {
  PlainPoint(double x, double y, double z) : at{x, y, z} {}
  [[nodiscard]] double x() const { return at.x; }
  [[nodiscard]] double y() const { return at.y; }
  [[nodiscard]] double z() const { return at.z; }
  Vec3 at;
};
using Editor = CgalEditor<PlainPoint>;

/// Makes `commit` take the draft for a new mesh, though it is the same.
void relink(Editor& editor) { remove_face(add_face(editor), editor); }

/// Puts a vertex in the middle of an edge, as CGAL's `Euler::split_edge` does.
void split(HalfEdgeIndex h, Editor& editor) {
  const VertexIndex end = target(h, editor);
  const Vec3 middle = (editor.point(source(h, editor)).at + editor.point(end).at) / 2;
  const VertexIndex v = add_vertex({middle.x, middle.y, middle.z}, editor);
  const HalfEdgeIndex rest = halfedge(add_edge(editor), editor);
  set_next(rest, next(h, editor), editor);
  set_next(prev(twin(h), editor), twin(rest), editor);
  set_next(h, rest, editor);
  set_next(twin(rest), twin(h), editor);
  set_face(rest, face(h, editor), editor);
  set_face(twin(rest), face(twin(h), editor), editor);
  set_target(rest, end, editor);
  set_target(twin(rest), v, editor);
  set_target(h, v, editor);
  set_halfedge(v, h, editor);
  set_halfedge(end, rest, editor);
}

TEST(CgalEditor, MovesPointsAcrossSeamsAndKeepsEveryHandle) {
  Mesh cube = seamed_cube();
  cut_edges(cube, snapshot(cube.edges()));
  Mesh expected = cube;
  for (const Point p : expected.points()) {
    expected.position(p) *= 2;
  }
  const Corner corner = *cube.corners().begin();
  Editor editor(cube);
  EXPECT_EQ(num_vertices(editor), 8);
  for (const VertexIndex v : vertices(editor)) {
    editor.point(v).at *= 2;
  }
  ASSERT_OK(editor.commit());
  EXPECT_THAT(cube, IsIdenticalTo(expected));
  EXPECT_TRUE(cube.contains(corner));
}

TEST(CgalEditor, GivesUnchangedFacesTheirVeryValues) {
  Mesh two_sided = quad_grid(2);
  ASSERT_OK(append_back_faces(two_sided));
  // One chart whose two ends meet, as round a cylinder.
  Mesh wrapped = l_prism();
  remove_face(wrapped, wrapped.handle(FaceIndex{0}));
  remove_face(wrapped, wrapped.handle(FaceIndex{1}));
  const auto wrapped_uv = wrapped.add_attribute(attributes::kUv);
  for (const Corner c : wrapped.corners()) {
    const std::uint32_t column = wrapped.point(c).index().value % 6;
    const bool is_last = column == 0 && wrapped.face(c).index().value == 7;
    wrapped.value(wrapped_uv, c).x = is_last ? 6 : static_cast<float>(column);
  }
  for (Mesh before : {seamed_cube(), loose_cube(), two_sided, wrapped}) {
    const auto group = before.add_attribute(attributes::kGroup);
    std::iota(before.raw_values(group).begin(), before.raw_values(group).end(), 0);
    const auto uv = before.find_attribute(attributes::kUv);
    Mesh after = before;
    Editor editor(after);
    relink(editor);
    ASSERT_OK(editor.commit());
    for (auto old = before.faces().begin(); const Face face : after.faces()) {
      EXPECT_EQ(after.value(group, face), before.value(group, *old));
      for (auto was = before.corners(*old++).begin(); const Corner c : after.corners(face)) {
        EXPECT_EQ(after.value(uv, c), before.value(uv, *was++));
      }
    }
  }
}

TEST(CgalEditor, InterpolatesOnEachSideOfASeamAndKeepsSharpFlagsAndStrayPoints) {
  Mesh cube = seamed_cube();
  ASSERT_OK(mark_sharp(cube));
  add_point(cube, {5, 5, 5});
  const auto height = cube.add_attribute(AttributeKey<Point, double>{"height"});
  for (const Point p : cube.points()) {
    cube.value(height, p) = cube.position(p).y;
  }
  Editor editor(cube);
  for (const DraftEdge e : edges(editor)) {
    split(e.half_edge, editor);
  }
  ASSERT_OK(editor.commit());
  EXPECT_THAT(cube, IsClosed());
  EXPECT_EQ(cube.point_count(), 8 + 12 + 1);
  for (const Point p : cube.points()) {
    EXPECT_EQ(cube.value(height, p), cube.position(p).y);
  }
  const auto uvs = cube.raw_values(attributes::kUv);
  for (const HalfEdge h : cube.half_edges()) {
    const Vec2f step = uvs[cube.next(h).index()] - uvs[h.index()];
    EXPECT_EQ(std::hypot(step.x, step.y), 0.5);
    EXPECT_TRUE(cube.raw_values(attributes::kSharp)[edge_of(h.index())]);
    EXPECT_THAT(cube.raw_values(attributes::kNormal)[h.index()],
                IsWithin(1e-6, face_normal(cube, cube.face(h))));
  }
}

TEST(CgalEditor, RefusesABrokenDraftAndLeavesTheMesh) {
  const HalfEdgeIndex h{0};
  const std::vector<std::pair<const char*, std::function<void(Editor&)>>> faults = {
      {"has no target", [](Editor& e) { add_edge(e); }},
      {"has no target", [](Editor& e) { remove_vertex({0}, e); }},
      {"face 6 has no half-edge", [](Editor& e) { add_face(e); }},
      {"a face that is gone", [](Editor& e) { remove_face({0}, e); }},
      {"no next half-edge", [&](Editor& e) { remove_edge({h}, e); }},
      {"no next half-edge", [&](Editor& e) { set_next(h, {}, e); }},
      {"another face", [&](Editor& e) { set_face(h, {}, e); }},
      {"does not reach", [&](Editor& e) { set_target(h, source(h, e), e); }},
      {"vertex 3 is not at a finite", [](Editor& e) { e.point({3}).at.x = std::nan(""); }},
      {"more than one loop", [](Editor& e) {
         for (const HalfEdgeIndex side : halfedges(e)) {
           set_face(side, {face(side, e).value == 1 ? 0 : face(side, e).value}, e);
         }
         remove_face({1}, e);
       }}};
  const Mesh before = bare_cube();
  for (const auto& [message, spoil] : faults) {
    Mesh cube = before;
    Editor editor(cube);
    spoil(editor);
    EXPECT_THAT(editor.commit(), HasError(message));
    EXPECT_THAT(cube, IsIdenticalTo(before));
  }
}

TEST(CgalEditor, RefusesToCrackABranchButLetsTheRestChange) {
  for (EdgeIndex e{0}; e.value < three_fins().edge_count(); ++e.value) {
    Mesh fins = three_fins();
    Editor editor(fins);
    const bool is_cut = editor.is_cut({half_edge_of(e)});
    split(half_edge_of(e), editor);
    EXPECT_EQ(editor.commit().ok(), !is_cut);
    EXPECT_EQ(topology(fins).non_manifold_edges, 1);
  }
  Mesh pinched = pinched_tetrahedra();
  Editor editor(pinched);
  editor.point({0}).at.x = 0.1;
  EXPECT_THAT(editor.commit(), HasError("would crack"));
}

TEST(CgalEditor, CommitsAgainButNotOverAnEditOfTheMesh) {
  Mesh cube = bare_cube();
  Editor editor(cube);
  for (std::size_t points = 9; points < 11; ++points) {
    split({0}, editor);
    ASSERT_OK(editor.commit());
    EXPECT_EQ(cube.point_count(), points);
  }
  poke_face(cube, *cube.faces().begin());
  EXPECT_THAT(editor.commit(), HasError("was edited"));
}

}  // namespace
}  // namespace arris::testing
