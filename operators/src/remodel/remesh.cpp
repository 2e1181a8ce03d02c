#include <absl/strings/str_format.h>
#include <arris/measure.h>
#include <arris/operators/remesh.h>
#include <arris/operators/triangulate.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "face_limit.h"
#include "remodel/back_faces.h"
#include "remodel/remesher.h"
#include "unwelded.h"

namespace arris {
namespace {

absl::Status check(const RemeshOptions& options) {
  if (!(options.error.value() >= 0 && std::isfinite(options.error.value()))) {
    return absl::InvalidArgumentError("the error must be a finite length above 0");
  }
  const bool has_edge = options.edge.value() != 0 || options.error.value() == 0;
  if (has_edge && !(options.edge.value() > 0 && std::isfinite(options.edge.value()))) {
    return absl::InvalidArgumentError("the edge must be a finite length above 0");
  }
  if (options.iterations < 1) {
    return absl::InvalidArgumentError("iterations must be at least 1");
  }
  if (!(options.angle.degrees() >= 0 && options.angle.degrees() <= 180)) {
    return absl::InvalidArgumentError("the angle must be from 0 to 180 degrees");
  }
  return absl::OkStatus();
}

absl::Status check_size(const Mesh& mesh, const Bounds& box, double edge, std::size_t max_faces) {
  constexpr double kResolution = 64 * std::numeric_limits<double>::epsilon();
  const double triangle = edge * edge * std::numbers::sqrt3 / 4;
  ARRIS_TRY(detail::FaceLimit(max_faces).check_forecast(
      std::max(area(mesh) / triangle, box.diagonal() / edge)));
  if (!(edge > kResolution * std::max(length(box.min), length(box.max)))) {
    return absl::InvalidArgumentError(
        absl::StrFormat("edges of length %g are too short for coordinates this large", edge));
  }
  return absl::OkStatus();
}

remodel::EdgeTraits lines_to_keep(const Mesh& mesh, const MateTable& mates,
                                  const RemeshOptions& options, double edge) {
  remodel::EdgeTraits traits = remodel::find_creases(mesh, mates);
  if (options.keep_seams) {
    remodel::add_value_breaks(mesh, mates, remodel::kShort * edge, traits);
  }
  remodel::add_folds(mesh, mates, options.angle, edge, traits);
  return traits;
}

/// The one length that would make as many faces as the error does. It tries a copy, so that a
/// refusal changes nothing.
absl::StatusOr<double> typical_edge(Mesh mesh, const RemeshOptions& options,
                                    const remodel::RemeshTarget& target, const Context& context) {
  ARRIS_TRY(triangulate(mesh, {}, context.without_progress()));
  const MateTable mates(mesh);
  const remodel::EdgeTraits traits =
      lines_to_keep(mesh, mates, options, std::min(target.edge, 10 * target.error));
  const double faces = remodel::EdgeSizes(mesh, mates, traits, remodel::kKept, options.angle,
                                          target.error, target.edge)
                           .forecast();
  ARRIS_TRY(detail::FaceLimit(options.max_faces).check_forecast(faces));
  return faces > 0 ? std::sqrt(area(mesh) / faces * 4 / std::numbers::sqrt3) : target.edge;
}

}  // namespace

absl::StatusOr<Report> remesh(Mesh& mesh, const RemeshOptions& options, const Context& context) {
  ARRIS_TRY(check(options));
  ARRIS_TRY(context.checkpoint(0));
  const Bounds box = surface_bounds(mesh);
  if (mesh.face_count() == 0 || box.diagonal() == 0) {
    return Report{{{"edges_split", 0}, {"edges_collapsed", 0}, {"edges_flipped", 0}}};
  }
  const double edge =
      (options.edge.value() > 0 ? options.edge : percent(10)).resolve(box.diagonal());
  const double error = options.error.resolve(box.diagonal());
  ARRIS_TRY(check_size(mesh, box, edge, options.max_faces));
  remodel::RemeshTarget target{edge, nullptr, error};
  if (error > 0) {
    ARRIS_ASSIGN(target.edge, typical_edge(mesh, options, target, context));
  }
  ARRIS_TRY(triangulate(mesh, {}, context.without_progress()));
  Report report = warn_if_unwelded(mesh);
  remodel::BackFaces backs(mesh);
  const MateTable mates(mesh);
  const remodel::EdgeTraits traits = lines_to_keep(mesh, mates, options, target.edge);
  std::optional<remodel::EdgeSizes> sizes;
  if (error > 0) {
    target.sizes = &sizes.emplace(mesh, mates, traits, remodel::kKept, options.angle, error, edge);
  }
  const absl::StatusOr<Report> counts =
      remodel::run_remesher(mesh, mates, traits, target, options, context);
  ARRIS_TRY(backs.restore());
  ARRIS_TRY(counts);
  report.merge(*counts);
  return report;
}

}  // namespace arris
