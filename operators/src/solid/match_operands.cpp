#include "solid/match_operands.h"

#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/tangents.h>
#include <arris/resample.h>

#include <algorithm>
#include <map>

namespace arris::solid {
namespace {

/// Whether a value of the host's, at the nearest place, suits a guest that has none.
bool suits(Element kind, const AttributeColumn& column, const Mesh& host, const Mesh& guest) {
  const Meaning meaning = column.rules().meaning;
  // A material's textures are made for its own UVs.
  const bool has_other_uvs = column.name() == attributes::kMaterial.name &&
                             host.find_attribute(attributes::kUv) &&
                             guest.find_attribute(attributes::kUv);
  return kind != Element::edge && kind != Element::half_edge &&
         (meaning == Meaning::none || meaning == Meaning::offset) &&
         guest.attributes(kind).find(column.name()) == nullptr && !has_other_uvs &&
         column.name() != attributes::kHeld.name;
}

absl::Status check_types(const std::vector<const Mesh*>& operands) {
  std::map<std::pair<Element, std::string_view>, ValueType> types;
  for (const Mesh* operand : operands) {
    for (const Element kind : kAllElements) {
      for (const AttributeColumn& column : operand->attributes(kind).columns()) {
        if (types.try_emplace({kind, column.name()}, column.type()).first->second !=
            column.type()) {
          return absl::InvalidArgumentError("the operands have different types for the " +
                                            std::string(name_of(kind)) + " attribute \"" +
                                            column.name() + '"');
        }
      }
    }
  }
  return absl::OkStatus();
}

absl::Status supply_shading(Mesh& mesh, bool needs_tangents, const Context& context) {
  if (!mesh.find_attribute(attributes::kNormal)) {
    const bool says_how = mesh.find_attribute(attributes::kFlatByDefault) ||
                          mesh.find_attribute(attributes::kSmoothingGroup);
    ARRIS_TRY(says_how ? normals(mesh, {.purpose = NormalsFor::shading, .as_shown = true}, context)
                       : split_fans(mesh, {}, context));
  }
  if (!needs_tangents || mesh.find_attribute(attributes::kTangent)) {
    return absl::OkStatus();
  }
  if (mesh.find_attribute(attributes::kUv)) {
    return tangents(mesh, {}, context).status();
  }
  const auto along = mesh.raw_values(mesh.add_attribute(attributes::kTangent));
  const auto normal = std::as_const(mesh).raw_values(attributes::kNormal);
  for (const CornerIndex corner : mesh.raw().corners()) {
    const Vec3f way = perpendicular(normal[corner]);
    along[corner] = {way.x, way.y, way.z, 1};
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status match_attributes(std::vector<const Mesh*>& operands, const Mesh& model,
                              std::deque<Mesh>& copies, const Context& context) {
  ARRIS_TRY(check_types(operands));
  const Mesh& host = *operands.front();
  // Only a material has a use for tangents, and every shape comes with them.
  const bool needs_tangents = std::ranges::any_of(operands, [&](const Mesh* each) {
    return each->find_attribute(attributes::kTangent) &&
           (each == &host || each->find_attribute(attributes::kMaterial));
  });
  const bool needs_normals = needs_tangents || std::ranges::any_of(operands, [&](const Mesh* each) {
                               return bool{each->find_attribute(attributes::kNormal)};
                             });
  for (const Mesh*& operand : operands) {
    const Mesh& given = *operand;
    const auto lacks = [&](Element kind, const AttributeColumn& column) {
      return suits(kind, column, host, given);
    };
    const bool takes_values =
        model.face_count() > 0 && std::ranges::any_of(kAllElements, [&](Element kind) {
          return std::ranges::any_of(
              host.attributes(kind).columns(),
              [&](const AttributeColumn& column) { return lacks(kind, column); });
        });
    const bool differs_in_shading =
        (needs_normals && !given.find_attribute(attributes::kNormal)) ||
        needs_tangents != bool{given.find_attribute(attributes::kTangent)};
    if (!takes_values && !differs_in_shading) {
      continue;
    }
    Mesh& copy = copies.emplace_back(given);
    operand = &copy;
    if (takes_values) {
      ARRIS_TRY(resample_attributes(copy, model, lacks, context));
    }
    if (!needs_tangents) {
      copy.attributes<Corner>().remove(attributes::kTangent.name);
    }
    if (needs_normals) {
      ARRIS_TRY(supply_shading(copy, needs_tangents, context));
    }
  }
  return absl::OkStatus();
}

}  // namespace arris::solid
