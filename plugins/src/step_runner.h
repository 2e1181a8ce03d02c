#pragma once

#include <arris/detail/bound_step.h>
#include <arris/pipeline.h>

#include <optional>
#include <string>

#include <arris/operators/simplify.h>
#include "asset_selection.h"
#include "scene_space.h"

namespace arris::detail {

/// Applies the steps of one run in turn, in the space and to the part that earlier ones have set.
class StepRunner {
 public:
  StepRunner(Asset& asset, const RunOptions& options) : asset_(asset), options_(options) {}

  /// The context's progress runs from 0 to 1 over this step.
  absl::StatusOr<Report> run(const BoundStep& step, const Context& context);
  /// Whether steps still see each mesh whole and alone.
  [[nodiscard]] bool is_plain() const { return !wants_scene_ && selection_.is_everything(); }
  /// Takes out of a step's report the advice that later steps already follow.
  static void drop_answered_warnings(Report& report,
                                     std::span<const std::shared_ptr<const BoundStep>> later);
  /// Takes away every trace of `scene` and `select`.
  void finish();

 private:
  absl::StatusOr<Report> dispatch(const BoundStep& step, const Context& context);
  void set_space(bool is_scene);
  absl::StatusOr<Report> select(const SelectOptions& options, const Context& context);
  absl::StatusOr<Report> transform(const BoundStep& step, const Context& context);
  absl::StatusOr<Report> add_shape(const BoundStep& step, const Context& context);
  absl::StatusOr<Report> edit_each_mesh(const BoundStep& step, const Context& context);
  absl::StatusOr<Report> simplify_placed(const BoundStep& step, const SimplifyOptions& options,
                                         const Context& context);
  absl::StatusOr<Report> make_levels(BoundStep step, const Context& context);
  absl::StatusOr<Report> edit_mesh(BoundStep step, std::size_t position, const Context& context);
  absl::StatusOr<Report> edit_asset(BoundStep step, const Context& context);
  void note_blending(const BoundStep& step, const Mesh& mesh, std::size_t points_before);

  Asset& asset_;
  const RunOptions& options_;
  bool wants_scene_ = false;
  /// Set while the meshes are in the scene's space.
  std::optional<SceneSpace> scene_;
  AssetSelection selection_;
  bool is_selection_unused_ = false;
  /// The last operator that interpolated UVs, unless they have been set anew since.
  std::string blended_by_;
  bool has_welded_ = false;
};

}  // namespace arris::detail
