#include "mesh_turn.h"

#include <arris/buffers.h>
#include <arris/detail/operator_parts.h>
#include <arris/operators/authored_normals.h>
#include <arris/operators/normals.h>
#include <arris/operators/triangulate.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <bit>

namespace arris::detail {
namespace {

NormalsAfter way_to_renew(const BoundStep& step, const Mesh& mesh) {
  // There is nothing to keep of normals that the step sets itself, or that are just the faces' own.
  const bool may_keep = has(step.changes, Change::positions) &&
                        !has(step.changes, Change::normals) && !is_flat_shaded(mesh);
  return may_keep ? step.descriptor().normals_after : NormalsAfter::recomputed;
}

/// A plugin may move points without declaring so.
bool may_move_points(const BoundStep& step) {
  return has(step.changes, Change::positions) || step.descriptor().family.empty();
}

/// A hash of every position, where only that can tell whether the step moves any. An edit of
/// topology would change it even where the shape stays, and a flipped edge would not.
std::uint64_t fingerprint(const BoundStep& step, const Mesh& mesh, const Context& context) {
  if (has(step.changes, Change::topology) || !may_move_points(step)) {
    return 0;
  }
  const auto mix = [](std::uint64_t hash, double coordinate) {
    constexpr std::uint64_t kOdd = 0x9E37'79B9'7F4A'7C15;
    return std::rotl((hash ^ std::bit_cast<std::uint64_t>(coordinate)) * kOdd, 29);
  };
  const auto positions = mesh.raw_positions();
  std::atomic<std::uint64_t> total = 0;
  parallel_for(context, positions.size(), [&](std::size_t begin, std::size_t end) {
    std::uint64_t hash = 0;
    for (std::size_t slot = begin; const Vec3& p : positions.subspan(begin, end - begin)) {
      hash += mix(mix(mix(slot++, p.x), p.y), p.z);
    }
    total += hash;
  });
  return total;
}

}  // namespace

absl::Status check_finite_positions(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const auto positions = mesh.raw_positions();
  std::atomic<bool> is_suspect = false;
  parallel_for(context, positions.size(), [&](std::size_t begin, std::size_t end) {
    if (!validate(
             BufferView{.positions = positions.subspan(begin, end - begin), .points_only = true})
             .ok()) {
      is_suspect = true;
    }
  });
  for (PointIndex point{0}; is_suspect && point.value < positions.size(); ++point.value) {
    if (raw.is_live(point) && !is_finite(positions[point])) {
      return absl::OutOfRangeError("the position of " + to_string(Element::point, point.value) +
                                   " is not finite");
    }
  }
  return absl::OkStatus();
}

bool sees_only_the_part(const BoundStep& step, const Mesh& mesh) {
  const auto is_triangle = [&](FaceIndex face) { return mesh.raw().is_triangle(face); };
  // An operator that needs triangles must not meet the unselected polygons.
  return !step.descriptor().knows_selections &&
         (has(step.changes, Change::topology) ||
          (has(step.needs, Need::triangles) &&
           !std::ranges::all_of(mesh.raw().faces(), is_triangle)));
}

absl::Status MeshTurn::begin(Mesh& mesh, const Context& context) {
  ARRIS_TRY(selection_.is_everything() ? meet_needs(step_, mesh, context) : narrow(mesh, context));
  const bool is_shaded =
      mesh.find_attribute(attributes::kNormal) || mesh.find_attribute(attributes::kTangent);
  if (is_shaded && !keep_normals_ && !step_.descriptor().manages_shading) {
    positions_ = fingerprint(step_, mesh, context);
    normals_ = way_to_renew(step_, mesh);
    if (normals_ == NormalsAfter::tilted) {
      note_facing(mesh, context);
    }
    // An artist may have turned normals behind their faces on purpose, as on leaves.
    lifts_normals_ = normals_ == NormalsAfter::carried && !has_opposed_normals(mesh, context);
  }
  return absl::OkStatus();
}

absl::Status MeshTurn::narrow(Mesh& mesh, const Context& context) {
  if (has(step_.needs, Need::triangles)) {
    ARRIS_TRY(PartEdit::run(
        mesh, selection_,
        [&](Mesh& part) { return triangulate(part, {}, context.without_progress()); },
        {.moves_points = false, .keeps_points = true}, context));
  }
  BoundStep other_needs = step_;
  other_needs.needs =
      Need{static_cast<std::uint32_t>(step_.needs) & ~static_cast<std::uint32_t>(Need::triangles)};
  ARRIS_TRY(meet_needs(other_needs, mesh, context));
  if (step_.descriptor().knows_selections) {
    return absl::OkStatus();
  }
  part_.emplace(mesh, selection_,
                PartEditOptions{sees_only_the_part(step_, mesh), may_move_points(step_),
                                has(step_.changes, Change::borders), keep_normals_},
                context);
  if (has(step_.needs, Need::closed) && !is_closed(mesh)) {
    ARRIS_TRY(part_->finish(mesh));
    return absl::FailedPreconditionError(
        "it needs a closed mesh, and the selected part is open at its rim; select whole parts, or "
        "everything");
  }
  return absl::OkStatus();
}

absl::Status MeshTurn::end(Mesh& mesh, const Context& context) {
  ARRIS_TRY(renew_shading(mesh, context));
  return part_ ? part_->finish(mesh) : absl::OkStatus();
}

absl::Status MeshTurn::renew_shading(Mesh& mesh, const Context& context) const {
  ARRIS_TRY(check_finite_positions(mesh, context));
  const auto has_moved = [&] {
    return has(step_.changes, Change::topology) ? has(step_.changes, Change::positions)
                                                : fingerprint(step_, mesh, context) != positions_;
  };
  if (!positions_ || !has_moved()) {
    forget_facing(mesh);
    return absl::OkStatus();
  }
  if (normals_ == NormalsAfter::carried) {
    renew_facets(mesh, context);
    if (lifts_normals_) {
      lift_opposed_normals(mesh, context);
    }
    return absl::OkStatus();
  }
  return tilt_shading(mesh, context.part(1, 1));
}

}  // namespace arris::detail
