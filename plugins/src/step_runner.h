#pragma once

#include <arris/detail/bound_step.h>
#include <arris/pipeline.h>

#include <cstdint>
#include <optional>
#include <string>

namespace arris::detail {

/// Applies the steps of one run in turn, with all that a pipeline promises round each call.
class StepRunner {
 public:
  StepRunner(Asset& asset, bool keep_normals) : asset_(asset), keep_normals_(keep_normals) {}

  /// The context's progress runs from 0 to 1 over this step.
  absl::StatusOr<Report> run(const BoundStep& step, const Context& context);

 private:
  /// What is noted of a mesh before a call, to tell afterwards what the call did.
  struct Before {
    /// Unset if there is no shading to keep fresh.
    std::optional<std::uint64_t> positions;
    std::size_t points = 0;
    NormalsAfter normals = NormalsAfter::recomputed;
  };

  absl::StatusOr<Report> add_shape(const BoundStep& step, const Context& context);
  absl::StatusOr<Report> edit_each_mesh(const BoundStep& step, const Context& context);
  absl::StatusOr<Report> edit_mesh(const BoundStep& step, Mesh& mesh, const Context& context);
  absl::StatusOr<Report> edit_asset(const BoundStep& step, const Context& context);
  absl::StatusOr<Before> prepare(const BoundStep& step, Mesh& mesh, const Context& context) const;
  absl::Status finish(const BoundStep& step, Mesh& mesh, const Before& before,
                      const Context& context);

  Asset& asset_;
  bool keep_normals_;
  /// The last operator that interpolated UVs, unless they have been set anew since.
  std::string blended_by_;
  bool has_welded_ = false;
};

/// A context whose progress from 0 to 1 is the given one's from `start` to `end`. It refers to the
/// given one.
Context part_of(const Context& whole, double start, double end);

}  // namespace arris::detail
