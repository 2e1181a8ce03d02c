#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/operators/split_seams.h>

#include <cstdint>
#include <functional>

namespace arris {

/// The ends of a surface, v = 0 and v = 1, at which every u gives one point.
enum class PoleEnds : std::uint8_t { none, start, end, both };

struct ParametricOptions {
  /// Faces along u and along v: 3 or more in a direction that wraps.
  int u_segments = 32;
  int v_segments = 32;
  /// The directions in which the surface at 1 meets itself at 0, and is joined there.
  Wrap wrap = Wrap::none;
  /// Each pole is one vertex in a fan of triangles. v must not wrap.
  PoleEnds poles = PoleEnds::none;
};

/// A place on a surface whose derivatives are known. Neither vector need have unit length.
struct SurfaceFrame {
  Vec3 position = {};
  Vec3 normal = {};
  /// The way that u increases; at a pole, the way it does just beside it.
  Vec3 tangent = {};
};

/// A grid of quads over a function of u and v, with (u, v) as its UVs. Seen from the front, u runs
/// to the right and v up. Normals and tangents come from differences over a step of 1e-5, so the
/// function should compute in `double`.
///
/// The function is called from several threads at once, with u and v from 0 to 1. Fails where it is
/// not finite, or does not meet itself as the options say.
ARRIS_API absl::StatusOr<Mesh> parametric_surface(
    const std::function<Vec3(double u, double v)>& surface, const ParametricOptions& options = {},
    const Context& context = {});

/// The same, for a function that gives its own normals and tangents.
ARRIS_API absl::StatusOr<Mesh> parametric_surface(
    const std::function<SurfaceFrame(double u, double v)>& surface,
    const ParametricOptions& options = {}, const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
