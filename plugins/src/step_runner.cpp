#include "step_runner.h"

#include <arris/detail/asset_facts.h>
#include <arris/detail/contain.h>
#include <arris/detail/mesh_warnings.h>
#include <arris/detail/operator_parts.h>
#include <arris/io/flatten.h>
#include <arris/io/frames.h>
#include <arris/operators/transform.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <deque>

#include "face_shares.h"
#include "mesh_loop.h"
#include "mesh_settings.h"
#include "mesh_turn.h"
#include "scene_detail.h"
#include "shared_borders.h"
#include "step_files.h"
#include "uv_steps.h"

namespace arris::detail {
namespace {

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

/// One report from those of some meshes. A cut through a scene is bound to miss some of them, which
/// is worth a warning only if it misses all.
Report merged(const Asset& asset, std::span<const std::size_t> meshes,
              std::vector<Report> reports) {
  const auto is_missed = [](const Report& report) { return report.count("meshes_missed") > 0; };
  const bool all_are_missed = std::ranges::all_of(reports, is_missed);
  Report total;
  MeshWarnings warnings(asset);
  for (std::size_t n = 0; n < reports.size(); ++n) {
    if (is_missed(reports[n]) && !all_are_missed) {
      reports[n].warnings.clear();
    }
    warnings.take_from(reports[n], meshes[n]);
    total.merge(reports[n]);
  }
  warnings.add_to(total);
  return total;
}

/// A plugin may have taken the name.
bool is_builtin(const BoundStep& step, std::string_view name) {
  return step.descriptor().name == name && !step.descriptor().family.empty();
}

template <class Options>
Options plain_options(const BoundStep& step) {
  return *static_cast<const Options*>(options_of(step, [] { return 1.0; }).get());
}

}  // namespace

absl::StatusOr<Report> StepRunner::run(const BoundStep& step, const Context& context) {
  const std::string blended_earlier = blended_by_;
  Report report;
  if (options_.may_flatten && step.descriptor().prefers_one_mesh && selection_.is_everything() &&
      (asset_.meshes.size() > 1 || !asset_.instances.empty())) {
    set_space(false);
    selection_.reset(asset_);
    ARRIS_ASSIGN(asset_, flatten(std::move(asset_), &report, context.without_progress()));
  }
  ARRIS_ASSIGN(const Report own, dispatch(with_meshes_brought_into(asset_, step), context));
  report.merge(own);
  report.merge(step.of_reading);
  if (has(step.needs, Need::unblended_uvs) && !blended_earlier.empty()) {
    report.warn("this should come before " + blended_earlier +
                ", which has already interpolated the UVs");
  }
  has_welded_ = has_welded_ || is_builtin(step, "weld") || is_builtin(step, "roughen");
  if (has_welded_) {
    advise_a_second_weld(report);
  }
  return report;
}

void StepRunner::drop_answered_warnings(Report& report,
                                        std::span<const std::shared_ptr<const BoundStep>> later) {
  if (std::ranges::any_of(later, [](const auto& step) {
        return is_builtin(*step, "bake") &&
               parse_maps(plain_options<BakeStep>(*step).map_names)->color;
      })) {
    std::erase_if(report.warnings,
                  [](const std::string& text) { return text.starts_with(kOrphanedTextures); });
  }
}

void StepRunner::finish() {
  set_space(false);
  selection_.reset(asset_, options_.leave_selection);
}

void StepRunner::set_space(bool is_scene) {
  if (is_scene && !scene_) {
    scene_.emplace(asset_);
  } else if (!is_scene && scene_) {
    std::exchange(scene_, std::nullopt)->leave(asset_);
  }
}

absl::StatusOr<Report> StepRunner::dispatch(const BoundStep& step, const Context& context) {
  if (is_builtin(step, "scene")) {
    wants_scene_ = true;
    return Report{};
  }
  if (is_builtin(step, "select")) {
    return select(plain_options<SelectOptions>(step), context);
  }
  is_selection_unused_ = false;
  if (is_builtin(step, "transform") && selection_.is_everything()) {
    return transform(step, context);
  }
  if (is_builtin(step, "lods")) {
    return make_levels(step, context);
  }
  const OperatorKind kind = step.descriptor().kind;
  return kind == OperatorKind::shape   ? add_shape(step, context)
         : kind == OperatorKind::asset ? edit_asset(step, context)
                                       : edit_each_mesh(step, context);
}

absl::StatusOr<Report> StepRunner::select(const SelectOptions& options, const Context& context) {
  set_space(wants_scene_);
  ARRIS_ASSIGN(
      Report report,
      selection_.select(asset_, options,
                        scene_ ? std::optional(scene_->bounds(asset_)) : std::nullopt, context));
  if (is_selection_unused_ && options.mode == SelectMode::set && options.has_criterion()) {
    report.warn(
        "it replaces a selection that no step has used; mode=intersect or mode=add joins the two");
  }
  is_selection_unused_ = !selection_.is_everything();
  return report;
}

absl::StatusOr<Report> StepRunner::transform(const BoundStep& step, const Context& context) {
  const Transform move = as_transform(plain_options<TransformOptions>(step));
  if (wants_scene_) {
    set_space(false);
    move_scene(asset_, move);
    for (const NamedMesh& named : asset_.meshes) {
      ARRIS_TRY(check_finite_positions(named.mesh, context));
    }
    return Report{};
  }
  ARRIS_ASSIGN(Report report, edit_each_mesh(step, context));
  if (would_pull_apart(asset_, move)) {
    report.warn(
        "each mesh has moved in its own space, away from the other meshes or from its joints; put "
        "scene before this step to move them as one");
  }
  return report;
}

absl::StatusOr<Report> StepRunner::add_shape(const BoundStep& step, const Context& context) {
  set_space(false);
  NamedMesh shape{.name = step.descriptor().name};
  ARRIS_ASSIGN(Report report, call(step, shape.mesh, context));
  ARRIS_TRY(check_finite_positions(shape.mesh, context));
  if (!asset_.instances.empty()) {
    asset_.instances.push_back({.mesh = asset_.meshes.size(), .name = shape.name});
  }
  asset_.meshes.push_back(std::move(shape));
  return report;
}

absl::StatusOr<Report> StepRunner::edit_each_mesh(const BoundStep& step, const Context& context) {
  set_space(wants_scene_ || step.descriptor().in_scene_space);
  const bool has_several = asset_.meshes.size() > 1;
  std::vector<std::size_t> selected;
  for (const NamedMesh& named : asset_.meshes) {
    const SurfaceSelection& part = selection_.of(selected.size());
    selected.push_back(has_several && !part.is_everything()
                           ? std::ranges::count(part.faces(named.mesh, context), 1)
                           : named.mesh.face_count());
  }
  const double diagonal = scene_ ? scene_->bounds(asset_).diagonal() : 0;
  std::optional<SharedBorders> borders;
  if (scene_ && has(step.changes, Change::positions | Change::topology)) {
    borders.emplace(asset_, *scene_, diagonal);
  }
  Report total;
  const bool is_joint = scene_ && is_builtin(step, "simplify");
  if (is_joint) {
    BoundStep whole = step;
    whole.diagonal = diagonal;
    ARRIS_ASSIGN(total, simplify_placed(step, plain_options<SimplifyStep>(whole), context));
  }
  std::optional<MeshSettings> settings;
  FaceShares shares(step, selected);
  const bool shares_faces = scene_ && shares.has_any();
  std::vector<std::size_t> meshes = shares.order();
  std::erase_if(meshes, [&](std::size_t i) {
    return (selected[i] == 0 && asset_.meshes[i].mesh.face_count() > 0) ||
           (is_joint && !scene_->copies_of(i).empty());
  });
  if (step.target->take_setting && !meshes.empty()) {
    ARRIS_ASSIGN(auto poses, sample_skin_poses(asset_, kSkinPoses));
    settings.emplace(asset_, scene_, std::move(poses));
  }
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> points;
  for (const std::size_t i : meshes) {
    sizes.push_back(selected[i]);
    points.push_back(asset_.meshes[i].mesh.point_count());
  }
  std::vector<Report> reports(meshes.size());
  const auto edit = [&](std::size_t n, const Context& own_context) -> absl::Status {
    const std::size_t i = meshes[n];
    const std::size_t faces = asset_.meshes[i].mesh.face_count();
    BoundStep own = step;
    own.setting = settings ? &settings->take(i) : nullptr;
    if (scene_ && !scene_->copies_of(i).empty()) {
      own.diagonal = diagonal;
      shares.assign(i, own);
    }
    absl::StatusOr<Report> report = edit_mesh(std::move(own), i, own_context);
    ARRIS_TRY(has_several ? located(mesh_label(asset_, i), report.status()) : report.status());
    if (shares_faces) {
      shares.note_result(i, faces, asset_.meshes[i].mesh.face_count());
    }
    reports[n] = *std::move(report);
    return absl::OkStatus();
  };
  // A plugin may keep state between its calls.
  const bool are_independent = meshes.size() > 1 && !step.descriptor().family.empty() &&
                               !settings && !shares_faces && selection_.is_everything();
  ARRIS_TRY(work_on_each(sizes, are_independent, is_joint ? context.part(1, 1) : context, edit));
  for (std::size_t n = 0; n < meshes.size(); ++n) {
    note_blending(step, asset_.meshes[meshes[n]].mesh, points[n]);
  }
  total.merge(merged(asset_, meshes, std::move(reports)));
  if (borders) {
    borders->close(asset_);
  }
  if (step.target->conclude) {
    ARRIS_ASSIGN(const Report last, step.target->conclude(asset_, context.part(1, 1)));
    total.merge(last);
  }
  return total;
}

absl::StatusOr<Report> StepRunner::simplify_placed(const BoundStep& step,
                                                   const SimplifyOptions& options,
                                                   const Context& context) {
  std::deque<MeshTurn> turns;
  std::vector<std::size_t> meshes;
  std::vector<std::size_t> points;
  for (std::size_t i = 0; i < asset_.meshes.size(); ++i) {
    Mesh& mesh = asset_.meshes[i].mesh;
    const SurfaceSelection& part = selection_.of(i);
    if (!scene_->copies_of(i).empty() &&
        (part.is_everything() || std::ranges::count(part.faces(mesh, context), 1) > 0)) {
      meshes.push_back(i);
      points.push_back(mesh.point_count());
      ARRIS_TRY(turns.emplace_back(step, part, options_.keep_normals).begin(mesh, context));
    }
  }
  ARRIS_ASSIGN(Report report, simplify_in_scene(asset_, *scene_, meshes, options, context));
  for (std::size_t n = 0; n < meshes.size(); ++n) {
    ARRIS_TRY(turns[n].end(asset_.meshes[meshes[n]].mesh, context));
    note_blending(step, asset_.meshes[meshes[n]].mesh, points[n]);
  }
  return report;
}

absl::StatusOr<Report> StepRunner::make_levels(BoundStep step, const Context& context) {
  set_space(true);
  const double diagonal = scene_->bounds(asset_).diagonal();
  set_space(false);
  step.diagonal = diagonal;
  const auto reduce = [&](const SimplifyOptions& options,
                          const Context& own) -> absl::StatusOr<Report> {
    set_space(true);
    const SharedBorders borders(asset_, *scene_, diagonal);
    absl::StatusOr<Report> report = simplify_placed(step, options, own);
    if (report.ok()) {
      borders.close(asset_);
    }
    set_space(false);
    AssetSelection(selection_).reset(asset_);
    return report;
  };
  return add_levels(asset_, plain_options<LodsStep>(step), reduce, context);
}

absl::StatusOr<Report> StepRunner::edit_mesh(BoundStep step, std::size_t position,
                                             const Context& context) {
  Mesh& mesh = asset_.meshes[position].mesh;
  const SurfaceSelection& selection = selection_.of(position);
  if (!selection.is_everything()) {
    step.selections = {&selection, 1};
    if (!step.diagonal && sees_only_the_part(step, mesh)) {
      step.diagonal = surface_bounds(mesh).diagonal();
    }
  }
  MeshTurn turn(step, selection, options_.keep_normals);
  ARRIS_TRY(turn.begin(mesh, context));
  ARRIS_ASSIGN(Report report, call(step, mesh, context));
  ARRIS_TRY(turn.end(mesh, context));
  return report;
}

absl::StatusOr<Report> StepRunner::edit_asset(BoundStep step, const Context& context) {
  if (wants_scene_ || step.descriptor().in_scene_space) {
    set_space(true);
    step.diagonal = scene_->bounds(asset_).diagonal();
  }
  set_space(false);
  std::deque<MeshTurn> turns;
  std::vector<std::size_t> points;
  std::vector<SurfaceSelection> selections;
  for (NamedMesh& named : asset_.meshes) {
    selections.push_back(selection_.of(turns.size()));
    points.push_back(named.mesh.point_count());
    ARRIS_TRY(turns.emplace_back(step, selection_.of(turns.size()), options_.keep_normals)
                  .begin(named.mesh, context));
  }
  step.selections = std::span(selections).first(selection_.is_everything() ? 0 : selections.size());
  ARRIS_ASSIGN(Report report, call(step, asset_, context));
  ARRIS_TRY(check_instances(asset_));
  if (asset_.meshes.size() < turns.size() && !selection_.is_everything()) {
    return absl::FailedPreconditionError(
        "it cannot keep to the selection, as it removes meshes; put a bare select before it");
  }
  for (std::size_t i = 0; i < asset_.meshes.size(); ++i) {
    Mesh& mesh = asset_.meshes[i].mesh;
    ARRIS_TRY(located(mesh_label(asset_, i), i < turns.size()
                                                 ? turns[i].end(mesh, context)
                                                 : check_finite_positions(mesh, context)));
    note_blending(step, mesh, i < points.size() ? points[i] : 0);
  }
  return report;
}

void StepRunner::note_blending(const BoundStep& step, const Mesh& mesh, std::size_t points_before) {
  const Change changes = step.changes;
  const std::size_t points = mesh.point_count();
  if (has(changes, Change::uvs)) {
    blended_by_.clear();
  } else if (mesh.find_attribute(attributes::kUv) &&
             (points > points_before ||
              (has(changes, Change::positions) && points < points_before))) {
    blended_by_ = step.descriptor().name;
  }
}

}  // namespace arris::detail
