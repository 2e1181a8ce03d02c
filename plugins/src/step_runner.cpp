#include "step_runner.h"

#include <arris/detail/contain.h>
#include <arris/detail/mesh_warnings.h>
#include <arris/operators/authored_normals.h>
#include <arris/operators/normals.h>
#include <arris/parallel.h>

#include <algorithm>
#include <atomic>
#include <bit>

namespace arris::detail {
namespace {

/// A hash of every position. Fails if one is not finite.
absl::StatusOr<std::uint64_t> fingerprint(const Mesh& mesh, const Context& context) {
  const auto mix = [](std::uint64_t hash, double coordinate) {
    constexpr std::uint64_t kOdd = 0x9E37'79B9'7F4A'7C15;
    return std::rotl((hash ^ std::bit_cast<std::uint64_t>(coordinate)) * kOdd, 29);
  };
  const RawMesh raw = mesh.raw();
  std::atomic<std::uint64_t> total = 0;
  std::atomic<bool> finite = true;
  parallel_for(context, raw.point_slots(), [&](std::size_t begin, std::size_t end) {
    std::uint64_t hash = 0;
    for (PointIndex point{static_cast<std::uint32_t>(begin)}; point.value < end; ++point.value) {
      if (raw.is_live(point)) {
        const Vec3& position = raw.position(point);
        hash += mix(mix(mix(point.value, position.x), position.y), position.z);
        if (!is_finite(position)) [[unlikely]] {
          finite = false;
        }
      }
    }
    total += hash;
  });
  if (!finite) {
    const PointIndex point = *std::ranges::find_if_not(
        raw.points(), [&](PointIndex each) { return is_finite(raw.position(each)); });
    return absl::OutOfRangeError("the position of " + to_string(Element::point, point.value) +
                                 " is not finite");
  }
  return total.load();
}

NormalsAfter way_to_renew(const Descriptor& descriptor, const Mesh& mesh) {
  // There is nothing to keep of normals that the step sets itself, or that are just the faces' own.
  const bool may_keep = has(descriptor.changes, Change::positions) &&
                        !has(descriptor.changes, Change::normals) && !is_flat_shaded(mesh);
  return may_keep ? descriptor.normals_after : NormalsAfter::recomputed;
}

/// An operator cannot know that the points which it finds unwelded were made since the weld.
void advise_a_second_weld(Report& report) {
  constexpr std::string_view kFirst = "weld first";
  for (std::string& warning : report.warnings) {
    if (warning.ends_with(kFirst)) {
      warning.replace(warning.size() - kFirst.size(), kFirst.size(),
                      "they have met since the weld, so weld again just before this step");
    }
  }
}

absl::Status check_instances(const Asset& asset) {
  for (const Instance& instance : asset.instances) {
    if (instance.mesh >= asset.meshes.size()) {
      return absl::InternalError("it left an instance of mesh " + std::to_string(instance.mesh) +
                                 ", which does not exist");
    }
  }
  return absl::OkStatus();
}

}  // namespace

Context part_of(const Context& whole, double start, double end) {
  Context part = whole;
  if (whole.on_progress) {
    part.on_progress = [&whole, start, end](double share) {
      whole.on_progress(start + ((end - start) * (share > 0 ? std::min(share, 1.0) : 0)));
    };
  }
  return part;
}

absl::StatusOr<Report> StepRunner::run(const BoundStep& step, const Context& context) {
  const std::string blended_earlier = blended_by_;
  const OperatorKind kind = step.descriptor().kind;
  absl::StatusOr<Report> report = kind == OperatorKind::shape   ? add_shape(step, context)
                                  : kind == OperatorKind::asset ? edit_asset(step, context)
                                                                : edit_each_mesh(step, context);
  ARRIS_TRY(report);
  if (has(step.needs, Need::unblended_uvs) && !blended_earlier.empty()) {
    report->warn("this should come before " + blended_earlier +
                 ", which has already interpolated the UVs");
  }
  if (has_welded_) {
    advise_a_second_weld(*report);
  }
  has_welded_ = has_welded_ || step.descriptor().name == "weld";
  return report;
}

absl::StatusOr<Report> StepRunner::add_shape(const BoundStep& step, const Context& context) {
  NamedMesh shape{.name = step.descriptor().name};
  ARRIS_ASSIGN(Report report, call(step, shape.mesh, context));
  ARRIS_TRY(fingerprint(shape.mesh, context));
  if (!asset_.instances.empty()) {
    asset_.instances.push_back({.mesh = asset_.meshes.size(), .name = shape.name});
  }
  asset_.meshes.push_back(std::move(shape));
  return report;
}

absl::StatusOr<Report> StepRunner::edit_each_mesh(const BoundStep& step, const Context& context) {
  const auto work_of = [](const Mesh& mesh) { return static_cast<double>(mesh.face_count() + 1); };
  double work = 0;
  for (const NamedMesh& named : asset_.meshes) {
    work += work_of(named.mesh);
  }
  Report total;
  MeshWarnings warnings(asset_);
  double done = 0;
  for (std::size_t i = 0; i < asset_.meshes.size(); ++i) {
    Mesh& mesh = asset_.meshes[i].mesh;
    const double start = done / work;
    done += work_of(mesh);
    ARRIS_TRY(context.checkpoint(start));
    absl::StatusOr<Report> report = edit_mesh(step, mesh, part_of(context, start, done / work));
    if (!report.ok()) {
      return asset_.meshes.size() > 1 ? located(mesh_label(asset_, i), report.status())
                                      : report.status();
    }
    warnings.take_from(*report, i);
    total.merge(*report);
  }
  warnings.add_to(total);
  return total;
}

absl::StatusOr<Report> StepRunner::edit_mesh(const BoundStep& step, Mesh& mesh,
                                             const Context& context) {
  ARRIS_ASSIGN(const Before before, prepare(step, mesh, context));
  ARRIS_ASSIGN(Report report, call(step, mesh, context));
  ARRIS_TRY(finish(step, mesh, before, context));
  return report;
}

absl::StatusOr<Report> StepRunner::edit_asset(const BoundStep& step, const Context& context) {
  std::vector<Before> before;
  for (NamedMesh& named : asset_.meshes) {
    ARRIS_ASSIGN(before.emplace_back(), prepare(step, named.mesh, context));
  }
  ARRIS_ASSIGN(Report report, call(step, asset_, context));
  ARRIS_TRY(check_instances(asset_));
  before.resize(asset_.meshes.size());
  for (std::size_t i = 0; i < asset_.meshes.size(); ++i) {
    ARRIS_TRY(
        located(mesh_label(asset_, i), finish(step, asset_.meshes[i].mesh, before[i], context)));
  }
  return report;
}

absl::StatusOr<StepRunner::Before> StepRunner::prepare(const BoundStep& step, Mesh& mesh,
                                                       const Context& context) const {
  ARRIS_TRY(meet_needs(step, mesh, context));
  Before before{.positions = {}, .points = mesh.point_count()};
  const bool is_shaded =
      mesh.find_attribute(attributes::kNormal) || mesh.find_attribute(attributes::kTangent);
  if (is_shaded && !keep_normals_ && !step.descriptor().manages_shading) {
    ARRIS_ASSIGN(before.positions, fingerprint(mesh, context));
    before.normals = way_to_renew(step.descriptor(), mesh);
    if (before.normals == NormalsAfter::turned) {
      note_facing(mesh, context);
    }
  }
  return before;
}

absl::Status StepRunner::finish(const BoundStep& step, Mesh& mesh, const Before& before,
                                const Context& context) {
  const Change changes = step.descriptor().changes;
  const bool reshapes = has(changes, Change::positions);
  const std::size_t points = mesh.point_count();
  if (has(changes, Change::uvs)) {
    blended_by_.clear();
  } else if (mesh.find_attribute(attributes::kUv) &&
             (points > before.points || (reshapes && points < before.points))) {
    blended_by_ = step.descriptor().name;
  }

  ARRIS_ASSIGN(const std::uint64_t positions, fingerprint(mesh, context));
  // An edit of topology changes the hash even where the shape stays, and a flipped edge changes the
  // shape but not the hash: there, only the declaration can tell.
  const bool moved = has(changes, Change::topology) ? reshapes : positions != before.positions;
  if (!before.positions || !moved) {
    forget_facing(mesh);
    return absl::OkStatus();
  }
  if (before.normals == NormalsAfter::carried) {
    renew_facets(mesh, context);
    return absl::OkStatus();
  }
  return tilt_shading(mesh, part_of(context, 1, 1));
}

}  // namespace arris::detail
