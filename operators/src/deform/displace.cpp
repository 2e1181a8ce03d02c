#include <absl/container/inlined_vector.h>
#include <arris/measure.h>
#include <arris/operators/authored_normals.h>
#include <arris/operators/displace.h>
#include <arris/operators/normals.h>
#include <arris/operators/select.h>
#include <arris/parallel.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <atomic>

#include "deform/lattice_noise.h"
#include "deform/noise_lanes.h"
#include "map_lookup.h"
#include "stage/saved_rows.h"
#include "unwelded.h"

namespace arris {
namespace {

using detail::kBatchSize;
using detail::Lanes;

absl::StatusOr<double> resolve_frequency(const Mesh& mesh, std::optional<double> given) {
  if (given && !(*given > 0 && std::isfinite(*given))) {
    return absl::InvalidArgumentError("the frequency must be a number above 0");
  }
  const double diagonal = given ? 0 : surface_bounds(mesh).diagonal();
  return given.value_or(diagonal > 0 ? 4 / diagonal : 1);
}

absl::Status check_period(Vec3 period) {
  return is_finite(period) && std::min({period.x, period.y, period.z}) >= 0
             ? absl::OkStatus()
             : absl::InvalidArgumentError("the period must be finite lengths of at least 0");
}

/// The values of the corners at points of weight 0.
detail::SavedRows save_unselected_corners(const Mesh& mesh,
                                          const IndexedArray<PointIndex, float>& weights) {
  std::vector<std::uint32_t> rows;
  const bool has_values = !mesh.attributes<Corner>().columns().empty();
  for (PointIndex p{0}; has_values && p.value < weights.size(); ++p.value) {
    if (weights[p] == 0 && mesh.raw().is_live(p)) {
      std::ranges::transform(mesh.raw().corners(p), std::back_inserter(rows), &CornerIndex::value);
    }
  }
  return {mesh, Element::corner, std::move(rows)};
}

/// Turns `value_at(point, normal)` into a source.
template <class ValueAt>
auto point_by_point(const Mesh& mesh, const ValueAt& value_at) {
  return [&mesh, value_at](std::span<const PointIndex> points, Lanes<double>& values) {
    const auto directions = mesh.raw_values(attributes::kDisplacementNormal);
    std::ranges::transform(points, values.begin(),
                           [&](PointIndex p) { return value_at(p, directions[p].as<Vec3>()); });
  };
}

/// `source(points, values)` gives the values of a batch, and is called from several threads.
template <class Source>
absl::StatusOr<Report> displace_by(Mesh& mesh, const DisplaceOptions& options,
                                   const Context& context, const Source& source) {
  const double amount = options.amount.resolve(mesh);
  const double bias = options.bias.resolve(mesh);
  if (!std::isfinite(amount) || !std::isfinite(bias)) {
    return absl::InvalidArgumentError("the amount and the bias must be finite numbers");
  }
  if (options.band && !(options.band->low <= options.band->high)) {
    return absl::InvalidArgumentError("the band's low end must not lie above its high end");
  }
  const Vec3 fixed_direction = normalized(options.direction.value_or(Vec3{}));
  if (options.direction && fixed_direction == Vec3{}) {
    return absl::InvalidArgumentError("the direction must have a length, as 0,1,0 has");
  }
  ARRIS_TRY(context.checkpoint(0));
  if (!mesh.find_attribute(attributes::kDisplacementNormal)) {
    ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::displacement}, context));
  }
  const RawMesh raw = mesh.raw();
  const auto directions = mesh.raw_values(attributes::kDisplacementNormal);
  const auto direction_at = [&](PointIndex p) {
    return options.direction ? fixed_direction : directions[p].as<Vec3>();
  };
  const IndexedArray<PointIndex, float> weights = options.selection != nullptr
                                                      ? options.selection->weights(mesh, context)
                                                      : IndexedArray<PointIndex, float>{};
  IndexedArray<PointIndex, double> heights(raw.point_slots());
  std::atomic<bool> finite = true;
  std::atomic<std::size_t> moved = 0;
  const auto find_heights = [&](std::span<const PointIndex> points) {
    Lanes<double> values{};
    source(points, values);
    std::size_t moving = 0;
    for (std::size_t i = 0; const PointIndex p : points) {
      double value = values[i++];
      if (options.band && !std::isnan(value)) {
        value = value >= options.band->low && value <= options.band->high ? 1 : 0;
      }
      heights[p] = ((amount * value) + bias) * (weights.empty() ? 1 : weights[p]);
      moving += heights[p] != 0 ? 1 : 0;
      if (!is_finite(raw.position(p) + heights[p] * direction_at(p))) [[unlikely]] {
        finite = false;
      }
    }
    moved += moving;
  };
  parallel_for(context, heights.size(), [&](std::size_t begin, std::size_t end) {
    Lanes<PointIndex> points;
    for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end && !context.cancelled();) {
      std::size_t size = 0;
      for (; p.value < end && size < kBatchSize; ++p.value) {
        points[size] = p;
        size += raw.is_live(p) ? 1 : 0;
      }
      find_heights(std::span(points).first(size));
    }
  });
  ARRIS_TRY(context.checkpoint(0.5));
  if (!finite) {
    return absl::InvalidArgumentError("a height is not a finite number");
  }

  Report report = warn_if_unwelded(mesh, "the surface may crack");
  // Stopping from here on would leave moved points with stale normals.
  const Context unstoppable = context.unstoppable();
  const bool renews = options.normals != StaleNormals::keep && moved > 0;
  const detail::SavedRows unselected = save_unselected_corners(mesh, weights);
  if (renews && options.normals == StaleNormals::tilt) {
    note_facing(mesh, unstoppable);
  }
  const auto positions = mesh.raw_positions();
  parallel_for_each<PointIndex>(
      context, raw, [&](PointIndex p) { positions[p] += heights[p] * direction_at(p); });
  report.add("points_moved", moved);
  if (renews) {
    ARRIS_TRY(options.normals == StaleNormals::tilt ? tilt_shading(mesh, unstoppable)
                                                    : refresh_shading(mesh, unstoppable));
    unselected.restore(mesh);
  }
  return report;
}

using detail::height_at;

double mean_over_uvs(const Image& image, bool clamps, RawMesh raw,
                     Column<CornerIndex, const Vec2f> uvs, PointIndex point) {
  absl::InlinedVector<std::pair<float, float>, 8> places;
  for (const CornerIndex corner : raw.corners(point)) {
    const std::pair place = {uvs[corner].x, uvs[corner].y};
    if (std::isfinite(place.first + place.second) && (places.empty() || places.back() != place)) {
      places.push_back(place);
    }
  }
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  double sum = 0;
  for (const auto& [u, v] : places) {
    const Vec2f place = clamps ? image.clamped({u, v}) : Vec2f{u, v};
    sum += height_at(image, place.x, place.y);
  }
  return places.empty() ? 0 : sum / static_cast<double>(places.size());
}

Vec3 in_repeats(Vec3 position, double frequency, Vec3 period) {
  for (int axis = 0; axis < 3; ++axis) {
    position[axis] = period[axis] > 0 ? detail::cycles_in(period[axis], frequency) *
                                            detail::phase_of(position[axis], period[axis])
                                      : frequency * position[axis];
  }
  return position;
}

double triplanar(const Image& image, Vec3 p, Vec3 normal) {
  const auto share = [](double part) { return part * part * part * part; };
  const Vec3 shares = {share(normal.x), share(normal.y), share(normal.z)};
  const Vec3 heights = {height_at(image, p.z, p.y), height_at(image, p.x, p.z),
                        height_at(image, p.x, p.y)};
  const double total = shares.x + shares.y + shares.z;
  return total > 0 ? dot(shares, heights) / total : 0;
}

}  // namespace

absl::StatusOr<Report> displace(Mesh& mesh, const DisplaceOptions& options,
                                const Context& context) {
  return displace_by(
      mesh, options, context,
      [](std::span<const PointIndex> /*points*/, Lanes<double>& values) { values.fill(1); });
}

absl::StatusOr<Report> displace(Mesh& mesh, const Fbm& source, const DisplaceOptions& options,
                                const Context& context) {
  if (source.octaves < 1 || source.octaves > 32) {
    return absl::InvalidArgumentError("the noise must have from 1 to 32 octaves");
  }
  if (!(source.lacunarity > 0 && source.gain >= 0)) {
    return absl::InvalidArgumentError("the lacunarity must be above 0, and the gain at least 0");
  }
  Fbm noise = source;
  ARRIS_ASSIGN(noise.frequency, resolve_frequency(mesh, source.frequency));
  ARRIS_TRY(check_period(noise.period));
  if (noise.period != Vec3{}) {
    return displace_by(mesh, options, context,
                       point_by_point(mesh, [&](PointIndex p, Vec3 /*normal*/) {
                         return noise(mesh.raw().position(p));
                       }));
  }
  return displace_by(
      mesh, options, context,
      [&, raw = mesh.raw()](std::span<const PointIndex> points, Lanes<double>& values) {
        detail::VectorLanes<double> positions;
        for (std::size_t i = 0; i < points.size(); ++i) {
          positions.set(i, raw.position(points[i]));
        }
        detail::sample_noise(noise, positions, values);
      });
}

absl::StatusOr<Report> displace(Mesh& mesh, const HeightMap& source, const DisplaceOptions& options,
                                const Context& context) {
  if (!source.image.is_valid()) {
    return absl::InvalidArgumentError("the height image is empty, or its sizes do not agree");
  }
  const RawMesh raw = mesh.raw();
  if (source.projection == MapProjection::triplanar) {
    ARRIS_ASSIGN(const double frequency, resolve_frequency(mesh, source.frequency));
    ARRIS_TRY(check_period(source.period));
    return displace_by(mesh, options, context, point_by_point(mesh, [&](PointIndex p, Vec3 normal) {
                         return triplanar(source.image,
                                          in_repeats(raw.position(p), frequency, source.period),
                                          normal);
                       }));
  }
  const auto uvs = mesh.raw_values(attributes::kUv);
  if (uvs.empty() && mesh.face_count() > 0) {
    return absl::FailedPreconditionError(
        "the mesh has no UVs to look up the height image with; the triplanar projection needs "
        "none");
  }
  const bool clamps = source.edges == MapEdges::clamp ||
                      (source.edges == MapEdges::automatic && detail::lie_in_unit_square(raw, uvs));
  return displace_by(mesh, options, context,
                     point_by_point(mesh, [&](PointIndex p, Vec3 /*normal*/) {
                       return mean_over_uvs(source.image, clamps, raw, uvs, p);
                     }));
}

absl::StatusOr<Report> displace(Mesh& mesh, const HeightFunction& source,
                                const DisplaceOptions& options, const Context& context) {
  if (!source) {
    return absl::InvalidArgumentError("the height function is empty");
  }
  return displace_by(mesh, options, context,
                     point_by_point(mesh, [&, raw = mesh.raw()](PointIndex p, Vec3 normal) {
                       return source(raw.position(p), normal);
                     }));
}

}  // namespace arris
