#pragma once

#include <arris/mesh.h>

namespace arris::detail {

/// Adds or finds a column. A file may have brought one of that name and another type, which goes.
template <class On, class T>
Attribute<On, T> result_attribute(Mesh& mesh, const AttributeKey<On, T>& key) {
  if (!mesh.find_attribute(key)) {
    mesh.attributes<On>().remove(key.name);
  }
  return mesh.add_attribute(key);
}

}  // namespace arris::detail
