#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/mesh.h>

#include <initializer_list>
#include <utility>
#include <vector>

/// @file
/// For the elements that `add_point` and `add_face` make, which start with initial values. Every
/// other edit carries attributes by itself. No handle goes stale.

namespace arris {

/// Gives an element every attribute value of another of its kind.
template <Element Kind>
void copy_attributes(Mesh& mesh, Handle<Kind> to, Handle<Kind> from) {
  mesh.attributes(Kind).copy(mesh.index(to).value, mesh.index(from).value);
}

/// Gives an element a mix of others' values, by each attribute's `Interpolation`. The weights
/// should sum to 1: `blend_attributes(mesh, middle, {{a, 0.5}, {b, 0.5}})`.
template <Element Kind>
void blend_attributes(Mesh& mesh, Handle<Kind> to,
                      std::initializer_list<std::pair<Handle<Kind>, double>> sources) {
  std::vector<WeightedRow> rows;
  for (const auto& [source, weight] : sources) {
    rows.push_back({mesh.index(source).value, weight});
  }
  if (const std::uint32_t row = mesh.index(to).value; !rows.empty()) {
    mesh.attributes(Kind).blend(row, rows);
  }
}

}  // namespace arris

#include <arris/detail/restore_macros.h>
