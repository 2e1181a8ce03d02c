#include <arris/bulk_edit.h>
#include <arris/mates.h>

#include "support/inspect.h"

namespace arris::testing {
namespace {

constexpr AttributeKey<Point, Vec3> kAtPoint{"at_point"};
constexpr AttributeKey<Vertex, Vec3> kAtVertex{"at_vertex"};
constexpr AttributeKey<Corner, Vec3> kAtCorner{"at_corner"};
constexpr AttributeKey<HalfEdge, Vec3> kWay{"way"};
constexpr AttributeKey<Edge, double> kSpan{"span"};
constexpr AttributeKey<Face, Vec3> kOldCenter{"old_center"};

/// Each value tells where its element lies.
void note_places(Mesh& mesh) {
  const auto fill = [&](const auto& key, auto&& elements, const auto& value_at) {
    const auto attribute = mesh.add_attribute(key);
    for (const auto element : elements) {
      mesh.value(attribute, element) = value_at(element);
    }
  };
  const auto place = [&](auto element) { return mesh.position(element); };
  fill(kAtPoint, mesh.points(), place);
  fill(kAtVertex, mesh.vertices(), place);
  fill(kAtCorner, mesh.corners(), place);
  fill(kWay, mesh.half_edges(),
       [&](HalfEdge h) { return place(mesh.target(h)) - place(mesh.origin(h)); });
  fill(kSpan, mesh.edges(), [&](Edge e) { return edge_length(mesh, e); });
  fill(kOldCenter, mesh.faces(), [&](Face f) { return face_center(mesh, f); });
}

/// Splits the edges last to first, and puts each point where its blended value says.
RawMiddles split_flat(Mesh& mesh, Triangles triangles, int threads = 1) {
  std::vector<EdgeIndex> order = snapshot(mesh.raw().edges());
  std::ranges::reverse(order);
  RawMiddles middles =
      raw_split_everything(mesh, MateTable(mesh), order, triangles, {.threads = threads});
  std::ranges::copy(mesh.raw_values(kAtPoint), mesh.raw_positions().begin());
  return middles;
}

void expect_values_in_place(const Mesh& mesh, std::size_t old_edges) {
  for (const Corner c : mesh.corners()) {
    ASSERT_THAT(value_of(mesh, kAtCorner, c), IsWithin(1e-12, mesh.position(c)));
    ASSERT_THAT(value_of(mesh, kAtVertex, mesh.vertex(c)), IsWithin(1e-12, mesh.position(c)));
  }
  std::size_t halves = 0;
  for (const HalfEdge h : mesh.half_edges()) {
    if (const double span = value_of(mesh, kSpan, mesh.edge(h)); span > 0) {
      const Vec3 way = mesh.position(mesh.target(h)) - mesh.position(mesh.origin(h));
      ASSERT_NEAR(span, 2 * length(way), 1e-12);
      ASSERT_THAT(value_of(mesh, kWay, h), IsWithin(1e-12, 2.0 * way));
      ++halves;
    }
  }
  EXPECT_EQ(halves, 4 * old_edges);
}

TEST(SplitEverything, KeepsEachFixturesShapeValuesAndHandles) {
  for (const Triangles triangles : {Triangles::bisect, Triangles::make_quads}) {
    for (Fixture& fixture : all_fixtures()) {
      SCOPED_TRACE(fixture.name);
      Mesh& mesh = fixture.mesh;
      if (mesh.face_count() > 4) {
        remove_face(mesh, *mesh.faces().begin());
      }
      note_places(mesh);
      const Mesh before = mesh;
      const RawMiddles middles = split_flat(mesh, triangles);
      ASSERT_THAT(mesh, IsValid());
      const bool has_quads = triangles == Triangles::make_quads || before.raw().has_polygons();
      EXPECT_EQ(mesh.face_count(),
                std::ranges::distance(before.corners()) + (has_quads ? 0 : before.face_count()));
      EXPECT_EQ(mesh.point_count(), before.point_count() + topology(before).edges +
                                        (has_quads ? before.face_count() : 0));
      EXPECT_NEAR(volume(mesh), volume(before), 1e-12);
      EXPECT_NEAR(topology(mesh).open_length, topology(before).open_length, 1e-12);
      expect_values_in_place(mesh, std::ranges::count_if(before.edges(), [&](Edge e) {
                               return edge_length(before, e) > 0;
                             }));
      for (const Face face : before.faces()) {
        EXPECT_EQ(value_of(mesh, kOldCenter, face), face_center(before, face));
        if (has_quads) {
          EXPECT_THAT(mesh.raw().position(middles.of_faces[face.index()]),
                      IsWithin(1e-12, face_center(before, face)));
        }
      }
      EXPECT_TRUE(
          std::ranges::all_of(before.vertices(), [&](Vertex v) { return mesh.contains(v); }));
      EXPECT_TRUE(std::ranges::none_of(before.edges(), [&](Edge e) { return mesh.contains(e); }));
    }
  }
}

TEST(SplitEverything, GivesTheSameMeshOnAnyThreads) {
  for (const Triangles triangles : {Triangles::bisect, Triangles::make_quads}) {
    Mesh alone = triangle_grid(40);
    note_places(alone);
    Mesh shared = alone;
    split_flat(alone, triangles);
    split_flat(shared, triangles, 4);
    EXPECT_THAT(shared, IsValid());
    EXPECT_THAT(shared, IsIdenticalTo(alone));
  }
}

}  // namespace
}  // namespace arris::testing
