#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/mesh.h>
#include <arris/operators/noise.h>
#include <arris/report.h>
#include <arris/units.h>

#include <cstdint>
#include <functional>
#include <optional>

namespace arris {

class SurfaceSelection;

enum class MapProjection : std::uint8_t {
  uv,         ///< The mean of the samples at a point's distinct UVs.
  triplanar,  ///< Three look-ups along the axes, blended by the normal. It needs no UVs.
};

/// What a look-up by UV finds at the image's edge.
enum class MapEdges : std::uint8_t {
  automatic,  ///< `clamp` if all the mesh's UVs lie in the unit square, and otherwise `repeat`.
  repeat,
  clamp,
};

/// Heights from 0 to 1: the mean of an image's red, green and blue.
struct HeightMap {
  const Image& image;
  MapProjection projection = MapProjection::uv;
  /// Triplanar repeats per unit. Unset, it is 4 per bounding-box diagonal.
  std::optional<double> frequency = {};
  MapEdges edges = MapEdges::automatic;
  /// As `Fbm::period`, for the triplanar projection.
  Vec3 period = {};
};

/// A height from a position and its displacement normal. It is called from several threads at once.
using HeightFunction = std::function<double(Vec3 position, Vec3 normal)>;

/// Turns a value into 1 from `low` to `high` and 0 elsewhere, which grows crystals.
struct Band {
  double low = 0;
  double high = 1;
};

/// What becomes of the normals and tangents once points have moved.
enum class StaleNormals : std::uint8_t {
  recompute,
  keep,
  tilt,  ///< Each turns by as much as the surface under it, so that the artist's shading lives on.
};

struct DisplaceOptions {
  Length amount = 0;
  Length bias = 0;
  std::optional<Band> band = {};
  StaleNormals normals = StaleNormals::recompute;
  /// In place of the displacement normals. Its length does not matter.
  std::optional<Vec3> direction = {};
  /// Scales each move. Where its weight is 0, the shading stays too.
  const SurfaceSelection* selection = nullptr;
};

/// Moves each point along its displacement normal, which is computed if missing, by
/// `amount * value + bias`. The value is 1, or comes from the source. Only points move, so nothing
/// that was joined can tear; it warns of coincident points that are not welded. Handles stay live.
/// Counts "points_moved".
ARRIS_API absl::StatusOr<Report> displace(Mesh& mesh, const DisplaceOptions& options,
                                          const Context& context = {});
ARRIS_API absl::StatusOr<Report> displace(Mesh& mesh, const Fbm& source,
                                          const DisplaceOptions& options,
                                          const Context& context = {});
ARRIS_API absl::StatusOr<Report> displace(Mesh& mesh, const HeightMap& source,
                                          const DisplaceOptions& options,
                                          const Context& context = {});
ARRIS_API absl::StatusOr<Report> displace(Mesh& mesh, const HeightFunction& source,
                                          const DisplaceOptions& options,
                                          const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
