#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/registry.h>
#include <arris/steps.h>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace arris {
namespace detail {
struct BoundStep;
}

/// What one step did, summed over the meshes.
struct StepReport : Report {
  /// The step as `to_string` spells it.
  std::string step = {};
  double seconds = 0;
  /// The totals after the step.
  std::size_t points = 0;
  std::size_t faces = 0;
};

struct RunOptions {
  /// Copies the input first, and restores it on failure. Without that, discard it on failure.
  bool atomic = true;
  /// Leaves shading normals and tangents alone after a step that moves points, unless the step
  /// itself recomputes them.
  bool keep_normals = false;
  /// Called as each step starts, with its position from 0.
  std::function<void(std::size_t position, std::string_view name)> on_step = {};
  /// Leaves the weights of the last `select` in the corner attribute "selection", to look at.
  bool leave_selection = false;
  /// Set it if the result is bound for a format with no scene. The scene is then flattened before
  /// a step such as `repair` or `union`, unless a selection holds, so that it makes one solid.
  bool may_flatten = false;
};

/// Steps that have been checked and are ready to run, any number of times and from any threads.
/// It does not refer to the registry that it was made from.
class Pipeline {
 public:
  /// See `<arris/pipeline_inputs.h>`.
  struct Inputs;

  /// Checks every name, value and rule, and reads every image and mesh. A shape may be a step: it
  /// adds a mesh. An error names the step and the cause. Its code is `kInvalidArgument` if the
  /// steps are wrong, and `kFailedPrecondition` if a file that they name cannot be read.
  ARRIS_API static absl::StatusOr<Pipeline> create(const Registry& registry,
                                                   std::span<const Step> steps);
  /// The same from text: `Pipeline::create(registry, {"weld", "subdivide:max-edge=1%"})`.
  ARRIS_API static absl::StatusOr<Pipeline> create(const Registry& registry,
                                                   std::initializer_list<std::string_view> steps);
  /// The same two, with inputs: `create(registry, {"shrinkwrap:onto=hill"}, {.meshes = {{"hill",
  /// hill}}})`.
  ARRIS_API static absl::StatusOr<Pipeline> create(const Registry& registry,
                                                   std::span<const Step> steps,
                                                   const Inputs& inputs);
  ARRIS_API static absl::StatusOr<Pipeline> create(const Registry& registry,
                                                   std::initializer_list<std::string_view> steps,
                                                   const Inputs& inputs);

  /// Applies each step to each mesh, in the mesh's own space unless `scene` came before, and logs
  /// what it did. An error, an exception, a position that is not finite or cancellation fails the
  /// whole run, and leaves the asset and its handles as they were. On success, handles survive as
  /// each operator's contract says, but for a change of topology under `select`.
  ARRIS_API absl::StatusOr<std::vector<StepReport>> run(Asset& asset,
                                                        const RunOptions& options = {},
                                                        const Context& context = {}) const;
  /// The same for an asset of one mesh. If the mesh is empty, a shape may take its place; the run
  /// fails if the steps leave several meshes.
  ARRIS_API absl::StatusOr<std::vector<StepReport>> run(Mesh& mesh, const RunOptions& options = {},
                                                        const Context& context = {}) const;

  /// The files that the steps name, such as height maps.
  [[nodiscard]] ARRIS_API std::vector<std::filesystem::path> files() const;
  [[nodiscard]] std::size_t size() const { return steps_.size(); }

 private:
  std::vector<std::shared_ptr<const detail::BoundStep>> steps_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
