#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

/// @file
/// Shapes that are centred on the origin with y up. Each is one connected surface, whose faces
/// point outward and whose corners have exact normals, unmirrored UVs and tangents. A seam is a
/// difference between corners, never a cut. Round shapes have u = 0.5 at +z and their seam at -z.
/// Each fails on a size that is not a positive number, and on too few or too many faces.

namespace arris {

struct IcosphereOptions {
  /// From 0 to 10. There are 20 * 4^level triangles.
  int level = 3;
  double radius = 1;
};

/// A sphere of nearly equal triangles, with a vertex on each pole. u is longitude and v latitude.
/// Along the seam u passes 1, so the texture must repeat.
ARRIS_API absl::StatusOr<Mesh> icosphere(const IcosphereOptions& options = {},
                                         const Context& context = {});

struct UvSphereOptions {
  /// Faces round the equator: 3 or more.
  int segments = 32;
  /// Faces from pole to pole: 2 or more.
  int rings = 16;
  double radius = 1;
};

/// A sphere of quads between meridians and parallels, with triangles at the poles.
ARRIS_API absl::StatusOr<Mesh> uv_sphere(const UvSphereOptions& options = {},
                                         const Context& context = {});

struct CubeOptions {
  /// Quads along each edge.
  int resolution = 1;
  /// Half the width.
  double radius = 1;
};

/// A cube with the whole UV square on each side. Its faces are in the order of `cube_sphere`'s.
ARRIS_API absl::StatusOr<Mesh> cube(const CubeOptions& options = {}, const Context& context = {});

struct PlaneOptions {
  /// Quads along each edge.
  int resolution = 1;
  /// Half the width.
  double radius = 1;
};

/// A square that faces +y, with u along +x and v along -z.
ARRIS_API absl::StatusOr<Mesh> plane(const PlaneOptions& options = {}, const Context& context = {});

struct CylinderOptions {
  /// Quads round the axis: 3 or more.
  int segments = 32;
  double height = 2;
  bool caps = true;
  double radius = 1;
  /// Quads along the axis.
  int rings = 1;
};

/// A tube with the whole UV square. Each cap is a fan of triangles, with the disc in that square.
ARRIS_API absl::StatusOr<Mesh> cylinder(const CylinderOptions& options = {},
                                        const Context& context = {});

struct TorusOptions {
  /// Quads round the axis: 3 or more.
  int segments = 32;
  /// Quads round the tube: 3 or more.
  int sides = 16;
  /// The tube's radius, which must be less than `radius`.
  double thickness = 0.25;
  /// From the axis to the middle of the tube.
  double radius = 1;
};

/// A ring round the y axis. v goes round the tube, and has its seam on the inside.
ARRIS_API absl::StatusOr<Mesh> torus(const TorusOptions& options = {}, const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
