#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/descriptor.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/report.h>
#include <arris/units.h>
#include <arris/vec.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

/// @file
/// Not API: how an operator and the fields of its options are held once their types are erased.

namespace arris {
struct Asset;
}

namespace arris::detail {

/// A parameter's value, of any type. A choice is its position among the choices, and a file has its
/// path as text.
struct Value {
  std::vector<double> numbers = {};
  bool is_percent = false;
  std::string text = {};
  std::shared_ptr<const Image> image = {};
  /// A mesh parameter has both: the asset has that one mesh, unless a pipeline has renumbered it.
  std::shared_ptr<const Mesh> mesh = {};
  std::shared_ptr<const Asset> asset = {};
};

/// What a number of faces means in a scene.
enum class FaceCount : std::uint8_t { no, budget, limit };

struct Binding {
  std::function<void(void* options, const Value&)> assign;
  /// Whether the field is a `Length`. For any other, a percentage is resolved first.
  bool holds_percent = false;
  FaceCount faces = FaceCount::no;
  /// For a mesh: whether the next three parameters place it, and whether its materials come along.
  bool is_placed = false;
  std::function<bool(const void* options)> brings_materials = {};
};

template <class Flags>
struct Conditional {
  Flags flags = Flags::none;
  std::function<bool(const void* options)> applies;
};

struct Operator {
  Descriptor descriptor;
  /// One for each of the descriptor's parameters.
  std::vector<Binding> bindings;
  std::vector<Conditional<Need>> conditional_needs;
  /// The descriptor has these too.
  std::vector<Conditional<Change>> conditional_changes;
  std::vector<std::function<absl::Status(const void* options)>> checks;
  std::shared_ptr<void> (*make_options)() = nullptr;
  /// The target is an `Asset` for an asset operator, and otherwise a `Mesh`.
  std::function<absl::StatusOr<Report>(void* target, const void* options, Context&)> run;
  /// These are empty unless it has declared them.
  std::function<void(void* options, const void* first, std::size_t count)> take_selection;
  std::function<void(void* options, double diagonal)> take_diagonal;
  std::function<void(void* options, const void* setting)> take_setting;
  std::function<bool(const void* options)> reads_old_normals;
  std::function<absl::StatusOr<Report>(Asset&, const Context&)> conclude;
};

/// These throw `std::invalid_argument` on a mistake in a declaration.
ARRIS_API void add_parameter(Operator& to, Parameter parameter, const Value& initial,
                             Binding binding);
ARRIS_API Parameter& last_parameter(Operator& of);
/// The binding of the last parameter, which must be a mesh.
ARRIS_API Binding& last_mesh(Operator& of);
ARRIS_API void add_placement(Operator& to);
ARRIS_API void accept_selection(Operator& to, bool is_span);

/// The double with the same shortest digits, so that 0.1F is shown as 0.1.
ARRIS_API double widen(float number);

template <class T>
struct Unwrap {
  using Type = T;
};
template <class T>
struct Unwrap<std::optional<T>> {
  using Type = T;
};

/// The type that `Field` picks out of `Options`, less any `std::optional`.
template <class Options, class Field>
using FieldType = typename Unwrap<std::remove_cvref_t<std::invoke_result_t<Field, Options&>>>::Type;

template <class T>
Value to_value(const T& field) {
  if constexpr (std::is_same_v<T, float>) {
    return {.numbers = {widen(field)}};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {.numbers = {static_cast<double>(field)}};
  } else if constexpr (std::is_same_v<T, Length>) {
    return {.numbers = {field.value()}, .is_percent = field.is_percent()};
  } else if constexpr (std::is_same_v<T, Angle>) {
    return {.numbers = {field.degrees()}};
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return {.numbers = {field.x, field.y, field.z}};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return {.text = field};
  } else if constexpr (requires { field.native(); }) {
    const std::u8string text = field.u8string();
    return {.text = {text.begin(), text.end()}};
  } else if constexpr (requires { field.begin(); }) {
    return {.numbers = {field.begin(), field.end()}};
  } else {
    return {};
  }
}

template <class T>
Value to_value(const std::optional<T>& field) {
  return field ? to_value(*field) : Value{};
}

template <class T>
T from_value(const Value& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(value.numbers[0]);
  } else if constexpr (std::is_same_v<T, Length>) {
    return value.is_percent ? percent(value.numbers[0]) : Length(value.numbers[0]);
  } else if constexpr (std::is_same_v<T, Angle>) {
    return degrees(value.numbers[0]);
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return Vec3::from(value.numbers);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.text;
  } else if constexpr (requires(T path) { path.native(); }) {
    return std::u8string(value.text.begin(), value.text.end());
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Mesh>>) {
    return value.mesh;
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Asset>>) {
    return value.asset;
  } else if constexpr (std::is_same_v<T, Image>) {
    return *value.image;
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Image>>) {
    return value.image;
  } else if constexpr (std::is_same_v<T, std::vector<double>>) {
    return value.numbers;
  } else {
    T array;
    std::copy_n(value.numbers.begin(), array.size(), array.begin());
    return array;
  }
}

inline absl::StatusOr<Report> to_report(const absl::Status& status) {
  ARRIS_TRY(status);
  return Report{};
}

template <class T>
absl::StatusOr<Report> to_report(const absl::StatusOr<T>& result) {
  static_assert(std::is_base_of_v<Report, T>,
                "an operator returns a Report, or a type based on it");
  ARRIS_TRY(result);
  return static_cast<const Report&>(*result);
}

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
