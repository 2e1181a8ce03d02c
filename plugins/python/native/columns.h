#pragma once

#include <arris/mesh.h>

#include <optional>
#include <string>

namespace arris::python {

/// What an attribute is, as values and not as types.
struct ColumnKind {
  ValueType type = ValueType::flag;
  AttributeRules rules = {};
};

/// That of a name which operators and files agree on, such as "uv1".
[[nodiscard]] std::optional<ColumnKind> standard_kind(Element on, const std::string& name);

/// Adds a column, or finds it. A standard one gets its standard initial value.
AttributeColumn& add_column(Mesh& mesh, Element on, const std::string& name, ColumnKind kind);

}  // namespace arris::python
