#include <arris/buffers.h>
#include <arris/shapes/cube_sphere.h>
#include <arris/shapes/primitives.h>

#include <climits>
#include <cmath>
#include <limits>

#include "operators/surface_checks.h"

namespace arris::testing {
namespace {

struct Shape {
  std::string name;
  /// Doubling `detail` halves every edge.
  absl::StatusOr<Mesh> (*make)(int detail, double radius, const Context& context);
  int euler_characteristic;
  /// At radius 1. An open shape has no volume.
  double area;
  double volume;
};

std::vector<Shape> shapes() {
  using C = const Context&;
  return {
      {"icosphere", [](int n, double r, C c) { return icosphere({std::ilogb(n), r}, c); }, 2,
       4 * pi, 4 * pi / 3},
      {"uv-sphere", [](int n, double r, C c) { return uv_sphere({4 * n, 2 * n, r}, c); }, 2, 4 * pi,
       4 * pi / 3},
      {"cube-sphere",
       [](int n, double r, C c) { return cube_sphere({.resolution = n, .radius = r}, c); }, 2,
       4 * pi, 4 * pi / 3},
      {"cube", [](int n, double r, C c) { return cube({n, r}, c); }, 2, 24, 8},
      {"plane", [](int n, double r, C c) { return plane({n, r}, c); }, 1, 4, 0},
      {"cylinder", [](int n, double r, C c) { return cylinder({4 * n, 3 * r, true, r, n}, c); }, 2,
       8 * pi, 3 * pi},
      {"tube", [](int n, double r, C c) { return cylinder({4 * n, 3 * r, false, r, n}, c); }, 0,
       6 * pi, 0},
      {"torus", [](int n, double r, C c) { return torus({4 * n, 4 * n, r / 4, r}, c); }, 0, pi * pi,
       pi * pi / 8},
  };
}

TEST(Shapes, AreSurfacesOfTheRightKindWithSoundFrames) {
  for (const Shape& shape : shapes()) {
    for (const int detail : {1, 2, 5}) {
      SCOPED_TRACE(shape.name + " " + std::to_string(detail));
      const Mesh mesh = made(shape.make(detail, 2, {}));
      EXPECT_THAT(mesh, IsValid());
      EXPECT_EQ(topology(mesh).euler_characteristic(), shape.euler_characteristic);
      EXPECT_EQ(topology(mesh).edges, mesh.edge_count());
      EXPECT_EQ(mesh.vertex_count(), mesh.point_count());
      EXPECT_EQ(is_closed(mesh), shape.volume > 0);
      EXPECT_THAT(bounds(mesh).center(), IsWithin(1e-14, Vec3{}));
      EXPECT_TRUE(has_sound_frames(mesh));
    }
  }
}

TEST(Shapes, ConvergeToTheirAreaAndVolumeAtSecondOrder) {
  for (const Shape& shape : shapes()) {
    SCOPED_TRACE(shape.name);
    const Mesh coarse = made(shape.make(16, 2, {}));
    const Mesh fine = made(shape.make(32, 2, {}));
    // Halving the edges quarters the error, so this cancels all but the next order.
    const auto limit = [](double before, double after) { return (4 * after - before) / 3; };
    EXPECT_NEAR(area(fine) / (4 * shape.area), 1, 1e-3);
    EXPECT_NEAR(limit(area(coarse), area(fine)) / (4 * shape.area), 1, 1e-5);
    if (shape.volume > 0) {
      EXPECT_NEAR(limit(volume(coarse), volume(fine)) / (8 * shape.volume), 1, 1e-5);
    }
  }
}

TEST(Shapes, AreTheSameAtAnyThreadCount) {
  for (const Shape& shape : shapes()) {
    SCOPED_TRACE(shape.name);
    const Mesh serial = made(shape.make(shape.name == "plane" ? 128 : 48, 1, {.threads = 1}));
    EXPECT_THAT(made(shape.make(shape.name == "plane" ? 128 : 48, 1, {.threads = 4})),
                IsIdenticalTo(serial));
  }
}

TEST(Shapes, CanBeCancelled) {
  const std::atomic<bool> cancel = true;
  for (const Shape& shape : shapes()) {
    for (const int detail : {1, 8}) {
      EXPECT_TRUE(absl::IsCancelled(shape.make(detail, 1, {.cancel = &cancel}).status()))
          << shape.name;
    }
  }
}

TEST(Shapes, KeepTheirNormalsAtAnyScale) {
  for (const Shape& shape : shapes()) {
    const Mesh unit = made(shape.make(2, 1, {}));
    for (const double radius : {1e-200, 6.371e6, 1e200}) {
      EXPECT_TRUE(
          std::ranges::equal(made(shape.make(2, radius, {})).raw_values(attributes::kNormal),
                             unit.raw_values(attributes::kNormal)))
          << shape.name << " " << radius;
    }
  }
}

TEST(Shapes, RefuseZeroNegativeAndAbsurdResolutions) {
  for (const int n : {0, -1, INT_MIN}) {
    EXPECT_THAT(uv_sphere({.segments = n}), HasError("segments must be at least 3"));
    EXPECT_THAT(uv_sphere({.rings = n}), HasError("rings must be at least 2"));
    EXPECT_THAT(cube_sphere({n}), HasError("resolution must be at least 1"));
    EXPECT_THAT(cube({n}), HasError("resolution must be at least 1"));
    EXPECT_THAT(plane({n}), HasError("resolution must be at least 1"));
    EXPECT_THAT(cylinder({n}), HasError("segments must be at least 3"));
    EXPECT_THAT(cylinder({.rings = n}), HasError("rings must be at least 1"));
    EXPECT_THAT(torus({.segments = n}), HasError("segments must be at least 3"));
    EXPECT_THAT(torus({.sides = n}), HasError("sides must be at least 3"));
  }
  for (const int n : {65'536, INT_MAX}) {
    for (const auto& shape : {uv_sphere({n, n}), cube_sphere({n}), cube({n}), plane({n}),
                              cylinder({.segments = n, .rings = n}), torus({n, n})}) {
      EXPECT_THAT(shape, HasError("at most 30000000"));
    }
  }
  for (const int level : {-1, 11, 16, INT_MAX}) {
    EXPECT_THAT(icosphere({level}), HasError("level must be from 0 to 10"));
  }
}

TEST(Shapes, RefuseSizesThatMakeNoShape) {
  for (const double size : {0.0, -1.0, kNan, std::numeric_limits<double>::infinity()}) {
    for (const Shape& shape : shapes()) {
      EXPECT_THAT(shape.make(2, size, {}), HasError("must be a number above 0")) << shape.name;
    }
  }
  EXPECT_THAT(torus({.thickness = 1}), HasError("no hole"));
  EXPECT_THAT(cube_sphere({.roundness = 1.5}), HasError("roundness"));
  EXPECT_THAT(cube_sphere({.roundness = kNan}), HasError("roundness"));
}

TEST(Spheres, HaveExactNormalsAndLongitudeAndLatitudeForUvs) {
  for (const Mesh& mesh : {made(icosphere({3, 5})), made(uv_sphere({7, 5, 5}))}) {
    for (const Corner corner : mesh.corners()) {
      const Vec2f uv = uv_at(mesh, corner);
      const double longitude = 2 * pi * (uv.x - 0.5);
      const double latitude = pi * (uv.y - 0.5);
      const Vec3 expected = {std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                             std::cos(latitude) * std::cos(longitude)};
      ASSERT_NEAR(length(mesh.position(corner)), 5, 1e-14);
      ASSERT_THAT(normal_at(mesh, corner), IsWithin(1e-7, mesh.position(corner) / 5.0));
      ASSERT_THAT(normal_at(mesh, corner), IsWithin(1e-6, expected));
      ASSERT_THAT(tangent_at(mesh, corner),
                  IsWithin(1e-6, Vec3{std::cos(longitude), 0, -std::sin(longitude)}));
      if (uv.y == 0 || uv.y == 1) {
        const Corner next = next_corner(mesh, corner);
        ASSERT_NEAR(uv.x, (uv_at(mesh, next).x + uv_at(mesh, next_corner(mesh, next)).x) / 2, 1e-6);
      }
    }
    EXPECT_LT(widest_u_span(mesh), 0.5);
    EXPECT_EQ(bounds(mesh).max.y, 5);
  }
}

TEST(Shapes, GiveAGpuNoVertexTooMany) {
  const auto vertices = [](const absl::StatusOr<Mesh>& mesh) {
    return to_buffers(made(mesh)).positions.size();
  };
  EXPECT_EQ(vertices(uv_sphere()), (33 * 15) + (2 * 32));
  EXPECT_EQ(vertices(cube()), 24);
  EXPECT_EQ(vertices(plane()), 4);
  EXPECT_EQ(vertices(cylinder()), (2 * 33) + (2 * 33));
  EXPECT_EQ(vertices(torus()), 33 * 17);
  // The cross has five borders over which the texture runs on.
  EXPECT_EQ(vertices(cube_sphere({4})), (6 * 25) - (5 * 5));
  EXPECT_EQ(vertices(cube_sphere({.resolution = 4, .layout = CubeLayout::polar})), 3 * 9 * 5);
  EXPECT_EQ(vertices(cube_sphere({.resolution = 4, .layout = CubeLayout::cells})), 4 * 96);
}

TEST(Shapes, WithFlatSidesHaveFlatNormals) {
  for (const Mesh& mesh : {made(cube({3})), made(plane({3})), made(cylinder({5}))}) {
    for (const Corner corner : mesh.corners()) {
      const Vec3 p = mesh.position(corner);
      const bool is_wall = mesh.face_count() == 15 && !mesh.is_triangle(mesh.face(corner));
      EXPECT_THAT(
          normal_at(mesh, corner),
          IsWithin(1e-7, is_wall ? Vec3{p.x, 0, p.z} : face_normal(mesh, mesh.face(corner))));
    }
  }
}

}  // namespace
}  // namespace arris::testing
