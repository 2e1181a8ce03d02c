#pragma once

#include <arris/registry.h>

#include "bindings.h"

namespace arris::python {

struct ScriptParameter {
  Parameter described;
  /// None, or its default: numbers, or text.
  std::optional<std::vector<double>> numbers;
  std::optional<Text> text;
  bool is_percent = false;
};

/// An operator that is written in Python.
struct ScriptOperator {
  Descriptor described;
  std::vector<ScriptParameter> parameters;
  /// Takes the mesh or asset, the parameters' values and a `ScriptContext`. Returns an
  /// `absl::StatusCode`, its message and a `PlainReport`.
  nb::callable call;

  /// Fails as `Registry::install` does.
  absl::Status add_to(Registry& registry) const;
};

}  // namespace arris::python
