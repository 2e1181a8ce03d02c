#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/status.h>
#include <arris/units.h>
#include <arris/vec.h>

#include <array>
#include <cstdint>
#include <functional>

/// @file
/// Ways to spread a cube's square grid over a sphere. Under each, neighbouring sides agree along
/// their border.

namespace arris {

enum class CubeMapping : std::uint8_t {
  nowell,         ///< Even areas from square roots alone.
  gnomonic,       ///< Plain normalisation, as in a GPU's cube map.
  tangent,        ///< Equal angles.
  tuned_tangent,  ///< The tangent, tuned for even areas (Zucker and Higashi, 2018).
  quadratic,      ///< That of S2 Geometry.
  everitt,        ///< Its inverse is a quadratic.
  sigmoid,        ///< The algebraic sigmoid (Lambers, 2019).
  fifth_order,    ///< An odd polynomial (Zucker and Higashi).
  cobe,           ///< Zucker and Higashi's fit of the COBE polynomial; not astronomy's CSC.
  qsc,            ///< Exactly equal areas, with a kink on each side's diagonals.
};

/// The sides of a cube, in the order of a GPU's cube map.
enum class CubeFace : std::uint8_t { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };

/// The axes of a side. Seen from outside, `a` runs to the right and `b` up.
struct CubeFrame {
  Vec3 a = {};
  Vec3 b = {};
  Vec3 normal = {};
};

/// `b` is +y on the four upright sides. The top and the bottom unfold from +z.
[[nodiscard]] constexpr CubeFrame frame_of(CubeFace face) {
  constexpr std::array<CubeFrame, 6> kFrames = {{{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
                                                 {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
                                                 {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                                 {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                                 {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                                 {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}};
  return kFrames.at(static_cast<std::size_t>(face));
}

/// The side that a direction points at. Ties go to x, then y.
[[nodiscard]] ARRIS_API CubeFace face_toward(Vec3 direction);

/// A place on a side's regular grid. `a` and `b` are from -1 to 1.
struct CubePosition {
  CubeFace face = CubeFace::plus_z;
  double a = 0;
  double b = 0;
};

/// The unit vector of a place on the cube. `a` and `b` are clamped to the side.
[[nodiscard]] ARRIS_API Vec3 cube_to_sphere(CubeMapping mapping, CubePosition position);

/// The inverse, to 1e-14, for a direction of any length. Throws `std::invalid_argument` if the
/// direction is zero or not finite.
[[nodiscard]] ARRIS_API CubePosition sphere_to_cube(CubeMapping mapping, Vec3 direction);

/// How far the cells of one side are from equal squares. A cell is the spherical quadrilateral
/// through its four corners.
struct Distortion {
  /// The largest area over the smallest.
  double area_ratio = 1;
  /// The root mean square of area / mean area - 1.
  double rms_area_error = 0;
  /// The most that a cell is longer one way than the other, between the middles of its edges.
  double aspect = 1;
  /// The most that those two lines are off a right angle.
  Angle skew = {};
};

/// Measures a side of `resolution` by `resolution` cells. Fails unless that is from 1 to 4096.
ARRIS_API absl::StatusOr<Distortion> measure_distortion(CubeMapping mapping, int resolution = 256);

/// The same for any mapping of one side, from `a` and `b` to a unit vector.
ARRIS_API absl::StatusOr<Distortion> measure_distortion(
    const std::function<Vec3(double a, double b)>& side, int resolution = 256);

}  // namespace arris

#include <arris/detail/restore_macros.h>
