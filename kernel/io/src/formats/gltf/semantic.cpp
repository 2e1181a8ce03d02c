#include "formats/gltf/semantic.h"

#include <absl/strings/ascii.h>

#include <array>
#include <charconv>

namespace arris::io::gltf {
namespace {

struct Standard {
  std::string_view attribute;
  std::string_view column;
  bool has_sets;
  std::size_t components;
};

// In the order of `Role`.
constexpr std::array<Standard, 7> kStandards = {{{"POSITION", "position", false, 3},
                                                 {"NORMAL", "normal", false, 3},
                                                 {"TANGENT", "tangent", false, 4},
                                                 {"TEXCOORD_", "uv", true, 2},
                                                 {"COLOR_", "color", true, 4},
                                                 {"JOINTS_", "joints", true, 4},
                                                 {"WEIGHTS_", "weights", true, 4}}};
constexpr std::string_view kMorph = "morph";

const Standard& standard_of(Role role) { return kStandards.at(static_cast<std::size_t>(role)); }

// The number that follows a prefix, or 0.
std::size_t number_after(std::string_view prefix, std::string_view name) {
  std::size_t number = 0;
  if (name.starts_with(prefix)) {
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
  }
  return number;
}

std::string morph_prefix(std::size_t target) {
  return std::string(kMorph) + std::to_string(target) + ".";
}

// An application's attribute starts with an underscore; an extension's is "EXT_name:ATTRIBUTE".
bool is_custom_name(std::string_view name) {
  return name.starts_with('_') ||
         (name.find(':') != std::string_view::npos && absl::ascii_isupper(name.front()));
}

Semantic custom_semantic(std::string_view name, std::optional<std::size_t> target) {
  const std::string text(name);
  return {target, Role::custom, 0, is_custom_name(name) ? text : "_" + absl::AsciiStrToUpper(text)};
}

}  // namespace

Semantic Semantic::of_attribute(std::string_view name, std::optional<std::size_t> target) {
  for (std::size_t role = 0; role < kStandards.size(); ++role) {
    const Standard& standard = kStandards[role];
    Semantic guess{target, static_cast<Role>(role),
                   standard.has_sets ? number_after(standard.attribute, name) : 0};
    if (guess.attribute_name() == name) {
      return guess;
    }
  }
  return custom_semantic(name, target);
}

Semantic Semantic::of_column(const AttributeColumn& column) {
  std::string_view name = column.name();
  std::optional<std::size_t> target = number_after(kMorph, name);
  if (const std::string prefix = morph_prefix(*target);
      *target < kMaxColumns && name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  } else {
    target.reset();
  }
  for (std::size_t role = 0; role < kStandards.size(); ++role) {
    const Standard& standard = kStandards[role];
    Semantic guess{target, static_cast<Role>(role),
                   standard.has_sets ? number_after(standard.column, name) : 0};
    const bool is_skin = guess.role == Role::joints || guess.role == Role::weights;
    const bool can_exist = target ? !is_skin : guess.role != Role::position;
    const bool type_suits = guess.components() == components_of(column.type()) &&
                            (guess.role == Role::joints) == (column.type() == ValueType::joints);
    if (can_exist && type_suits && guess.set < kMaxSets && guess.column_name() == column.name()) {
      return guess;
    }
  }
  return custom_semantic(name, target);
}

std::string Semantic::attribute_name() const {
  if (role == Role::custom) {
    return custom;
  }
  const Standard& standard = standard_of(role);
  return std::string(standard.attribute) + (standard.has_sets ? std::to_string(set) : "");
}

std::string Semantic::column_name() const {
  std::string name = target ? morph_prefix(*target) : "";
  name += role == Role::custom ? std::string_view(custom) : standard_of(role).column;
  return set > 0 ? name + std::to_string(set) : name;
}

std::size_t Semantic::components() const {
  if (role == Role::custom) {
    return 0;
  }
  return role == Role::tangent && target ? 3 : standard_of(role).components;
}

std::size_t components_of(ValueType type) {
  switch (type) {
    case ValueType::vec2f:
      return 2;
    case ValueType::vec3f:
    case ValueType::vec3:
      return 3;
    case ValueType::vec4f:
    case ValueType::joints:
      return 4;
    default:
      return 1;
  }
}

}  // namespace arris::io::gltf
