#include <absl/strings/str_cat.h>
#include <arris/edit.h>
#include <arris/measure.h>
#include <arris/operators/simplify.h>
#include <arris/operators/simplify_together.h>
#include <arris/operators/triangulate.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include <map>
#include "remodel/back_faces.h"
#include "remodel/collapser.h"
#include "remodel/small_parts.h"
#include "unwelded.h"

namespace arris {
namespace {

absl::Status check(const SimplifyOptions& options) {
  if (!options.ratio && !options.faces && !options.error) {
    return absl::InvalidArgumentError("simplify needs a ratio, a number of faces or an error");
  }
  if (options.ratio && !(*options.ratio >= 0 && *options.ratio <= 1)) {
    return absl::InvalidArgumentError("the ratio must be from 0 to 1");
  }
  if (options.error && !(options.error->value() >= 0 && std::isfinite(options.error->value()))) {
    return absl::InvalidArgumentError("the error must be a finite length of at least 0");
  }
  if (!(options.seam_slack.value() >= 0)) {
    return absl::InvalidArgumentError("the seam slack must be at least 0");
  }
  if (!(options.prune.value() >= 0)) {
    return absl::InvalidArgumentError("the size to prune must be at least 0");
  }
  return absl::OkStatus();
}

std::size_t count_faces(std::span<const MeshToSimplify> meshes) {
  std::size_t count = 0;
  std::ranges::for_each(meshes,
                        [&](const MeshToSimplify& each) { count += each.mesh->face_count(); });
  return count;
}

/// The smallest first, while there are too many faces. The largest of all stays.
std::size_t prune_parts(std::span<const MeshToSimplify> meshes, double size, std::size_t target) {
  std::multimap<double, std::pair<Mesh*, std::vector<Face>>> parts;
  for (const MeshToSimplify& each : meshes) {
    for (remodel::SmallPart& part : remodel::find_small_parts(*each.mesh, size)) {
      parts.emplace(part.size, std::pair(each.mesh, std::move(part.faces)));
    }
  }
  std::size_t left = count_faces(meshes);
  std::size_t pruned = 0;
  for (const auto& [own_size, part] : parts) {
    if (left <= target || part.second.size() == left) {
      break;
    }
    std::ranges::for_each(part.second,
                          [mesh = part.first](Face face) { remove_face(*mesh, face); });
    left -= part.second.size();
    ++pruned;
  }
  return pruned;
}

/// From a sample of the triangles.
double rough_area(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const std::uint32_t step = 1 + (raw.face_slots() >> 14U);
  double sum = 0;
  for (FaceIndex face{0}; face.value < raw.face_slots(); face.value += step) {
    sum += raw.is_live(face) ? length(vector_area(raw, face)) : 0;
  }
  return step * sum;
}

absl::Status collapse_all(std::span<const MeshToSimplify> meshes, const SimplifyOptions& options,
                          const Bounds& box, std::size_t target, const Context& context) {
  // A normal that turns shows as much as the slope that it stands for, over the triangles to come.
  constexpr double kNormalShare = 0.9;
  const double rounding =
      16 * std::numeric_limits<double>::epsilon() * (length(box.min) + length(box.max));
  const remodel::CollapseCosts::Limits limits{
      .unit = box.diagonal() > 0 ? box.diagonal() / 1024 : 1,
      .slack = options.error ? 0 : options.seam_slack.resolve(box.diagonal()),
      .error = options.error ? std::max(options.error->resolve(box.diagonal()), rounding)
                             : Bounds::kInfinity};
  double area = 0;
  std::ranges::for_each(meshes,
                        [&](const MeshToSimplify& each) { area += rough_area(*each.mesh); });
  const double normal_length =
      std::min(kNormalShare * std::sqrt(area / static_cast<double>(target + 1)), 4 * limits.error);

  std::deque<remodel::BackFaces> backs;
  std::deque<remodel::Collapser> collapsers;
  std::vector<remodel::Collapser*> all;
  all.reserve(meshes.size());
  for (const auto& [mesh, poses] : meshes) {
    backs.emplace_back(*mesh);
    all.push_back(&collapsers.emplace_back(
        remodel::TriangleTable(*mesh, backs.back(), {options.keep_seams, options.lock_borders},
                               context),
        remodel::ValueChannels(*mesh, rough_area(*mesh), normal_length, poses), limits, context));
  }
  absl::Status status = remodel::collapse_down_to(all, target, context);
  for (std::size_t n = 0; n < meshes.size(); ++n) {
    if (status.ok()) {
      collapsers[n].finish(*meshes[n].mesh, context.unstoppable());
    }
    status.Update(backs[n].restore());
  }
  return status;
}

}  // namespace

absl::StatusOr<Report> simplify_together(std::span<const MeshToSimplify> meshes,
                                         const SimplifyOptions& options, const Context& context) {
  ARRIS_TRY(check(options));
  ARRIS_TRY(context.checkpoint(0));
  Report report;
  Bounds box;
  std::size_t points = 0;
  for (const MeshToSimplify& each : meshes) {
    ARRIS_TRY(triangulate(*each.mesh, {}, context.without_progress()));
    report.merge(warn_if_unwelded(*each.mesh));
    points += each.mesh->point_count();
    if (const Bounds own = surface_bounds(*each.mesh); !own.empty()) {
      box.add(own.min);
      box.add(own.max);
    }
  }
  const std::size_t faces = count_faces(meshes);
  const auto by_ratio = std::llround(options.ratio.value_or(0) * static_cast<double>(faces));
  const std::size_t target = std::max<std::size_t>(by_ratio, options.faces.value_or(0));
  const std::size_t pruned =
      options.prune.value() > 0 ? prune_parts(meshes, options.prune.resolve(box.diagonal()), target)
                                : 0;
  if (count_faces(meshes) > target) {
    std::vector<MeshToSimplify> with_faces(meshes.begin(), meshes.end());
    std::erase_if(with_faces,
                  [](const MeshToSimplify& each) { return each.mesh->face_count() == 0; });
    ARRIS_TRY(collapse_all(with_faces, options, box, target, context));
  }
  std::ranges::for_each(meshes,
                        [&](const MeshToSimplify& each) { points -= each.mesh->point_count(); });
  const std::size_t left = count_faces(meshes);
  report.add("points_removed", points);
  report.add("faces_removed", faces - left);
  report.add("parts_dropped", pruned);
  report.add("faces_over_target",
             options.ratio || options.faces ? left - std::min(left, target) : 0);
  if (left > target && !options.error) {
    report.warn(absl::StrCat(
        "stopped at ", left, " faces, not ", target,
        ", to keep the topology, borders and sharp edges",
        options.keep_seams
            ? ", and seams; raise seam-slack or prune, set keep-seams=false, or ask for more faces"
            : "; raise prune, or ask for more faces"));
  }
  return report;
}

absl::StatusOr<Report> simplify(Mesh& mesh, const SimplifyOptions& options,
                                const Context& context) {
  return simplify_together(std::array{MeshToSimplify{&mesh}}, options, context);
}

}  // namespace arris
