#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/mesh_setting.h>
#include <arris/operators/select.h>
#include <arris/pipeline_inputs.h>
#include <arris/registry.h>
#include <arris/steps.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// @file
/// Not API: an operator called without a pipeline's safety net, as the test kit needs.

namespace arris::detail {

/// A step whose operator is found and whose values are read and checked.
struct BoundStep {
  std::shared_ptr<const Operator> target;
  /// One for each parameter; unset where the default stands.
  std::vector<std::optional<Value>> values;
  /// With those that depend on the values.
  Need needs = Need::none;
  std::string text;
  OldNormals old_normals = OldNormals::used;
  /// Without those that the values rule out.
  Change changes = Change::none;
  /// For one call: a selection for each mesh, unless all is selected, and what percentages
  /// are of if not the target's own diagonal.
  std::span<const SurfaceSelection> selections = {};
  std::optional<double> diagonal = {};
  const MeshSetting* setting = nullptr;
  /// Those that its values name, and what reading them had to say.
  std::vector<std::filesystem::path> files = {};
  Report of_reading = {};

  [[nodiscard]] const Descriptor& descriptor() const { return target->descriptor; }
};

ARRIS_API absl::StatusOr<BoundStep> bind_step(const Registry& registry, const Step& step,
                                              const Pipeline::Inputs& inputs = {});

/// The step's options, with percentages in plain numbers taken of `diagonal()`.
ARRIS_API std::shared_ptr<void> options_of(const BoundStep& step,
                                           const std::function<double()>& diagonal);

/// What an operator's percentages are of: the box round all the meshes, each in its own space.
ARRIS_API double diagonal_of_meshes(const Asset& asset);

/// Gives the mesh what the step needs, or says what it lacks.
ARRIS_API absl::Status meet_needs(const BoundStep& step, Mesh& mesh, const Context& context);

/// Calls the operator and nothing else: the first for a mesh operator or a shape, the second for an
/// asset operator. What it throws becomes an error.
ARRIS_API absl::StatusOr<Report> call(const BoundStep& step, Mesh& mesh, Context context);
ARRIS_API absl::StatusOr<Report> call(const BoundStep& step, Asset& asset, Context context);

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
