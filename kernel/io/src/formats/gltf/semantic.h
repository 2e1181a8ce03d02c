#pragma once

#include <arris/attribute_table.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace arris::io::gltf {

/// Which of its glTF mesh's primitives a face came from, where there were several.
inline constexpr AttributeKey<Face, std::int32_t> kPrimitive{
    "gltf_primitive", {Interpolation::copy}, -1};

/// The most UV, colour or joint sets of a mesh, of each kind.
inline constexpr std::size_t kMaxSets = 64;
/// The most attributes of a mesh, counting those of each morph target.
inline constexpr std::size_t kMaxColumns = 8192;

enum class Role : std::uint8_t { position, normal, tangent, uv, color, joints, weights, custom };

/// What a vertex attribute is for, which fixes both its glTF name and its column's name.
struct Semantic {
  /// The morph target that it is an offset in.
  std::optional<std::size_t> target = {};
  Role role = Role::position;
  std::size_t set = 0;
  /// The glTF name, for `Role::custom` only.
  std::string custom = {};

  static Semantic of_attribute(std::string_view name, std::optional<std::size_t> target);
  /// A column that is none of the standard ones is custom: "quality" becomes "_QUALITY".
  static Semantic of_column(const AttributeColumn& column);

  [[nodiscard]] std::string attribute_name() const;
  [[nodiscard]] std::string column_name() const;
  /// The same attribute outside any morph target.
  [[nodiscard]] Semantic base() const { return {std::nullopt, role, set, custom}; }
  /// Its column's components; 0 for a custom attribute, which may have any number.
  [[nodiscard]] std::size_t components() const;

  friend auto operator<=>(const Semantic&, const Semantic&) = default;
};

inline Semantic semantic_for(Role role, std::size_t set = 0) { return {std::nullopt, role, set}; }

std::size_t components_of(ValueType type);

}  // namespace arris::io::gltf
