#pragma once

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <string_view>

#include "support/paths.h"

namespace arris::testing {

inline Mesh read_case(std::string_view name) { return read_mesh(case_file(name)).value(); }

inline double longest_edge(const Mesh& mesh) {
  double longest = 0;
  for (const Edge edge : mesh.edges()) {
    longest = std::max(longest, edge_length(mesh, edge));
  }
  return longest;
}

/// So that one sum or distance serves UVs and normals.
inline Vec3 widened(Vec2f v) { return {v.x, v.y, 0}; }
inline Vec3 widened(Vec3f v) { return Vec3::from(v); }

/// One corner's or point's value of a standard attribute.
template <class On, class T>
T value_of(const Mesh& mesh, const AttributeKey<On, T>& key, On element) {
  return mesh.value(mesh.find_attribute(key), element);
}

}  // namespace arris::testing
