// Patching keeps the surface, so it is tried first. Only if some of the surface then encloses
// nothing are other ways tried.

#include <absl/strings/str_format.h>
#include <arris/operators/new_faces.h>
#include <arris/operators/repair.h>
#include <arris/surface_bounds.h>
#include <arris/surface_samples.h>
#include <arris/surface_search.h>

#include <algorithm>

#include "face_normals.h"
#include "repair/close_surface.h"
#include "repair/winding_surface.h"
#include "shading/morph_shading.h"
#include "solid/selected_parts.h"
#include "solid/solidify.h"

namespace arris {
namespace {

enum class RepairWay : std::uint8_t {
  patches,
  both_sides,  ///< A bent sheet crosses its patch, and what lies in front of it counts too.
  one_side,    ///< Double-sided faces lose their backs first.
  winding,
};

constexpr double kNegligibleLoss = 0.002;

struct Repaired {
  Mesh mesh;
  Report report = {};
  /// The share of the input's area that is neither on it nor in it.
  double lost = 1;
};

double share_outside(const Mesh& input, const Mesh& solid) {
  constexpr std::size_t kSamples = 2000;
  const double reach = 0.002 * surface_bounds(input).diagonal();
  const SurfaceSearch search(solid);
  const std::vector<SurfacePoint> samples =
      sample_surface(input, snapshot(input.faces()), kSamples);
  const auto outside = std::ranges::count_if(samples, [&](const SurfacePoint& sample) {
    return !search.nearest(sample.position, {}, reach).face &&
           search.winding_number(sample.position) < 0.5;
  });
  return samples.empty() ? 1 : static_cast<double>(outside) / static_cast<double>(samples.size());
}

/// `input` has no two points at one position.
absl::StatusOr<Repaired> repair_by(RepairWay way, const Mesh& input, const Context& context) {
  Repaired result{input};
  if (way >= RepairWay::one_side) {
    const std::size_t backs = detail::drop_repeated_faces(result.mesh, true);
    result.report.add("faces_repeated", backs);
    if (way == RepairWay::one_side && backs == 0) {
      return result;
    }
  }
  if (way == RepairWay::winding) {
    ARRIS_ASSIGN(result.mesh, detail::winding_surface(result.mesh, context.part(0, 0.4)));
    result.report.warn(
        "its holes are beyond patching, so it is closed by winding number, with new faces "
        "throughout and no detail below about 1 % of its diagonal");
  } else {
    ARRIS_TRY(detail::close_surface(result.mesh, result.report, context.part(0, 0.4)));
  }
  ARRIS_ASSIGN(const Report united,
               solid::solidify(result.mesh, way == RepairWay::both_sides, context.part(0.4, 1)));
  result.report.merge(united);
  result.lost = share_outside(input, result.mesh);
  return result;
}

/// Gives the face's own normal to each corner whose normal points behind it. Says whether any did.
bool mend_normals(Mesh& mesh) {
  const auto attribute = mesh.find_attribute(attributes::kNormal);
  if (!attribute) {
    return false;
  }
  const auto of_face = face_normals(mesh.raw());
  bool has_changed = false;
  for (const CornerIndex corner : mesh.raw().corners()) {
    Vec3f& normal = mesh.raw_values(attribute)[corner];
    const auto own = of_face[mesh.raw().face(corner)].as<Vec3f>();
    if (own != Vec3f{} && dot(normalized(normal, -own), own) < -0.01F) {
      normal = own;
      has_changed = true;
    }
  }
  return has_changed;
}

absl::StatusOr<Report> repair_all(Mesh& mesh, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  Report report;
  Mesh input = mesh;
  // A border that it shares with another mesh of a scene is a hole all the same.
  if (const auto held = input.find_attribute(attributes::kHeld)) {
    std::ranges::fill(input.raw_values(held), false);
  }

  ARRIS_TRY(detail::join_equal_points(input, report, context.without_progress()));
  Repaired best;
  const bool has_area = area(input) > 0;
  if (has_area) {
    ARRIS_ASSIGN(best, repair_by(RepairWay::patches, input, context.part(0, 0.9)));
  }
  for (const RepairWay way : {RepairWay::both_sides, RepairWay::one_side, RepairWay::winding}) {
    if (best.lost > (way == RepairWay::both_sides ? kNegligibleLoss : 0.5) && has_area) {
      ARRIS_ASSIGN(Repaired other, repair_by(way, input, context.part(0.9, 0.9)));
      // A surface made anew is worth having only if it stands for nearly all of the old one.
      if (other.lost < (way == RepairWay::winding ? 0.25 : best.lost / 2) &&
          other.report.count("faces_at_fault") <= best.report.count("faces_at_fault")) {
        best = std::move(other);
      }
    }
  }
  if (best.mesh.face_count() == 0) {
    Report refusal;
    refusal.warn(
        "it encloses nothing, as its faces are flat sheets or it has none, so it is left as it is");
    return refusal;
  }
  report.merge(best.report);
  if (best.lost > kNegligibleLoss) {
    report.warn(absl::StrFormat(
        "about %.2g %% of the surface encloses nothing, as cloth and leaves do, and is dropped",
        100 * best.lost));
  }
  const bool is_new =
      !std::ranges::all_of(best.mesh.faces(), [&](Face face) { return mesh.contains(face); });
  if (mend_normals(best.mesh) || is_new) {
    detail::follow_normals(best.mesh, context.without_progress());
  }
  ARRIS_TRY(context.checkpoint(1));
  mesh = std::move(best.mesh);
  return report;
}

}  // namespace

absl::StatusOr<Report> repair(Mesh& mesh, const RepairOptions& options, const Context& context) {
  return solid::on_selected_parts(
      mesh, options.selection, [&](Mesh& part) { return repair_all(part, context); }, context);
}

}  // namespace arris
