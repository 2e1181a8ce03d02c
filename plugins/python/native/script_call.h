#pragma once

#include <any>
#include <map>

#include "script_operator.h"

namespace arris::python {

using SharedImage = std::shared_ptr<const Image>;
using SharedMesh = std::shared_ptr<const Mesh>;

struct ScriptOptions {
  /// By a parameter's position, a `std::optional` of its type. Only those that a step gives are
  /// here.
  std::map<std::size_t, std::any> values = {};
};

/// Lends the target to the script for one call. Any thread may call these, without the lock.
absl::StatusOr<Report> call_script(const ScriptOperator& script, Mesh& mesh,
                                   const ScriptOptions& options, const Context& context);
absl::StatusOr<Report> call_script(const ScriptOperator& script, Asset& asset,
                                   const ScriptOptions& options, const Context& context);

void bind_script_context(nb::module_& module);

}  // namespace arris::python
