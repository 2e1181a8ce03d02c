#include "formats/gltf/vertex_values.h"

namespace arris::io::gltf {

const Accessor& open_accessor(std::size_t number, const Document& document, Budget& budget) {
  const Accessor& accessor = document.accessors[number];
  budget.spend(accessor.sparse ? accessor.sparse->indices.count : 0, 1);
  if (!accessor.has_ordered_indices()) {
    document.root()["accessors"].at(number).refuse(
        "has sparse indices that are out of order or out of range");
  }
  return accessor;
}

AttributeRules rules_for(const Semantic& semantic, const Format& format) {
  const bool is_offset = semantic.target.has_value();
  switch (semantic.role) {
    case Role::position:
      return {Interpolation::linear, Meaning::offset};
    case Role::normal:
      return is_offset ? AttributeRules{Interpolation::linear, Meaning::normal_offset}
                       : attributes::kNormal.rules;
    case Role::tangent:
      return is_offset ? AttributeRules{Interpolation::linear, Meaning::tangent_offset}
                       : attributes::kTangent.rules;
    case Role::joints:
      return attributes::kJoints.rules;
    case Role::weights:
      return attributes::kWeights.rules;
    case Role::custom:
      // The mean of two identifiers identifies nothing.
      if (format.is_integer() || semantic.custom == "_BATCHID" ||
          semantic.custom.starts_with("_FEATURE_ID")) {
        return {Interpolation::copy};
      }
      return {};
    default:
      return {};
  }
}

std::array<float, 4> read_value(const Accessor& accessor, std::size_t vertex,
                                const Semantic& semantic) {
  std::array<float, 4> value = accessor.vector(vertex);
  if (semantic.role == Role::uv) {
    value[1] = (semantic.target ? 0.0F : 1.0F) - value[1];
  } else if (semantic.target) {
    return value;
  } else if (semantic.role == Role::color && accessor.format.rows == 3) {
    value[3] = 1;
  } else if ((semantic.role == Role::normal || semantic.role == Role::tangent) &&
             accessor.format.component != Component::float32) {
    const Vec3f unit = normalized(Vec3f::from(value));
    value = {unit.x, unit.y, unit.z, value[3]};
  }
  return value;
}

}  // namespace arris::io::gltf
