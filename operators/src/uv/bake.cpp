#include <absl/strings/str_format.h>
#include <arris/material_look.h>
#include <arris/operators/bake.h>
#include <arris/surface_bounds.h>
#include <arris/uv_layout.h>

#include "uv/bake/painter.h"
#include "uv/charts/surface.h"

namespace arris {
namespace uv {
namespace {

absl::Status check_bake(std::span<const PlacedMesh> meshes, const BakeOptions& options) {
  if (!options.from || !std::isnormal(area(*options.from))) {
    return absl::FailedPreconditionError("the mesh to bake from has no faces with an area");
  }
  const auto is_from_one_to = [](std::uint32_t value, std::uint32_t most) {
    return value >= 1 && value <= most;
  };
  if (!is_from_one_to(options.size, BakeOptions::kLargestSize) ||
      !is_from_one_to(options.samples, BakeOptions::kMostSamples) ||
      !is_from_one_to(options.rays, BakeOptions::kMostRays) ||
      !std::isnormal(std::max(options.distance.value(), 0.0)) || !(options.reach.value() > 0)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "size must be from 1 to %d, samples from 1 to %d, rays from 1 to %d, and the lengths above "
        "0",
        BakeOptions::kLargestSize, BakeOptions::kMostSamples, BakeOptions::kMostRays));
  }
  for (const MaterialLook& look : options.looks) {
    if (std::ranges::any_of(look.maps,
                            [](const auto& map) { return map.image && !map.image->is_valid(); })) {
      return absl::InvalidArgumentError("an image is empty, or its samples do not match its size");
    }
  }
  for (const PlacedMesh& placed : meshes) {
    if (raw_uvs(*placed.mesh, options.set).empty() && !chosen_faces(placed).empty()) {
      return absl::FailedPreconditionError(
          options.set == 0
              ? "it needs UVs, and the mesh has none; put unwrap before it"
              : absl::StrFormat("the mesh has no UV set %1$d; put unwrap:set=%1$d before it",
                                options.set));
    }
    if (!std::isfinite(area(*placed.mesh)) || !placed.placement.is_invertible()) {
      return absl::OutOfRangeError("a mesh's area is not finite, or its placement flattens it");
    }
  }
  return absl::OkStatus();
}

double diagonal_of(std::span<const PlacedMesh> meshes) {
  Bounds box;
  for (const PlacedMesh& placed : meshes) {
    for (const VertexIndex vertex : placed.mesh->raw().vertices()) {
      box.add(placed.placement.map_position(placed.mesh->raw().position(vertex)));
    }
  }
  return box.diagonal();
}

/// Refuses, before any texel is drawn, a source that most of the surface is too far from.
absl::Status check_reach(std::span<const TargetTriangle> triangles, const BakeSource& source) {
  constexpr std::size_t kProbes = 256;
  std::vector<double> distances;
  for (std::size_t n = 0; n < triangles.size(); n += 1 + (triangles.size() / kProbes)) {
    distances.push_back(source.search().nearest(triangles[n].position(kCenter)).distance);
  }
  std::ranges::sort(distances);
  if (distances[(distances.size() - 1) / 2] <= source.distance()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrFormat(
      "the source is out of reach: it lies %.3g to %.3g from the surface, and distance is %.3g; "
      "raise distance, or move the source with scale, rotate and translate",
      distances.front(), distances.back(), source.distance()));
}

std::vector<BakedAtlas::Owner> owners_of(const TriangleList& triangles, const BakeSource& source,
                                         const MaterialLook& look) {
  std::vector<BakedAtlas::Owner> owners;
  for (const TargetTriangle* const triangle : triangles) {
    if (owners.empty() || owners.back().face != triangle->face ||
        owners.back().mesh != triangle->mesh) {
      owners.push_back({triangle->mesh, triangle->face});
    }
    if (look.alpha != MaterialLook::Alpha::opaque) {
      owners.back().alpha = std::max(owners.back().alpha,
                                     source.look(triangle->find(source, kCenter).place.face).alpha);
    }
  }
  return owners;
}

Report report_on(const BakeTally& tally, std::size_t atlases, const BakeSource& source) {
  Report report{{{"atlases", atlases}, {"texels", tally.texels}}};
  const auto percent_of = [&](std::size_t count) {
    return 100 * static_cast<double>(count) /
           static_cast<double>(std::max<std::size_t>(tally.samples, 1));
  };
  if (percent_of(tally.out_of_reach) >= 0.1) {
    report.warn(
        absl::StrFormat("the source is out of reach of %.1f%% of the texels, whose normals stay "
                        "flat: it lies up to "
                        "%.3g away, and distance is %.3g",
                        percent_of(tally.out_of_reach), tally.furthest, source.distance()));
  }
  if (percent_of(tally.backward) >= 5) {
    report.warn(absl::StrFormat(
        "at %.0f%% of the texels the source faces the other way; orient or flip one of the meshes",
        percent_of(tally.backward)));
  }
  if (percent_of(tally.contested) >= 0.1) {
    report.warn(absl::StrFormat(
        "%.1f%% of the texels lie under several faces, and show the first; put unwrap before it",
        percent_of(tally.contested)));
  }
  return report;
}

}  // namespace
}  // namespace uv

absl::StatusOr<BakeReport> bake(Mesh& mesh, const BakeOptions& options, const Context& context) {
  std::vector<BakedAtlas> atlases;
  const auto keep = [&](BakedAtlas atlas) {
    atlases.push_back(std::move(atlas));
    return absl::OkStatus();
  };
  ARRIS_ASSIGN(Report report, bake_together(std::array{PlacedMesh{&mesh, {}, options.selection}},
                                            options, keep, context));
  return BakeReport{std::move(report), std::move(atlases)};
}

absl::StatusOr<Report> bake_together(std::span<const PlacedMesh> meshes, const BakeOptions& options,
                                     const std::function<absl::Status(BakedAtlas)>& take,
                                     const Context& context) {
  ARRIS_TRY(uv::check_bake(meshes, options));
  ARRIS_TRY(context.checkpoint(0));
  std::vector<uv::TargetTriangle> triangles = uv::target_triangles(meshes, options.set);
  if (triangles.empty()) {
    return Report{};
  }
  ARRIS_TRY(uv::check_uvs(triangles));
  const Context quiet = context.without_progress();
  const double diagonal = uv::diagonal_of(meshes);
  ARRIS_ASSIGN(const uv::BakeSource source,
               uv::BakeSource::create(options, options.distance.resolve(diagonal),
                                      options.reach.resolve(diagonal), quiet));
  ARRIS_TRY(uv::check_reach(triangles, source));
  if (options.maps.normal) {
    ARRIS_TRY(uv::prepare_frames(meshes, options.set, source, quiet));
    triangles = uv::target_triangles(meshes, options.set);
  }
  const std::vector<uv::TriangleList> atlases =
      uv::assign_atlases(triangles, static_cast<int>(options.size));
  const auto count = static_cast<double>(atlases.size());
  uv::BakeTally tally;
  for (double done = 0; const uv::TriangleList& own : atlases) {
    const Context part = context.part(done / count, (done + 1) / count);
    ARRIS_ASSIGN(const MaterialLook look,
                 uv::paint_atlas(own, source, options, tally, part.part(0.02, 0.95)));
    ARRIS_TRY(take({look, uv::owners_of(own, source, look)}));
    ++done;
  }
  return uv::report_on(tally, atlases.size(), source);
}

}  // namespace arris
