#pragma once

#include <arris/mesh.h>

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>

#include "formats/gltf/document.h"

namespace arris::io::gltf {

/// An accessor, once it is known to be safe to read.
const Accessor& open_accessor(std::size_t number, const Document& document, Budget& budget);

AttributeRules rules_for(const Semantic& semantic, const Format& format);
/// One vertex's value, by the mesh's conventions.
std::array<float, 4> read_value(const Accessor& accessor, std::size_t vertex,
                                const Semantic& semantic);

template <class T>
T to_column_type(const std::array<float, 4>& value) {
  if constexpr (std::is_same_v<T, Joints>) {
    Joints joints;
    std::transform(value.begin(), value.end(), joints.begin(),
                   [](float joint) { return static_cast<std::uint16_t>(joint); });
    return joints;
  } else if constexpr (std::is_same_v<T, float>) {
    return value[0];
  } else {
    std::array<float, sizeof(T) / sizeof(float)> leading;
    std::copy_n(value.begin(), leading.size(), leading.begin());
    return std::bit_cast<T>(leading);
  }
}

/// Calls `visitor` with a zero of the type of an attribute's column.
template <class Visitor>
void with_column_type(const Semantic& semantic, std::size_t components, const Visitor& visitor) {
  if (semantic.role == Role::joints) {
    visitor(Joints{});
  } else if (components == 1) {
    visitor(float{});
  } else if (components == 2) {
    visitor(Vec2f{});
  } else if (components == 3) {
    visitor(Vec3f{});
  } else {
    visitor(Vec4f{});
  }
}

template <class On, class T>
auto add_column_for(Mesh& mesh, const Semantic& semantic, const Format& format) {
  const std::string name = semantic.column_name();
  const float initial = semantic.role == Role::color && !semantic.target ? 1 : 0;
  return mesh.raw_values(mesh.add_attribute(AttributeKey<On, T>{
      name, rules_for(semantic, format), to_column_type<T>({initial, initial, initial, initial})}));
}

}  // namespace arris::io::gltf
