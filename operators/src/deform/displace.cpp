#include <absl/container/inlined_vector.h>
#include <arris/measure.h>
#include <arris/operators/displace.h>
#include <arris/operators/normals.h>
#include <arris/parallel.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <atomic>

#include "deform/noise_lanes.h"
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
  ARRIS_TRY(context.checkpoint(0));
  if (!mesh.find_attribute(attributes::kDisplacementNormal)) {
    ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::displacement}, context));
  }
  const RawMesh raw = mesh.raw();
  const auto directions = mesh.raw_values(attributes::kDisplacementNormal);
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
      heights[p] = (amount * value) + bias;
      moving += heights[p] != 0 ? 1 : 0;
      if (!is_finite(raw.position(p) + heights[p] * directions[p].as<Vec3>())) [[unlikely]] {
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

  Report report = detail::warn_if_unwelded(mesh, "the surface may crack");
  const auto positions = mesh.raw_positions();
  parallel_for_each<PointIndex>(
      context, raw, [&](PointIndex p) { positions[p] += heights[p] * directions[p].as<Vec3>(); });
  report.add("points_moved", moved);
  if (options.normals == StaleNormals::recompute && moved > 0) {
    // Stopping now would leave moved points with stale normals.
    ARRIS_TRY(refresh_shading(mesh, {.threads = context.threads, .log = context.log}));
  }
  return report;
}

double height_at(const Image& image, double u, double v) {
  const Vec4f color = image.sample(u, v);
  return (double{color.x} + color.y + color.z) / 3;
}

bool lie_in_unit_square(RawMesh raw, Column<CornerIndex, const Vec2f> uvs) {
  constexpr float kReach = 0.5F + 1e-3F;
  return std::ranges::all_of(raw.corners(), [&](CornerIndex c) {
    return std::abs(uvs[c].x - 0.5F) <= kReach && std::abs(uvs[c].y - 0.5F) <= kReach;
  });
}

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
    return displace_by(mesh, options, context, point_by_point(mesh, [&](PointIndex p, Vec3 normal) {
                         return triplanar(source.image, frequency * raw.position(p), normal);
                       }));
  }
  const auto uvs = mesh.raw_values(attributes::kUv);
  if (uvs.empty() && mesh.face_count() > 0) {
    return absl::FailedPreconditionError(
        "the mesh has no UVs to look up the height image with; the triplanar projection needs "
        "none");
  }
  const bool clamps = source.edges == MapEdges::clamp ||
                      (source.edges == MapEdges::automatic && lie_in_unit_square(raw, uvs));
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
