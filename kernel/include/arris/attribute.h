#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/handle.h>
#include <arris/vec.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace arris {

/// Four joint numbers of a skin.
using Joints = std::array<std::uint16_t, 4>;

/// Every type that an attribute can have. The set is closed, so a mesh holds no plugin's code.
enum class ValueType : std::uint8_t {
  flag,     ///< `bool`
  int32,    ///< `std::int32_t`
  uint32,   ///< `std::uint32_t`
  float32,  ///< `float`
  float64,  ///< `double`
  vec2f,    ///< `Vec2f`
  vec3f,    ///< `Vec3f`
  vec4f,    ///< `Vec4f`
  vec3,     ///< `Vec3`
  joints,   ///< `Joints`
};

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
constexpr decltype(auto) visit(ValueType type, Visitor&& visitor) {
  // clang-format off
  switch (type) {
    case ValueType::flag: return visitor(bool{});
    case ValueType::int32: return visitor(std::int32_t{});
    case ValueType::uint32: return visitor(std::uint32_t{});
    case ValueType::float32: return visitor(float{});
    case ValueType::float64: return visitor(double{});
    case ValueType::vec2f: return visitor(Vec2f{});
    case ValueType::vec3f: return visitor(Vec3f{});
    case ValueType::vec4f: return visitor(Vec4f{});
    case ValueType::vec3: return visitor(Vec3{});
    case ValueType::joints: break;
  }
  // clang-format on
  return visitor(Joints{});
}

namespace detail {
/// Its name is the compiler's message.
[[noreturn]] ARRIS_API void an_attribute_must_have_a_value_type();
}  // namespace detail

/// The `ValueType` of a C++ type. Any other type does not compile.
template <class T>
consteval ValueType value_type_of() {
  for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(ValueType::joints); ++i) {
    if (visit(ValueType{i}, []<class U>(U /*zero*/) { return std::is_same_v<T, U>; })) {
      return ValueType{i};
    }
  }
  detail::an_attribute_must_have_a_value_type();
}

/// How an edit makes a new element's value from those of the elements round it.
enum class Interpolation : std::uint8_t {
  linear,       ///< The weighted mean. Flags and integers are copied instead.
  unit_vector,  ///< The weighted mean of x, y and z, normalised. `w` is copied.
  copy,         ///< The value of the source with the most weight.
  joints,       ///< `Joints`. The n-th such column pairs with the n-th `weights` column.
  weights,      ///< `Vec4f`. All sets blend as one, keep the strongest joints, and sum to 1.
};

/// What a three- or four-component value means when its mesh is transformed or its face reversed.
enum class Meaning : std::uint8_t {
  none,            ///< Left alone.
  position,        ///< Moves like a point.
  offset,          ///< Turns and scales, as a morph target's position offset does.
  normal,          ///< Stays a unit vector at right angles to the surface.
  normal_offset,   ///< A morph target's addition to the shading normal.
  tangent,         ///< Stays a unit vector along the surface. Mirroring and reversal negate `w`.
  tangent_offset,  ///< A morph target's addition to the tangent.
};

/// What the kernel needs to know to carry an attribute through every edit.
struct AttributeRules {
  Interpolation interpolation = Interpolation::linear;
  Meaning meaning = Meaning::none;

  friend constexpr bool operator==(const AttributeRules&, const AttributeRules&) = default;
};

/// Describes a column of `T` on the elements that `On` names, such as `Corner` or `Face`.
/// The name is viewed, not owned; a mesh copies it when it adds the column.
template <class On, class T>
struct AttributeKey {
  std::string_view name;
  AttributeRules rules = {};
  /// The value of an element that has not been given one.
  T initial = {};
};

namespace detail {
struct AttributeId {
  std::uint32_t position = 0;  // Where the column stood when the id was issued: only a hint.
  std::uint32_t serial = 0;
};
}  // namespace detail

/// A checked name for one of a mesh's columns. Null by default. It survives every edit, compaction,
/// copy and rollback, until the column is removed.
template <class On, class T>
class Attribute {
 public:
  constexpr Attribute() = default;
  constexpr explicit operator bool() const { return id_.serial != 0; }

 private:
  friend class Mesh;
  constexpr explicit Attribute(detail::AttributeId id) : id_(id) {}

  detail::AttributeId id_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
