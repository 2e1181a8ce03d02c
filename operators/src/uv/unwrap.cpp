// Grows small charts, merges them for as long as they still flatten well, and packs them.

#include <absl/strings/str_format.h>

#include <arris/operators/unwrap.h>
#include <arris/uv_layout.h>

#include "uv/atlas/atlas.h"
#include "uv/charts/merge.h"
#include "uv/charts/relax.h"
#include "uv/charts/seeds.h"

namespace arris {
namespace uv {
namespace {

constexpr Effort kPolish = {.iterations = 100, .least_gain = 0.003};

void for_each_chart(const Context& context, std::span<Chart> charts,
                    const std::function<void(Chart&)>& work) {
  std::vector<std::size_t> sizes(charts.size());
  std::ranges::transform(charts, sizes.begin(), &Chart::size);
  for_each_job(context, sizes, [&](std::size_t n) { work(charts[n]); });
}

/// Relaxes a chart fully, unless that spoils it, and scales it to its area.
void polish(const Surface& surface, Chart& chart, const Limits& limits) {
  Distortion distortion(surface, chart);
  if (distortion.stretch() > 1 + 1e-9 && chart.size() <= kMostRelaxedTriangles) {
    if (Chart relaxed = chart;
        relax(surface, relaxed, {}, kPolish) &&
        is_acceptable(surface, relaxed, {distortion.stretch(), limits.clearance})) {
      chart = std::move(relaxed);
      distortion = {surface, chart};
    }
  }
  for (Vec2& uv : chart.uvs) {
    uv = std::sqrt(distortion.area / distortion.uv_area) * uv;
  }
}

/// The charts of the old UVs that flatten well enough as they are cut.
std::vector<Chart> whole_old_charts(const Surface& surface, std::span<const PlacedMesh> meshes,
                                    const UnwrapOptions& options, double longest,
                                    const Context& context) {
  constexpr double kStretchToStayWhole = 1.25;
  constexpr double kLeeway = 2.5;
  const Limits limits = {.stretch = std::max(options.stretch, kStretchToStayWhole)};
  std::vector<Chart> charts = old_charts(surface, meshes, options.set);
  for_each_chart(context, charts, [&](Chart& chart) {
    if (Distortion(surface, chart).uv_area < 0) {
      std::ranges::for_each(chart.uvs, [](Vec2& uv) { uv.x = -uv.x; });
    }
    const bool flattens =
        is_acceptable(surface, chart, limits) ||
        (chart.size() <= kMostRelaxedTriangles && relax(surface, chart, {}, kPolish) &&
         is_acceptable(surface, chart, limits));
    if (!flattens || extent_of(chart, chart.border).longest > kLeeway * longest) {
      chart = {};
    }
  });
  std::erase_if(charts, [](const Chart& chart) { return chart.size() == 0; });
  return charts;
}

Limits limits_for(const Surface& surface, const UnwrapOptions& options) {
  // The side of the square, if the charts fill two thirds of it.
  constexpr double kSide = 1.2;
  // One piece that only bends, such as a tube, is left whole however long it is.
  const bool only_bends =
      std::ranges::all_of(surface.defects, [](double each) { return each <= kFlat; }) &&
      connected_groups(surface).size() == 1;
  // A little stretch is left for rounding to floats.
  return {.stretch = 1 + 1e-7 + (0.995 * (options.stretch - 1)),
          .clearance = kSide * options.padding / options.size,
          .longest = only_bends ? Bounds::kInfinity : 0.9 * kSide};
}

absl::StatusOr<std::vector<Chart>> make_charts(const Surface& surface,
                                               std::span<const PlacedMesh> meshes,
                                               const UnwrapOptions& options,
                                               const Context& context) {
  const Limits limits = limits_for(surface, options);
  std::vector<Chart> charts;
  if (options.seams == UnwrapSeams::existing) {
    charts = whole_old_charts(surface, meshes, options, limits.longest, context);
  }
  std::vector<bool> is_taken(surface.faces.size());
  for (const Chart& chart : charts) {
    for (const std::uint32_t t : chart.triangles) {
      is_taken[surface.triangles[t].face] = true;
    }
  }
  ARRIS_ASSIGN(std::vector<Chart> seeds,
               seed_charts(surface, std::move(is_taken), limits, context.part(0, 0.2)));
  ARRIS_ASSIGN(std::vector<Chart> merged,
               merge_charts(surface, std::move(seeds), limits, context.part(0.2, 0.9)));
  std::ranges::move(merged, std::back_inserter(charts));
  for_each_chart(context, charts, [&](Chart& chart) { polish(surface, chart, limits); });
  ARRIS_TRY(context.checkpoint(1));
  return charts;
}

/// The faces that rounding to floats leaves flipped, collapsed or overlapping.
FaceList faults_in_floats(const Surface& surface, const Chart& chart, const Context& context) {
  const auto face_of = [&](std::uint32_t n) { return surface.triangles[chart.triangles[n]].face; };
  std::vector<std::array<Vec2f, 3>> triangles(chart.size());
  std::ranges::generate(triangles, [&, n = 0U]() mutable { return chart.in_floats(n++); });
  FaceList faults = overlapping_triangles(triangles, context).value_or(FaceList{});
  for (std::uint32_t n = 0; n < chart.size(); ++n) {
    const auto [a, b, c] = triangles[n];
    if (surface.faces[face_of(n)].area > 0 &&
        !(cross(Vec2::from(b) - Vec2::from(a), Vec2::from(c) - Vec2::from(a)) > 0)) {
      faults.push_back(n);
    }
  }
  std::ranges::transform(faults, faults.begin(), face_of);
  return faults;
}

/// Leaves out specks, whose widened shapes say nothing of the surface.
double worst_stretch(const Surface& surface, std::span<const Chart> charts) {
  constexpr double kSpeck = 1e-4;
  double worst = 1;
  for (const Chart& chart : charts) {
    const Distortion distortion(surface, chart);
    worst = std::max(worst, distortion.area > kSpeck ? distortion.stretch() : 1);
  }
  return worst;
}

}  // namespace
}  // namespace uv

absl::StatusOr<Report> unwrap(Mesh& mesh, const UnwrapOptions& options, const Context& context) {
  return unwrap_together(std::array{PlacedMesh{&mesh, {}, options.selection}}, options, context);
}

absl::StatusOr<Report> unwrap_together(std::span<const PlacedMesh> meshes,
                                       const UnwrapOptions& options, const Context& context) {
  constexpr int kAttempts = 4;
  if (!(options.stretch >= 1 && options.stretch <= UnwrapOptions::kMostStretch)) {
    return absl::InvalidArgumentError("stretch must be from 1 to 2");
  }
  ARRIS_TRY(uv::check_packing(meshes, options.packing()));
  ARRIS_TRY(context.checkpoint(0));
  ARRIS_ASSIGN(uv::Surface surface, uv::make_surface(meshes, options.seams, options.set));
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Context own = attempt == 0 ? context.part(0.02, 0.98) : context.without_progress();
    ARRIS_ASSIGN(std::vector<uv::Chart> charts,
                 uv::make_charts(surface, meshes, options, own.part(0, 0.8)));
    ARRIS_ASSIGN(Report report,
                 uv::pack_charts(surface, charts, meshes, options.packing(), own.part(0.8, 0.95)));
    std::vector<uv::FaceList> of_each(charts.size());
    uv::for_each_chart(context, charts, [&](uv::Chart& chart) {
      of_each[&chart - charts.data()] =
          uv::faults_in_floats(surface, chart, context.without_progress());
    });
    ARRIS_TRY(own.checkpoint(1));
    uv::FaceList faults;
    for (const uv::FaceList& some : of_each) {
      faults.insert(faults.end(), some.begin(), some.end());
    }
    if (faults.empty()) {
      if (const double worst = uv::worst_stretch(surface, charts); worst > options.stretch + 1e-6) {
        report.warn(absl::StrFormat(
            "the stretch is up to %.3f, where a polygon or a chart of the old UVs stays whole",
            worst));
      }
      ARRIS_TRY(uv::store_charts(surface, charts, meshes, options.set, context));
      return report;
    }
    surface.widen_slivers(8 * surface.least_width);
    std::ranges::for_each(faults, [&](std::uint32_t face) { surface.isolate(face); });
  }
  return absl::FailedPreconditionError("some faces are too thin to have UVs in floats; try weld");
}

}  // namespace arris
